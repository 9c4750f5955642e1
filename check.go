package codemode

import (
	"context"
	"slices"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/interp/value"
)

// Report is what [Runtime.Check] found.
type Report struct {
	// Problems is empty if the script would start. The first is what a run would report.
	Problems []*Diagnostic
	// Tools are those that the script may call, sorted by path. If it computes a tool's
	// name or passes a namespace around, all of that namespace's tools are here.
	Tools []boundary.Tool
}

const maxProblems = 20

// Check finds, without running a script, its syntax errors, unknown names, unknown tools
// and literal inputs that break a schema. What the script guards or computes is not reported.
func (rt *Runtime) Check(ctx context.Context, script string, options ...Option) Report {
	s := rt.setUp(options)
	dry := &dryRun{program: program{setup: s, source: script}}
	if result := s.newMachine().Execute(ctx, dry); result.Error != nil {
		return Report{Problems: []*Diagnostic{result.Error}}
	}
	report := Report{Problems: dry.report.Problems}
	for tool := range s.view.Tools() {
		holdsTool := func(ns boundary.Namespace) bool {
			return ns.Path() == "" || strings.HasPrefix(tool.Path(), ns.Path()+".")
		}
		if slices.Contains(dry.report.Tools, boundary.Tool(tool)) || slices.ContainsFunc(dry.report.Namespaces, holdsTool) {
			report.Tools = append(report.Tools, tool)
		}
	}
	return report
}

// dryRun is a program that stops after the check, which it has under a run's limits.
type dryRun struct {
	program
	report check.Report
}

func (d *dryRun) Prepare(r *value.Run) *Diagnostic {
	script, problem := d.parse()
	if problem == nil {
		d.report = d.check(r, script, maxProblems)
	}
	return problem
}

func (d *dryRun) Start(r *value.Run) *value.Promise { return r.PromiseResolve(value.Undefined) }

func (d *dryRun) Site() value.Site { return value.Site{} }
