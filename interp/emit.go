package interp

import (
	"github.com/codemode/codemode/interp/value"
)

// draft is a step of a sequence that is still being compiled.
type draft struct {
	step
	parks bool
	// to is where it jumps. A test jumps only if its outcome is when.
	to   *label
	when bool
	// entry is the finished step at which control arrives from here.
	entry *step
}

// isEmpty reports whether d only jumps, or does nothing.
func (d *draft) isEmpty() bool { return d.use == ignored && d.run.node == nil }

// label is a place among the drafts that others jump to.
type label struct {
	at              int
	placed, reached bool
	// signal is what a nested sequence completes with in order to get here.
	signal    value.Value
	signalled bool
}

func (c *compiler) push(d draft) {
	c.charge(bytesPerStep)
	c.steps = append(c.steps, d)
}

// add emits a block.
func (c *compiler) add(b block) {
	d := draft{step: step{run: b.operand}, parks: b.is(parks)}
	switch {
	case b.is(leaves):
		d.use, c.unreachable = returned, true
	case b.is(flows):
		d.use = completed
	}
	c.push(d)
}

func (c *compiler) emit(run nodeFunc, t traits) { c.add(blockOf(run, t)) }

// do emits a function for its effects.
func (c *compiler) do(run nodeFunc) { c.discard(computed(run)) }

// discard emits the evaluation of o for its effects.
func (c *compiler) discard(o operand) {
	if a, ok := o.node.(*localAssignment); ok {
		c.put(a.slot, a.value)
	} else if u, ok := o.node.(*localUpdate); ok && u.delta == 1 {
		c.push(draft{step: step{run: o, use: incremented, slot: int32(u.slot)}})
	} else if !o.isLeaf() {
		c.add(block{operand: o})
	}
}

// put emits the evaluation of o into a slot.
func (c *compiler) put(slot int, o operand) {
	c.push(draft{step: step{run: o, use: stored, slot: int32(slot)}})
}

// finish emits the end of the sequence, with o as its completion.
func (c *compiler) finish(o operand) { c.add(block{o, flows | leaves}) }

// jump emits a jump to l.
func (c *compiler) jump(l *label) {
	l.reached = l.reached || !c.unreachable
	c.unreachable = true
	c.push(draft{to: l})
}

// jumpIf emits a jump to l that is taken if the truth of o is when.
func (c *compiler) jumpIf(o operand, when bool, l *label) {
	l.reached = l.reached || !c.unreachable
	test, want := testOf(o)
	c.push(draft{step: step{run: o, use: test}, to: l, when: when == want})
}

// mark places l before the next step.
func (c *compiler) mark(l *label) {
	l.at, l.placed = len(c.steps), true
	c.unreachable = c.unreachable && !l.reached
}

// until compiles statements that a jump to l leaves, even from a nested sequence.
func (c *compiler) until(l *label, compile func()) {
	start := len(c.steps)
	compile()
	c.mark(l)
	if l.signalled {
		b := c.joinFrom(start)
		c.unreachable = false
		c.add(absorb(b, l.signal))
	}
}

// maxPrepaid is the most nodes of a branch that are paid for whether or not it is taken.
const maxPrepaid = 8 * nodesPerStep

// branch compiles statements that may not run.
func (c *compiler) branch(compile func()) {
	before, start := c.unpaid, len(c.steps)
	c.steps = append(c.steps, draft{})
	compile()
	if c.unpaid-before > maxPrepaid {
		c.steps[start].step = step{use: paid, cost: int32(c.price(before))}
	}
}

// when emits the steps of compile, to be run only if the truth of o is want.
func (c *compiler) when(o operand, want bool, compile func()) {
	end := new(label)
	c.jumpIf(o, !want, end)
	c.branch(compile)
	c.mark(end)
}

// block returns the steps that compile emits as one node.
func (c *compiler) block(compile func()) block {
	start, outer := len(c.steps), c.unreachable
	c.unreachable = false
	compile()
	b := c.joinFrom(start)
	c.unreachable = outer
	return b
}

// joinFrom takes back the steps emitted since there were start of them, as one node.
func (c *compiler) joinFrom(start int) block {
	drafts := c.steps[start:]
	count, t := settleDrafts(drafts)
	if c.unreachable {
		t |= leaves
	}
	b := block{traits: t}
	switch {
	case count == 0:
		b.operand = literal(normal())
	case len(drafts) == 1 && drafts[0].use == stored:
		b.operand = operand{node: &localAssignment{drafts[0].run, int(drafts[0].slot)}}
	case len(drafts) == 1 && (drafts[0].use == ignored || drafts[0].use == returned || drafts[0].use == completed):
		b.operand = drafts[0].run
	case t&parks != 0:
		b.operand = c.resumable(c.link(start, count), drafts)
	default:
		b.operand = operand{node: c.link(start, count)}
	}
	clear(drafts)
	c.steps = c.steps[:start]
	return b
}

// settleDrafts turns the jumps that leave a sequence into signals. It returns the
// number of drafts that are not empty, and their traits.
func settleDrafts(drafts []draft) (count int, t traits) {
	for i := range drafts {
		d := &drafts[i]
		if d.to != nil && !d.to.placed {
			d.to.signalled = true
			*d = draft{step: step{run: literal(d.to.signal), use: returned}}
		}
		if !d.isEmpty() {
			count++
		}
		if d.use == returned || d.use == completed {
			t |= flows
		}
		if d.parks {
			t |= parks
		}
	}
	return count, t
}

// link makes count steps of the drafts from start on, and returns the first to run.
func (c *compiler) link(start, count int) *step {
	steps, drafts := c.arena.steps.Take(count), c.steps[start:]
	entry := func(at int) *step {
		if at == len(c.steps) {
			return end
		}
		return c.steps[at].entry
	}
	for i := range drafts {
		if !drafts[i].isEmpty() {
			drafts[i].entry, steps = &steps[0], steps[1:]
		}
	}
	// An empty draft leads to a later one, or else back to the start of a turn, which is not empty.
	for i := len(drafts) - 1; i >= 0; i-- {
		if d := &drafts[i]; d.isEmpty() && d.to != nil {
			d.entry = entry(d.to.at)
		} else if d.isEmpty() {
			d.entry = entry(start + i + 1)
		}
	}
	for i := range drafts {
		d := &drafts[i]
		if d.isEmpty() {
			continue
		}
		d.next = entry(start + i + 1)
		if d.to != nil && d.when {
			d.next, d.otherwise = entry(d.to.at), d.next
		} else if d.to != nil {
			d.otherwise = entry(d.to.at)
		} else if d.use == switched {
			d.run.node.(*caseTable).link(entry)
		}
		*d.entry = d.step
	}
	return entry(start)
}

// resumable returns the sequence that begins at first and was linked from drafts, some of which park.
func (c *compiler) resumable(first *step, drafts []draft) operand {
	s := &resumable{first: first, handover: &c.state.handover}
	for i := range drafts {
		if drafts[i].parks {
			s.stops = append(s.stops, drafts[i].entry)
		}
	}
	if len(s.stops) == 1 && s.stops[0] == first {
		return operand{node: first}
	}
	if len(s.stops) > 1 {
		s.slot = c.outerTemp()
		for i, stop := range s.stops {
			moved := *stop
			*stop = step{run: literal(value.Int(i)), use: stored, slot: int32(s.slot), next: &moved}
			s.stops[i] = &moved
		}
	}
	return operand{node: s}
}
