package engine

import (
	"encoding/json"
	"fmt"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// A saved script's tool answers with the script's source, so the call passes the pipeline and
// enters the journal as any other does. The script then runs on its caller's heap.

// preparedScript is a saved script's tree, or the reason why it cannot start.
type preparedScript struct {
	tree    *parser.Script
	problem *boundary.Diagnostic
}

func (e *execution) runSavedScript(c *call) {
	r, saved := e.r, c.outcome.reply.Script
	c.moveTo(callInScript)
	prepared := e.prepareSaved(*saved)
	if d := prepared.problem; d != nil {
		message := fmt.Sprintf("The saved script %s cannot start: %s", saved.File, d.Message)
		if d.Location != nil {
			message += fmt.Sprintf(" (line %d, column %d of %s)", d.Location.Line, d.Location.Column, saved.File)
		}
		e.fail(c, &failure{kind: boundary.ToolFailure, message: message})
		return
	}
	input, _ := decode(r, c.input) // we wrote it
	mark := r.Hold(input)
	scope := interp.Scope{File: saved.File, Constants: map[string]value.Value{check.InputName: input, "exit": r.NewNative(refusedExit).Value()}}
	r.Subscribe(interp.Start(r, prepared.tree, scope).Promise(), (*savedCompletion)(c))
	r.Release(mark)
}

// refusedExit stands for exit, which would end the caller too.
var refusedExit = &value.Code{Name: value.Static("exit"), Native: func(r *value.Run, _ value.Value, _ value.Args) value.Value {
	r.ThrowTypeError("a saved script ends with return, not with exit()")
	return value.Undefined
}}

func (e *execution) prepareSaved(saved boundary.Script) preparedScript {
	e.r.Step(len(saved.Source) / 32)
	prepared, known := e.notes.savedScripts[saved]
	if known {
		return prepared
	}
	e.retain(len(saved.Source))
	prepared.tree, prepared.problem = e.parse(saved.Source, false)
	if prepared.problem == nil {
		prepared.problem = e.checkSaved(saved.File, prepared.tree)
	}
	if e.notes.savedScripts == nil {
		e.notes.savedScripts = map[boundary.Script]preparedScript{}
	}
	e.notes.savedScripts[saved] = prepared
	return prepared
}

// checkSaved goes by the timeline, since a replay has no schemas to check against.
func (e *execution) checkSaved(file string, tree *parser.Script) (problem *boundary.Diagnostic) {
	verdict, _ := e.timeline.consult("check", file, func() ([]byte, error) {
		if e.settings.Unchecked {
			return nil, nil
		}
		return json.Marshal(firstProblem(e.savedCheckInput(tree)))
	})
	_ = json.Unmarshal(verdict, &problem) // no verdict is no problem
	return problem
}

func (e *execution) savedCheckInput(tree *parser.Script) check.Input {
	input := e.checkInput(tree)
	input.HasInput = true
	return input
}

// savedCompletion waits for the result of the saved script that a call was answered with.
type savedCompletion call

func (s *savedCompletion) React(r *value.Run, v value.Value, rejected bool) {
	switch c := (*call)(s); {
	case c.state == callEnded:
	case rejected:
		s.receive(r, v, true)
	default:
		c.e.export(v, destination{name: "result", lenient: true}, s)
	}
}

func (s *savedCompletion) Waiter() (bool, *value.Promise) { return false, s.promise }
func (s *savedCompletion) Trace(*value.Walker)            {}

func (s *savedCompletion) receive(r *value.Run, v value.Value, failed bool) {
	c := (*call)(s)
	if failed {
		c.e.reject(c, boundary.StatusFailed, v)
		return
	}
	c.outcome.reply.Data = encode(r, v, boundary.JSON)
	c.retain(len(c.outcome.reply.Data.Bytes))
	c.e.fulfil(c)
}
