package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

func (c *compiler) unary(e *parser.Unary) operand {
	switch e.Op {
	case parser.OpNot:
		return negated(c.condition(e.Operand))
	case parser.OpDelete:
		return c.delete(e.Operand)
	case parser.OpTypeof:
		return operand{node: &typeOf{c.typeofOperand(e.Operand)}}
	}
	o := c.expr(e.Operand)
	if k, ok := o.constant(); ok && k.IsNumber() {
		return literal(unaryOp(c.r, e.Op, k))
	}
	return operand{node: &unary{o, e.Op, position(e)}}
}

// truth is ! or, if it is not negated, !!.
type truth struct {
	operand operand
	negated bool
}

func (n *truth) Eval(f *value.Frame) value.Value {
	return value.Bool(n.operand.get(f).Truthy() != n.negated)
}

func negated(o operand) operand {
	switch n := o.node.(type) {
	case *constant:
		return literal(value.Bool(!value.Value(*n).Truthy()))
	case *truth:
		n.negated = !n.negated
		return o
	}
	return operand{node: &truth{o, true}}
}

type typeOf struct{ operand operand }

func (n *typeOf) Eval(f *value.Frame) value.Value { return value.TypeOf(n.operand.get(f)).Value() }

// unary is -, +, ~ or void.
type unary struct {
	operand operand
	op      parser.Op
	pos     int32
}

func (n *unary) Eval(f *value.Frame) value.Value {
	v := n.operand.get(f)
	f.Pos = n.pos
	return unaryOp(f.Run, n.op, v)
}

// typeofOperand compiles an expression that may name something that does not exist.
func (c *compiler) typeofOperand(e parser.Expr) operand {
	if m, ok := e.(*parser.Member); ok && c.missingMember(m) != "" {
		return literal(value.Undefined)
	}
	id, ok := e.(*parser.Ident)
	if !ok || id.Binding != nil {
		return c.expr(e)
	}
	g := c.global(id)
	return computed(func(f *value.Frame) value.Value {
		v, _ := g.find(f)
		return v
	})
}

func unaryOp(r *value.Run, op parser.Op, v value.Value) value.Value {
	switch {
	case op == parser.OpVoid:
		return value.Undefined
	case op == parser.OpNeg && v.IsInt() && v.Int() != 0:
		return value.Int(-v.Int())
	case op == parser.OpPlus:
		return value.Number(r.ToNumber(v))
	case !v.IsNumber():
		v = r.ToNumeric(v)
	}
	switch {
	case v.IsBigInt() && op == parser.OpNeg:
		return bigIntOp(r, parser.OpSub, r.BigIntOf(0), v)
	case v.IsBigInt():
		return bigIntOp(r, parser.OpSub, r.BigIntOf(-1), v)
	case op == parser.OpNeg:
		return value.Number(-v.Float())
	}
	return value.Int(^v.Int32())
}
