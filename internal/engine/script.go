package engine

import (
	"errors"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// script is a run's own script on its way through the parser, the check and the evaluator.
type script struct {
	source string
	// checked says that the script passed its check when its run began.
	checked bool
	tree    *parser.Script
	running *interp.Execution
}

// release gives the tree and its nodes back, once their heap is gone.
func (s *script) release() {
	if s.running != nil {
		s.running.Release()
	}
	if s.tree != nil {
		s.tree.Release()
	}
}

// prepare parses and checks the script, and says why it cannot start, if it cannot.
func (e *execution) prepare() (problem *boundary.Diagnostic) {
	e.script.tree, problem = e.parse(e.script.source, e.machine.bindings != nil)
	if problem != nil || e.settings.Unchecked || e.script.checked {
		return problem
	}
	input := e.checkInput(e.script.tree)
	input.Bindings = e.machine.bindings
	return firstProblem(input)
}

// start runs the script until it first waits, and returns the promise of its result.
func (e *execution) start() *value.Promise {
	e.script.running = interp.Start(e.r, e.script.tree, interp.Scope{Bindings: e.machine.bindings})
	return e.script.running.Promise()
}

func (e *execution) parse(source string, inSession bool) (*parser.Script, *boundary.Diagnostic) {
	tree, err := parser.Parse(source, parser.Options{Session: inSession, Poll: e.r.Host.Poll})
	if err == nil {
		return tree, nil
	}
	syntax, refused := errors.AsType[*parser.Error](err)
	if !refused {
		e.r.Abort(err)
	}
	d := &boundary.Diagnostic{Kind: boundary.ParseError, Message: syntax.Message, Suggestions: syntax.Suggestions}
	if syntax.Unsupported {
		d.Kind = boundary.UnsupportedSyntax
	}
	return nil, check.Locate(d, source, int(syntax.Pos))
}

func (e *execution) checkInput(tree *parser.Script) check.Input {
	return check.Input{Run: e.r, Script: tree, Root: e.machine.root, Globals: &e.machine.globals}
}

func firstProblem(input check.Input) *boundary.Diagnostic {
	if problems := check.Script(input, 1).Problems; len(problems) > 0 {
		return problems[0]
	}
	return nil
}
