package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// load compiles a read of a name.
func (c *compiler) load(id *parser.Ident) operand {
	b := id.Binding
	if b == nil || b.Persistent {
		return c.loadGlobal(id)
	}
	if !id.Early {
		return c.storage(id)
	}
	raw, name, pos := c.storage(id), id.Name, position(id)
	return computed(func(f *value.Frame) value.Value {
		v := raw.get(f)
		if v.IsHole() {
			throwUninitialized(f, name, pos)
		}
		return v
	})
}

// storage reads a declared name without asking whether it is initialized.
func (c *compiler) storage(id *parser.Ident) operand {
	b, capture := id.Binding, id.Capture
	slot := b.Slot
	switch {
	case capture >= 0 && b.Boxed():
		return computed(func(f *value.Frame) value.Value { return f.Callee.Captured[capture].Cell().Value })
	case capture >= 0:
		return computed(func(f *value.Frame) value.Value { return f.Callee.Captured[capture] })
	case b.Boxed():
		return computed(func(f *value.Frame) value.Value { return f.Slots[slot].Cell().Value })
	}
	return inSlot(slot)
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
	return b.Slot
}

func isConstant(b *parser.Binding) bool {
	return b.Kind == parser.BindConst || b.Kind == parser.BindImplicit
}

// initializer compiles the first write of a declared name.
func (c *compiler) initializer(id *parser.Ident) store {
	b, capture := id.Binding, id.Capture
	slot := b.Slot
	switch {
	case b.Persistent:
		return c.bindings.variable(b.Name).declarer(b.Kind == parser.BindConst)
	case capture >= 0:
		return func(f *value.Frame, v value.Value) { f.Callee.Captured[capture].Cell().Value = v }
	case b.Boxed():
		return func(f *value.Frame, v value.Value) { f.Slots[slot].Cell().Value = v }
	}
	return func(f *value.Frame, v value.Value) { f.Slots[slot] = v }
}

// assigner compiles a later write.
func (c *compiler) assigner(id *parser.Ident) store {
	b, pos := id.Binding, position(id)
	if b == nil || b.Persistent {
		return c.storeGlobal(id)
	}
	write := c.initializer(id)
	if name := id.Name; isConstant(b) {
		write = func(f *value.Frame, _ value.Value) { throwConstant(f, name, pos) }
	}
	if !id.Early {
		return write
	}
	check := c.load(id).node()
	return func(f *value.Frame, v value.Value) {
		check(f)
		write(f, v)
	}
}

// enterScope emits what a scope needs before its first statement.
func (c *compiler) enterScope(scope *parser.Scope) {
	c.declareAll(scope)
	c.hoistFunctions(scope)
}

func (c *compiler) declareAll(scope *parser.Scope) {
	if scope != nil {
		for _, b := range scope.Bindings {
			c.declare(b)
		}
	}
}

func (c *compiler) hoistFunctions(scope *parser.Scope) {
	if scope != nil {
		for _, decl := range scope.Functions {
			c.bind(decl.Name, c.function(decl.Function, naming{text: decl.Name.Name}), true)
		}
	}
}

func (c *compiler) declare(b *parser.Binding) {
	var first operand
	switch {
	case b.Persistent:
		if b.Kind == parser.BindVar {
			c.do(c.bindings.variable(b.Name).hoist)
		}
		return
	case b.Shadows != nil:
		first = c.storage(own(b.Shadows))
	case b.Kind == parser.BindVar:
		first = literal(value.Undefined)
	case b.Kind == parser.BindPrivate:
		name := c.str(b.Name).Value()
		first = computed(func(f *value.Frame) value.Value { return f.Run.NewPrivateName(name).Value() })
	case b.Owner.SimpleParams && b.Slot < len(b.Owner.Params):
		if !b.Boxed() {
			return
		}
		first = inSlot(b.Slot)
	case b.Early || b.Boxed():
		first = literal(value.Hole())
	default:
		return
	}
	c.create(b, first)
}

// create emits a step that gives a binding new storage and its first value.
func (c *compiler) create(b *parser.Binding, first operand) {
	c.unpaid++
	slot := b.Slot
	if !b.Boxed() {
		c.put(slot, first)
		return
	}
	content := first.node()
	c.put(slot, computed(func(f *value.Frame) value.Value { return f.Run.NewCell(content(f)).Ref() }))
}

// lingers reports whether a call of this function may last long enough for its dead variables to matter.
func (c *compiler) lingers() bool { return c.fn.Kind == parser.FunctionScript || c.fn.Async }

// dropLastTurn emits, before a declaration in a loop, the end of the value that the
// last turn gave it. It does so only where the new value takes long to make anyway.
func (c *compiler) dropLastTurn(target parser.Pattern, init parser.Expr) {
	slot := localSlot(target, true)
	if slot >= 0 && c.lingers() && c.inLoop() && !target.(*parser.Ident).Binding.Early && isCostly(init) {
		c.do(taken(slot).eval)
	}
}

// isCostly recognizes an await, and calls such as `rows.map((row) => …)` and `new Array(n).fill(0)`.
func isCostly(e parser.Expr) bool {
	switch e := e.(type) {
	case *parser.Await:
		return true
	case *parser.Call:
		if m, ok := e.Callee.(*parser.Member); ok {
			switch m.Object.(type) {
			case *parser.New, *parser.Call, *parser.StringLit:
				return true
			}
		}
		return slices.ContainsFunc(e.Args, func(arg parser.Expr) bool {
			_, ok := arg.(*parser.Function)
			return ok
		})
	}
	return false
}

// scoped compiles a statement that has a scope. When an outer statement of a function
// that lingers ends, the names declared anywhere inside it let go of their values.
// Elsewhere the next turn of a loop or the end of the call soon does that.
func (c *compiler) scoped(scope *parser.Scope, compile func()) {
	if scope == nil {
		compile()
		return
	}
	start := len(c.opened)
	for _, b := range scope.Bindings {
		c.opened = append(c.opened, b.Slot)
	}
	compile()
	if c.inLoop() {
		return
	}
	if slots := slices.Clone(c.opened[start:]); c.lingers() && len(slots) > 0 {
		c.do(func(f *value.Frame) value.Value {
			for _, slot := range slots {
				f.Slots[slot] = value.Undefined
			}
			return normal()
		})
	}
	c.opened = c.opened[:start]
}
