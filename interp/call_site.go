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
	// These are set if only the site may keep the receiver, or the first argument, alive while an argument runs.
	holdsReceiver, holdsFirst bool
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
	if len(args) == 1 && isSpread(args[0]) {
		s.spread = c.soleSpread(args[0].(*parser.Spread))
	} else if slices.ContainsFunc(args, isSpread) {
		all := parser.Span{Start: args[0].Range().Start, End: args[len(args)-1].Range().End}
		s.spread = c.array(all, args).node
	} else {
		s.args = c.operands(args, func(e parser.Expr) operand { return c.argument(e, len(args) == 2 && e == args[1]) })
		s.holdsFirst = len(args) == 2 && needsHolding(s.args[0], s.args[1], args[1])
		for i := range min(len(args), 2) {
			s.holdsReceiver = s.holdsReceiver || needsHolding(this, s.args[i], args[i])
		}
	}
	return s
}

// soleSpread compiles the arguments of `f(...list)`, which an array mostly is as it stands.
func (c *compiler) soleSpread(spread *parser.Spread) nodeFunc {
	defer c.surface(c.deepen(spread))
	source, at := c.expr(spread.Operand), c.place(spread.Operand)
	return func(f *value.Frame) value.Value {
		r, v := f.Run, source.get(f)
		if a := v.Array(); a != nil && a.Pristine() {
			r.Step(len(a.Elements) / 8)
			if !slices.ContainsFunc(a.Elements, value.Value.IsHole) {
				return v
			}
		}
		var it value.Iterator
		at.iterate(f, &it, v)
		args := r.NewArray(0)
		it.AppendRest(r, args)
		return args.Value()
	}
}

// argument compiles one, and counts the Go stack that a shortcut keeps while it runs.
func (c *compiler) argument(e parser.Expr, isLastOfTwo bool) operand {
	c.nest++
	defer c.leave()
	if isLastOfTwo {
		return c.second(e)
	}
	return c.expr(e)
}

// call calls callee with the site's arguments.
func (s *callSite) call(f *value.Frame, callee, this value.Value) value.Value {
	return inlineOuterValue(func() value.Value {
		if !callee.IsCallable() {
			return s.refuse(f, callee, "function")
		}
		fn := callee.Function()
		if fn.Code.Shortcut != nil {
			return s.shortcut(f, fn, this)
		}
		return s.push(f, fn, this).Invoke()
	})
}

// invoke is call for a function, where speed matters less than size.
func (s *callSite) invoke(f *value.Frame, fn *value.Function, this value.Value) value.Value {
	return s.push(f, fn, this).Invoke()
}

// shortcut calls a built-in that has a Shortcut, through that if it can.
func (s *callSite) shortcut(f *value.Frame, fn *value.Function, this value.Value) value.Value {
	var a, b value.Value
	switch argc := len(s.args); {
	case argc == 1 && fn.Code.Length > 0:
		a = s.args[0].getAfter(f, this, s.holdsReceiver)
	case argc != fn.Code.Length || s.spread != nil:
		return s.invoke(f, fn, this)
	case argc == 0:
	case s.holdsReceiver:
		mark := f.Run.Hold(this)
		a, b = s.pair(f)
		f.Run.Release(mark)
	default:
		a, b = s.pair(f)
	}
	f.Pos = s.pos
	if v, ok := fn.Code.Shortcut(f.Run, this, a, b); ok {
		f.Run.Step(fn.Code.Cost)
		return v
	}
	return f.Run.Call(fn.Value(), this, []value.Value{a, b}[:len(s.args)]...)
}

// pair evaluates two arguments.
func (s *callSite) pair(f *value.Frame) (a, b value.Value) {
	args := (*[2]operand)(s.args)
	a = args[0].get(f)
	return a, args[1].getAfter(f, a, s.holdsFirst)
}

// push evaluates the arguments into a new frame for fn.
func (s *callSite) push(f *value.Frame, fn *value.Function, this value.Value) *value.Frame {
	return inlineFrame(func() *value.Frame {
		if s.spread != nil {
			return s.pushSpread(f, fn, this)
		}
		g := f.Run.Push(fn, this, len(s.args))
		if len(s.args) == 1 {
			g.SetArg(0, s.args[0].get(f))
		} else {
			for i, args := 0, s.args; i < len(args); i++ {
				g.SetArg(i, args[i].get(f))
			}
		}
		f.Pos = s.pos
		return g
	})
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
