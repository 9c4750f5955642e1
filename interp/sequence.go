package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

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

// step is one part of a sequence. A sequence deals with its guard and its
// destination itself, which saves a call for most ifs and assignments.
type step struct {
	run node
	// guard, if set, is a condition without which the step is passed over.
	guard node
	// store is set if the result goes to slot.
	slot   int32
	store  bool
	traits traits
}

func stepOf(run node, t traits) step { return step{run: run, traits: t} }

func (s *step) is(t traits) bool { return s.traits&t != 0 }

// node returns the whole step as a node.
//
//go:noinline
func (s step) node() node {
	run, guard := s.run, s.guard
	if s.store {
		run = storeSlot(int(s.slot), computed(run))
	}
	if guard == nil {
		return run
	}
	return func(f *value.Frame) value.Value {
		if guard(f).Truthy() {
			return run(f)
		}
		return normal()
	}
}

// completion returns a node that always gives the step's completion.
//
//go:noinline
func (s step) completion() node {
	run := s.node()
	if s.is(flows) {
		return run
	}
	return func(f *value.Frame) value.Value {
		run(f)
		return normal()
	}
}

func completeNormally(*value.Frame) value.Value { return normal() }

func (c *compiler) emit(run node, t traits) { c.add(stepOf(run, t)) }

func (c *compiler) add(s step) {
	c.charge(bytesPerStep)
	c.steps = append(c.steps, s)
}

// do emits an expression for its effects.
func (c *compiler) do(run node) { c.emit(run, 0) }

// put emits the evaluation of o into a slot.
func (c *compiler) put(slot int, o operand) {
	if o.eval == nil {
		c.do(storeSlot(slot, o))
	} else {
		c.add(step{run: o.eval, slot: int32(slot), store: true})
	}
}

// block returns the steps that compile emits as one.
func (c *compiler) block(compile func()) step {
	start := len(c.steps)
	compile()
	return c.joinFrom(start)
}

// joinFrom takes back the steps emitted since there were start of them, as one.
func (c *compiler) joinFrom(start int) step {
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
	cost, run := c.price(before), s.node()
	return stepOf(func(f *value.Frame) value.Value {
		f.Run.Step(cost)
		return run(f)
	}, s.traits)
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
	steps = slices.Clone(steps)
	if t&parks != 0 {
		return stepOf(c.resumable(steps, c.outerTemp(), false), t)
	}
	return stepOf(sequence(steps), t)
}

//go:noinline
func sequence(steps []step) node {
	return func(f *value.Frame) value.Value {
		for i := range steps {
			s := &steps[i]
			if s.guard != nil && !s.guard(f).Truthy() {
				continue
			}
			if v := s.run(f); s.store {
				f.Slots[s.slot] = v
			} else if s.is(flows) && !v.Is(normal()) {
				return v
			}
		}
		return normal()
	}
}

// resumable is a sequence that notes in a slot where it stopped. If seeded is
// set, the slot also says where to begin. It takes steps over.
//
//go:noinline
func (c *compiler) resumable(steps []step, slot int, seeded bool) node {
	for i, s := range steps {
		steps[i] = stepOf(s.node(), s.traits)
	}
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
	run := s.node()
	return stepOf(func(f *value.Frame) value.Value {
		if v := run(f); !v.Is(signal) {
			return v
		}
		return normal()
	}, s.traits&inherited)
}

// choose returns a step that runs then if cond is truthy, and otherwise, which may be empty, if not.
func (c *compiler) choose(cond operand, then, otherwise step) step {
	t := (then.traits|otherwise.traits)&inherited | then.traits&otherwise.traits&leaves
	if t&parks != 0 {
		cond = c.remembered(cond)
	}
	switch {
	case otherwise.run == nil && then.guard == nil:
		then.guard, then.traits = cond.node(), t
		return then
	case otherwise.run == nil:
		return step{run: then.node(), guard: cond.node(), traits: t}
	case t&flows != 0:
		return stepOf(either(cond, computed(then.completion()), computed(otherwise.completion())), t)
	}
	return stepOf(either(cond, computed(then.node()), computed(otherwise.node())), t)
}

//go:noinline
func either(cond, yes, no operand) node {
	return func(f *value.Frame) value.Value {
		if cond.get(f).Truthy() {
			return yes.get(f)
		}
		return no.get(f)
	}
}

// remembered is cond, except that a resuming function gets its last answer again.
//
//go:noinline
func (c *compiler) remembered(cond operand) operand {
	state, slot := c.state, c.outerTemp()
	return computed(func(f *value.Frame) value.Value {
		if !state.resuming {
			f.Slots[slot] = value.Bool(cond.get(f).Truthy())
		}
		return f.Slots[slot]
	})
}
