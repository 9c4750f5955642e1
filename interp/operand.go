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

func (k constant) Eval(*value.Frame) value.Value { return value.Value(k) }

// operand is a node as its parent holds it. The parent reads the commonest leaves without a call.
type operand struct {
	node
	// leaf is one more than the slot of a local, or one of the values below.
	leaf int
}

const (
	notLeaf      = 0
	constantLeaf = -1
	// firstCapturedLeaf and those below it are the initialized variables that the function has captured.
	firstCapturedLeaf = -2
)

func (o *operand) get(f *value.Frame) value.Value {
	return inlineValue(func() value.Value {
		if uint(o.leaf-1) < uint(len(f.Slots)) {
			return f.Slots[o.leaf-1]
		}
		if o.leaf != notLeaf {
			if o.leaf == constantLeaf {
				return value.Value(o.node.(constant))
			}
			v := f.Callee.Captured[firstCapturedLeaf-o.leaf]
			if v.IsCell() {
				return v.Cell().Value
			}
			return v
		}
		return o.node.Eval(f)
	})
}

// after is get while an earlier operand's value has no other owner.
func (o *operand) after(f *value.Frame, earlier value.Value) value.Value {
	mark := f.Run.Hold(earlier)
	v := o.get(f)
	f.Run.Release(mark)
	return v
}

func computed(fn nodeFunc) operand  { return operand{node: fn} }
func inSlot(slot int) operand       { return operand{local(slot), slot + 1} }
func literal(v value.Value) operand { return operand{constant(v), constantLeaf} }

func (o operand) constant() (value.Value, bool) {
	k, ok := o.node.(constant)
	return value.Value(k), ok
}

func (o operand) slot() (int, bool) {
	slot, ok := o.node.(local)
	return int(slot), ok
}

func (o operand) isConstant() bool {
	_, ok := o.constant()
	return ok
}

// isLeaf reports whether reading o does nothing else, and only an assignment to a local can change it.
func (o operand) isLeaf() bool {
	switch o.node.(type) {
	case local, constant, captured:
		return true
	}
	return false
}

// isVariable reports whether reading o runs no script code.
func (o operand) isVariable() bool {
	switch o.node.(type) {
	case *cell, *capturedCell:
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
