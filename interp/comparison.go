package interp

import (
	"math"
	"math/big"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

func isComparison(op parser.Op) bool { return op >= parser.OpLess && op <= parser.OpInstanceof }

func (c *compiler) comparison(e *parser.Binary) node {
	s := c.binarySite(e)
	switch s.op {
	case parser.OpStrictEq, parser.OpStrictNotEq:
		return s.strictEquality(isTypeof(e.Left))
	case parser.OpEq, parser.OpNotEq:
		if want := s.op == parser.OpEq; s.right.isConstant() && s.right.constant.IsNullish() {
			return func(f *value.Frame) value.Value { return value.Bool(s.left.get(f).IsNullish() == want) }
		}
	case parser.OpLess, parser.OpLessEq, parser.OpGreater, parser.OpGreaterEq:
		accepted := acceptedOrders[s.op-parser.OpLess]
		return func(f *value.Frame) value.Value {
			a := s.left.get(f)
			if !a.IsNumber() {
				return value.Bool(s.order(f, a, s.right.after(f, a))&accepted != 0)
			}
			b := s.right.get(f)
			if !b.IsNumber() {
				return value.Bool(s.order(f, a, b)&accepted != 0)
			}
			return value.Bool(orderOf(a.Float(), b.Float())&accepted != 0)
		}
	}
	return func(f *value.Frame) value.Value {
		a := s.left.get(f)
		b := s.right.after(f, a)
		f.Pos = s.pos
		return value.Bool(relate(f.Run, s.op, a, b))
	}
}

func isTypeof(e parser.Expr) bool {
	u, ok := e.(*parser.Unary)
	return ok && u.Op == parser.OpTypeof
}

//go:noinline
func (s *binarySite) strictEquality(leftIsTypeof bool) node {
	want, k := s.op == parser.OpStrictEq, s.right.constant
	switch {
	case !s.right.isConstant() || k.IsNumber() || k.IsBigInt():
	case k.IsString() && !leftIsTypeof:
		return func(f *value.Frame) value.Value {
			a := s.left.get(f)
			return value.Bool((a == k || a.IsString() && a.Str().Len() == k.Str().Len() && f.Run.EqualStrings(a.Str(), k.Str())) == want)
		}
	default:
		if k.IsString() {
			s.right.constant = value.TypeName(k.Str()).Value()
		}
		return func(f *value.Frame) value.Value { return value.Bool((s.left.get(f) == s.right.constant) == want) }
	}
	return func(f *value.Frame) value.Value {
		a := s.left.get(f)
		if a.IsNumber() {
			b := s.right.get(f)
			return value.Bool((b.IsNumber() && a.Float() == b.Float()) == want)
		}
		b := s.right.after(f, a)
		return value.Bool((a == b || f.Run.StrictEqual(a, b)) == want)
	}
}

// order is how two values compare. It is zero if either is NaN.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
)

var acceptedOrders = [...]order{less, less | equal, greater, greater | equal}

// orderOf has no branch, so the one that acts on its answer is the only one to mispredict.
func orderOf(a, b float64) order { return less.when(a < b) | equal.when(a == b) | greater.when(a > b) }

func (o order) when(holds bool) order {
	var bit order
	if holds {
		bit = 1
	}
	return o * bit
}

func orderOfSign(sign int) order { return 1 << (sign + 1) }

func (s *binarySite) order(f *value.Frame, a, b value.Value) order {
	r := f.Run
	f.Pos = s.pos
	if a.IsObject() || b.IsObject() {
		a, b = convertBoth(r, a, b, func(v value.Value) value.Value { return r.ToPrimitive(v, value.HintNumber) })
	}
	if a.IsString() && b.IsString() {
		return orderOfSign(r.CompareStrings(a.Str(), b.Str()))
	}
	return numericOrder(r, a, b)
}

// numericOrder compares two primitives as numbers.
func numericOrder(r *value.Run, a, b value.Value) order {
	r.Step(1)
	switch {
	case a.IsBigInt():
		return bigIntOrder(r, a.BigInt(), b)
	case b.IsBigInt():
		reversed := bigIntOrder(r, b.BigInt(), a)
		return reversed&less<<2 | reversed&equal | reversed&greater>>2
	}
	return orderOf(r.ToNumber(a), r.ToNumber(b))
}

func bigIntOrder(r *value.Run, a *big.Int, b value.Value) order {
	switch {
	case b.IsBigInt():
		return orderOfSign(r.CompareBigInts(a, b.BigInt()))
	case b.IsString():
		if n, ok := r.ParseBigInt(b.Str()); ok {
			return orderOfSign(r.CompareBigInts(a, n))
		}
		return 0
	}
	x := r.ToNumber(b)
	if math.IsNaN(x) {
		return 0
	}
	r.Step(10 + a.BitLen()/128)
	return orderOfSign(new(big.Float).SetInt(a).Cmp(big.NewFloat(x)))
}

func relate(r *value.Run, op parser.Op, a, b value.Value) bool {
	switch op {
	case parser.OpEq:
		return looseEqual(r, a, b)
	case parser.OpNotEq:
		return !looseEqual(r, a, b)
	}
	mark := r.Hold(a)
	r.Hold(b)
	var holds bool
	switch {
	case op == parser.OpInstanceof:
		holds = r.InstanceOf(a, b)
	case b.IsObject():
		holds = r.Has(b.Object(), r.ToKey(a))
	default:
		r.Throw(r.Errorf(value.TypeErrorPrototype, "Cannot use 'in' operator to search for %s in %s", r.Describe(a), r.Describe(b)).
			Hint(value.MisuseHints(b)...).Value())
	}
	r.Release(mark)
	return holds
}

func looseEqual(r *value.Run, a, b value.Value) bool {
	if a.IsNullish() || b.IsNullish() {
		return a.IsNullish() && b.IsNullish()
	}
	if a.IsObject() != b.IsObject() {
		a, b = convertBoth(r, a, b, func(v value.Value) value.Value { return r.ToPrimitive(v, value.HintDefault) })
	}
	if a.Type() == b.Type() {
		return r.StrictEqual(a, b)
	}
	return !a.IsNullish() && !b.IsNullish() && !a.IsSymbol() && !b.IsSymbol() && numericOrder(r, a, b) == equal
}
