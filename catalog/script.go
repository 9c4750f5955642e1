package catalog

import (
	"cmp"
	"context"

	"github.com/codemode/codemode/boundary"
)

// ScriptSpec declares a saved script.
type ScriptSpec struct {
	Name        string
	Description string
	// Source is the script, which reads its argument as the global input.
	Source string
	// Input is enforced. Nil accepts anything.
	Input *Schema
	// File names the script in diagnostics. The default is its name with ".js".
	File string
}

// Script declares a tool that is a script. It runs in its caller's run, with the same tools,
// budgets, policy, record and journal. The tool itself counts as read-only, since each call
// that the script makes is decided on as if its caller had made it.
func Script(spec ScriptSpec, options ...Option) Member {
	noData := func(context.Context, boundary.Data) (boundary.Data, error) { return boundary.Data{}, nil }
	d := declare(Spec{Name: spec.Name, Description: spec.Description, Effect: ReadOnly, Input: spec.Input, Handler: noData}, options)
	d.script = &boundary.Script{File: cmp.Or(spec.File, spec.Name+".js"), Source: spec.Source}
	return d
}

// Script returns the saved script that the tool is, or nil.
func (t *Tool) Script() *boundary.Script { return t.declaration.script }
