package interp

import (
	"math"
	"math/big"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// binarySite is one binary operator in a script. Its closure handles two
// Numbers and leaves the rest to the methods here.
type binarySite struct {
	left, right operand
	op          parser.Op
	pos         int32
}

func (c *compiler) binarySite(e *parser.Binary) *binarySite {
	left := c.before(c.expr(e.Left), e.Right)
	return &binarySite{left, c.expr(e.Right), e.Op, position(e)}
}

func (c *compiler) binary(e *parser.Binary) operand {
	if isComparison(e.Op) {
		return computed(c.comparison(e))
	}
	return computed(c.binarySite(e).arithmetic())
}

// arithmetic spells out the commonest operators, which spares them a call and a switch.
//
//go:noinline
func (s *binarySite) arithmetic() node {
	switch s.op {
	case parser.OpAdd:
		return func(f *value.Frame) value.Value {
			a := s.left.get(f)
			if !a.IsNumber() {
				return s.apply(f, a, s.right.after(f, a))
			}
			b := s.right.get(f)
			if !b.IsNumber() {
				return s.apply(f, a, b)
			}
			return value.Number(a.Float() + b.Float())
		}
	case parser.OpSub:
		return func(f *value.Frame) value.Value {
			a := s.left.get(f)
			if !a.IsNumber() {
				return s.apply(f, a, s.right.after(f, a))
			}
			b := s.right.get(f)
			if !b.IsNumber() {
				return s.apply(f, a, b)
			}
			return value.Number(a.Float() - b.Float())
		}
	case parser.OpMul:
		return func(f *value.Frame) value.Value {
			a := s.left.get(f)
			if !a.IsNumber() {
				return s.apply(f, a, s.right.after(f, a))
			}
			b := s.right.get(f)
			if !b.IsNumber() {
				return s.apply(f, a, b)
			}
			return value.Number(a.Float() * b.Float())
		}
	}
	return func(f *value.Frame) value.Value {
		a := s.left.get(f)
		if !a.IsNumber() {
			return s.apply(f, a, s.right.after(f, a))
		}
		b := s.right.get(f)
		if !b.IsNumber() {
			return s.apply(f, a, b)
		}
		if x, y := a.Whole(), b.Whole(); s.op == parser.OpRem && x >= 0 && y > 0 {
			return value.Int(x % y)
		}
		return value.Number(numberOp(f.Run, s.op, a.Float(), b.Float()))
	}
}

// apply is any arithmetic or bitwise operator on any values.
func (s *binarySite) apply(f *value.Frame, a, b value.Value) value.Value {
	r := f.Run
	f.Pos = s.pos
	if s.op == parser.OpAdd {
		if a.IsString() && b.IsString() {
			return r.Concat(a.Str(), b.Str()).Value()
		}
		if a.IsString() && b.IsNumber() {
			return r.ConcatNumber(a.Str(), b.Float()).Value()
		}
		if a.IsObject() || b.IsObject() {
			a, b = convertBoth(r, a, b, func(v value.Value) value.Value { return r.ToPrimitive(v, value.HintDefault) })
		}
		if a.IsString() || b.IsString() {
			return r.Concat(r.ToString(a), r.ToString(b)).Value()
		}
	}
	a, b = convertBoth(r, a, b, r.ToNumeric)
	switch {
	case a.IsNumber() && b.IsNumber():
		return value.Number(numberOp(r, s.op, a.Float(), b.Float()))
	case a.IsNumber() || b.IsNumber():
		r.ThrowBigIntMix("Cannot mix BigInt and other types, use explicit conversions")
	}
	return r.NewBigInt(bigIntOp(r, s.op, a.BigInt(), b.BigInt()))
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

func numberOp(r *value.Run, op parser.Op, a, b float64) float64 {
	switch op {
	case parser.OpAdd:
		return a + b
	case parser.OpSub:
		return a - b
	case parser.OpMul:
		return a * b
	case parser.OpDiv:
		return a / b
	case parser.OpRem:
		return remainder(r, a, b)
	case parser.OpExp:
		r.Step(value.PowSteps)
		return value.Pow(a, b)
	}
	x, y := value.Int32(a), value.Int32(b)
	switch op {
	case parser.OpShl:
		return float64(x << (y & 31))
	case parser.OpShr:
		return float64(x >> (y & 31))
	case parser.OpUShr:
		return float64(uint32(x) >> (y & 31))
	case parser.OpBitAnd:
		return float64(x & y)
	case parser.OpBitOr:
		return float64(x | y)
	}
	return float64(x ^ y)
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

func bigIntOp(r *value.Run, op parser.Op, a, b *big.Int) *big.Int {
	z := new(big.Int)
	r.Step(3 + (a.BitLen()+b.BitLen())/256)
	switch op {
	case parser.OpAdd:
		return z.Add(a, b)
	case parser.OpSub:
		return z.Sub(a, b)
	case parser.OpBitAnd:
		return z.And(a, b)
	case parser.OpBitOr:
		return z.Or(a, b)
	case parser.OpBitXor:
		return z.Xor(a, b)
	case parser.OpMul:
		r.CheckBigIntBits(a.BitLen() + b.BitLen() - 1)
		r.PayProduct(a.BitLen(), b.BitLen())
		return z.Mul(a, b)
	case parser.OpDiv, parser.OpRem:
		if b.Sign() == 0 {
			r.ThrowRangeError("Division by zero")
		}
		r.PayProduct(2*a.BitLen(), b.BitLen())
		if op == parser.OpDiv {
			return z.Quo(a, b)
		}
		return z.Rem(a, b)
	case parser.OpExp:
		return bigIntPower(r, a, b)
	case parser.OpUShr:
		r.ThrowTypeError("BigInts have no unsigned right shift, use >> instead")
	}
	distance := magnitude(b)
	if (op == parser.OpShr) == (b.Sign() >= 0) || a.Sign() == 0 {
		return z.Rsh(a, uint(distance))
	}
	r.CheckBigIntBits(a.BitLen() + distance)
	return z.Lsh(a, uint(distance))
}

// magnitude returns |n|, capped just above any BigInt's size in bits.
func magnitude(n *big.Int) int {
	if n.BitLen() > 30 {
		return value.MaxBigIntBits + 1
	}
	return int(max(n.Int64(), -n.Int64()))
}

func bigIntPower(r *value.Run, base, exponent *big.Int) *big.Int {
	if exponent.Sign() < 0 {
		r.ThrowRangeError("Exponent must be non-negative")
	}
	if base.BitLen() <= 1 && exponent.Sign() > 0 { // 0, 1 or -1: only the parity matters
		exponent = big.NewInt(2 - int64(exponent.Bit(0)))
	}
	r.CheckBigIntBits((base.BitLen() - 1) * magnitude(exponent))
	bits := base.BitLen() * magnitude(exponent)
	r.Step(10 * exponent.BitLen())
	r.PayProduct(bits, bits)
	return new(big.Int).Exp(base, exponent, nil)
}

func (c *compiler) unary(e *parser.Unary) operand {
	switch e.Op {
	case parser.OpNot:
		o := c.condition(e.Operand)
		return computed(func(f *value.Frame) value.Value { return value.Bool(!o.get(f).Truthy()) })
	case parser.OpDelete:
		return c.delete(e.Operand)
	case parser.OpTypeof:
		o := c.typeofOperand(e.Operand)
		return computed(func(f *value.Frame) value.Value { return value.TypeOf(o.get(f)).Value() })
	}
	o, op, pos := c.expr(e.Operand), e.Op, position(e)
	if op == parser.OpNeg && o.isConstant() && o.constant.IsNumber() {
		return literal(value.Number(-o.constant.Float()))
	}
	return computed(func(f *value.Frame) value.Value {
		v := o.get(f)
		f.Pos = pos
		return unaryOp(f.Run, op, v)
	})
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
	case op == parser.OpPlus:
		return value.Number(r.ToNumber(v))
	case !v.IsNumber():
		v = r.ToNumeric(v)
	}
	switch {
	case v.IsBigInt() && op == parser.OpNeg:
		return r.NewBigInt(new(big.Int).Neg(v.BigInt()))
	case v.IsBigInt():
		return r.NewBigInt(new(big.Int).Not(v.BigInt()))
	case op == parser.OpNeg:
		return value.Number(-v.Float())
	}
	return value.Int(^value.Int32(v.Float()))
}
