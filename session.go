package codemode

import (
	"context"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/engine"
	"github.com/codemode/codemode/parser"
)

// Session runs inputs one after another on one heap, as a REPL does. Top-level names
// persist and can be declared again, and _ is the last value. The memory limit is for
// the whole session and the other limits are for each input. A failed input leaves the
// session usable.
//
// It is safe for concurrent use. Inputs take turns, and a hook may call any method but Run.
type Session struct {
	session *engine.Session
	setup   *setup
}

// NewSession starts a session with the tools as they are now, and those of a namespace that
// is unavailable now once it comes up. Unless an option gives it a [State], it has one of its own.
func (rt *Runtime) NewSession(options ...Option) *Session {
	s := rt.setUp(options)
	return &Session{engine.NewSession(s.settings), s}
}

// Run runs the next input.
func (s *Session) Run(ctx context.Context, input string) *Result {
	if s.setup.journal != nil {
		return engine.Refuse(JournalFailure, "A session cannot have a journal, which holds one run")
	}
	if err := s.setup.checkForRun(); err != nil {
		return engine.Refuse(InternalError, err.Error())
	}
	return s.session.Run(ctx, input)
}

// Tools returns the tools that the session's inputs see.
func (s *Session) Tools() catalog.View { return s.session.Tools() }

// Limits returns the limits of the next input.
func (s *Session) Limits() Limits { return s.session.Limits() }

// SetLimits replaces the limits that are not zero in limits, from the next input on.
func (s *Session) SetLimits(limits Limits) { s.session.SetLimits(limits) }

// Memory returns the bytes that the session holds now. While an input runs, it repeats its last answer.
func (s *Session) Memory() int { return s.session.Memory() }

// Complete offers the ways to finish the name, property or tool path that text ends
// in. It returns the part of that name that is already written, and the whole names,
// sorted. It runs no script code, so it does not look past a call or a getter. While
// an input runs, it offers nothing.
func (s *Session) Complete(text string) (prefix string, names []string) {
	return s.session.Complete(text)
}

// Incomplete reports whether a session's input stops short, inside a block, a bracket
// or a template, so that an editor should read another line before running it.
func Incomplete(input string) bool {
	_, err := parser.Parse(input, parser.Options{Session: true})
	return parser.Incomplete(err)
}
