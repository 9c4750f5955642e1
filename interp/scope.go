package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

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
		if !b.Boxed() && b.Owner.BodyScope == nil {
			c.hasVars = true
			return
		}
		first = literal(value.Undefined)
	case b.Kind == parser.BindPrivate:
		name := c.str(b.Name).Value()
		first = computed(func(f *value.Frame) value.Value { return f.Run.NewPrivateName(name).Value() })
	case b.Owner.SimpleParams && b.Slot < len(b.Owner.Params):
		if !b.Boxed() {
			return
		}
		first = inSlot(slotOf(b))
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
	slot := slotOf(b)
	if !b.Boxed() {
		c.put(slot, first)
		return
	}
	c.put(slot, operand{node: &newCell{first}})
}

type newCell struct{ first operand }

func (n *newCell) Eval(f *value.Frame) value.Value { return f.Run.NewCell(n.first.get(f)).Ref() }

// isLongLived reports whether a call of this function may last long enough for its dead variables to matter.
func (c *compiler) isLongLived() bool { return c.fn.Kind == parser.FunctionScript || c.fn.Async }

// dropLastTurn emits, before a declaration in a loop, the end of the value that the
// last turn gave it. It does so only where the new value takes long to make anyway.
func (c *compiler) dropLastTurn(target parser.Pattern, init parser.Expr) {
	slot := localSlot(target, true)
	if slot >= 0 && c.isLongLived() && c.inLoop() && !target.(*parser.Ident).Binding.Early && isCostly(init) {
		c.discard(taken(slot))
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
// that is long-lived ends, the names declared anywhere inside it let go of their values.
// Elsewhere the next turn of a loop or the end of the call soon does that.
func (c *compiler) scoped(scope *parser.Scope, compile func()) {
	if scope == nil {
		compile()
		return
	}
	start := len(c.opened)
	for _, b := range scope.Bindings {
		c.opened = append(c.opened, slotOf(b))
	}
	compile()
	if c.inLoop() {
		return
	}
	if slots := slices.Clone(c.opened[start:]); c.isLongLived() && len(slots) > 0 {
		c.do(func(f *value.Frame) value.Value {
			for _, slot := range slots {
				f.Slots[slot] = value.Undefined
			}
			return normal()
		})
	}
	c.opened = c.opened[:start]
}
