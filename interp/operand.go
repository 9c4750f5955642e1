package interp

import "github.com/codemode/codemode/interp/value"

// node evaluates an expression, or runs a statement and gives its completion.
//
// A large program's nodes do not fit in the processor's first cache, so the common
// ones are structs that take one allocation and begin with what they read most.
type node = value.Node

// nodeFunc is a node that is rare, or slow enough for a second call not to matter.
type nodeFunc func(*value.Frame) value.Value

func (fn nodeFunc) Eval(f *value.Frame) value.Value { return fn(f) }

// local is a slot of the frame.
type local int

func (slot local) Eval(f *value.Frame) value.Value     { return f.Slots[slot] }
func (slot local) address(f *value.Frame) *value.Value { return &f.Slots[slot] }
func (slot local) store(f *value.Frame, v value.Value) { f.Slots[slot] = v }

// constant is a value that is known when the script is compiled.
type constant value.Value

func (k *constant) Eval(*value.Frame) value.Value { return value.Value(*k) }

// The commonest constants are made once.
var (
	undefinedConstant, nullConstant = constant(value.Undefined), constant(value.Null)
	trueConstant, falseConstant     = constant(value.True), constant(value.False)
)

// operand is a node as its parent holds it. The parent reads a local or a constant without a call.
type operand struct {
	node
	// known is set if the node is a constant.
	known *constant
	// leaf is one more than the slot of a local, and otherwise zero.
	leaf int
}

func (o *operand) get(f *value.Frame) value.Value { return o.read(f, eval) }

// read takes eval as a parameter because that keeps it within Go's budget for inlining.
func (o *operand) read(f *value.Frame, eval func(node, *value.Frame) value.Value) value.Value {
	if uint(o.leaf-1) < uint(len(f.Slots)) {
		return f.Slots[o.leaf-1]
	}
	if o.known != nil {
		return value.Value(*o.known)
	}
	return eval(o.node, f)
}

func eval(n node, f *value.Frame) value.Value { return n.Eval(f) }

// getAfter is get once an earlier operand has given a value, which it holds if that has no other owner.
func (o *operand) getAfter(f *value.Frame, earlier value.Value, holds bool) value.Value {
	return inlineValue(func() value.Value {
		if holds && !earlier.IsNumber() {
			return o.after(f, earlier)
		}
		return o.get(f)
	})
}

// after evaluates o, and keeps an earlier operand's value counted meanwhile.
func (o *operand) after(f *value.Frame, earlier value.Value) value.Value {
	mark := f.Run.Hold(earlier)
	v := o.node.Eval(f)
	f.Run.Release(mark)
	return v
}

func computed(fn nodeFunc) operand { return operand{node: fn} }
func inSlot(slot int) operand      { return operand{node: local(slot), leaf: slot + 1} }

func literal(v value.Value) operand {
	var k *constant
	switch v {
	case value.Undefined:
		k = &undefinedConstant
	case value.Null:
		k = &nullConstant
	case value.True:
		k = &trueConstant
	case value.False:
		k = &falseConstant
	default:
		k = new(constant(v))
	}
	return operand{node: k, known: k}
}

func (o operand) constant() (value.Value, bool) {
	if o.known == nil {
		return value.Undefined, false
	}
	return value.Value(*o.known), true
}

func (o operand) slot() (int, bool) {
	slot, ok := o.node.(local)
	return int(slot), ok
}

func (o operand) isConstant() bool { return o.known != nil }

// isLeaf reports whether reading o does nothing else, and only an assignment to a local can change it.
func (o operand) isLeaf() bool {
	switch o.node.(type) {
	case local, *constant, captured:
		return true
	}
	return false
}

// isVariable reports whether reading o runs no script code.
func (o operand) isVariable() bool {
	switch o.node.(type) {
	case *cell, *capturedCell, initializedCell:
		return true
	}
	return o.isLeaf()
}

// lastUse reads a temporary and clears it, so that it pins no garbage.
type lastUse int

func (slot lastUse) Eval(f *value.Frame) value.Value { return take(f, int(slot)) }

func taken(slot int) operand { return operand{node: lastUse(slot)} }

func take(f *value.Frame, slot int) value.Value {
	v := f.Slots[slot]
	f.Slots[slot] = value.Value{}
	return v
}
