package interp

import (
	"fmt"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

func (c *compiler) expr(e parser.Expr) operand {
	temps, steps := c.temps, len(c.steps)
	c.enter()
	depth := c.deepen(e)
	o := c.compileExpr(e)
	c.surface(depth)
	c.leave()
	if len(c.steps) == steps { // its temporaries are live only while it runs
		c.temps = temps
	}
	return o
}

func (c *compiler) compileExpr(e parser.Expr) operand {
	switch e := e.(type) {
	case *parser.Ident:
		return c.load(e)
	case *parser.NullLit:
		return literal(value.Null)
	case *parser.BoolLit:
		return literal(value.Bool(e.Value))
	case *parser.NumberLit:
		return literal(value.Number(e.Value))
	case *parser.BigIntLit:
		return literal(c.constant(c.r.NewBigInt(e.Value)))
	case *parser.StringLit:
		return literal(c.str(e.Value).Value())
	case *parser.RegExpLit:
		return c.regExp(e)
	case *parser.Template:
		return c.template(e)
	case *parser.TemplateStrings:
		return c.templateStrings(e)
	case *parser.ArrayLit:
		return c.array(e, e.Elements)
	case *parser.ObjectLit:
		return c.object(e)
	case *parser.Function:
		return c.function(e, naming{})
	case *parser.Class:
		return c.class(e, naming{})
	case *parser.Unary:
		return c.unary(e)
	case *parser.Binary:
		return c.binary(e)
	case *parser.Logical:
		return c.logical(e)
	case *parser.Conditional:
		return c.conditional(e)
	case *parser.Sequence:
		return c.inline(e, func() operand { return c.comma(e) })
	case *parser.Assign:
		return c.inline(e, func() operand { return c.assign(e, true) })
	case *parser.Update:
		return c.inline(e, func() operand { return c.update(e) })
	case *parser.Member:
		return c.member(e)
	case *parser.Index:
		return c.index(e)
	case *parser.PrivateMember:
		return c.privateMember(e)
	case *parser.PrivateIn:
		return c.privateIn(e)
	case *parser.Chain:
		if links := memberLinks(e.Expr); links != nil && !c.suspends(e) {
			return c.memberChain(links)
		}
		return c.chain(e, value.Undefined, func() operand { return c.expr(e.Expr) })
	case *parser.Call:
		return c.call(e)
	case *parser.New:
		return c.construct(e)
	case *parser.Await:
		return c.await(c.expr(e.Operand), position(e))
	case *parser.Yield:
		return c.yield(e)
	}
	panic(fmt.Sprintf("interp: unknown expression %T", e))
}

// effect emits an expression whose value is not used.
func (c *compiler) effect(e parser.Expr) {
	c.enter()
	defer c.leave()
	switch e := e.(type) {
	case *parser.Assign:
		c.discard(c.assign(e, false))
	case *parser.Update:
		c.discard(c.update(e))
	case *parser.Sequence:
		for _, part := range e.Exprs {
			c.effect(part)
		}
	case *parser.Conditional:
		c.either(e.Test, func() { c.effect(e.Then) }, func() { c.effect(e.Else) })
	case *parser.Logical:
		c.logicalEffect(e)
	case *parser.Await, *parser.Yield:
		result := c.expr(e)
		if p, ok := c.steps[len(c.steps)-1].run.node.(*parking); ok {
			p.slot = -1
		} else {
			c.discard(result)
		}
	default:
		c.discard(c.expr(e))
	}
}

func (c *compiler) logicalEffect(e *parser.Logical) {
	if e.Op == parser.OpCoalesce {
		c.discard(c.logical(e))
		return
	}
	end := new(label)
	c.test(e.Left, e.Op == parser.OpOr, end)
	c.branch(func() { c.effect(e.Right) })
	c.mark(end)
}

func (c *compiler) comma(e *parser.Sequence) operand {
	last := len(e.Exprs) - 1
	for _, part := range e.Exprs[:last] {
		c.effect(part)
	}
	return c.expr(e.Exprs[last])
}

func (c *compiler) logical(e *parser.Logical) operand {
	if startsWithTest(e) && !c.suspends(e) {
		return c.block(func() { c.finishWith(e) }).operand
	}
	return c.shortCircuit(e.Op, c.condition(e.Left), e.Right, func() operand { return c.expr(e.Right) })
}

// shortCircuit compiles &&, || or ??. The right side, which compileRight makes, spans rightNode.
func (c *compiler) shortCircuit(op parser.Op, left operand, rightNode parser.Node, compileRight func() operand) operand {
	if c.suspends(rightNode) {
		slot := c.save(left)
		cond := inSlot(slot)
		if op == parser.OpCoalesce {
			cond = isNullish(cond, true)
		}
		c.when(cond, op != parser.OpOr, func() { c.put(slot, compileRight()) })
		return taken(slot)
	}
	if op == parser.OpCoalesce {
		return operand{node: &coalescing{left, compileRight()}}
	}
	return operand{node: &logical{left, compileRight(), op == parser.OpOr}}
}

// logical is && or ||. It gives its left side if the truth of that is decisive.
type logical struct {
	left, right operand
	decisive    bool
}

func (n *logical) Eval(f *value.Frame) value.Value {
	if v := n.left.get(f); v.Truthy() == n.decisive {
		return v
	}
	return n.right.get(f)
}

// coalescing is ??.
type coalescing struct{ left, right operand }

func (n *coalescing) Eval(f *value.Frame) value.Value {
	if v := n.left.get(f); !v.IsNullish() {
		return v
	}
	return n.right.get(f)
}

func (c *compiler) conditional(e *parser.Conditional) operand {
	if c.suspends(e) {
		slot := c.temp(1)
		c.either(e.Test, func() { c.put(slot, c.expr(e.Then)) }, func() { c.put(slot, c.expr(e.Else)) })
		return taken(slot)
	}
	return c.block(func() { c.finishWith(e) }).operand
}

// finishWith emits the end of the sequence, with the value of e as its completion.
func (c *compiler) finishWith(e parser.Expr) {
	conditional, _ := e.(*parser.Conditional)
	logical, _ := e.(*parser.Logical)
	switch {
	case conditional != nil:
		c.either(conditional.Test, func() { c.finishWith(conditional.Then) }, func() { c.finishWith(conditional.Else) })
	case logical != nil && startsWithTest(logical):
		decided, decisive := new(label), logical.Op == parser.OpOr
		c.test(logical.Left, decisive, decided)
		c.finishWith(logical.Right)
		c.mark(decided)
		c.finish(literal(value.Bool(decisive)))
	default:
		c.finish(c.expr(e))
	}
}

// startsWithTest reports whether e is && or || after a boolean, whose truth tells its value.
func startsWithTest(e *parser.Logical) bool {
	const maxLinks = 32
	return e.Op != parser.OpCoalesce && isBoolean(e.Left, maxLinks)
}

// isBoolean errs toward false, and looks through only so many && and ||.
func isBoolean(e parser.Expr, links int) bool {
	switch e := e.(type) {
	case *parser.Binary:
		return isComparison(e.Op)
	case *parser.Unary:
		return e.Op == parser.OpNot
	case *parser.Logical:
		return links > 0 && isBoolean(e.Right, (links-1)/4) && isBoolean(e.Left, links-1)
	}
	return false
}

// chain compiles an optional chain. Each `?.` in it emits a step, through guard,
// that skips the rest; the chain then gives skipped.
func (c *compiler) chain(e *parser.Chain, skipped value.Value, compile func() operand) operand {
	if c.suspends(e) {
		slot := c.save(literal(skipped))
		c.guarded(func() { c.put(slot, compile()) })
		return taken(slot)
	}
	return c.sequenced(func() operand {
		c.guarded(func() { c.finish(compile()) })
		return literal(skipped)
	})
}

// guarded compiles the steps that a guard among them can skip.
func (c *compiler) guarded(compile func()) {
	outer := c.chainEnd
	c.chainEnd = new(label)
	compile()
	c.mark(c.chainEnd)
	c.chainEnd = outer
}

// guard returns o, after a step that ends the chain if o is null or undefined.
func (c *compiler) guard(o operand) operand {
	slot, ok := o.slot()
	if !ok {
		slot = c.save(o)
		o = taken(slot)
	}
	c.jumpIf(isNullish(inSlot(slot), true), true, c.chainEnd)
	return o
}

// base compiles what stands before a `.`, a `?.` or a `[`.
func (c *compiler) base(e parser.Expr, optional bool) operand {
	if optional {
		return c.guard(c.expr(e))
	}
	return c.expr(e)
}
