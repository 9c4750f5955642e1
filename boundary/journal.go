package boundary

import (
	"encoding/json"
	"io"
)

// Journal is the place where one durable run is recorded. A host that keeps journals in its
// own storage implements it. From Create or Open until the medium is closed, both must fail,
// in any process.
//
// As with a tool, only the message of a [Failure] reaches the model. The text of any other
// error, from the journal or its medium, goes to the host's log.
type Journal interface {
	// Create fails if the place holds a journal.
	Create() (JournalMedium, error)
	// Open returns all that was written.
	Open() ([]byte, JournalMedium, error)
}

// JournalMedium takes the bytes of a [Journal], as an [os.File] would, one call at a time.
// Every write is at the end.
type JournalMedium interface {
	io.WriterAt
	io.Closer
	// Truncate drops a torn record.
	Truncate(size int64) error
	// Sync returns when all that was written would outlast a crash.
	Sync() error
}

// JournalInfo is what a journal says of its run.
type JournalInfo struct {
	// Owner is the one that the run was given, if any.
	Owner  string   `json:"owner,omitempty"`
	Script string   `json:"script"`
	State  RunState `json:"state"`
	// Pending lists the calls that a paused run waits for.
	Pending []PendingCall `json:"pending,omitempty"`
}

// RunState is how far a run with a journal has come.
type RunState string

// The states of a run.
const (
	// RunRunning has a holder. Only a [Store] can tell.
	RunRunning RunState = "running"
	// RunPaused waits for answers to its pending calls.
	RunPaused RunState = "paused"
	// RunInterrupted was cancelled or crashed, and needs only to be resumed.
	RunInterrupted RunState = "interrupted"
	// RunFinished is over. Resuming it gives its result again.
	RunFinished RunState = "finished"
)

// Need is what a [PendingCall] waits for.
type Need string

// The needs of a pending call.
const (
	// NeedsDecision is a call that has not been approved.
	NeedsDecision Need = "decision"
	// NeedsRecovery is a write that may have happened.
	NeedsRecovery Need = "recovery"
	// NeedsReply is a call whose tool has deferred its reply.
	NeedsReply Need = "reply"
)

// PendingCall is a call that a paused run waits for.
type PendingCall struct {
	// ID is what the answer is given for. It stands for this call with this input, and
	// for a write that has started, for this attempt at it.
	ID string `json:"id"`
	// Key is the call's [CallKey].
	Key   string          `json:"key"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
	// Status is [StatusUnknown] for a call that needs a [Recovery], and otherwise [StatusPending].
	Status Status `json:"status"`
	Needs  Need   `json:"needs"`
	// Details is the JSON that the tool deferred its reply with.
	Details json.RawMessage `json:"details,omitempty"`
}

// RecoveryAction is what a [Recovery] says.
type RecoveryAction uint8

// The actions. Stores keep their numbers.
const (
	RecoverAsFailed RecoveryAction = iota // see [AssumeFailed]
	RecoverAsDone                         // see [AssumeDone]
	RecoverByRetry                        // see [Retry]
)

// Recovery is what the host says happened to a write whose outcome is unknown.
// The zero value says that it failed.
type Recovery struct {
	Action RecoveryAction `json:"action"`
	// Reply is what the script gets of a write that was done.
	Reply json.RawMessage `json:"reply,omitempty"`
	// Reason is what the script reads of a write that failed.
	Reason string `json:"reason,omitempty"`
}

// Retry makes the call again, with the same [CallKey].
func Retry() Recovery { return Recovery{Action: RecoverByRetry} }

// AssumeDone says that the write happened. The script gets reply, or undefined if that is nil.
func AssumeDone(reply json.RawMessage) Recovery { return Recovery{Action: RecoverAsDone, Reply: reply} }

// AssumeFailed gives the script a ToolFailure with the reason, and does not make the call again.
func AssumeFailed(reason string) Recovery { return Recovery{Reason: reason} }
