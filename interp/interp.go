// Package interp runs a parsed script. It compiles the tree once into
// nodes that evaluate themselves. It is not API: hosts use package codemode.
package interp

import (
	"math"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// Execution is a script that has started.
type Execution struct {
	call asyncCall
	unit *unit
}

// Scope is what a script sees besides the globals.
type Scope struct {
	// Bindings is nil outside a session.
	Bindings *Bindings
	// File names a saved script, and Constants are the names that only it has.
	File      string
	Constants map[string]value.Value
}

// Start compiles script and runs it until it ends or first awaits; the run's
// jobs carry it on. Call it inside Run.Protect.
func Start(r *value.Run, script *parser.Script, scope Scope) *Execution {
	u := &unit{
		r:        r,
		arena:    newArena(scope),
		script:   script,
		source:   &value.Source{File: scope.File, Text: script.Source, Constants: make([]value.Value, 0, 16)},
		bindings: scope.Bindings,
		named:    scope.Constants,
		state:    value.StateOf[state](r),
	}
	u.state.resuming = false // a limit may have ended the last input in mid-resumption
	mark := r.HoldData(u)
	for _, v := range u.named {
		u.constant(v)
	}
	u.charge(len(script.Source) + script.Nodes*bytesPerSyntaxNode)
	code := u.newCode(script.Main, "")
	body := u.compileBody(script.Main, code)
	r.Release(mark)

	x := &Execution{asyncCall{promise: r.NewPromise()}, u}
	x.call.promise.Handled = true // the host reports its rejection
	x.call.coroutine = coroutine{
		callee: r.NewClosure(code, value.FunctionShape, 0),
		body:   body,
		state:  u.state,
		cost:   resumeCost(code),
		slots:  make([]value.Value, code.Slots),
	}
	x.call.proceed(r, x.call.run(r))
	return x
}

// Promise returns the promise of the script's result.
func (x *Execution) Promise() *value.Promise { return x.call.promise }

// Site returns where the script is parked, threw or returned.
func (x *Execution) Site() value.Site {
	return value.Site{Code: x.call.callee.Code, Pos: max(x.call.pos, 0)}
}

// unit is what the functions of one script share.
type unit struct {
	r        *value.Run
	arena    *arena
	script   *parser.Script
	source   *value.Source
	bindings *Bindings
	named    map[string]value.Value
	state    *state
	// recent holds, by a hash of their text, the places of strings among the constants, plus one.
	recent [128]uint16
	// displaced holds those whose entry in recent was taken.
	displaced map[string]value.String
}

// These estimate a node of the syntax tree, the node that is compiled from it, and a step with its draft.
const bytesPerSyntaxNode, bytesPerNode, bytesPerStep = 48, 32, 112

// charge pays for a part of the compiled script, which lives as long as any of its functions.
func (u *unit) charge(bytes int) {
	u.r.Alloc(bytes)
	u.source.Size += bytes
}

// Trace counts what has been compiled so far.
func (u *unit) Trace(w *value.Walker) { w.Source(u.source) }

// state is the evaluator's part of a run.
type state struct {
	handover
	lastMiss miss
}

// Trace lets go of what was kept only for a diagnostic.
func (s *state) Trace(*value.Walker) { s.lastMiss = miss{} }

// constant keeps v counted for as long as the script's code is.
func (u *unit) constant(v value.Value) value.Value {
	u.source.Constants = append(u.source.Constants, v)
	return v
}

// str gives equal texts one string, so that comparing them ends at their addresses.
func (u *unit) str(text string) value.String {
	switch len(text) {
	case 0:
		return value.String{}
	case 1:
		return u.r.Char(uint16(text[0]))
	}
	at := &u.recent[(len(text)+7*int(text[0])+31*int(text[len(text)/2])+131*int(text[len(text)-1]))%len(u.recent)]
	if *at == 0 && len(u.source.Constants) < math.MaxUint16 {
		s := u.constant(u.r.NewString(text).Value()).Str()
		*at = uint16(len(u.source.Constants))
		return s
	}
	if *at > 0 {
		if known := u.source.Constants[*at-1]; known.Str().IsASCII() && known.Str().ASCII() == text {
			return known.Str()
		}
	}
	s, ok := u.displaced[text]
	if !ok {
		if u.displaced == nil {
			u.displaced = map[string]value.String{}
		}
		u.charge(4 * value.ValueSize)
		s = u.constant(u.r.NewString(text).Value()).Str()
		u.displaced[text] = s
	}
	return s
}

// key returns the key of a name, whose every use pays for comparing it.
func (c *compiler) key(name string) value.Key {
	c.unpaid += len(name) / value.BytesPerStep
	return c.r.StringKey(c.str(name))
}
