package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

type (
	// node evaluates an expression, or runs a statement and gives its completion.
	node func(*value.Frame) value.Value
	// store writes to a variable or a property.
	store func(*value.Frame, value.Value)
)

// compiler turns one function into closures.
//
// Statements are emitted as steps of the current sequence. An expression is
// returned as a node and emits nothing, unless it contains an await or a yield:
// then all that comes up to its last suspension is emitted as steps that leave
// their results in temporaries, and the node does the rest. So only steps ever
// suspend, and each operator is written once.
//
// Small functions that return a hot closure are marked go:noinline. When Go
// inlines such a function, it stops inlining the calls inside the closure.
type compiler struct {
	*unit
	fn    *parser.Function
	jumps []*jumpTarget
	// opened lists the slots of block scopes that scoped has yet to clear.
	opened []int

	temps, slots  int // the next free slot; the frame size
	nest, maxNest int
	unpaid        int  // nodes that the enclosing block, loop turn or call will pay for
	throws        bool // some step can give the thrown signal
}

const (
	nodesPerStep = 3
	// stackPerNest estimates the Go stack that one level of nested nodes takes.
	stackPerNest = 96
)

// enter accounts for one node; leave ends it.
func (c *compiler) enter() {
	c.charge(bytesPerNode)
	c.nodes++
	c.unpaid++
	c.nest++
	c.maxNest = max(c.maxNest, c.nest)
}

func (c *compiler) leave() { c.nest-- }

// extraNest is the Go stack, in levels beyond its own, that a node keeps while those inside it run.
func extraNest(n parser.Node) int {
	switch n.(type) {
	case *parser.Call, *parser.ObjectLit, *parser.Template, *parser.Assign, *parser.Chain, *parser.Switch:
		return 1
	case *parser.New, *parser.Try, *parser.Class:
		return 2
	case *parser.Spread:
		return 4
	case *parser.ForEach, *parser.ArrayPattern:
		return 7
	}
	return 0
}

// deepen counts the extraNest of n, and returns the level to go back to after it.
func (c *compiler) deepen(n parser.Node) (before int) {
	before = c.nest
	c.nest += extraNest(n)
	return before
}

func (c *compiler) surface(level int) { c.nest = level }

// price returns the steps for the nodes compiled since unpaid stood at before,
// which the caller undertakes to pay.
func (c *compiler) price(before int) int {
	steps := 1 + (c.unpaid-before)/nodesPerStep
	c.unpaid = before
	return steps
}

// temp reserves n slots until the end of the current statement.
func (c *compiler) temp(n int) int {
	c.temps += n
	c.slots = max(c.slots, c.temps)
	return c.temps - n
}

// outerTemp reserves a slot that stays live while statements compiled earlier run.
func (c *compiler) outerTemp() int {
	c.temps = c.slots
	return c.temp(1)
}

func (c *compiler) suspends(n parser.Node) bool { return c.fn.Suspends(n) }

// operand is an expression that its parent can often read without a call.
type operand struct {
	eval     node
	slot     int // if eval is nil: a slot, or -1 for the constant
	constant value.Value
}

func (o *operand) get(f *value.Frame) value.Value { return o.read(f, o.eval) }

// read takes eval as a parameter because the Go compiler inlines a call of one more readily.
func (o *operand) read(f *value.Frame, eval node) value.Value {
	if eval != nil {
		return eval(f)
	}
	if o.slot >= 0 {
		return f.Slots[o.slot]
	}
	return o.constant
}

// after is get while an earlier operand's value has no other owner.
func (o *operand) after(f *value.Frame, earlier value.Value) value.Value {
	if o.eval == nil {
		return o.read(f, nil)
	}
	mark := f.Run.Hold(earlier)
	v := o.eval(f)
	f.Run.Release(mark)
	return v
}

func computed(eval node) operand    { return operand{eval: eval} }
func inSlot(slot int) operand       { return operand{slot: slot} }
func literal(v value.Value) operand { return operand{slot: -1, constant: v} }
func (o *operand) isConstant() bool { return o.eval == nil && o.slot < 0 }
func (o *operand) isSlot() bool     { return o.eval == nil && o.slot >= 0 }
func position(n parser.Node) int32  { return int32(n.Range().Start) }

//go:noinline
func (o operand) node() node {
	if o.eval != nil {
		return o.eval
	}
	if slot := o.slot; slot >= 0 {
		return func(f *value.Frame) value.Value { return f.Slots[slot] }
	}
	v := o.constant
	return func(*value.Frame) value.Value { return v }
}

// taken reads a temporary for the last time, so that it pins no garbage.
//
//go:noinline
func taken(slot int) operand {
	return computed(func(f *value.Frame) value.Value { return take(f, slot) })
}

func take(f *value.Frame, slot int) value.Value {
	v := f.Slots[slot]
	f.Slots[slot] = value.Value{}
	return v
}

// storeSlot returns a node that evaluates o into a slot.
//
//go:noinline
func storeSlot(slot int, o operand) node {
	return func(f *value.Frame) value.Value {
		v := o.get(f)
		f.Slots[slot] = v
		return v
	}
}

// save emits a step that evaluates o into a new temporary.
func (c *compiler) save(o operand) (slot int) {
	slot = c.temp(1)
	c.put(slot, o)
	return slot
}

// before returns o, evaluated now if any of the later nodes suspends.
func (c *compiler) before(o operand, later ...parser.Expr) operand {
	if len(c.fn.Suspensions) > 0 && !o.isConstant() {
		for _, e := range later {
			if e != nil && c.suspends(e) {
				return taken(c.save(o))
			}
		}
	}
	return o
}

// operands compiles expressions that are evaluated in order.
func (c *compiler) operands(exprs []parser.Expr, compile func(parser.Expr) operand) []operand {
	last := len(exprs) - 1
	for last >= 0 && !c.suspends(exprs[last]) {
		last--
	}
	list := make([]operand, len(exprs))
	for i, e := range exprs {
		list[i] = compile(e)
		if i < last {
			list[i] = c.before(list[i], exprs[last])
		}
	}
	return list
}

// inline compiles an expression that is made of steps and a result.
func (c *compiler) inline(e parser.Node, compile func() operand) operand {
	if c.suspends(e) {
		return compile()
	}
	start := len(c.steps)
	result := compile()
	if len(c.steps) == start {
		return result
	}
	c.emit(result.node(), flows)
	return computed(c.joinFrom(start).node())
}
