package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// throw gives a signal, which is far cheaper than a panic if this function catches it.
func (c *compiler) throw(s *parser.Throw) {
	exception, pos := c.expr(s.Value), position(s)
	c.throws = true
	c.emit(func(f *value.Frame) value.Value {
		v := exception.get(f)
		f.Pos = pos
		f.Run.Raise(v)
		return thrown()
	}, flows|leaves)
}

// attempt runs a node and turns an exception into the thrown signal.
func attempt(f *value.Frame, run node) value.Value {
	v, threw := recovering(f, run)
	if threw {
		return thrown()
	}
	return v
}

func recovering(f *value.Frame, run node) (v value.Value, threw bool) {
	defer f.Run.Recover(f.Run.Checkpoint(), &threw)
	return run.Eval(f), false
}

func (c *compiler) try(s *parser.Try) {
	c.unpaid += nodesPerStep
	body := c.block(func() { c.statement(s.Body, nil) })
	if s.Catch != nil {
		body = c.catch(body, s)
	}
	if s.Finally != nil {
		body = c.finally(body, c.block(func() { c.statement(s.Finally, nil) }), false)
	}
	c.add(body)
}

func (c *compiler) catch(body block, s *parser.Try) block {
	// The slot is a hole while the body runs, and then holds the exception.
	slot := c.outerTemp()
	compileHandler := func() {
		c.scoped(s.CatchScope, func() {
			c.enterScope(s.CatchScope)
			if s.Param != nil {
				c.bind(s.Param, taken(slot), true)
			} else {
				c.discard(taken(slot))
			}
			c.statement(s.Catch, nil)
		})
	}
	handler := c.block(func() { c.branch(compileHandler) })
	run, handle, state := body.completion(), handler.completion(), c.state
	return blockOf(func(f *value.Frame) value.Value {
		if !state.resuming || f.Slots[slot].IsHole() {
			f.Slots[slot] = value.Hole()
			if v := attempt(f, run); !v.Is(thrown()) {
				return v
			}
			f.Slots[slot] = f.Run.TakeException()
		}
		return handle.Eval(f)
	}, (body.traits|handler.traits)&inherited|body.traits&handler.traits&leaves)
}

// finally returns body followed, however it ends, by finalizer. If firstWins is
// set, an exception of the finalizer does not replace one of the body.
func (c *compiler) finally(body, finalizer block, firstWins bool) block {
	// The first slot is a hole while the body runs, and then holds its completion.
	completion, exception := c.outerTemp(), c.outerTemp()
	run, finalize, state := body.completion(), finalizer.completion(), c.state
	c.throws = true
	return blockOf(func(f *value.Frame) value.Value {
		r := f.Run
		if !state.resuming || f.Slots[completion].IsHole() {
			f.Slots[completion] = value.Hole()
			v := attempt(f, run)
			if isSuspension(v) {
				return v
			}
			f.Slots[completion] = v
			if v.Is(thrown()) {
				f.Slots[exception] = r.TakeException()
			}
		}
		threw := f.Slots[completion].Is(thrown())
		if threw && firstWins {
			if v := attempt(f, finalize); isSuspension(v) {
				return v
			}
		} else if v := finalize.Eval(f); !v.Is(normal()) {
			return v
		}
		if threw {
			r.Raise(take(f, exception))
		}
		return take(f, completion)
	}, flows|(body.traits|finalizer.traits)&(parks|leaves))
}
