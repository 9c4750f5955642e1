package codemode

import (
	"context"

	"github.com/codemode/codemode/internal/engine"
)

// Report is what [Runtime.Check] found.
type Report struct {
	// Problems is empty if the script would start. The first is what a run would report.
	Problems []*Diagnostic
	// Tools are those that the script may call, sorted by path. If it computes a tool's
	// name or passes a namespace around, all of that namespace's tools are here,
	// and so are those of any saved script among them.
	Tools []Tool
}

// Check finds, without running a script, its syntax errors, unknown names, unknown tools
// and literal inputs that break a schema. What the script guards or computes is not reported.
func (rt *Runtime) Check(ctx context.Context, script string, options ...Option) Report {
	s := rt.setUp(options)
	if err := s.checkForRun(); err != nil {
		return Report{Problems: []*Diagnostic{{Kind: InternalError, Message: err.Error()}}}
	}
	problems, tools := engine.Check(ctx, &s.settings, script)
	return Report{problems, tools}
}
