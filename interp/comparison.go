package interp

import (
	"math"
	"math/big"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

func isComparison(op parser.Op) bool { return op >= parser.OpLess && op <= parser.OpInstanceof }

func (n binary) comparison() operand {
	switch n.op {
	case parser.OpStrictEq, parser.OpStrictNotEq:
		return strictEquality(n, n.op == parser.OpStrictEq)
	case parser.OpEq, parser.OpNotEq:
		return looseEquality(n, n.op == parser.OpEq)
	case parser.OpIn:
		return operand{node: &membership{n}}
	case parser.OpInstanceof:
		return operand{node: &instanceTest{n, value.NewInstanceCache()}}
	}
	o := &ordering{binary: n, accepted: acceptedOrders[n.op-parser.OpLess]}
	o.isLess = o.accepted&less != 0
	if o.accepted == less|equal || o.accepted == greater {
		o.margin = 1
	}
	return operand{node: o}
}

// ordering is <, <=, > or >=.
type ordering struct {
	binary
	// For integers, it holds if the left's being less than the right plus margin is isLess.
	margin   int64
	isLess   bool
	accepted order
}

func (n *ordering) Eval(f *value.Frame) value.Value { return value.Bool(n.test(f)) }

func (n *ordering) test(f *value.Frame) bool {
	return inlineTest(func() bool {
		a, b := n.operands(f)
		if a.IsInt() && b.IsInt() {
			return n.holdsFor(a.Int(), b.Int())
		}
		return n.order(f, a, b)&n.accepted != 0
	})
}

func (n *ordering) holdsFor(a, b int64) bool { return (a < b+n.margin) == n.isLess }

// order is how two values compare. It is zero if either is NaN.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
)

var acceptedOrders = [...]order{less, less | equal, greater, greater | equal}

// orderOf has no branch, so the one that acts on its answer is the only one to mispredict.
func orderOf[N int64 | float64](a, b N) order {
	return less.when(a < b) | equal.when(a == b) | greater.when(a > b)
}

func (o order) when(holds bool) order {
	var bit order
	if holds {
		bit = 1
	}
	return o * bit
}

func orderOfSign(sign int) order { return 1 << (sign + 1) }

func (n *binary) order(f *value.Frame, a, b value.Value) order {
	if a.IsNumber() && b.IsNumber() {
		return orderOf(a.Float(), b.Float())
	}
	if a.IsString() && b.IsString() {
		return orderOfSign(f.Run.CompareStrings(a.Str(), b.Str()))
	}
	x, xIsSmall := a.SmallBigInt()
	if y, yIsSmall := b.SmallBigInt(); xIsSmall && yIsSmall {
		return orderOf(x, y)
	}
	r := f.Run
	f.Pos = n.pos
	if a.IsObject() || b.IsObject() {
		a, b = convertBoth(r, a, b, func(v value.Value) value.Value { return r.ToPrimitive(v, value.HintNumber) })
		return n.order(f, a, b)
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

// membership is `in`.
type membership struct{ binary }

func (n *membership) Eval(f *value.Frame) value.Value {
	key, object := n.operands(f)
	r := f.Run
	f.Pos = n.pos
	if !object.IsObject() {
		throwNotSearchable(r, key, object)
	}
	return value.Bool(r.Has(object.Object(), keyFor(r, object, key)))
}

func throwNotSearchable(r *value.Run, key, object value.Value) {
	r.Throw(r.Errorf(value.TypeErrorPrototype, "Cannot use 'in' operator to search for %s in %s", r.Describe(key), r.Describe(object)).
		Hint(value.MisuseHints(object)...).Value())
}

// instanceTest is instanceof.
type instanceTest struct {
	binary
	cache value.InstanceCache
}

func (n *instanceTest) Eval(f *value.Frame) value.Value {
	v, class := n.operands(f)
	f.Pos = n.pos
	return value.Bool(n.cache.InstanceOf(f.Run, v, class))
}
