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
	var o operand
	switch e := e.(type) {
	case *parser.Assign:
		o = c.assign(e, false)
	case *parser.Update:
		o = c.update(e)
	case *parser.Sequence:
		o = c.comma(e)
	default:
		o = c.expr(e)
	}
	if o.eval != nil {
		c.do(o.eval)
	}
}

func (c *compiler) comma(e *parser.Sequence) operand {
	last := len(e.Exprs) - 1
	for _, part := range e.Exprs[:last] {
		c.effect(part)
	}
	return c.expr(e.Exprs[last])
}

func (c *compiler) logical(e *parser.Logical) operand {
	return c.shortCircuit(e.Op, c.condition(e.Left), e.Right, func() operand { return c.expr(e.Right) })
}

// shortCircuit compiles &&, || or ??. The right side, which compileRight makes, spans rightNode.
func (c *compiler) shortCircuit(op parser.Op, left operand, rightNode parser.Node, compileRight func() operand) operand {
	if c.suspends(rightNode) {
		slot := c.save(left)
		right := c.branch(func() { c.put(slot, compileRight()) })
		needed := func(f *value.Frame) value.Value { return value.Bool(needsRight(op, f.Slots[slot])) }
		c.add(c.choose(computed(needed), right, step{}))
		return taken(slot)
	}
	right := compileRight()
	if op == parser.OpCoalesce {
		return computed(func(f *value.Frame) value.Value {
			if v := left.get(f); !v.IsNullish() {
				return v
			}
			return right.get(f)
		})
	}
	decisive := op == parser.OpOr
	return computed(func(f *value.Frame) value.Value {
		if v := left.get(f); v.Truthy() == decisive {
			return v
		}
		return right.get(f)
	})
}

func needsRight(op parser.Op, left value.Value) bool {
	if op == parser.OpCoalesce {
		return left.IsNullish()
	}
	return left.Truthy() == (op == parser.OpAnd)
}

func (c *compiler) conditional(e *parser.Conditional) operand {
	cond := c.condition(e.Test)
	if c.suspends(e.Then) || c.suspends(e.Else) {
		slot := c.temp(1)
		arm := func(e parser.Expr) step { return c.branch(func() { c.put(slot, c.expr(e)) }) }
		c.add(c.choose(cond, arm(e.Then), arm(e.Else)))
		return taken(slot)
	}
	return computed(either(cond, c.expr(e.Then), c.expr(e.Else)))
}

// chain compiles an optional chain. Each `?.` in it emits a step, through guard,
// that skips the rest; the chain then gives skipped.
func (c *compiler) chain(e *parser.Chain, skipped value.Value, compile func() operand) operand {
	if c.suspends(e) {
		slot := c.save(literal(skipped))
		c.add(absorb(c.block(func() { c.put(slot, compile()) }), skip()))
		return taken(slot)
	}
	var result operand
	guards := c.block(func() { result = compile() }).node()
	last := result
	return computed(func(f *value.Frame) value.Value {
		if guards(f).Is(skip()) {
			return skipped
		}
		return last.get(f)
	})
}

// guard returns o, after a step that ends the chain if o is null or undefined.
func (c *compiler) guard(o operand) operand {
	slot, result := o.slot, o
	if !o.isSlot() {
		slot = c.temp(1)
		result = taken(slot)
	}
	c.emit(func(f *value.Frame) value.Value {
		v := o.get(f)
		if v.IsNullish() {
			return skip()
		}
		f.Slots[slot] = v
		return normal()
	}, flows)
	return result
}

// base compiles what stands before a `.`, a `?.` or a `[`.
func (c *compiler) base(e parser.Expr, optional bool) operand {
	if optional {
		return c.guard(c.expr(e))
	}
	return c.expr(e)
}
