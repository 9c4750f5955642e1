package codemode

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/engine"
	"github.com/codemode/codemode/internal/wire/journal"
)

// JournalFile is a journal at a path. [Runtime.Run] creates it with mode 0600 and never
// overwrites one, and it is locked while a run uses it.
func JournalFile(path string) Journal { return journal.File(path) }

// MemoryJournal is a journal in memory, whose Bytes method gives what to keep of a paused
// run. It does not outlast a crash. The zero value is empty.
type MemoryJournal = journal.Memory

// LoadJournal returns a [MemoryJournal] that holds a copy of data.
func LoadJournal(data []byte) *MemoryJournal { return journal.NewMemory(data) }

// WithJournal records a run, so that it can pause, outlast a crash and be replayed. See [Runtime.Resume].
func WithJournal(j Journal) Option { return func(s *setup) { s.journal = j } }

// WithDecision gives [Runtime.Resume] the approver's answer for the [PendingCall] with this ID.
func WithDecision(id string, decision Decision) Option {
	return func(s *setup) { s.answers.Decisions = with(s.answers.Decisions, id, decision) }
}

// WithRecovery tells [Runtime.Resume] what to do about the [PendingCall] with this ID, a
// write whose outcome is unknown.
func WithRecovery(id string, recovery Recovery) Option {
	return func(s *setup) { s.answers.Recoveries = with(s.answers.Recoveries, id, recovery) }
}

// WithReply gives [Runtime.Resume] the reply to the [PendingCall] with this ID, whose tool has
// returned [catalog.Defer]. A reply is written as by [json.Marshal], and must fit the tool's output
// schema. One that is an error is the call's failure, as if the tool had returned it.
func WithReply(id string, reply any) Option {
	var answer engine.DeferredReply
	var err error
	if failure, failed := reply.(error); failed {
		answer.Err = failure
	} else {
		answer.Data, err = json.Marshal(reply)
	}
	return func(s *setup) {
		s.answers.Replies = with(s.answers.Replies, id, answer)
		s.note("WithReply", err)
	}
}

// WithOwner records whose run this is. [Runtime.Resume] refuses a journal unless it is given
// the same owner, or none for a journal that has none.
func WithOwner(id string) Option { return func(s *setup) { s.settings.Owner = id } }

// InspectJournal says whose run a journal holds, how that has stopped and which calls it
// waits for, without running it. It fails while the journal is in use.
func InspectJournal(j Journal) (*JournalInfo, error) {
	info, err := engine.Inspect(j)
	if err != nil {
		return nil, fmt.Errorf("codemode: the journal cannot be read: %w", err)
	}
	return info, nil
}

func with[V any](m map[string]V, key string, v V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = v
	return m
}

// Retry makes the call again, with the same [CallKey].
func Retry() Recovery { return boundary.Retry() }

// AssumeDone says that the write happened. The script gets reply, or undefined if that is nil.
func AssumeDone(reply json.RawMessage) Recovery { return boundary.AssumeDone(reply) }

// AssumeFailed gives the script a ToolFailure with the reason, and does not make the call again.
func AssumeFailed(reason string) Recovery { return boundary.AssumeFailed(reason) }

// Resume replays a journal without calling a tool, and goes on from where it ends. Calls that
// have yet to run pass the policy again, and those with no [WithDecision] go to the approver, or
// stay pending if there is none. A finished run gives its result again, and needs no tools.
//
// The run keeps the limits that it began with, as far as the runtime's allow; [WithLimits] replaces them.
func (rt *Runtime) Resume(ctx context.Context, j Journal, options ...Option) *Result {
	s := rt.setUp(append([]Option{askLaterByDefault}, options...))
	if err := s.checkForResume(j); err != nil {
		return engine.Refuse(InternalError, err.Error())
	}
	s.settings.Limits = rt.config.Limits
	return engine.Resume(ctx, s.settings, s.limitsGiven, j, s.answers)
}

func askLaterByDefault(s *setup) {
	if s.settings.Approver == nil {
		s.settings.Approver = AskLater
	}
}

// checkForResume reports the options that a resume cannot honour, and any that is faulty.
func (s *setup) checkForResume(j Journal) error {
	switch {
	case s.settings.Input != nil:
		return errors.New("codemode: WithInput is not for Resume, as a run keeps the input that it began with")
	case s.journal != nil && !(reflect.ValueOf(j).Comparable() && s.journal == j):
		return errors.New("codemode: WithJournal is not for Resume, as a run keeps the journal that it began with")
	}
	return s.err
}
