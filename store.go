package codemode

import "github.com/codemode/codemode/boundary"

// What a host needs to use a store, such as those of packages boundary/folder and boundary/postgres.
type (
	// Store keeps the journals and the state of many owners.
	Store = boundary.Store
	// StoredRun is a run in a [Store].
	StoredRun = boundary.StoredRun
	// RunFilter chooses among the runs of a [Store].
	RunFilter = boundary.RunFilter
	// RunState is how far a run with a journal has come.
	RunState = boundary.RunState
	// Need is what a [PendingCall] waits for.
	Need = boundary.Need
	// Answer is what a [Store] keeps for a [PendingCall].
	Answer = boundary.Answer
)

// The states of a run with a journal, and the needs of a [PendingCall].
const (
	// RunRunning has a holder. Only a [Store] can tell.
	RunRunning = boundary.RunRunning
	// RunPaused waits for answers to its pending calls.
	RunPaused = boundary.RunPaused
	// RunInterrupted was cancelled or crashed, and needs only to be resumed.
	RunInterrupted = boundary.RunInterrupted
	// RunFinished is over. Resuming it gives its result again.
	RunFinished = boundary.RunFinished
	// NeedsDecision is a call that has not been approved.
	NeedsDecision = boundary.NeedsDecision
	// NeedsRecovery is a write that may have happened.
	NeedsRecovery = boundary.NeedsRecovery
	// NeedsReply is a call whose tool has deferred its reply.
	NeedsReply = boundary.NeedsReply
)

// The causes of a [JournalFailure] that a host may want to act on: errors.Is(result.Error, ErrInUse).
var (
	// ErrInUse says that another holder has the run for now.
	ErrInUse = boundary.ErrInUse
	// ErrExists says that the run has begun already, and can only be resumed.
	ErrExists = boundary.ErrExists
	// ErrNoRun says that the run has not begun, or is not this owner's.
	ErrNoRun = boundary.ErrNoRun
	// ErrBadAnswer says that a decision, a recovery or a reply does not fit the run.
	ErrBadAnswer = boundary.ErrBadAnswer
)
