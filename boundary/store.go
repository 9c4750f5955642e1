package boundary

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// Store keeps the journals and the state of many owners, for any number of processes. It is
// safe for concurrent use. Packages folder and postgres have one each.
type Store interface {
	// Journal is the place of one run. When the run finishes, what it stored is committed to
	// the owner's state together with its end. A resume takes the answers that the store has.
	// A run whose holder let go or died before it wrote anything is no run.
	Journal(owner, run string) Journal
	// Runs lists runs, oldest first.
	Runs(ctx context.Context, filter RunFilter) ([]StoredRun, error)
	// Answer keeps answers for the next resume of a paused run, in place of any earlier ones to the
	// same calls. It keeps none if a call does not need its answer, or with [ErrInUse] or [ErrNoRun].
	Answer(ctx context.Context, owner, run string, answers ...Answer) error
	// DeleteRuns deletes the runs that last changed before a time and are in one of the states,
	// or with none given, finished. It never deletes one that is running.
	DeleteRuns(ctx context.Context, before time.Time, states ...RunState) (deleted int, err error)

	// State returns a copy of an owner's state, which is empty if there is none.
	State(ctx context.Context, owner string) (*State, error)
	// UpdateState changes an owner's state, unless update fails. Updates take turns.
	UpdateState(ctx context.Context, owner string, update func(*State) error) error
}

// What can be wrong with a run in a [Store] or a [Journal].
var (
	// ErrInUse says that a run has a holder.
	ErrInUse error = &Failure{Message: "another run is using it"}
	// ErrExists says that a journal cannot be created, as there is one.
	ErrExists error = &Failure{Message: "it exists already, and a journal is never overwritten"}
	// ErrNoRun says that the owner has no such run.
	ErrNoRun error = &Failure{Message: "there is no such run"}
	// ErrBadAnswer says that a resume was refused for an answer that does not fit the run.
	ErrBadAnswer error = &Failure{Message: "an answer does not fit the run"}
)

// RunFilter chooses runs. The zero value takes all.
type RunFilter struct {
	// Owner, if not nil, takes only that owner's.
	Owner *string
	// Run, if not empty, takes only those with that ID.
	Run string
	// States, if not empty, takes only runs in one of them.
	States []RunState
	// Latest, if not zero, takes only so many of the rest: those that began last.
	Latest int
}

// Takes reports whether a run has the filter's owner, ID and state.
func (f RunFilter) Takes(run StoredRun) bool {
	return (f.Owner == nil || *f.Owner == run.Owner) && (f.Run == "" || f.Run == run.ID) &&
		(len(f.States) == 0 || slices.Contains(f.States, run.State))
}

// StoredRun is a run in a [Store].
type StoredRun struct {
	Owner string   `json:"owner"`
	ID    string   `json:"id"`
	State RunState `json:"state"`
	// Pending is set for a paused run. An interrupted one may have writes whose outcome is
	// unknown, and is listed as paused for those once it has been inspected or resumed.
	Pending []PendingCall `json:"pending,omitempty"`
	// Answers are those that have been given, which a resume may not have taken yet.
	Answers []Answer `json:"answers,omitempty"`
	// Updated is when the run last changed. Inspecting or replaying it is no change.
	Updated time.Time `json:"updated"`
}

// Answer is for the [PendingCall] with this ID. One of the other fields is set.
type Answer struct {
	ID       string    `json:"id"`
	Decision *Decision `json:"decision,omitempty"`
	Recovery *Recovery `json:"recovery,omitempty"`
	// Reply is the JSON of a deferred reply, and Failure the message of its failure.
	Reply   json.RawMessage `json:"reply,omitempty"`
	Failure string          `json:"failure,omitempty"`
}

// Meets returns the need that the answer is for.
func (a Answer) Meets() Need {
	switch {
	case a.Decision != nil:
		return NeedsDecision
	case a.Recovery != nil:
		return NeedsRecovery
	case a.Reply != nil || a.Failure != "":
		return NeedsReply
	}
	return ""
}

// Add puts answers among the run's, as [Store.Answer] does, and stops at one that does not fit.
func (r *StoredRun) Add(answers ...Answer) error {
	for _, answer := range answers {
		if err := r.add(answer); err != nil {
			return err
		}
	}
	return nil
}

func (r *StoredRun) add(answer Answer) error {
	i := slices.IndexFunc(r.Pending, func(call PendingCall) bool { return call.ID == answer.ID })
	switch {
	case r.State == RunRunning:
		return ErrInUse
	case i < 0:
		return fmt.Errorf("the run is %s, and has no pending call with the ID %q", r.State, answer.ID)
	case r.Pending[i].Needs != answer.Meets():
		return fmt.Errorf("the call %s needs a %s", answer.ID, r.Pending[i].Needs)
	}
	r.Answers = slices.DeleteFunc(r.Answers, func(earlier Answer) bool { return earlier.ID == answer.ID && earlier.Meets() == answer.Meets() })
	r.Answers = append(r.Answers, answer)
	return nil
}

// StoreMedium is the [JournalMedium] of a [Store].
type StoreMedium interface {
	JournalMedium
	// Answers returns those that the store had when the journal was opened.
	Answers() []Answer
	// Commit writes the last bytes of a run that is stopping, which may be none, and syncs. They
	// and the stop take effect together or not at all. If the owner's state has no room for
	// the changes, the rest is committed and stored is false.
	Commit(data []byte, offset int64, stop RunStop) (stored bool, err error)
}

// RunStop is how a run has stopped.
type RunStop struct {
	State   RunState
	Pending []PendingCall
	// Changes are those of a run that has succeeded.
	Changes StateChanges
}
