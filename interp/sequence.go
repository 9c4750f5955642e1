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

// use is what a sequence does with the node of a step.
type use uint8

const (
	ignored     use = iota
	stored          // its value goes in slot
	returned        // its value is the completion of the sequence
	completed       // likewise, unless that is the normal signal
	switched        // it is a caseTable, and the sequence goes on at the case that matches
	incremented     // it adds one to slot
	paid            // there is none: the step only pays its cost
	turned          // likewise, at the start of a loop's turn

	// The rest go on at otherwise if their test fails. All but the first name the type of
	// the node, whose test is made without a call.
	testsTruth
	testsOrdering
	testsIdentical
	testsString
	testsStrictEquals
	testsType
	testsNullish
	// These two start a loop's turn, and pay for it.
	testsCounter
	testsNextItem
)

// step is one statement of a sequence, and as a node it is the sequence from there on.
// A sequence itself makes assignments to locals, goes round loops and skips the arms that
// an if or a switch does not take, which saves a call for each.
type step struct {
	run             operand
	next, otherwise *step
	slot, cost, pos int32
	use             use
}

// end is where every sequence goes after its last statement.
var end = &step{run: literal(normal()), use: returned}

// Eval has no switch of more than seven cases. Go would jump through a table, and in
// a large program the processor predicts that worse than it does comparisons.
func (s *step) Eval(f *value.Frame) value.Value {
	for {
		if s.use >= testsTruth {
			if !s.test(f) {
				s = s.otherwise
				continue
			}
		} else if s.use == stored {
			v := s.run.get(f)
			f.Slots[s.slot] = v
		} else if s.use == ignored {
			s.run.Eval(f)
		} else if s.use == returned {
			return s.run.get(f)
		} else {
			switch s.use {
			case completed:
				if v := s.run.Eval(f); !v.Is(normal()) {
					return v
				}
			case switched:
				s = s.run.node.(*caseTable).find(f)
				continue
			case incremented:
				if p := &f.Slots[s.slot]; p.IsCounter() {
					p.Count(1)
				} else {
					s.run.Eval(f)
				}
			case turned:
				f.Pos = s.pos
				fallthrough
			case paid:
				f.Run.Step(int(s.cost))
			}
		}
		s = s.next
	}
}

func (s *step) test(f *value.Frame) bool {
	return inlineOuterTest(func() bool {
		if s.use == testsTruth {
			return s.run.get(f).Truthy()
		}
		if s.use >= testsCounter {
			f.Pos = s.pos
			f.Run.Step(int(s.cost))
			if s.use == testsCounter {
				return s.run.node.(*counter).test(f)
			}
			return s.run.node.(*nextItem).test(f)
		}
		switch s.use {
		case testsOrdering:
			return s.run.node.(*ordering).test(f)
		case testsIdentical:
			return s.run.node.(*identical).test(f)
		case testsString:
			return s.run.node.(*equalsString).test(f)
		case testsStrictEquals:
			return s.run.node.(*strictEquals).test(f)
		case testsType:
			return s.run.node.(*typeTest).test(f)
		default:
			return s.run.node.(*nullish).test(f)
		}
	})
}

// testOf returns how a sequence tests o, and what the test must give for o to be truthy.
func testOf(o operand) (test use, want bool) {
	switch n := o.node.(type) {
	case *ordering:
		return testsOrdering, true
	case *identical:
		return testsIdentical, n.want
	case *equalsString:
		return testsString, n.want
	case *strictEquals:
		return testsStrictEquals, n.want
	case *typeTest:
		return testsType, true
	case *nullish:
		return testsNullish, n.want
	case *nextItem:
		return testsNextItem, true
	}
	return testsTruth, true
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
	return &step{run: b.operand, next: end}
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
