// Package engine runs one script: it parses and checks it, drives its event loop, takes each
// tool call through the pipeline, gives it its helpers, and records or replays its journal.
// docs/architecture.md draws the states of a call and of a replay.
package engine

import (
	"context"
	"log/slog"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/library/inspect"
)

// Settings are all that the host decides about a run.
type Settings struct {
	// Limits are those that the host has set. The defaults apply to the rest.
	Limits     boundary.Limits
	Tools      catalog.View
	Policy     boundary.Policy
	Approver   boundary.Approver
	Observer   boundary.Observer
	Middleware []boundary.Middleware
	// Scheduler may be nil.
	Scheduler boundary.Scheduler
	// State may be nil, and then what the script stores is lost.
	State *boundary.State
	// Input is the JSON of the global input, or nil if there is none.
	Input       []byte
	Owner       string
	ValueFormat boundary.Format
	// Pretty, if set, makes the value a string for a person to read.
	Pretty      *inspect.Terminal
	Timers      bool
	Unchecked   bool
	Environment boundary.Environment
	Logger      *slog.Logger
}

// LimitsInForce returns the limits with the defaults filled in.
func (s *Settings) LimitsInForce() boundary.Limits { return s.Limits.Or(boundary.DefaultLimits()) }

// Run runs a script on a fresh heap.
func Run(ctx context.Context, settings *Settings, source string) *boundary.Result {
	began := settings.awaitTools(ctx, source)
	e := newMachine(settings).newExecution(ctx, source, began)
	defer e.script.release()
	return e.run()
}

// Refuse returns the result of a run that could not be set up.
func Refuse(kind boundary.Kind, message string) *boundary.Result {
	return &boundary.Result{Error: &boundary.Diagnostic{Kind: kind, Message: message}}
}
