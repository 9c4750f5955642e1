package interp

import "github.com/codemode/codemode/interp/value"

// The test of each node in this file is whether its operands are equal. It gives true if that is want.

// constantLast returns n with its constant on the right, if it has one.
func (n binary) constantLast() (swapped binary, k value.Value, ok bool) {
	if n.left.isConstant() {
		n.left, n.right, n.holds = n.right, n.left, false
	}
	k, ok = n.right.constant()
	return n, k, ok
}

// strictEquality returns the quickest node for === on these operands.
func strictEquality(n binary, want bool) operand {
	n, k, known := n.constantLast()
	typeOf, _ := n.left.node.(*typeOf)
	switch {
	case !known || k.IsBigInt() || k.IsNumber() && !k.Truthy(): // zero has two forms, and NaN many
		return operand{node: &strictEquals{n, want}}
	case k.IsString() && typeOf != nil:
		return operand{node: newTypeTest(typeOf.operand, k.Str(), want)}
	case k.IsString():
		return operand{node: &equalsString{n.left, k.Str(), want}}
	}
	return operand{node: &identical{n.left, k, want}}
}

// looseEquality returns the quickest node for == on these operands.
func looseEquality(n binary, want bool) operand {
	n, k, known := n.constantLast()
	_, isTypeOf := n.left.node.(*typeOf)
	switch {
	case known && k.IsNullish():
		return isNullish(n.left, want)
	case known && k.IsString() && isTypeOf:
		return strictEquality(n, want)
	}
	return operand{node: &looseEquals{n, want}}
}

// identical compares with a constant that has only one form.
type identical struct {
	operand  operand
	constant value.Value
	want     bool
}

func (n *identical) Eval(f *value.Frame) value.Value { return value.Bool(n.test(f) == n.want) }

func (n *identical) test(f *value.Frame) bool { return n.operand.get(f) == n.constant }

type equalsString struct {
	operand  operand
	constant value.String
	want     bool
}

func (n *equalsString) Eval(f *value.Frame) value.Value { return value.Bool(n.test(f) == n.want) }

func (n *equalsString) test(f *value.Frame) bool {
	return inlineTest(func() bool {
		v := n.operand.get(f)
		return v == n.constant.Value() || v.Str().Len() == n.constant.Len() && v.IsString() && f.Run.EqualStrings(v.Str(), n.constant)
	})
}

// typeTest is `typeof x === "name"`. It has an answer for each type, and one for functions.
type typeTest struct {
	operand    operand
	byType     [value.TypeObject + 1]bool
	ofFunction bool
}

func newTypeTest(o operand, name value.String, want bool) *typeTest {
	n := &typeTest{operand: o, ofFunction: name.Is("function") == want}
	for t := range n.byType {
		n.byType[t] = name.Is(value.Type(t).Name().ASCII()) == want
	}
	return n
}

func (n *typeTest) Eval(f *value.Frame) value.Value { return value.Bool(n.test(f)) }

func (n *typeTest) test(f *value.Frame) bool {
	return inlineTest(func() bool {
		v := n.operand.get(f)
		if v.IsCallable() {
			return n.ofFunction
		}
		return n.byType[v.Type()]
	})
}

// nullish is `x == null`.
type nullish struct {
	operand operand
	want    bool
}

func isNullish(o operand, want bool) operand { return operand{node: &nullish{o, want}} }

func (n *nullish) Eval(f *value.Frame) value.Value { return value.Bool(n.test(f) == n.want) }

func (n *nullish) test(f *value.Frame) bool { return n.operand.get(f).IsNullish() }

type strictEquals struct {
	binary
	want bool
}

func (n *strictEquals) Eval(f *value.Frame) value.Value { return value.Bool(n.test(f) == n.want) }

func (n *strictEquals) test(f *value.Frame) bool {
	return inlineTest(func() bool {
		a, b := n.operands(f)
		if a.IsObject() || a.IsInt() && b.IsInt() {
			return a == b
		}
		return f.Run.StrictEqual(a, b)
	})
}

type looseEquals struct {
	binary
	want bool
}

func (n *looseEquals) Eval(f *value.Frame) value.Value {
	a, b := n.operands(f)
	r := f.Run
	if a.Type() == b.Type() {
		return value.Bool(r.StrictEqual(a, b) == n.want)
	}
	f.Pos = n.pos
	return value.Bool(coercedEqual(r, a, b) == n.want)
}

// coercedEqual is == for values of different types.
func coercedEqual(r *value.Run, a, b value.Value) bool {
	if a.IsNullish() || b.IsNullish() {
		return a.IsNullish() && b.IsNullish()
	}
	if a.IsObject() || b.IsObject() {
		a, b = convertBoth(r, a, b, func(v value.Value) value.Value { return r.ToPrimitive(v, value.HintDefault) })
	}
	if a.Type() == b.Type() {
		return r.StrictEqual(a, b)
	}
	return !a.IsNullish() && !b.IsNullish() && !a.IsSymbol() && !b.IsSymbol() && numericOrder(r, a, b) == equal
}
