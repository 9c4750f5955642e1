package interp

import "github.com/codemode/codemode/interp/value"

// A statement completes with the value that it returns, or with a signal.
const (
	signalNormal    = iota
	signalThrown    // the run holds the exception
	signalAwait     // for these three the handover holds the operand
	signalYield     //
	signalDelegated // a yield* passes on a result object
	signalFirstJump // each target of break and continue has two from here on
)

func normal() value.Value { return value.Signal(signalNormal) }
func thrown() value.Value { return value.Signal(signalThrown) }

func isSuspension(v value.Value) bool {
	return v.Is(value.Signal(signalAwait)) || v.Is(value.Signal(signalYield)) || v.Is(value.Signal(signalDelegated))
}

// use is what a sequence does with the value of a step.
type use uint8

const (
	ignored   use = iota
	tested        // it goes on at otherwise if the value is falsy
	stored        // in slot
	returned      // as its own completion
	completed     // likewise, unless the value is the normal signal
	switched      // it goes on at the case that matches
)

// step is one statement of a sequence, and as a node it is the sequence from there on.
// A sequence itself makes assignments to locals and skips the arms that an if or a
// switch does not take, which saves a call for each.
type step struct {
	run             operand
	next, otherwise *step // nil is the end
	slot            int32
	use             use
	cases           *caseTable
}

func (s *step) Eval(f *value.Frame) value.Value {
	for s != nil {
		v := s.run.get(f)
		if s.use == tested {
			if v.Is(value.Bool(false)) || !v.Is(value.Bool(true)) && !v.Truthy() {
				s = s.otherwise
				continue
			}
		} else if s.use == stored {
			f.Slots[s.slot] = v
		} else if s.use == returned || s.use == completed && !v.Is(normal()) {
			return v
		} else if s.use == switched {
			s = s.cases.find(f.Run, v)
			continue
		}
		s = s.next
	}
	return normal()
}

// resumable is a sequence that may suspend at its stops. If it has several, the step
// before each notes in a slot which one it is.
type resumable struct {
	first    *step
	handover *handover
	stops    []*step
	slot     int
}

func (s *resumable) Eval(f *value.Frame) value.Value {
	switch {
	case !s.handover.resuming:
		return s.first.Eval(f)
	case len(s.stops) == 1:
		return s.stops[0].Eval(f)
	}
	return s.stops[f.Slots[s.slot].Int()].Eval(f)
}

// traits say what a block may do.
type traits uint8

const (
	// flows: its result is a completion. Otherwise it always completes normally and
	// its result means nothing, so that an expression is a block as it is.
	flows traits = 1 << iota
	// parks: it may suspend. It is then run again, with handover.resuming set, and
	// must go straight to the place that suspended.
	parks
	// leaves: it never completes normally.
	leaves

	inherited = flows | parks
)

// block is compiled statements as one node.
type block struct {
	operand
	traits traits
}

func blockOf(fn nodeFunc, t traits) block { return block{computed(fn), t} }

func (b block) is(t traits) bool { return b.traits&t != 0 }

// completion returns a node that always gives the block's completion.
func (b block) completion() node {
	if b.is(flows) {
		return b.node
	}
	return &step{run: b.operand}
}

// absorb turns one signal of b into a normal completion.
func absorb(b block, signal value.Value) block {
	return blockOf(func(f *value.Frame) value.Value {
		if v := b.Eval(f); !v.Is(signal) {
			return v
		}
		return normal()
	}, b.traits&inherited)
}
