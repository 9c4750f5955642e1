package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

const iteratorSlots = len(value.Iterator{})

func iteratorIn(f *value.Frame, slot int) *value.Iterator { return (*value.Iterator)(f.Slots[slot:]) }

// iteration starts an iterator in the slots from slot on, runs body, and closes the iterator however body ends.
type iteration struct {
	iterable operand
	slot     int
	body     node
	handover *handover
	at       place
}

func (c *compiler) iteration(iterable operand, at place, slot int, body block) *iteration {
	return &iteration{iterable, slot, body.completion(), &c.state.handover, at}
}

func (n *iteration) Eval(f *value.Frame) (v value.Value) {
	it := iteratorIn(f, n.slot)
	if !n.handover.resuming {
		if iterable := n.iterable.get(f); !it.TryArray(iterable) {
			n.at.iterate(f, it, iterable)
		}
	}
	if it.Closable() {
		v = runClosing(f.Run, f, it, n.body)
	} else {
		v = n.body.Eval(f)
	}
	if !isSuspension(v) {
		it[0] = value.Value{}
	}
	return v
}

func runClosing(r *value.Run, f *value.Frame, it *value.Iterator, run node) (v value.Value) {
	it.Guard(r, func() { v = run.Eval(f) })
	if v.Is(thrown()) {
		it.CloseQuietly(r)
	} else if !isSuspension(v) {
		mark := r.Hold(v)
		it.Close(r)
		r.Release(mark)
	}
	return v
}

// openAsyncIterator emits the start of a `for await` or an async `yield*`, and returns its first slot.
func (c *compiler) openAsyncIterator(iterable operand, at place) int {
	slot := c.temp(iteratorSlots)
	c.do(func(f *value.Frame) value.Value {
		v := iterable.get(f)
		f.Pos = int32(at.Start)
		it, ok := f.Run.GetAsyncIterator(v)
		if !ok {
			at.throwNot(f.Run, v, "async iterable")
		}
		*iteratorIn(f, slot) = it
		return normal()
	})
	return slot
}

func (c *compiler) forAwait(s *parser.ForEach, labels []string, subject operand, at place) {
	slot, pos := c.openAsyncIterator(subject, at), position(s)
	body := c.block(func() {
		c.loop(s, labels, func(t *jumpTarget) {
			c.startTurn()
			result := c.await(computed(func(f *value.Frame) value.Value {
				it := iteratorIn(f, slot)
				it.SetDone(true) // an iterator that fails is not closed
				return f.Run.Call(it.NextMethod(), it.Source())
			}), pos)
			item := c.temp(1)
			c.jumpIf(computed(func(f *value.Frame) value.Value {
				r := f.Run
				o := r.ResultObject(result.get(f))
				if r.Get(o, value.KeyDone).Truthy() {
					return value.False
				}
				f.Slots[item] = r.Get(o, value.KeyValue)
				iteratorIn(f, slot).SetDone(false)
				return value.True
			}), false, &t.exit)
			c.bindItem(s, taken(item))
			c.turn(t, s.Body)
		})
	})
	c.add(c.finally(body, c.closeAsync(slot, pos), true))
}

// closeAsync returns a step that closes an async iterator and awaits that.
func (c *compiler) closeAsync(slot int, pos int32) block {
	closeIt := func() {
		method := c.guard(computed(func(f *value.Frame) value.Value {
			if it := iteratorIn(f, slot); !it.Done() {
				return f.Run.GetMethod(it.Source(), value.KeyReturn)
			}
			return value.Undefined
		}))
		result := c.await(computed(func(f *value.Frame) value.Value {
			return f.Run.Call(method.get(f), iteratorIn(f, slot).Source())
		}), pos)
		c.do(func(f *value.Frame) value.Value { return f.Run.ResultObject(result.get(f)).Value() })
	}
	return c.block(func() { c.guarded(closeIt) })
}
