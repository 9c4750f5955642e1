package interp

import "github.com/codemode/codemode/interp/value"

// A statement completes with the value that it returns, or with a signal.
const (
	signalNormal    = iota
	signalThrown    // the run holds the exception
	signalSkip      // an optional chain stopped short, or a case matched
	signalAwait     // for these three the handover holds the operand
	signalYield     //
	signalDelegated // a yield* passes on a result object
	signalFirstJump // each target of break and continue has two from here on
)

func normal() value.Value { return value.Signal(signalNormal) }
func thrown() value.Value { return value.Signal(signalThrown) }
func skip() value.Value   { return value.Signal(signalSkip) }

func isSuspension(v value.Value) bool {
	return v.Is(value.Signal(signalAwait)) || v.Is(value.Signal(signalYield)) || v.Is(value.Signal(signalDelegated))
}

// traits say what a step may do.
type traits uint8

const (
	// flows: its result is a completion. Otherwise it always completes normally and
	// its result means nothing, so that an expression is a step as it is.
	flows traits = 1 << iota
	// parks: it may suspend. It is then run again, with handover.resuming set, and
	// must go straight to the place that suspended.
	parks
	// leaves: it never completes normally.
	leaves

	inherited = flows | parks
)

// step is one part of a sequence.
type step struct {
	run    node
	traits traits
}

func (s step) is(t traits) bool { return s.traits&t != 0 }

// completion returns a node that always gives the step's completion.
//
//go:noinline
func (s step) completion() node {
	if s.is(flows) {
		return s.run
	}
	return func(f *value.Frame) value.Value {
		s.run(f)
		return normal()
	}
}

func completeNormally(*value.Frame) value.Value { return normal() }

func (c *compiler) emit(run node, t traits) { c.steps = append(c.steps, step{run, t}) }
func (c *compiler) add(s step)              { c.steps = append(c.steps, s) }

// do emits an expression for its effects.
func (c *compiler) do(run node) { c.emit(run, 0) }

// collect returns the steps that compile emits.
func (c *compiler) collect(compile func()) []step {
	start := len(c.steps)
	compile()
	steps := append([]step(nil), c.steps[start:]...)
	c.steps = c.steps[:start]
	return steps
}

// block returns the steps that compile emits as one.
func (c *compiler) block(compile func()) step {
	start := len(c.steps)
	compile()
	s := c.join(c.steps[start:])
	c.steps = c.steps[:start]
	return s
}

// maxPrepaid is the most nodes of a branch that are paid for whether or not it is taken.
const maxPrepaid = 8 * nodesPerStep

// branch is block for code that may not run.
func (c *compiler) branch(compile func()) step {
	before := c.unpaid
	s := c.block(compile)
	if c.unpaid-before <= maxPrepaid {
		return s
	}
	cost := c.price(before)
	return step{func(f *value.Frame) value.Value {
		f.Run.Step(cost)
		return s.run(f)
	}, s.traits}
}

func (c *compiler) join(steps []step) step {
	switch len(steps) {
	case 0:
		return step{run: completeNormally}
	case 1:
		return steps[0]
	}
	var t traits
	for _, s := range steps {
		t |= s.traits
	}
	if t&parks != 0 {
		return step{c.resumable(append([]step(nil), steps...), c.outerTemp(), false), t}
	}
	return step{sequence(steps), t}
}

//go:noinline
func sequence(steps []step) node {
	last := steps[len(steps)-1]
	if first := steps[0]; len(steps) == 2 {
		return func(f *value.Frame) value.Value {
			if v := first.run(f); first.is(flows) && !v.Is(normal()) {
				return v
			}
			if v := last.run(f); last.is(flows) {
				return v
			}
			return normal()
		}
	}
	list := append([]step(nil), steps...)
	return func(f *value.Frame) value.Value {
		for _, s := range list {
			if v := s.run(f); s.is(flows) && !v.Is(normal()) {
				return v
			}
		}
		return normal()
	}
}

// resumable is a sequence that notes in a slot where it stopped. If seeded is
// set, the slot also says where to begin.
//
//go:noinline
func (c *compiler) resumable(steps []step, slot int, seeded bool) node {
	state := c.state
	return func(f *value.Frame) value.Value {
		i := 0
		if seeded || state.resuming {
			i = int(f.Slots[slot].Float())
		}
		for ; i < len(steps); i++ {
			if v := steps[i].run(f); steps[i].is(flows) && !v.Is(normal()) {
				f.Slots[slot] = value.Int(i)
				return v
			}
		}
		return normal()
	}
}

// absorb turns one signal of s into a normal completion.
//
//go:noinline
func absorb(s step, signal value.Value) step {
	if !s.is(flows) {
		return s
	}
	return step{func(f *value.Frame) value.Value {
		if v := s.run(f); !v.Is(signal) {
			return v
		}
		return normal()
	}, s.traits & inherited}
}

// choose returns a step that runs then if cond holds, and otherwise, which may be empty, if not.
func (c *compiler) choose(cond test, then, otherwise step) step {
	t := (then.traits|otherwise.traits)&inherited | then.traits&otherwise.traits&leaves
	if t&parks != 0 {
		cond = c.remembered(cond)
	}
	if t&flows != 0 {
		then.run = then.completion()
	}
	yes := then.run
	if otherwise.run == nil {
		return step{func(f *value.Frame) value.Value {
			if cond(f) {
				return yes(f)
			}
			return normal()
		}, t}
	}
	if t&flows != 0 {
		otherwise.run = otherwise.completion()
	}
	return step{either(cond, yes, otherwise.run), t}
}

//go:noinline
func either(cond test, yes, no node) node {
	return func(f *value.Frame) value.Value {
		if cond(f) {
			return yes(f)
		}
		return no(f)
	}
}

// remembered is cond, except that a resuming function gets its last answer again.
//
//go:noinline
func (c *compiler) remembered(cond test) test {
	state, slot := c.state, c.outerTemp()
	return func(f *value.Frame) bool {
		if !state.resuming {
			f.Slots[slot] = value.Bool(cond(f))
		}
		return f.Slots[slot].Truthy()
	}
}
