package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// handover passes one value between a step that suspends and the coroutine that
// runs it. No script code runs between the writing and the reading, so one
// serves the whole run.
type handover struct {
	// resuming is set from the re-entry of a function until the step that
	// suspended it is reached.
	resuming bool
	how      value.Resumption
	value    value.Value
}

func (h *handover) give(signal int, v value.Value) value.Value {
	h.value = v
	return value.Signal(signal)
}

func (h *handover) take() value.Value {
	v := h.value
	h.resuming, h.value = false, value.Undefined
	return v
}

// park emits a step that suspends with o, and returns what the function is resumed with.
func (c *compiler) park(signal int, o operand, pos int32) operand {
	c.unpaid += nodesPerStep
	p := &parking{operand: o, handover: &c.state.handover, signal: signal, slot: c.temp(1), pos: pos}
	c.add(block{operand{node: p}, flows | parks})
	return taken(p.slot)
}

// parking is an await or a yield. What it is resumed with goes to slot, unless that is negative.
type parking struct {
	operand      operand
	handover     *handover
	signal, slot int
	pos          int32
}

func (p *parking) Eval(f *value.Frame) value.Value {
	h := p.handover
	if !h.resuming {
		v := p.operand.get(f)
		f.Pos = p.pos
		return h.give(p.signal, v)
	}
	f.Pos = p.pos
	v := h.take()
	switch {
	case h.how == value.ResumeThrow:
		f.Run.Raise(v)
		return thrown()
	case h.how == value.ResumeReturn:
		return v
	case p.slot >= 0:
		f.Slots[p.slot] = v
	}
	return normal()
}

func (c *compiler) await(o operand, pos int32) operand { return c.park(signalAwait, o, pos) }

func (c *compiler) yield(e *parser.Yield) operand {
	o := literal(value.Undefined)
	if e.Operand != nil {
		o = c.expr(e.Operand)
	}
	if e.Delegate {
		return c.delegate(o, c.place(e.Operand))
	}
	if c.fn.Async {
		o = c.await(o, position(e))
	}
	return c.park(signalYield, o, position(e))
}

// delegation is one `yield*`.
type delegation struct {
	h     *handover
	async bool
	pos   int32
	// generatorNext is the built-in next method of generators.
	generatorNext value.Value
	// iterator and result are slots. So is awaiting: while a reply of the inner
	// iterator is awaited, it holds the Resumption that was passed on.
	iterator, result, awaiting int
}

// closingInner is awaited in place of a throw that the inner iterator has no method for.
const closingInner = value.ResumeReturn + 1

func (c *compiler) delegate(iterable operand, at place) operand {
	d := &delegation{h: &c.state.handover, async: c.fn.Async, pos: int32(at.Start), result: c.temp(1), awaiting: c.temp(1)}
	if d.async {
		d.iterator = c.openAsyncIterator(iterable, at)
	} else {
		d.iterator, d.generatorNext = c.temp(iteratorSlots), value.GeneratorPrototype.Installed(value.KeyNext)
		c.do(func(f *value.Frame) value.Value {
			v := iterable.get(f)
			var it value.Iterator
			at.iterate(f, &it, v)
			if !it.Closable() { // a real iterator object is needed
				it = f.Run.IteratorFrom(f.Run.CallMethod(v, value.SymbolIterator.Key()))
			}
			*iteratorIn(f, d.iterator) = it
			return normal()
		})
	}
	c.add(block{operand{node: d}, flows | parks})
	return taken(d.result)
}

func (d *delegation) Eval(f *value.Frame) value.Value {
	f.Pos = d.pos
	if !d.h.resuming {
		f.Slots[d.awaiting] = value.Undefined
		return d.passOn(f, value.ResumeNext, value.Undefined)
	}
	how, v := d.h.how, d.h.take()
	awaited := take(f, d.awaiting)
	switch {
	case awaited.IsUndefined():
		return d.passOn(f, how, v)
	case how == value.ResumeThrow:
		f.Run.Throw(v)
	}
	return d.receive(f, value.Resumption(awaited.Int()), v)
}

// passOn calls the inner iterator's method for a resumption.
func (d *delegation) passOn(f *value.Frame, how value.Resumption, sent value.Value) value.Value {
	r, it := f.Run, iteratorIn(f, d.iterator)
	r.Step(8) // delegations nest, and a deep Go stack is slow
	if g, ok := value.DataOf[*generator](it.Source()); ok && !d.async && how == value.ResumeNext && it.NextMethod() == d.generatorNext {
		return d.advance(f, g, sent)
	}
	method, args := it.NextMethod(), []value.Value{sent}
	switch how {
	case value.ResumeReturn:
		method = r.GetMethod(it.Source(), value.KeyReturn)
		if method.IsUndefined() {
			if !d.async {
				return sent
			}
			f.Slots[d.awaiting] = value.Int(int(returningOuter))
			return d.h.give(signalAwait, sent)
		}
	case value.ResumeThrow:
		method = r.GetMethod(it.Source(), value.KeyThrow)
		if method.IsUndefined() {
			method = r.GetMethod(it.Source(), value.KeyReturn)
			if method.IsUndefined() {
				throwNoThrowMethod(r)
			}
			how, args = closingInner, nil
		}
	}
	reply := r.Call(method, it.Source(), args...)
	if !d.async {
		return d.receive(f, how, reply)
	}
	f.Slots[d.awaiting] = value.Int(int(how))
	return d.h.give(signalAwait, reply)
}

// advance is passOn for the next item of a generator, with no result object.
func (d *delegation) advance(f *value.Frame, inner *generator, sent value.Value) value.Value {
	switch v, done, wrapped := inner.Resume(f.Run, value.ResumeNext, sent); {
	case wrapped:
		return d.receive(f, value.ResumeNext, v)
	case done:
		f.Slots[d.result] = v
		return normal()
	default:
		return d.h.give(signalYield, v)
	}
}

// returningOuter is awaited in place of a return that the inner iterator has no method for.
const returningOuter = closingInner + 1

func throwNoThrowMethod(r *value.Run) {
	r.ThrowTypeError("The iterator does not provide a 'throw' method")
}

// receive acts on the inner iterator's reply.
func (d *delegation) receive(f *value.Frame, how value.Resumption, reply value.Value) value.Value {
	if how == returningOuter {
		return reply
	}
	r := f.Run
	result := r.ResultObject(reply)
	if how == closingInner {
		throwNoThrowMethod(r)
	}
	done := r.Get(result, value.KeyDone).Truthy()
	if !done && !d.async {
		return d.h.give(signalDelegated, reply)
	}
	v := r.Get(result, value.KeyValue)
	switch {
	case !done:
		return d.h.give(signalYield, v)
	case how == value.ResumeReturn:
		return v
	}
	f.Slots[d.result] = v
	return normal()
}
