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

// argument compiles one, and counts the Go stack that a shortcut keeps while it runs.
func (c *compiler) argument(e parser.Expr) operand {
	c.nest++
	defer c.leave()
	return c.expr(e)
}

// call calls callee with the site's arguments.
func (s *callSite) call(f *value.Frame, callee, this value.Value) value.Value {
	return inlineCall(func() value.Value {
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

// shortcut calls a built-in that has a Shortcut, through that if it can.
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
