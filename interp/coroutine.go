package interp

import "github.com/codemode/codemode/interp/value"

// coroutine is a function that is parked on the heap. It has no goroutine: its
// slots say where it stopped, and its body is entered again from the top.
type coroutine struct {
	callee *value.Function
	body   node
	state  *state
	slots  []value.Value
	pos    int32
	cost   int32 // of each resumption
}

// resumeCost is the steps for going down a body to where it stopped. Levels cost more
// once they are too many for the processor to predict the returns.
func resumeCost(code *value.Code) int32 {
	const base, predicted = 4, 48
	levels := code.Stack / stackPerNest
	return int32(base + levels/4 + max(levels-predicted, 0)/2)
}

// newParked returns a T, which embeds a coroutine, and that coroutine's contents: the running frame f.
func newParked[T any](f *value.Frame, body node, s *state) (*T, coroutine) {
	n := f.Callee.Code.Slots
	f.Run.Alloc(value.SizeOf[T]() + n*value.ValueSize)
	t, slots := value.AllocInline[T](n)
	copy(slots, f.Slots[:n])
	return t, coroutine{f.Callee, body, s, slots[:n], f.Pos, resumeCost(f.Callee.Code)}
}

// resume runs on from the suspension, to a completion or the next suspension.
func (co *coroutine) resume(r *value.Run, how value.Resumption, sent value.Value) value.Value {
	h := &co.state.handover
	h.resuming, h.how, h.value = true, how, sent
	return co.run(r)
}

func (co *coroutine) run(r *value.Run) value.Value {
	f := r.Push(co.callee, value.Undefined, 0)
	pooled := f.Slots
	f.Slots, f.Pos = co.slots, co.pos
	v, threw := co.enter(f)
	if threw {
		v, co.state.resuming = thrown(), false
	}
	co.pos = f.Pos
	if !isSuspension(v) {
		clear(co.slots)
	}
	f.Slots = pooled[:0]
	f.Pop()
	return v
}

func (co *coroutine) enter(f *value.Frame) (v value.Value, threw bool) {
	defer f.Run.Recover(f.Run.Checkpoint(), &threw)
	return f.Enter(co.body, int(co.cost)), false
}

// await subscribes self to what the body awaits, if v says that it does. It
// returns the first outcome that is not an await that failed at once.
func (co *coroutine) await(r *value.Run, v value.Value, self value.Reaction) value.Value {
	for v.Is(value.Signal(signalAwait)) {
		exception, threw := tryAwait(r, co.state.take(), self)
		if !threw {
			break
		}
		v = co.resume(r, value.ResumeThrow, exception)
	}
	return v
}

func tryAwait(r *value.Run, v value.Value, reaction value.Reaction) (exception value.Value, threw bool) {
	if p := v.Promise(); p == nil || p.Pristine() {
		r.Await(v, reaction)
		return value.Undefined, false
	}
	return r.Try(func() { r.Await(v, reaction) })
}

func resumption(rejected bool) value.Resumption {
	if rejected {
		return value.ResumeThrow
	}
	return value.ResumeNext
}

func (co *coroutine) trace(w *value.Walker) {
	w.Bytes(cap(co.slots) * value.ValueSize)
	w.Object(&co.callee.Object)
	w.Slots(co.slots)
}

// asyncCall is a call of an async function that has awaited.
type asyncCall struct {
	coroutine
	promise *value.Promise
}

// asyncBody starts on the caller's stack, and moves to the heap only if it awaits.
func (u *unit) asyncBody(body node) nodeFunc {
	s := u.state
	return func(f *value.Frame) value.Value {
		r := f.Run
		v := attempt(f, body)
		p := r.NewPromise()
		if !v.Is(value.Signal(signalAwait)) {
			settle(r, p, v)
			return p.Value()
		}
		call, co := newParked[asyncCall](f, body, s)
		call.coroutine, call.promise = co, p
		call.proceed(r, v)
		return p.Value()
	}
}

func settle(r *value.Run, p *value.Promise, completion value.Value) {
	if completion.Is(thrown()) {
		r.Reject(p, r.TakeException())
	} else {
		r.Resolve(p, completion)
	}
}

func (call *asyncCall) proceed(r *value.Run, v value.Value) {
	v = call.await(r, v, call)
	if !v.Is(value.Signal(signalAwait)) {
		settle(r, call.promise, v)
	}
}

func (call *asyncCall) React(r *value.Run, v value.Value, rejected bool) {
	call.proceed(r, call.resume(r, resumption(rejected), v))
}

func (call *asyncCall) Waiter() (bool, *value.Promise) { return true, nil }

func (call *asyncCall) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[asyncCall]())
	w.Object(&call.promise.Object)
	call.trace(w)
}
