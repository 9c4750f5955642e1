package boundary

import (
	"encoding/json"
	"time"
)

// Status is how far a call has come.
type Status string

// The statuses of a call.
const (
	// StatusPending is a call that has not ended, or that a paused run waits for.
	StatusPending Status = "pending"
	// StatusOK is a call that was answered. For a write, that holds even if the reply cannot be used.
	StatusOK Status = "ok"
	// StatusFailed is a call that surely had no effect, or whose tool says that it failed.
	StatusFailed Status = "failed"
	// StatusDenied is a call that was not allowed to start.
	StatusDenied Status = "denied"
	// StatusCancelled is a read that the run ended without, or a write that never started.
	StatusCancelled Status = "cancelled"
	// StatusUnknown is a write that may or may not have happened.
	StatusUnknown Status = "unknown"
)

// Call is one tool call as a host sees it.
type Call struct {
	// Index counts the calls of a run from 0, in the order that the script made them.
	Index int
	Tool  Tool
	// Input is what the tool gets, as JSON, and must not be changed. It is nil if the
	// script's argument was not plain data.
	Input json.RawMessage
	// Raw says that the script asked for the reply's envelope, with .raw.
	Raw    bool
	Status Status
	// Replayed says that the call is from before the run was resumed, and is not being made again.
	Replayed bool

	// The rest is set when the call has ended.
	Duration    time.Duration
	OutputBytes int
	Cost        float64
	// Error is the message of the error that the script got, if it got one.
	Error string
}

// CallRecord is an entry of [Result].ToolCalls.
type CallRecord struct {
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
	// OmittedInputBytes is the size of an input that was left out for its size.
	OmittedInputBytes int     `json:"omittedInputBytes,omitempty"`
	Status            Status  `json:"status"`
	DurationMS        float64 `json:"durationMs"`
	OutputBytes       int     `json:"outputBytes"`
	Cost              float64 `json:"cost,omitempty"`
}
