package storage

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/stored"
)

// outputSuffix makes the key of an owner's lastOutput and lastCalls. They can be many times
// the size of its values, and few scripts read them. No client's name has a slash.
const outputSuffix = "/output"

// outputTimeout keeps a database that is down from delaying a result by all of its patience.
const outputTimeout = 3 * time.Second

// Reads says which parts of the state a script may read.
type Reads struct{ Values, Output bool }

// State is an owner's state, for one script.
type State struct {
	// Copy is for [codemode.WithState].
	Copy *codemode.State

	store   *Store
	owner   string
	session *codemode.State
	before  stored.Contents
}

// Load fetches what a script may read. If the client has a session, lastOutput and lastCalls
// are kept there, so that its conversations do not get each other's.
func (s *Store) Load(ctx context.Context, owner string, session *codemode.State, reads Reads) (state *State, err error) {
	values, output := new(codemode.State), session
	if reads.Values {
		values, err = s.State(ctx, owner)
	}
	if reads.Output && session == nil && err == nil {
		output, err = s.State(ctx, owner+outputSuffix)
	}
	if err != nil {
		return nil, err
	}
	contents := inner(output).Snapshot()
	contents.Values = inner(values).Snapshot().Values
	inner(values).Replace(contents)
	return &State{values, s, owner, session, contents}, nil
}

func inner(state *codemode.State) *stored.State { return (*stored.State)(state) }

// Reset undoes what a run has done to the copy.
func (s *State) Reset() { inner(s.Copy).Replace(s.before) }

// Size is the memory of what was fetched.
func (s *State) Size() int {
	values, output := s.before.Size()
	if s.session != nil {
		return values
	}
	return values + output
}

// SaveValues keeps what a run without a journal has stored, or warns in its result.
func (s *State) SaveValues(ctx context.Context, result *codemode.Result) {
	if len(result.Stored) == 0 {
		return
	}
	err := s.store.UpdateState(context.WithoutCancel(ctx), s.owner, func(state *codemode.State) error {
		if state.Apply(result.Stored) != nil {
			return &boundary.Failure{Message: "another script has used up the room meanwhile"}
		}
		return nil
	})
	if err != nil {
		result.Warnings = append(result.Warnings, "What the script stored may not be kept: "+s.store.Explain(err)+".")
	}
}

// SaveOutput keeps what a run has left for lastOutput and lastCalls, or takes back its result's promise of them.
func (s *State) SaveOutput(ctx context.Context, result *codemode.Result) {
	after := inner(s.Copy).Snapshot()
	newOutput, newCalls := result.Truncated, !bytes.Equal(after.LastCalls, s.before.LastCalls)
	update := func(state *codemode.State) error {
		if newOutput {
			inner(state).SetLastOutput(after.LastOutput)
		}
		if newCalls {
			inner(state).SetLastCalls(after.LastCalls)
		}
		return nil
	}
	switch {
	case s.session != nil:
		update(s.session)
	case newOutput || newCalls:
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), outputTimeout)
		defer cancel()
		if err := s.store.UpdateState(ctx, s.owner+outputSuffix, update); err != nil {
			AddNote(result, "Do not use lastOutput() or lastCalls() after all. This script's could not be kept: "+s.store.Explain(err)+".")
		}
	}
}

// AddNote ends a result's text with a note.
func AddNote(result *codemode.Result, note string) {
	if result.Display.Summary != "" {
		result.Display.Summary += "\n"
	}
	result.Display.Summary += note
}

// Explain gives what a model may read of a store's error, and logs any other.
func (s *Store) Explain(err error) string {
	if declared, ok := errors.AsType[*boundary.Failure](err); ok {
		return declared.Message
	}
	if errors.Is(err, context.Canceled) {
		return "the request was cancelled"
	}
	s.logger.Error("the store failed", "error", err)
	return "the store failed, and the log of cmrepl says why"
}
