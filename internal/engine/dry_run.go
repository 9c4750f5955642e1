package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/engine/check"
)

const maxProblems = 20

// Check finds the problems of a script without running it, under a run's limits. It also
// lists the tools that the script may call, itself or through saved scripts.
func Check(ctx context.Context, settings *Settings, source string) (problems []*boundary.Diagnostic, tools []boundary.Tool) {
	began := settings.awaitTools(ctx, source)
	e := newMachine(settings).newExecution(ctx, source, began)
	defer e.leave()
	err := e.enter()
	if err == nil {
		err = e.protect(func() {
			tree, problem := e.parse(source, false)
			if problem != nil {
				e.r.Abort(problem)
			}
			report := check.Script(e.checkInput(tree), maxProblems)
			problems, tools = report.Problems, e.toolsReached(report)
		})
	}
	if err != nil {
		return []*boundary.Diagnostic{e.diagnose(err)}, nil
	}
	return problems, tools
}

// toolsReached lists the tools of a report by path, with those of the saved scripts among them.
func (e *execution) toolsReached(first check.Report) (tools []boundary.Tool) {
	reached := map[*catalog.Tool]bool{}
	for reports := []check.Report{first}; len(reports) > 0; reports = reports[1:] {
		for tool := range e.settings.Tools.Tools() {
			if reached[tool] || !reaches(reports[0], tool) {
				continue
			}
			reached[tool] = true
			if saved := tool.Script(); saved != nil {
				if tree, problem := e.parse(saved.Source, false); problem == nil {
					reports = append(reports, check.Script(e.savedCheckInput(tree), 0))
				}
			}
		}
	}
	for tool := range e.settings.Tools.Tools() {
		if reached[tool] {
			tools = append(tools, tool)
		}
	}
	return tools
}

func reaches(report check.Report, tool *catalog.Tool) bool {
	return slices.Contains(report.Tools, tool) || slices.ContainsFunc(report.Namespaces, func(ns *catalog.Branch) bool {
		return ns.Path() == "" || strings.HasPrefix(tool.Path(), ns.Path()+".")
	})
}
