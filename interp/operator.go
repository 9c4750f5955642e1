package interp

import (
	"math"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// binary is the operands of one binary operator.
type binary struct {
	left, right operand
	op          parser.Op
	// holds is set if only the operator may keep the left value alive while the right side runs.
	holds bool
	pos   int32
}

func (c *compiler) binaryOf(left operand, right parser.Expr, op parser.Op, pos int32) binary {
	b := binary{left: left, right: c.second(right), op: op, pos: pos}
	b.holds = needsHolding(left, b.right, right)
	return b
}

// needsHolding reports whether the value of first may lose its owner while second, compiled from e, runs.
func needsHolding(first, second operand, e parser.Expr) bool {
	_, isLocal := first.slot()
	return !second.isVariable() && (!first.isLeaf() || isLocal && mayAssignLocal(e))
}

// second evaluates the right side, once the left has given a.
func (n *binary) second(f *value.Frame, a value.Value) value.Value {
	if n.holds {
		return n.right.after(f, a)
	}
	return n.right.get(f)
}

func (c *compiler) binary(e *parser.Binary) operand {
	operands := c.binaryOf(c.before(c.expr(e.Left), e.Right), e.Right, e.Op, position(e))
	if isComparison(e.Op) {
		return operands.comparison()
	}
	return operands.arithmetic()
}

func (n binary) arithmetic() operand {
	k, _ := n.right.constant()
	switch {
	case n.op == parser.OpAdd && k.IsNumber():
		return operand{node: &offset{k.Float(), n}}
	case n.op == parser.OpSub && k.IsNumber():
		return operand{node: &offset{-k.Float(), n}}
	case n.op == parser.OpAdd:
		return operand{node: &addition{n}}
	}
	return operand{node: &arithmetic{n}}
}

// offset adds or subtracts a constant Number, as in `i - 1`.
type offset struct {
	amount float64
	binary
}

func (n *offset) Eval(f *value.Frame) value.Value {
	a := n.left.get(f)
	if !a.IsNumber() {
		if n.op == parser.OpAdd {
			return n.add(f, a, value.Number(n.amount))
		}
		f.Pos = n.pos
		a, _ = numerics(f.Run, a, value.Number(n.amount))
	}
	return value.Number(a.Float() + n.amount)
}

type addition struct{ binary }

func (n *addition) Eval(f *value.Frame) value.Value {
	a := n.left.get(f)
	if n.holds && !a.IsNumber() {
		return n.add(f, a, n.right.after(f, a))
	}
	b := n.right.get(f)
	if !a.IsNumber() || !b.IsNumber() {
		return n.add(f, a, b)
	}
	return value.Number(a.Float() + b.Float())
}

// add is + on any values.
func (n *binary) add(f *value.Frame, a, b value.Value) value.Value {
	r := f.Run
	f.Pos = n.pos
	switch {
	case a.IsString() && b.IsString():
		return r.Concat(a.Str(), b.Str()).Value()
	case a.IsString() && b.IsNumber():
		return r.ConcatNumber(a.Str(), b.Float()).Value()
	case a.IsBigInt() && b.IsBigInt():
		return bigIntOp(r, n.op, a, b)
	case a.IsObject() || b.IsObject():
		a, b = convertBoth(r, a, b, func(v value.Value) value.Value { return r.ToPrimitive(v, value.HintDefault) })
	}
	if a.IsString() || b.IsString() {
		return r.Concat(r.ToString(a), r.ToString(b)).Value()
	}
	a, b = numerics(r, a, b)
	if a.IsNumber() {
		return value.Number(a.Float() + b.Float())
	}
	return bigIntOp(r, n.op, a, b)
}

// numerics converts the operands to two Numbers or two BigInts.
func numerics(r *value.Run, a, b value.Value) (value.Value, value.Value) {
	if a.IsObject() || b.IsObject() {
		a, b = convertBoth(r, a, b, r.ToNumeric)
	} else {
		r.Step(1)
		a, b = r.ToNumeric(a), r.ToNumeric(b)
	}
	if a.IsNumber() != b.IsNumber() {
		r.ThrowBigIntMix("Cannot mix BigInt and other types, use explicit conversions")
	}
	return a, b
}

// arithmetic is any arithmetic or bitwise operator but +.
type arithmetic struct{ binary }

func (n *arithmetic) Eval(f *value.Frame) value.Value {
	a := n.left.get(f)
	var b value.Value
	if !n.holds || a.IsNumber() {
		b = n.right.get(f)
	} else {
		b = n.right.after(f, a)
	}
	if !a.IsNumber() || !b.IsNumber() {
		f.Pos = n.pos
		if !a.IsBigInt() || !b.IsBigInt() {
			a, b = numerics(f.Run, a, b)
		}
		if !a.IsNumber() {
			return bigIntOp(f.Run, n.op, a, b)
		}
	}
	x, y := a.Float(), b.Float()
	switch n.op {
	case parser.OpSub:
		return value.Number(x - y)
	case parser.OpMul:
		return value.Number(x * y)
	case parser.OpDiv:
		return value.Number(x / y)
	case parser.OpRem:
		if x, y := a.Whole(), b.Whole(); x >= 0 && y > 0 {
			return value.Int(x % y)
		}
		return value.Number(remainder(f.Run, x, y))
	case parser.OpExp:
		f.Run.Step(value.PowSteps)
		return value.Number(value.Pow(x, y))
	case parser.OpShl:
		return value.Int(value.Int32(x) << (value.Int32(y) & 31))
	case parser.OpShr:
		return value.Int(value.Int32(x) >> (value.Int32(y) & 31))
	case parser.OpUShr:
		return value.Int(uint32(value.Int32(x)) >> (value.Int32(y) & 31))
	case parser.OpBitAnd:
		return value.Int(value.Int32(x) & value.Int32(y))
	case parser.OpBitOr:
		return value.Int(value.Int32(x) | value.Int32(y))
	}
	return value.Int(value.Int32(x) ^ value.Int32(y))
}

// convertBoth converts two values in order, each staying counted while the other's conversion runs.
func convertBoth(r *value.Run, a, b value.Value, convert func(value.Value) value.Value) (value.Value, value.Value) {
	r.Step(2)
	mark := r.Hold(b)
	a = convert(a)
	r.Hold(a)
	b = convert(b)
	r.Release(mark)
	return a, b
}

func remainder(r *value.Run, a, b float64) float64 {
	if math.Abs(a) < math.Abs(b) {
		return a
	}
	if x, y := int64(a), int64(b); math.Abs(a) < 1<<62 && y != 0 && float64(x) == a && float64(y) == b {
		return math.Copysign(float64(x%y), a)
	}
	// math.Mod takes a turn for each bit by which the exponents differ.
	_, high := math.Frexp(a)
	_, low := math.Frexp(b)
	r.Step(2 + max(high-low, 0))
	return math.Mod(a, b)
}
