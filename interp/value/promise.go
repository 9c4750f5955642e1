package value

import "slices"

// PromiseState is how far a promise has come.
type PromiseState uint8

// The states.
const (
	Pending PromiseState = iota
	Fulfilled
	Rejected
)

// Reaction is something that waits for a promise, or is queued as a job.
type Reaction interface {
	Tracer
	// React runs as a job once the promise has settled.
	React(r *Run, v Value, rejected bool)
	// Waiter says who is behind the reaction: the script's own code, or else the
	// promise that it would settle, which may be nil.
	Waiter() (script bool, next *Promise)
}

// Promise is a JavaScript promise.
type Promise struct {
	Object
	Result Value
	State  PromiseState
	// Handled is set once anything has subscribed.
	Handled bool
	first   Reaction
	others  *[]Reaction
}

const promiseSize = 80

// NewPromise returns a pending promise.
func (r *Run) NewPromise() *Promise {
	r.Alloc(promiseSize)
	return &Promise{Object: Object{shape: promiseShape, class: ClassPromise}}
}

// Pristine reports whether p overrides nothing that it inherits from Promise.prototype.
func (p *Promise) Pristine() bool { return p.shape == promiseShape }

// Subscribe has reaction queued once p is settled. The caller pays for the reaction.
func (r *Run) Subscribe(p *Promise, reaction Reaction) {
	p.Handled = true
	switch {
	case p.State != Pending:
		r.Enqueue(reaction, p.Result, p.State == Rejected)
	case p.first == nil:
		p.first = reaction
	default:
		r.Alloc(2 * ValueSize)
		if p.others == nil {
			p.others = new([]Reaction)
		}
		*p.others = append(*p.others, reaction)
	}
}

func (p *Promise) eachReaction(visit func(Reaction)) {
	if p.first != nil {
		visit(p.first)
	}
	if p.others != nil {
		for _, reaction := range *p.others {
			visit(reaction)
		}
	}
}

// Settle fulfills or rejects p with v as it is. It does nothing to a settled promise.
func (r *Run) Settle(p *Promise, v Value, rejected bool) {
	if p.State != Pending {
		return
	}
	p.State, p.Result = Fulfilled, v
	if rejected {
		p.State = Rejected
	}
	if rejected && !p.Handled {
		r.Alloc(ValueSize)
		if len(r.unhandled) == cap(r.unhandled) {
			r.unhandled = slices.Grow(r.Unhandled(), len(r.unhandled)+1)
		}
		r.unhandled = append(r.unhandled, p)
	}
	p.eachReaction(func(reaction Reaction) { r.Enqueue(reaction, v, rejected) })
	p.first, p.others = nil, nil
}

// Reject rejects p.
func (r *Run) Reject(p *Promise, reason Value) { r.Settle(p, reason, true) }

// Resolve fulfills p with v, or has p follow v if that is a thenable.
func (r *Run) Resolve(p *Promise, v Value) {
	switch o := v.Object(); {
	case o == nil || o.shape == ArrayShape:
		r.Settle(p, v, false)
	case o == &p.Object:
		r.Reject(p, r.Errorf(TypeErrorPrototype, "Chaining cycle detected for promise #<Promise>").Value())
	case o.shape == promiseShape && o.class == ClassPromise:
		r.Enqueue((*following)(p), v, false)
	case o.class == ClassObject && o.shape.proto == ObjectPrototype && o.shape.find(KeyThen) < 0:
		r.Settle(p, v, false)
	default:
		r.resolveThenable(p, o)
	}
}

func (r *Run) resolveThenable(p *Promise, o *Object) {
	var then Value
	if exception, threw := r.Try(func() { then = r.Get(o, KeyThen) }); threw {
		r.Reject(p, exception)
	} else if then.IsCallable() {
		r.Alloc(SizeOf[thenableJob]())
		r.Enqueue(&thenableJob{p, then}, o.Value(), false)
	} else {
		r.Settle(p, o.Value(), false)
	}
}

// following is the job that makes a promise follow a pristine one, and
// forwarding is the reaction that then passes the outcome on.
type (
	following  Promise
	forwarding Promise
)

func (f *following) React(r *Run, v Value, _ bool) { r.Subscribe(v.Promise(), (*forwarding)(f)) }
func (f *following) Waiter() (bool, *Promise)      { return false, (*Promise)(f) }
func (f *following) Trace(w *Walker)               { w.Object(&f.Object) }

func (f *forwarding) React(r *Run, v Value, rejected bool) {
	if rejected {
		r.Reject((*Promise)(f), v)
	} else {
		r.Resolve((*Promise)(f), v)
	}
}
func (f *forwarding) Waiter() (bool, *Promise) { return false, (*Promise)(f) }
func (f *forwarding) Trace(w *Walker)          { w.Object(&f.Object) }

// thenableJob makes a promise follow any other thenable.
type thenableJob struct {
	promise *Promise
	then    Value
}

func (j *thenableJob) React(r *Run, thenable Value, _ bool) {
	resolve, reject := r.ResolvingFunctions(j.promise)
	if exception, threw := r.Try(func() { r.Call(j.then, thenable, resolve, reject) }); threw {
		r.Call(reject, Undefined, exception)
	}
}
func (j *thenableJob) Waiter() (bool, *Promise) { return false, j.promise }
func (j *thenableJob) Trace(w *Walker) {
	w.Bytes(SizeOf[thenableJob]())
	w.Object(&j.promise.Object)
	w.Value(j.then)
}

// The two resolving functions share a cell that holds the promise until one is called.
var resolveCode, rejectCode = &Code{Length: 1, Cost: 2}, &Code{Length: 1, Cost: 2}

func init() {
	resolver := func(rejected bool) Native {
		return func(r *Run, _ Value, args Args) Value {
			if p := PromiseOfResolver(r.Callee().Value()); p != nil {
				r.Hold(p.Value())
				r.Callee().Captured[0].Cell().Value = Undefined
				(*forwarding)(p).React(r, args.At(0), rejected)
			}
			return Undefined
		}
	}
	resolveCode.Native, rejectCode.Native = resolver(false), resolver(true)
}

// ResolvingFunctions returns the resolve and reject that a promise's executor gets.
func (r *Run) ResolvingFunctions(p *Promise) (resolve, reject Value) {
	cell := r.NewCell(p.Value()).Ref()
	return r.NewNative(resolveCode, cell).Value(), r.NewNative(rejectCode, cell).Value()
}

// IsResolver reports whether v came from ResolvingFunctions.
func IsResolver(v Value) bool {
	fn := v.Function()
	return fn != nil && (fn.Code == resolveCode || fn.Code == rejectCode)
}

// PromiseOfResolver returns the promise that calling v would settle, if v is a
// resolving function that has not been used.
func PromiseOfResolver(v Value) *Promise {
	if IsResolver(v) {
		return v.Function().Captured[0].Cell().Value.Promise()
	}
	return nil
}

// PromiseResolve is Promise.resolve(v). It throws what a `constructor` getter throws.
func (r *Run) PromiseResolve(v Value) *Promise {
	if p := v.Promise(); p != nil && (p.Pristine() || r.Get(&p.Object, KeyConstructor) == r.Get(PromisePrototype, KeyConstructor)) {
		return p
	}
	p := r.NewPromise()
	r.Resolve(p, v)
	return p
}

// Await has reaction queued with the outcome of `await v`. It throws as PromiseResolve does.
func (r *Run) Await(v Value, reaction Reaction) {
	if v.IsObject() {
		r.Subscribe(r.PromiseResolve(v), reaction)
	} else {
		r.Enqueue(reaction, v, false)
	}
}

// Awaited reports whether the script's own code waits for p, directly or through
// other promises.
func (r *Run) Awaited(p *Promise) bool {
	awaited, seen := false, map[*Promise]bool{p: true}
	for queue := []*Promise{p}; len(queue) > 0 && !awaited; queue = queue[1:] {
		queue[0].eachReaction(func(reaction Reaction) {
			r.Step(10)
			script, next := reaction.Waiter()
			awaited = awaited || script
			if next != nil && !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		})
	}
	return awaited
}

// Unhandled returns the rejected promises that nothing has subscribed to, oldest first.
func (r *Run) Unhandled() []*Promise {
	r.unhandled = slices.DeleteFunc(r.unhandled, func(p *Promise) bool { return p.Handled })
	return r.unhandled
}

func (p *Promise) trace(w *Walker) {
	w.Bytes(promiseSize)
	w.Slot(&p.Result)
	if p.others != nil {
		w.Bytes(cap(*p.others) * ValueSize)
	}
	p.eachReaction(func(reaction Reaction) { w.Visit(reaction) })
}
