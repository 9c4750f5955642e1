package codemode

import (
	"errors"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// program takes a script through the parser, the check and the evaluator. It
// implements [boundary.Script].
type program struct {
	*setup
	source string
	script *parser.Script
	// bindings is nil outside a session.
	bindings  *interp.Bindings
	execution *interp.Execution
}

func (p *program) Source() string   { return p.source }
func (p *program) Site() value.Site { return p.execution.Site() }

func (p *program) Prepare(r *value.Run) (problem *Diagnostic) {
	p.script, problem = p.parse()
	if problem != nil || p.unchecked {
		return problem
	}
	if problems := p.check(r, p.script, 1).Problems; len(problems) > 0 {
		return problems[0]
	}
	return nil
}

func (p *program) Start(r *value.Run) *value.Promise {
	p.execution = interp.Start(r, p.script, p.bindings)
	return p.execution.Promise()
}

// release gives the tree back, once its heap is gone.
func (p *program) release() {
	if p.script != nil {
		p.script.Release()
	}
}

func (p *program) parse() (*parser.Script, *Diagnostic) {
	script, err := parser.Parse(p.source, parser.Options{Session: p.bindings != nil})
	syntax, failed := errors.AsType[*parser.Error](err)
	if !failed {
		return script, nil
	}
	d := &Diagnostic{Kind: boundary.ParseError, Message: syntax.Message, Suggestions: syntax.Suggestions}
	if syntax.Unsupported {
		d.Kind = boundary.UnsupportedSyntax
	}
	return nil, d.At(p.source, int(syntax.Pos))
}

func (p *program) check(r *value.Run, script *parser.Script, limit int) check.Report {
	return check.Script(check.Input{Run: r, Script: script, Settings: &p.Settings, Bindings: p.bindings}, limit)
}

func (p *program) LacksResult() bool {
	return p.bindings == nil && p.execution != nil && !p.script.Returns()
}

func (p *program) Present(r *value.Run, v value.Value) value.Value {
	if p.bindings != nil && !v.IsUndefined() {
		p.bindings.Set(r, lastValueName, v)
	}
	if p.pretty != nil {
		return r.NewString(inspect.Pretty(r, v, *p.pretty)).Value()
	}
	return v
}
