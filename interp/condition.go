package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// test emits a jump to l that is taken if the truth of e is when. The operators &&, ||
// and ! become jumps too, and so make no value.
func (c *compiler) test(e parser.Expr, when bool, l *label) {
	logical, _ := e.(*parser.Logical)
	switch not, _ := e.(*parser.Unary); {
	case not != nil && not.Op == parser.OpNot:
		c.test(not.Operand, !when, l)
	case logical == nil || logical.Op == parser.OpCoalesce:
		c.jumpIf(c.condition(e), when, l)
	case when == (logical.Op == parser.OpOr):
		c.test(logical.Left, when, l)
		c.test(logical.Right, when, l)
	default:
		decided := new(label)
		c.test(logical.Left, !when, decided)
		c.test(logical.Right, when, l)
		c.mark(decided)
	}
}

// either emits then, to be run if e is truthy, and otherwise, which may be nil, if it is not.
func (c *compiler) either(e parser.Expr, then, otherwise func()) {
	labels := new([2]label)
	skipThen, end := &labels[0], &labels[1]
	c.test(e, false, skipThen)
	c.branch(then)
	if otherwise == nil {
		c.mark(skipThen)
		return
	}
	c.jump(end)
	c.mark(skipThen)
	c.branch(otherwise)
	c.mark(end)
}

// condition compiles an expression that is tested for truth. Only one that reads
// like a missing await pays for looking whether it gave a promise.
func (c *compiler) condition(e parser.Expr) operand {
	const maxHops = 8
	o := c.expr(e)
	if !c.suggestsPromise(e, maxHops) {
		return o
	}
	pos := position(e)
	return computed(func(f *value.Frame) value.Value {
		v := o.get(f)
		f.Pos = pos
		f.Run.NoteIfPromise(v, value.PromiseTested)
		return v
	})
}

// suggestsPromise reports whether e leads, in so many hops, to a call of a tool or an async function.
func (c *compiler) suggestsPromise(e parser.Expr, hops int) bool {
	if hops == 0 {
		return false
	}
	switch e := e.(type) {
	case *parser.Logical:
		return c.suggestsPromise(e.Right, hops-1)
	case *parser.Ident:
		return e.Binding != nil && c.suggestsPromise(e.Binding.Init, hops-1)
	case *parser.Call:
		return c.suggestsAsync(e.Callee, hops-1)
	}
	return false
}

func (c *compiler) suggestsAsync(callee parser.Expr, hops int) bool {
	if hops == 0 {
		return false
	}
	switch e := callee.(type) {
	case *parser.Member:
		return c.suggestsAsync(e.Object, hops-1)
	case *parser.Index:
		return c.suggestsAsync(e.Object, hops-1)
	case *parser.Ident:
		if e.Binding == nil { // tools, or one of its namespaces
			return !c.r.Has(c.r.Realm.Globals, c.key(e.Name))
		}
		return c.suggestsAsync(e.Binding.Init, hops-1)
	case *parser.Function:
		if len(e.Body) == 1 && !e.Async {
			only, ok := e.Body[0].(*parser.Return)
			return ok && c.suggestsPromise(only.Value, hops-1)
		}
		return e.Async
	}
	return false
}
