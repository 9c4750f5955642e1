package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// load compiles a read of a name.
func (c *compiler) load(id *parser.Ident) operand {
	b := id.Binding
	switch {
	case b == nil || b.Persistent:
		return c.loadGlobal(id)
	case c.arguments != nil && b == c.fn.Arguments:
		return operand{node: c.arguments}
	case !id.Early && !b.Boxed():
		return c.storage(id)
	case id.Capture >= 0 && !id.Early:
		return operand{node: initializedCell(id.Capture)}
	case id.Capture >= 0:
		return operand{node: &capturedCell{id.Capture, id}}
	case b.Boxed():
		return operand{node: &cell{slotOf(b), id}}
	}
	return operand{node: &earlyLocal{slotOf(b), id}}
}

// initialized returns v, the value of id, unless that has none yet.
func initialized(f *value.Frame, v value.Value, id *parser.Ident) value.Value {
	if v.IsHole() {
		throwEarly(f, id)
	}
	return v
}

// throwEarly stands apart so that initialized is small enough to inline.
//
//go:noinline
func throwEarly(f *value.Frame, id *parser.Ident) { throwUninitialized(f, id.Name, position(id)) }

// earlyLocal is a use of a local that may come before its initialization.
type earlyLocal struct {
	slot int
	id   *parser.Ident
}

func (n *earlyLocal) Eval(f *value.Frame) value.Value { return initialized(f, f.Slots[n.slot], n.id) }

// captured is a final variable of an outer function, which the closure has copied.
type captured int

func (i captured) Eval(f *value.Frame) value.Value { return f.Callee.Captured[i] }

// cell is a variable of this function that closures share.
type cell struct {
	slot int
	id   *parser.Ident
}

func (c *cell) address(f *value.Frame) *value.Value { return &f.Slots[c.slot].Cell().Value }
func (c *cell) store(f *value.Frame, v value.Value) { *c.address(f) = v }
func (c *cell) Eval(f *value.Frame) value.Value     { return initialized(f, *c.address(f), c.id) }

// capturedCell is a shared variable of an outer function.
type capturedCell struct {
	index int
	id    *parser.Ident
}

func (c *capturedCell) address(f *value.Frame) *value.Value {
	return &f.Callee.Captured[c.index].Cell().Value
}
func (c *capturedCell) store(f *value.Frame, v value.Value) { *c.address(f) = v }
func (c *capturedCell) Eval(f *value.Frame) value.Value     { return initialized(f, *c.address(f), c.id) }

// initializedCell reads a capturedCell that surely has a value.
type initializedCell int

func (i initializedCell) Eval(f *value.Frame) value.Value { return f.Callee.Captured[i].Cell().Value }

// storage reads a declared name without asking whether it is initialized.
func (u *unit) storage(id *parser.Ident) operand {
	switch {
	case id.Binding.Boxed():
		place := u.initializer(id)
		return computed(func(f *value.Frame) value.Value { return *place.address(f) })
	case id.Capture >= 0:
		return operand{node: captured(id.Capture)}
	}
	return inSlot(slotOf(id.Binding))
}

// slotOf returns where a binding lies in its frame. A call puts its receiver before the parser's slots.
func slotOf(b *parser.Binding) int {
	if b == b.Owner.This && !b.Boxed() && b.Owner.Kind != parser.FunctionDerivedConstructor {
		return value.ThisSlot
	}
	return value.FirstArgSlot + b.Slot
}

// own returns a use of a binding by the function that owns it.
func own(b *parser.Binding) *parser.Ident {
	return &parser.Ident{Name: b.Name, Binding: b, Capture: -1}
}

// localSlot returns the slot of a name that needs no check and no cell, or -1.
func localSlot(target parser.Node, initialize bool) int {
	id, ok := target.(*parser.Ident)
	if !ok {
		return -1
	}
	b := id.Binding
	if b == nil || b.Persistent || id.Capture >= 0 || b.Boxed() || !initialize && (id.Early || isConstant(b)) {
		return -1
	}
	return slotOf(b)
}

func isConstant(b *parser.Binding) bool {
	return b.Kind == parser.BindConst || b.Kind == parser.BindImplicit
}

// initializer compiles the first write of a declared name.
func (u *unit) initializer(id *parser.Ident) target {
	switch b := id.Binding; {
	case b.Persistent:
		return u.bindings.variable(b.Name).declarer(b.Kind == parser.BindConst)
	case id.Capture >= 0:
		return &capturedCell{id.Capture, id}
	case b.Boxed():
		return &cell{slotOf(b), id}
	}
	return local(slotOf(id.Binding))
}

// assigner compiles a later write.
func (c *compiler) assigner(id *parser.Ident) target {
	b, pos := id.Binding, position(id)
	if b == nil || b.Persistent {
		return c.storeGlobal(id)
	}
	write := c.initializer(id)
	if name := id.Name; isConstant(b) {
		write = storeFunc(func(f *value.Frame, _ value.Value) { throwConstant(f, name, pos) })
	}
	if !id.Early {
		return write
	}
	return &earlyTarget{write, c.load(id)}
}

// earlyTarget is a variable that may be assigned before its initialization.
type earlyTarget struct {
	target
	check operand
}

func (t *earlyTarget) store(f *value.Frame, v value.Value) {
	t.check.get(f)
	t.target.store(f, v)
}
