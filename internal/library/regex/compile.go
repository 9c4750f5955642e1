package regex

import (
	"slices"
	"unicode/utf16"

	"github.com/codemode/codemode/internal/base/meter"
)

type compiler struct {
	*Program
	tree     *tree
	meter    meter.Meter
	charSets map[charKey]*charSet
	mergeAt  int // the length at which a growing list of spans is merged
}

// A place describes the surroundings of the node that is being compiled.
type place struct {
	follow   filter // what may be next where the node ends
	backward bool   // in a lookbehind
	certain  bool   // every match passes here exactly once
}

const (
	programBytes     = 320
	groupNameBytes   = 64
	instructionSteps = 10
	firstMerge       = 4096
)

func compile(t *tree, meter meter.Meter) *Program {
	p := &Program{flags: t.flags, groups: t.groups, names: t.names, registers: 2 * t.groups}
	c := &compiler{Program: p, tree: t, meter: meter, charSets: map[charKey]*charSet{}, mergeAt: firstMerge}
	c.retain(programBytes)
	for _, group := range t.names {
		c.retain(groupNameBytes*len(group.Groups) + len(group.Name))
	}
	c.analyze(t.root)
	// A backreference could read what a failed attempt left in a group.
	c.node(t.root, place{follow: anything, certain: !t.hasReferences})
	c.emit(instruction{op: opMatch})
	p.hints = c.searchHints()
	return p
}

// retain pays for memory that the program keeps.
func (c *compiler) retain(bytes int) {
	c.meter.Alloc(bytes)
	c.size += bytes
}

func (c *compiler) here() int32 { return int32(len(c.code)) }

func (c *compiler) emit(in instruction) int32 {
	c.meter.Step(instructionSteps)
	if len(c.code) == cap(c.code) {
		more := max(len(c.code), 8)
		c.retain(more * instructionBytes)
		c.code = slices.Grow(c.code, more)
	}
	c.code = append(c.code, in)
	return c.here() - 1
}

func (c *compiler) newRegisters(count int) int32 {
	c.registers += count
	return int32(c.registers - count)
}

func (c *compiler) node(n *node, at place) {
	switch n.kind {
	case nodeChar, nodeClass:
		if n.isPlainChar() && !at.backward {
			c.literal([]*node{n})
		} else {
			c.emit(instruction{op: choose(at.backward, opSetBack, opSet), set: c.setOf(n), flags: n.flags})
		}
	case nodeSequence:
		c.sequence(n.children, at)
	case nodeAlternation:
		c.alternation(n.children, at)
	case nodeCapture:
		c.capture(n, at)
	case nodeRepeat:
		c.repeat(n, at)
	case nodeAssertion:
		c.emit(instruction{op: n.assertion, flags: n.flags})
	case nodeLookaround:
		c.lookaround(n)
	case nodeReference:
		c.reference(n, at)
	}
}

// plainPrefix gives the plain characters that nodes starts with.
func plainPrefix(nodes []*node) []*node {
	count := 0
	for count < len(nodes) && nodes[count].isPlainChar() {
		count++
	}
	return nodes[:count]
}

func appendUnits(units []uint16, chars []*node) []uint16 {
	for _, n := range chars {
		if n.char <= maxUnit {
			units = append(units, uint16(n.char))
		} else {
			units = utf16.AppendRune(units, n.char)
		}
	}
	return units
}

func (c *compiler) literal(chars []*node) {
	if len(chars) == 1 && chars[0].char <= maxUnit {
		c.emit(instruction{op: opUnit, x: chars[0].char})
		return
	}
	c.retain(4 * len(chars))
	start := len(c.literals)
	c.literals = appendUnits(c.literals, chars)
	c.emit(instruction{op: opLiteral, x: int32(start), y: int32(len(c.literals))})
}

func (c *compiler) sequence(terms []*node, at place) {
	if at.backward {
		for _, term := range slices.Backward(terms) {
			c.node(term, at)
		}
		return
	}
	follows := make([]filter, len(terms))
	for i, term := range slices.Backward(terms) {
		follows[i] = at.follow
		at.follow = term.firstBefore(at.follow)
	}
	for i := 0; i < len(terms); {
		if chars := plainPrefix(terms[i:]); len(chars) > 0 {
			c.literal(chars)
			i += len(chars)
			continue
		}
		at.follow = follows[i]
		c.node(terms[i], at)
		i++
	}
}

// first gives what may be next where n starts. Filters look rightwards, so they say
// nothing in a lookbehind.
func (at place) first(n *node) filter {
	return choose(at.backward, anything, n.firstBefore(at.follow))
}

func (c *compiler) alternation(alternatives []*node, at place) {
	at.certain = false
	last := len(alternatives) - 1
	later := make([]filter, len(alternatives))
	for i := last; i > 0; i-- {
		later[i-1] = later[i].or(at.first(alternatives[i]))
	}
	exits := make([]int32, last)
	for i, alternative := range alternatives[:last] {
		split := c.emit(instruction{op: opSplit, x: c.here() + 1, xFilter: at.first(alternative), yFilter: later[i]})
		c.node(alternative, at)
		exits[i] = c.emit(instruction{op: opJump})
		c.code[split].y = c.here()
	}
	c.node(alternatives[last], at)
	for _, exit := range exits {
		c.code[exit].x = c.here()
	}
}

func (c *compiler) capture(n *node, at place) {
	op := choose(at.certain, opSaveFinal, opSave)
	entry, exit := 2*n.group, 2*n.group+1
	if at.backward {
		entry, exit = exit, entry
	}
	c.emit(instruction{op: op, register: entry})
	c.node(n.children[0], at)
	c.emit(instruction{op: op, register: exit})
}

func (c *compiler) lookaround(n *node) {
	register := c.newRegisters(2)
	c.emit(instruction{op: opLookStart, register: register})
	inside := place{follow: anything, backward: n.behind}
	if !n.negated {
		c.node(n.children[0], inside)
		c.emit(instruction{op: opLookAccept, register: register})
		return
	}
	split := c.emit(instruction{op: opSplit, x: c.here() + 1, xFilter: inside.first(n.children[0]), yFilter: anything})
	c.node(n.children[0], inside)
	c.emit(instruction{op: opLookReject, register: register})
	c.code[split].y = c.here()
}

// reference refers to each group of a name in turn: all but one match the empty string.
func (c *compiler) reference(n *node, at place) {
	groups := []int{int(n.group)}
	if n.name != "" {
		groups = c.names[c.tree.nameIndex[n.name]].Groups
	}
	for _, group := range groups {
		c.emit(instruction{op: choose(at.backward, opReferenceBack, opReference), x: int32(group), flags: n.flags})
	}
}

// repeat compiles the body once, whatever the counts, so a program is never much longer
// than its pattern.
func (c *compiler) repeat(n *node, at place) {
	body := n.children[0]
	if body.isSingle() && !at.backward {
		c.run(n, at.follow)
		return
	}
	inside := place{follow: at.follow, backward: at.backward}
	if n.max > 1 {
		inside.follow = at.follow.or(body.first)
	}
	isStarOrOptional := n.min == 0 && (n.max == 1 || n.max == unbounded)
	isPlus := n.min == 1 && n.max == unbounded && !body.canBeEmpty
	if isStarOrOptional || isPlus {
		c.simpleLoop(n, inside, at.follow)
	} else {
		c.countedLoop(n, inside)
	}
}

func (c *compiler) run(n *node, follow filter) {
	set := c.setOf(n.children[0])
	op := choose(n.lazy, opLazyRun, opGreedyRun)
	if n.min == n.max || !set.filter.overlaps(follow) {
		op = opPossessiveRun
	}
	c.emit(instruction{op: op, set: set, min: n.min, max: n.max, xFilter: follow, flags: n.flags})
}

func (c *compiler) simpleLoop(n *node, inside place, follow filter) {
	body := n.children[0]
	if n.min == 1 {
		c.emit(instruction{op: opJump, x: c.here() + 2})
	}
	split := c.emit(instruction{op: opSplit})
	if body.canBeEmpty {
		start := c.newRegisters(1)
		c.emit(instruction{op: opSave, register: start})
		c.turn(n, inside)
		c.emit(instruction{op: opProgress, register: start})
	} else {
		c.turn(n, inside)
	}
	if n.max > 1 {
		c.emit(instruction{op: opJump, x: split})
	}
	in := &c.code[split]
	in.x, in.xFilter, in.y, in.yFilter = split+1, inside.first(body), c.here(), follow
	if n.lazy {
		in.x, in.xFilter, in.y, in.yFilter = in.y, in.yFilter, in.x, in.xFilter
	}
}

func (c *compiler) countedLoop(n *node, inside place) {
	counter := c.newRegisters(2)
	c.emit(instruction{op: opCountStart, register: counter})
	test := c.emit(instruction{op: opCountTest, register: counter, x: c.here() + 1, min: n.min, max: n.max, lazy: n.lazy})
	c.emit(instruction{op: opSave, register: counter + 1})
	c.turn(n, inside)
	c.emit(instruction{op: opCountTurn, register: counter, x: test, min: n.min})
	c.code[test].y = c.here()
}

// turn compiles one pass through a loop, which forgets the groups of the pass before.
func (c *compiler) turn(n *node, inside place) {
	if n.group < n.groupEnd && n.max > 1 {
		c.emit(instruction{op: opClear, x: 2 * n.group, y: 2 * n.groupEnd})
	}
	c.node(n.children[0], inside)
}
