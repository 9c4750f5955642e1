package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

func (c *compiler) call(e *parser.Call) operand {
	switch callee := e.Callee.(type) {
	case *parser.Super:
		return c.superCall(e, callee)
	case *parser.Member:
		_, super := callee.Object.(*parser.Super)
		if !super && !e.Optional && !slices.ContainsFunc(e.Args, c.exprSuspends) && c.missingMember(callee) == "" {
			return c.methodCall(e, callee)
		}
	}
	if e.Optional || inChain(e.Callee) {
		return c.generalCall(e) // its steps go among the guards of the chain
	}
	return c.inline(e, func() operand { return c.generalCall(e) })
}

func (c *compiler) exprSuspends(e parser.Expr) bool { return c.suspends(e) }

// inChain reports whether a `?.` lies on the way to e.
func inChain(e parser.Expr) bool {
	for {
		var optional bool
		switch link := e.(type) {
		case *parser.Member:
			e, optional = link.Object, link.Optional
		case *parser.Index:
			e, optional = link.Object, link.Optional
		case *parser.PrivateMember:
			e, optional = link.Object, link.Optional
		case *parser.Call:
			e, optional = link.Callee, link.Optional
		default:
			return false
		}
		if optional {
			return true
		}
	}
}

func (c *compiler) methodCall(e *parser.Call, callee *parser.Member) operand {
	m := c.siteOf(callee, c.base(callee.Object, callee.Optional))
	s := c.callSite(callee, m.object, e.Args)
	s.settleUnknownTools(e)
	fn, isBuiltIn := m.builtIn(c.r)
	if !isBuiltIn && callee.Name == "call" && len(s.args) > 0 {
		return operand{node: newBorrowedCall(s, m)}
	}
	if loans := c.loans(e, m.object, s.args); loans != nil {
		return operand{node: c.arena.lendingCalls.New(lendingCall{methodCall{s, m}, loans})}
	}
	if !isBuiltIn {
		return operand{node: c.arena.methodCalls.New(methodCall{s, m})}
	}
	if len(s.args) == 1 && listsProperties(callee) {
		s.args[0] = c.place(e.Args[0]).present(s.args[0])
	}
	return operand{node: &call{literal(fn), m.object, s}}
}

// methodCall is `object.name(…)`.
type methodCall struct {
	callSite
	member memberSite
}

func (n *methodCall) Eval(f *value.Frame) value.Value {
	this := n.member.object.get(f)
	return n.call(f, n.member.method(f, this), this)
}

// borrowedCall is `fn.call(receiver, …)`, which mostly needs no frame for `call` itself.
type borrowedCall struct {
	methodCall
	// inner is the call of fn itself.
	inner callSite
}

func newBorrowedCall(s callSite, m memberSite) *borrowedCall {
	n := &borrowedCall{methodCall{s, m}, s}
	n.inner.args = s.args[1:]
	runs := slices.ContainsFunc(n.inner.args, func(arg operand) bool { return !arg.isVariable() })
	n.inner.holdsReceiver, n.inner.holdsFirst = runs, runs
	return n
}

func (n *borrowedCall) Eval(f *value.Frame) value.Value {
	r, object := f.Run, n.member.object.get(f)
	method, fn := n.member.method(f, object), object.Function()
	switch {
	case !method.IsCallable():
		return n.refuse(f, method, "function")
	case fn == nil || method != r.Realm.Call:
		return n.invoke(f, method.Function(), object)
	case fn.Code.Shortcut != nil:
		return n.inner.shortcut(f, fn, n.args[0].get(f))
	}
	g := r.Push(fn, value.Undefined, len(n.inner.args))
	for i := range n.args {
		g.Slots[value.ThisSlot+i] = n.args[i].get(f)
	}
	f.Pos = n.pos
	return g.Invoke()
}

// generalCall may emit steps.
func (c *compiler) generalCall(e *parser.Call) operand {
	fn, this := c.callee(e.Callee)
	if e.Optional {
		fn = c.guard(fn)
	}
	fn = c.before(fn, e.Args...)
	this = c.before(this, e.Args...)
	s := c.callSite(e.Callee, this, e.Args)
	if k, ok := this.constant(); ok && k.IsUndefined() {
		switch variable := fn.node.(type) {
		case captured:
			return operand{node: &capturedCall{int(variable), false, s}}
		case initializedCell:
			return operand{node: &capturedCall{int(variable), true, s}}
		}
		return operand{node: &plainCall{fn, s}}
	}
	return operand{node: &call{fn, this, s}}
}

// callee returns a function and its receiver, which is to be read second.
func (c *compiler) callee(e parser.Expr) (fn, this operand) {
	switch e := e.(type) {
	case *parser.Member, *parser.Index, *parser.PrivateMember:
		if m, ok := e.(*parser.Member); !ok || c.missingMember(m) == "" {
			ref := c.reference(e, nil, reads)
			return ref.load, ref.this
		}
	case *parser.Chain: // (a?.b)() keeps its receiver
		slot := c.temp(1)
		return c.chain(e, value.Undefined, func() operand {
			fn, this := c.callee(e.Expr)
			c.put(slot, this)
			return fn
		}), taken(slot)
	}
	return c.expr(e), literal(value.Undefined)
}

// call is any other call.
type call struct {
	fn, this operand
	callSite
}

func (n *call) Eval(f *value.Frame) value.Value {
	fn := n.fn.get(f)
	return n.call(f, fn, n.this.get(f))
}

// plainCall is a call with no receiver.
type plainCall struct {
	fn operand
	callSite
}

func (n *plainCall) Eval(f *value.Frame) value.Value { return n.call(f, n.fn.get(f), value.Value{}) }

// capturedCall is a plainCall of a variable of an outer function, as most are.
type capturedCall struct {
	index  int
	inCell bool
	callSite
}

func (n *capturedCall) Eval(f *value.Frame) value.Value {
	fn := f.Callee.Captured[n.index]
	if n.inCell {
		fn = fn.Cell().Value
	}
	return n.call(f, fn, value.Value{})
}

func (c *compiler) construct(e *parser.New) operand {
	callee := c.before(c.expr(e.Callee), e.Args...)
	s := c.callSite(e.Callee, literal(value.Undefined), e.Args)
	s.pos = position(e)
	return operand{node: &construction{callee, s}}
}

// construction is `new`.
type construction struct {
	constructor operand
	callSite
}

func (n *construction) Eval(f *value.Frame) value.Value {
	v := n.constructor.get(f)
	return n.construct(f, v, v.Object())
}

func (s *callSite) construct(f *value.Frame, constructor value.Value, newTarget *value.Object) value.Value {
	if !constructor.IsConstructor() {
		return s.refuse(f, constructor, "constructor")
	}
	return s.push(f, constructor.Function(), value.Undefined).Construct(newTarget)
}
