package interp

import (
	"sync"

	"github.com/codemode/codemode/parser"
)

// compiler turns one function into a tree of nodes.
//
// Statements are emitted as steps of the current sequence. An expression is
// returned as a node and emits nothing, unless it contains an await or a yield:
// then all that comes up to its last suspension is emitted as steps that leave
// their results in temporaries, and the node does the rest. So only steps ever
// suspend, and each operator is written once.
type compiler struct {
	*unit
	fn *parser.Function
	// steps is a stack of the sequences that are being compiled.
	steps []draft
	jumps []*jumpTarget
	// arguments is set if the function makes its `arguments` only when it must.
	arguments *lazyArguments
	// chainEnd is where the optional chain that is being compiled goes if it stops short.
	chainEnd *label
	// opened lists the slots of block scopes that scoped has yet to clear.
	opened []int

	temps, slots  int // the next free slot; the frame size
	nest, maxNest int
	unpaid        int  // nodes that the enclosing block, loop turn or call will pay for
	throws        bool // some step can give the thrown signal
	hasVars       bool // some variable counts on its slot beginning as undefined
	unreachable   bool // control cannot arrive at the next step
}

// compilers are reused for their room for drafts, which is much of what a small function would allocate.
var compilers = sync.Pool{New: func() any { return &compiler{steps: make([]draft, 0, keptDrafts)} }}

const keptDrafts = 64

func (u *unit) newCompiler(fn *parser.Function) *compiler {
	c := compilers.Get().(*compiler)
	c.unit, c.fn, c.temps, c.slots = u, fn, namedSlots(fn), namedSlots(fn)
	return c
}

// release ends the use of a compiler that has joined all its steps.
func (c *compiler) release() {
	if cap(c.steps) == keptDrafts {
		*c = compiler{steps: c.steps}
		compilers.Put(c)
	}
}

const (
	nodesPerStep = 3
	// stackPerNest estimates the Go stack that one level of nested nodes takes.
	stackPerNest = 96
)

// enter accounts for one node; leave ends it.
func (c *compiler) enter() {
	c.charge(bytesPerNode)
	c.unpaid++
	c.nest++
	c.maxNest = max(c.maxNest, c.nest)
}

func (c *compiler) leave() { c.nest-- }

// extraNest is the Go stack, in levels beyond its own, that a node keeps while those inside it run.
func extraNest(n parser.Node) int {
	switch n := n.(type) {
	case *parser.Call:
		if m, ok := n.Callee.(*parser.Member); ok && m.Name == "call" {
			return 2
		}
		return 1
	case *parser.Template, *parser.Chain, *parser.Switch, *parser.PrivateMember, *parser.PrivateIn:
		return 1
	case *parser.ObjectLit, *parser.Assign, *parser.New, *parser.Try, *parser.Class:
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

// second compiles an operand that may run while an earlier one is held, which takes more Go stack.
func (c *compiler) second(e parser.Expr) operand {
	const holdingLevels = 2
	switch e.(type) {
	case *parser.Ident, *parser.NumberLit, *parser.StringLit, *parser.Function:
		return c.expr(e) // nothing runs inside it
	}
	c.nest += holdingLevels
	o := c.expr(e)
	c.nest -= holdingLevels
	return o
}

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

func position(n parser.Node) int32 { return int32(n.Range().Start) }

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
	list := c.arena.operands.Take(len(exprs))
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
	return c.sequenced(compile)
}

// sequenced is inline for an expression that does not suspend.
func (c *compiler) sequenced(compile func() operand) operand {
	return c.block(func() { c.finish(compile()) }).operand
}
