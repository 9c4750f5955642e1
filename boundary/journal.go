package boundary

import (
	"encoding/json"

	"github.com/codemode/codemode/internal/wire/journal"
)

// Journal is the place where a durable run is recorded. A host that keeps journals in
// its own database implements it:
//
//	Create() (JournalMedium, error)       // fails if the place holds a journal
//	Open() ([]byte, JournalMedium, error) // returns all that was written
//
// From either until the medium is closed, both must fail, in any process.
type Journal = journal.Store

// JournalMedium takes the bytes of a [Journal], as an [os.File] would, one call at a time:
//
//	WriteAt(data []byte, offset int64) (int, error) // always at the end
//	Truncate(size int64) error                      // drops a torn record
//	Sync() error                                    // returns when all would outlast a crash
//	Close() error
type JournalMedium = journal.Medium

// PendingCall is a call that a paused run needs a decision on.
type PendingCall struct {
	// ID is what the decision is given for. It stands for this call with this input, and
	// for a write whose outcome is unknown, for this attempt at it.
	ID string `json:"id"`
	// Key is the call's [CallKey].
	Key   string          `json:"key"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
	// Status is [StatusPending] for a call that waits for a [Decision], and
	// [StatusUnknown] for a write that may have happened, which waits for a [Recovery].
	Status Status `json:"status"`
}

// Recovery is a host's word on a write that started and has no recorded outcome.
// The zero value says that it failed.
type Recovery struct {
	verdict recoveryVerdict
	reply   json.RawMessage
	reason  string
}

type recoveryVerdict uint8

const (
	assumeFailed recoveryVerdict = iota
	assumeDone
	retry
)

// Retry makes the call again, with the same [CallKey].
func Retry() Recovery { return Recovery{verdict: retry} }

// AssumeDone says that the write happened. The script gets reply, or undefined if that is nil.
func AssumeDone(reply json.RawMessage) Recovery { return Recovery{verdict: assumeDone, reply: reply} }

// AssumeFailed gives the script a ToolFailure with the reason, and does not make the call again.
func AssumeFailed(reason string) Recovery { return Recovery{reason: reason} }

// Verdicts are what a host has decided while a run was paused, by [PendingCall.ID]. They are not API.
type Verdicts struct {
	Decisions  map[string]Decision
	Recoveries map[string]Recovery
}
