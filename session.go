package codemode

import (
	"context"
	"sync"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// lastValueName holds a session's latest value other than undefined.
const lastValueName = "_"

// Session runs inputs one after another on one heap, as a REPL does. Top-level names
// persist and can be declared again, and _ is the last value. The memory limit is for
// the whole session and the other limits are for each input. A failed input leaves the
// session usable.
//
// Its methods are safe for concurrent use, and take turns.
type Session struct {
	mu       sync.Mutex
	setup    *setup
	machine  *boundary.Machine
	bindings *interp.Bindings
}

// NewSession starts a session with the tools as they are now. Unless an option gives
// it a [State], it has one of its own.
func (rt *Runtime) NewSession(options ...Option) *Session {
	s := &Session{setup: rt.setUp(options)}
	if s.setup.State == nil {
		s.setup.State = new(State)
	}
	s.machine = s.setup.newMachine()
	s.machine.Inspect(func(r *value.Run) { s.bindings = interp.NewBindings(r) })
	return s
}

// Run runs the next input.
func (s *Session) Run(ctx context.Context, input string) *Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.setup.journal != nil {
		return boundary.Refuse(boundary.JournalFailure, "A session cannot have a journal, which holds one run")
	}
	return s.machine.Execute(ctx, &program{setup: s.setup, source: input, bindings: s.bindings})
}

// Tools returns the tools that the session's inputs see.
func (s *Session) Tools() catalog.View { return s.setup.view }

// Limits returns the limits of the next input.
func (s *Session) Limits() Limits {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.machine.Limits
}

// SetLimits replaces the limits that are not zero in limits.
func (s *Session) SetLimits(limits Limits) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.machine.Limits = limits.Or(s.machine.Limits)
}

// Memory returns the bytes that the session holds now.
func (s *Session) Memory() (bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.machine.Inspect(func(r *value.Run) { bytes = r.LiveMemory() })
	return bytes
}

// Incomplete reports whether a session's input stops short, inside a block, a bracket
// or a template, so that an editor should read another line before running it.
func Incomplete(input string) bool {
	_, err := parser.Parse(input, parser.Options{Session: true})
	return parser.Incomplete(err)
}
