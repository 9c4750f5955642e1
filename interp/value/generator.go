package value

// Resumption says how a parked function goes on.
type Resumption uint8

// The ways to resume, named for a generator's methods.
const (
	ResumeNext Resumption = iota
	ResumeThrow
	ResumeReturn
)

// Generator is the data of a generator object. The evaluator implements it.
type Generator interface {
	// Resume runs to the next yield or the end. A yield* passes its inner
	// iterator's result object on as it is; then wrapped is set.
	Resume(r *Run, how Resumption, sent Value) (v Value, done, wrapped bool)
}

// AsyncGenerator is the data of an async generator object.
type AsyncGenerator interface {
	// Request queues a call of next, throw or return.
	Request(r *Run, how Resumption, sent Value) *Promise
}

// GetAsyncIterator starts a `for await` over v, which may have only a
// synchronous iterator. It reports false if v has neither.
func (r *Run) GetAsyncIterator(v Value) (Iterator, bool) {
	if v.IsNullish() {
		return Iterator{}, false
	}
	if method := r.GetMethod(v, SymbolAsyncIterator.Key()); !method.IsUndefined() {
		return r.IteratorFrom(r.Call(method, v)), true
	}
	method := r.GetMethod(v, SymbolIterator.Key())
	if method.IsUndefined() {
		return Iterator{}, false
	}
	adapter, _ := NewOpaque(r, asyncAdapterShape, asyncAdapter{r.IteratorFrom(r.Call(method, v))})
	return r.IteratorFrom(adapter.Value()), true
}

// asyncAdapter is the specification's async-from-sync iterator.
type asyncAdapter struct{ inner Iterator }

func (a *asyncAdapter) Trace(w *Walker) {
	w.Bytes(SizeOf[asyncAdapter]())
	w.Values(a.inner[:])
}

var asyncAdapterShape = NewSharedPrototype(AsyncIteratorPrototype).shape.instances

func init() {
	for how, key := range [...]Key{ResumeNext: KeyNext, ResumeThrow: KeyThrow, ResumeReturn: KeyReturn} {
		method := func(r *Run, this Value, args Args) Value {
			a, _ := DataOf[*asyncAdapter](this)
			p := r.NewPromise()
			if exception, threw := r.Try(func() { a.forward(r, p, Resumption(how), key, args) }); threw {
				r.Reject(p, exception)
			}
			return p.Value()
		}
		asyncAdapterShape.proto.Install(key, NewSharedFunction(&Code{Native: method, Cost: 4}, FunctionPrototype).Value())
	}
}

func (a *asyncAdapter) forward(r *Run, p *Promise, how Resumption, key Key, args Args) {
	inner := a.inner
	method := inner.NextMethod()
	if how != ResumeNext {
		method = r.GetMethod(inner.Source(), key)
		if method.IsUndefined() {
			if how == ResumeThrow {
				inner.Close(r)
				r.ThrowTypeError("The iterator does not provide a 'throw' method")
			}
			r.Resolve(p, r.IteratorResult(args.At(0), true))
			return
		}
	}
	result := r.ResultObject(r.Call(method, inner.Source(), args...))
	done := r.Get(result, KeyDone).Truthy()
	item := r.Get(result, KeyValue)
	inner.SetDone(done || how == ResumeReturn)
	r.Alloc(SizeOf[adaptedItem]())
	inner.Guard(r, func() { r.Await(item, &adaptedItem{p, inner, done}) })
}

// adaptedItem waits for one item of a synchronous iterator, which a rejection closes.
type adaptedItem struct {
	promise *Promise
	inner   Iterator
	done    bool
}

func (a *adaptedItem) React(r *Run, v Value, rejected bool) {
	if rejected {
		a.inner.CloseQuietly(r)
		r.Reject(a.promise, v)
	} else {
		r.Resolve(a.promise, r.IteratorResult(v, a.done))
	}
}

func (a *adaptedItem) Waiter() (bool, *Promise) { return false, a.promise }

func (a *adaptedItem) Trace(w *Walker) {
	w.Bytes(SizeOf[adaptedItem]())
	w.Object(&a.promise.Object)
	w.Values(a.inner[:])
}
