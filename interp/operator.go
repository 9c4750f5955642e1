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

// operands evaluates both sides.
func (n *binary) operands(f *value.Frame) (a, b value.Value) {
	return inlinePair(func() (a, b value.Value) {
		a = n.left.get(f)
		return a, n.right.getAfter(f, a, n.holds)
	})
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
	case n.op == parser.OpAdd && k.IsInt():
		return operand{node: &offset{k.Int(), n}}
	case n.op == parser.OpSub && k.IsInt() && k.Int() != 0: // -0 - 0 is -0, and -0 + 0 is not
		return operand{node: &offset{-k.Int(), n}}
	case n.op == parser.OpAdd:
		return operand{node: &addition{n}}
	case isBitwise(n.op):
		return operand{node: &bitwise{n}}
	}
	return operand{node: &arithmetic{n}}
}

func isBitwise(op parser.Op) bool {
	switch op {
	case parser.OpShl, parser.OpShr, parser.OpUShr, parser.OpBitAnd, parser.OpBitOr, parser.OpBitXor:
		return true
	}
	return false
}

// offset adds or subtracts a constant integer, as in `i - 1`.
type offset struct {
	amount int64
	binary
}

func (n *offset) Eval(f *value.Frame) value.Value {
	a := n.left.get(f)
	switch {
	case a.IsInt():
		return value.Int(a.Int() + n.amount)
	case n.op == parser.OpAdd:
		return n.add(f, a, value.Int(n.amount))
	}
	a, _ = n.toNumerics(f, a, value.Int(n.amount))
	return value.Number(a.Float() + float64(n.amount))
}

type addition struct{ binary }

func (n *addition) Eval(f *value.Frame) value.Value { return n.sum(f) }

// sum evaluates both sides and adds them.
func (n *binary) sum(f *value.Frame) value.Value {
	return inlineOuterValue(func() value.Value {
		a, b := n.operands(f)
		switch {
		case a.IsInt() && b.IsInt():
			return value.Int(a.Int() + b.Int())
		case a.IsNumber() && b.IsNumber():
			return value.Number(a.Float() + b.Float())
		}
		return n.add(f, a, b)
	})
}

// add is + on any values.
func (n *binary) add(f *value.Frame, a, b value.Value) value.Value {
	r := f.Run
	f.Pos = n.pos
	switch {
	case a.IsString() && b.IsString():
		return r.Concat(a.Str(), b.Str()).Value()
	case a.IsNumber() && b.IsNumber():
		return value.Number(a.Float() + b.Float())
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
	a, b = n.toNumerics(f, a, b)
	return n.add(f, a, b)
}

// toNumerics converts the operands to two Numbers or two BigInts.
func (n *binary) toNumerics(f *value.Frame, a, b value.Value) (value.Value, value.Value) {
	f.Pos = n.pos
	return inlinePair(func() (value.Value, value.Value) {
		if a.IsBigInt() && b.IsBigInt() {
			return a, b
		}
		return convertToNumerics(f.Run, a, b)
	})
}

func convertToNumerics(r *value.Run, a, b value.Value) (value.Value, value.Value) {
	switch {
	case a.IsNumber() && b.IsNumber():
	case a.IsObject() || b.IsObject():
		a, b = convertBoth(r, a, b, r.ToNumeric)
	default:
		r.Step(1)
		a, b = r.ToNumeric(a), r.ToNumeric(b)
	}
	if a.IsNumber() != b.IsNumber() {
		r.ThrowBigIntMix("Cannot mix BigInt and other types, use explicit conversions")
	}
	return a, b
}

// arithmetic is -, *, /, % or **.
type arithmetic struct{ binary }

func (n *arithmetic) Eval(f *value.Frame) value.Value {
	a, b := n.operands(f)
	if a.IsInt() && b.IsInt() {
		switch x, y := a.Int(), b.Int(); {
		case n.op == parser.OpSub:
			return value.Int(x - y)
		case n.op == parser.OpRem && x >= 0 && y > 0:
			return value.Int(x % y)
		case n.op == parser.OpMul && uint64(x|y) < 1<<31: // it neither overflows nor is -0
			return value.Int(x * y)
		}
	}
	if !a.IsNumber() || !b.IsNumber() {
		a, b = n.toNumerics(f, a, b)
		if !a.IsNumber() {
			return bigIntOp(f.Run, n.op, a, b)
		}
	}
	switch x, y := a.Float(), b.Float(); n.op {
	case parser.OpSub:
		return value.Number(x - y)
	case parser.OpMul:
		return value.Number(x * y)
	case parser.OpDiv:
		return value.Number(x / y)
	case parser.OpRem:
		if x > value.MaxSafeInteger && x < 1<<63 && b.Whole() > 0 { // a product, as in a hash
			return value.Int(int64(x) % b.Int())
		}
		return value.Number(remainder(f.Run, x, y))
	default:
		f.Run.Step(value.PowSteps)
		return value.Number(value.Pow(x, y))
	}
}

// bitwise is <<, >>, >>>, &, | or ^.
type bitwise struct{ binary }

func (n *bitwise) Eval(f *value.Frame) value.Value {
	a, b := n.operands(f)
	if !a.IsInt() || !b.IsInt() {
		a, b = n.toNumerics(f, a, b)
		if !a.IsNumber() {
			return bigIntOp(f.Run, n.op, a, b)
		}
		a, b = value.Int(a.Int32()), value.Int(b.Int32())
	}
	x, y := int32(a.Int()), int32(b.Int())
	switch n.op {
	case parser.OpShl:
		return value.Int(x << (y & 31))
	case parser.OpShr:
		return value.Int(x >> (y & 31))
	case parser.OpUShr:
		return value.Int(uint32(x) >> (y & 31))
	case parser.OpBitAnd:
		return value.Int(x & y)
	case parser.OpBitOr:
		return value.Int(x | y)
	}
	return value.Int(x ^ y)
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
	if x, y := int64(a), int64(b); math.Abs(a) < 1<<63 && y != 0 && float64(x) == a && float64(y) == b {
		return math.Copysign(float64(x%y), a)
	}
	// math.Mod takes a turn for each bit by which the exponents differ.
	_, high := math.Frexp(a)
	_, low := math.Frexp(b)
	r.Step(2 + max(high-low, 0))
	return math.Mod(a, b)
}
