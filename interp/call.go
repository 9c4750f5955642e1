package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// callSite is the arguments of one call or `new` in a script.
type callSite struct {
	args []operand
	pos  int32
	// holds is set if only the site may keep the receiver or an argument alive while a later one runs.
	holds bool
	// spread, if set, gives all the arguments as an array instead.
	spread node
	callee place
}

func (c *compiler) callSite(callee parser.Expr, this operand, args []parser.Expr) callSite {
	c.unpaid += nodesPerStep
	s := callSite{callee: c.place(callee), pos: position(callee)}
	if m, ok := callee.(*parser.Member); ok {
		s.pos = int32(m.NamePos)
	}
	if slices.ContainsFunc(args, isSpread) {
		all := parser.Span{Start: args[0].Range().Start, End: args[len(args)-1].Range().End}
		s.spread = c.array(all, args).node
	} else {
		s.args = c.operands(args, c.argument)
		s.holds = len(args) == 2 && needsHolding(s.args[0], s.args[1], args[1])
		for i := range min(len(args), 2) {
			s.holds = s.holds || needsHolding(this, s.args[i], args[i])
		}
	}
	return s
}

// argument counts the Go stack that a shortcut takes.
func (c *compiler) argument(e parser.Expr) operand {
	c.nest++
	defer c.leave()
	return c.expr(e)
}

// shortcut calls a built-in that has one.
func (s *callSite) shortcut(f *value.Frame, fn *value.Function, this value.Value) value.Value {
	r, code := f.Run, fn.Code
	if len(s.args) != code.Length || s.spread != nil {
		return s.push(f, fn, this).Invoke()
	}
	var a, b value.Value
	switch {
	case len(s.args) == 0:
	case s.holds:
		mark := r.Hold(this)
		a = s.args[0].get(f)
		if len(s.args) > 1 {
			r.Hold(a)
			b = s.args[1].get(f)
		}
		r.Release(mark)
	default:
		a = s.args[0].get(f)
		if len(s.args) > 1 {
			b = s.args[1].get(f)
		}
	}
	f.Pos = s.pos
	if v, ok := code.Shortcut(r, this, a, b); ok {
		r.Step(code.Cost)
		return v
	}
	return r.PushArgs(fn, this, []value.Value{a, b}[:len(s.args)]).Invoke()
}

// push evaluates the arguments into a new frame for fn.
func (s *callSite) push(f *value.Frame, fn *value.Function, this value.Value) *value.Frame {
	if s.spread != nil {
		return s.pushSpread(f, fn, this)
	}
	g := f.Run.TryPush(fn, this, len(s.args))
	if g == nil {
		g = f.Run.Push(fn, this, len(s.args))
	}
	for i, arg := range s.args {
		g.SetArg(i, arg.get(f))
	}
	f.Pos = s.pos
	return g
}

func (s *callSite) pushSpread(f *value.Frame, fn *value.Function, this value.Value) *value.Frame {
	r := f.Run
	mark := r.Hold(fn.Value())
	r.Hold(this)
	args := s.spread.Eval(f)
	r.Release(mark)
	f.Pos = s.pos
	return r.PushArgs(fn, this, args.Array().Elements)
}

// refuse evaluates the arguments, as JavaScript does, and throws because callee is not what is wanted.
func (s *callSite) refuse(f *value.Frame, callee value.Value, wanted string) value.Value {
	r := f.Run
	explain := s.callee.blame(r, callee).calleeHints
	f.Pos = s.pos
	e := r.Errorf(value.TypeErrorPrototype, "%s is not a %s", s.callee.text(), wanted).HintLater(explain)
	r.Hold(e.Value())
	if s.spread != nil {
		s.spread.Eval(f)
	}
	for i := range s.args {
		s.args[i].get(f)
	}
	f.Pos = s.pos
	r.Throw(e.Value())
	return value.Undefined
}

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
	if !isBuiltIn {
		return operand{node: &methodCall{s, m}}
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
	method, ok := n.member.Inherited(f.Run, this)
	if !ok {
		if p := n.member.Own(this); p != nil {
			method = *p
		} else {
			method = n.member.load(f, this)
		}
	}
	fn := method.Function()
	if fn == nil {
		return n.refuse(f, method, "function")
	}
	if fn.Code.Shortcut != nil {
		return n.shortcut(f, fn, this)
	}
	return n.push(f, fn, this).Invoke()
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
	n.inner.holds = slices.ContainsFunc(n.inner.args, func(arg operand) bool { return !arg.isVariable() })
	return n
}

func (n *borrowedCall) Eval(f *value.Frame) value.Value {
	r, object := f.Run, n.member.object.get(f)
	method, ok := n.member.Inherited(r, object)
	if !ok {
		method = n.member.load(f, object)
	}
	fn := object.Function()
	switch {
	case !method.IsCallable():
		return n.refuse(f, method, "function")
	case fn == nil || method != r.Realm.Call:
		return n.push(f, method.Function(), object).Invoke()
	case fn.Code.Shortcut != nil:
		return n.inner.shortcut(f, fn, n.args[0].get(f))
	}
	g := r.TryPush(fn, value.Undefined, len(n.inner.args))
	if g == nil {
		g = r.Push(fn, value.Undefined, len(n.inner.args))
	}
	for i, arg := range n.args {
		v := arg.get(f)
		g.Slots[value.ThisSlot+i] = v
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
	return operand{node: &call{fn, this, c.callSite(e.Callee, this, e.Args)}}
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
	v := n.fn.get(f)
	fn := v.Function()
	if fn == nil {
		return n.refuse(f, v, "function")
	}
	this := n.this.get(f)
	if fn.Code.Shortcut != nil {
		return n.shortcut(f, fn, this)
	}
	return n.push(f, fn, this).Invoke()
}

func (c *compiler) construct(e *parser.New) operand {
	callee := c.before(c.expr(e.Callee), e.Args...)
	s := c.callSite(e.Callee, literal(value.Undefined), e.Args)
	s.pos = position(e)
	return computed(func(f *value.Frame) value.Value {
		v := callee.get(f)
		return s.construct(f, v, v.Object())
	})
}

func (s *callSite) construct(f *value.Frame, constructor value.Value, newTarget *value.Object) value.Value {
	if !constructor.IsConstructor() {
		return s.refuse(f, constructor, "constructor")
	}
	return s.push(f, constructor.Function(), value.Undefined).Construct(newTarget)
}
