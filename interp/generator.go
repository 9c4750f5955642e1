package interp

import (
	"cmp"

	"github.com/codemode/codemode/interp/value"
)

type generatorState uint8

const (
	atStart generatorState = iota
	atYield
	running
	finished
)

func generatorPrototype(async bool) *value.Object {
	if async {
		return value.AsyncGeneratorPrototype
	}
	return value.GeneratorPrototype
}

// generatorPrototypeMaker returns the Code.Prototype of a generator function.
func generatorPrototypeMaker(async bool) func(*value.Run, *value.Function) *value.Object {
	return func(r *value.Run, _ *value.Function) *value.Object {
		return r.NewObjectWithProto(generatorPrototype(async))
	}
}

// generatorBody binds the parameters, stops at the suspension that the prologue ends
// in, and returns a generator object.
func (u *unit) generatorBody(body node, async bool) nodeFunc {
	s, prototype := u.state, &value.Cache{Key: value.KeyPrototype}
	u.charge(value.SizeOf[value.Cache]())
	return func(f *value.Frame) value.Value {
		r := f.Run
		body.Eval(f)
		shape := r.InstanceShape(cmp.Or(prototypeOf(r, f.Callee.Value(), prototype), generatorPrototype(async)))
		_, co := newParked[struct{}](f, body, s)
		if async {
			o, _ := value.NewOpaque(r, shape, asyncGenerator{coroutine: co})
			return o.Value()
		}
		o, _ := value.NewOpaque(r, shape, generator{coroutine: co})
		return o.Value()
	}
}

type generator struct {
	coroutine
	status generatorState
}

func (g *generator) Resume(r *value.Run, how value.Resumption, sent value.Value) (v value.Value, done, wrapped bool) {
	switch {
	case g.status == running:
		r.ThrowTypeError("Generator is already running")
	case g.status == finished && how == value.ResumeThrow:
		r.Throw(sent)
	case g.status == finished && how == value.ResumeReturn:
		return sent, true, false
	case g.status == finished:
		return value.Undefined, true, false
	}
	g.status = running
	v = g.resume(r, how, sent)
	if isSuspension(v) {
		g.status = atYield
		return g.state.take(), false, v.Is(value.Signal(signalDelegated))
	}
	g.status = finished
	if v.Is(thrown()) {
		r.Rethrow()
	}
	return v, true, false
}

func (g *generator) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[generator]())
	g.trace(w)
}

type asyncGenerator struct {
	coroutine
	mark   value.Mark
	status generatorState
	// queue holds the calls not yet answered. The first is being worked on, unless
	// the generator is at rest.
	queue []request
}

type request struct {
	how     value.Resumption
	sent    value.Value
	promise *value.Promise
}

func (g *asyncGenerator) Request(r *value.Run, how value.Resumption, sent value.Value) *value.Promise {
	p := r.NewPromise()
	r.Alloc(2 * value.SizeOf[request]())
	g.queue = append(g.queue, request{how, sent, p})
	if len(g.queue) == 1 {
		g.serve(r)
	}
	return p
}

// serve works through the queue until it is empty or something is awaited.
func (g *asyncGenerator) serve(r *value.Run) {
	for len(g.queue) > 0 {
		next := g.queue[0]
		if g.status == atStart && next.how != value.ResumeNext {
			g.status = finished
			clear(g.slots)
		}
		switch {
		case next.how == value.ResumeReturn:
			exception, threw := tryAwait(r, next.sent, (*awaitedReturn)(g))
			if !threw || !g.returnAwaited(r, exception, true) {
				return
			}
		case g.status == finished && next.how == value.ResumeThrow:
			g.answer(r, next.sent, true, finished)
		case g.status == finished:
			g.answer(r, r.IteratorResult(value.Undefined, true), false, finished)
		case !g.advance(r, next.how, next.sent):
			return
		}
	}
}

// advance resumes the body, and reports whether that answered the first request.
func (g *asyncGenerator) advance(r *value.Run, how value.Resumption, sent value.Value) bool {
	g.status = running
	switch v := g.await(r, g.resume(r, how, sent), g); {
	case v.Is(value.Signal(signalAwait)):
		return false
	case v.Is(value.Signal(signalYield)):
		g.answer(r, r.IteratorResult(g.state.take(), false), false, atYield)
	case v.Is(thrown()):
		g.answer(r, r.TakeException(), true, finished)
	default:
		g.answer(r, r.IteratorResult(v, true), false, finished)
	}
	return true
}

func (g *asyncGenerator) answer(r *value.Run, v value.Value, rejected bool, status generatorState) {
	p := g.queue[0].promise
	g.queue[0] = request{}
	g.queue, g.status = g.queue[1:], status
	r.Settle(p, v, rejected)
}

func (g *asyncGenerator) React(r *value.Run, v value.Value, rejected bool) {
	if g.advance(r, resumption(rejected), v) {
		g.serve(r)
	}
}

func (g *asyncGenerator) Waiter() (bool, *value.Promise) { return true, nil }

func (g *asyncGenerator) Trace(w *value.Walker) {
	if !w.First(&g.mark) { // both its object and a promise may lead here
		return
	}
	w.Bytes(value.SizeOf[asyncGenerator]() + cap(g.queue)*value.SizeOf[request]())
	g.trace(w)
	for _, waiting := range g.queue {
		w.Value(waiting.sent)
		w.Object(&waiting.promise.Object)
	}
}

// returnAwaited goes on with a return() whose argument has settled. It reports
// whether that answered it.
func (g *asyncGenerator) returnAwaited(r *value.Run, v value.Value, rejected bool) bool {
	switch {
	case g.status != finished && rejected:
		return g.advance(r, value.ResumeThrow, v)
	case g.status != finished:
		return g.advance(r, value.ResumeReturn, v)
	case !rejected:
		v = r.IteratorResult(v, true)
	}
	g.answer(r, v, rejected, finished)
	return true
}

// awaitedReturn is an async generator that waits for the argument of return().
type awaitedReturn asyncGenerator

func (a *awaitedReturn) React(r *value.Run, v value.Value, rejected bool) {
	if g := (*asyncGenerator)(a); g.returnAwaited(r, v, rejected) {
		g.serve(r)
	}
}

func (a *awaitedReturn) Waiter() (bool, *value.Promise) { return true, nil }
func (a *awaitedReturn) Trace(w *value.Walker)          { (*asyncGenerator)(a).Trace(w) }
