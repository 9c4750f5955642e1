package boundary

import (
	"context"
	"encoding/json"
	"time"
)

// Status is how far a call has come.
type Status string

// The statuses of a call.
const (
	StatusPending   Status = "pending"
	StatusOK        Status = "ok"
	StatusFailed    Status = "failed"
	StatusDenied    Status = "denied"
	StatusCancelled Status = "cancelled"
	// StatusUnknown is a write that was still in flight at the deadline. It may have happened.
	StatusUnknown Status = "unknown"
)

// Call is one tool call as a host sees it.
type Call struct {
	// Index counts the calls of a run from 0, in the order that the script made them.
	Index int
	Tool  Tool
	// Input is what the tool gets, as JSON, and must not be changed. It is nil if the
	// script's argument was not plain data.
	Input  json.RawMessage
	Status Status
	// Replayed says that the call is from before the run was resumed, and is not being made again.
	Replayed bool

	// The rest is set when the call has ended.
	Duration    time.Duration
	OutputBytes int
	Cost        float64
	// Error is the message that the script got, if the call failed or was denied.
	Error string
}

type verdict uint8

// From most to least permissive.
const (
	allowed verdict = iota + 1
	postponed
	asked
	denied
)

// Decision is the answer of a [Policy] or an [Approver]. The zero value denies.
type Decision struct {
	verdict verdict
	reason  string
}

// Allow lets a call go on. A tool that needs approval still goes to the approver.
func Allow() Decision { return Decision{verdict: allowed} }

// Ask sends a call to the approver, and denies it if there is none.
func Ask() Decision { return Decision{verdict: asked} }

// Later, from an [Approver], pauses a run that has a journal, and denies the call in any other.
func Later() Decision { return Decision{verdict: postponed} }

// Deny refuses a call. The script reads the reason.
func Deny(reason string) Decision { return Decision{denied, reason} }

func (d Decision) denies() bool { return d.verdict == denied || d.verdict == 0 }

// Policy decides on each call whose input is valid. It must not block.
type Policy func(ctx context.Context, call Call) Decision

// And returns a policy that gives the stricter of two decisions. Either policy may be nil.
func (p Policy) And(other Policy) Policy {
	if p == nil {
		return other
	}
	if other == nil {
		return p
	}
	return func(ctx context.Context, call Call) Decision {
		first := p(ctx, call)
		if first.denies() {
			return first
		}
		if second := other(ctx, call); second.verdict != allowed {
			return second
		}
		return first
	}
}

// Approver puts a call to a person, and answers [Allow], [Deny] or [Later]. The run stands
// still meanwhile and its clock is stopped, so a run asks one question at a time. It should
// return when ctx is done.
type Approver func(ctx context.Context, call Call) Decision

// Observer follows a run as it happens. Its functions may be nil. They are called on
// the goroutine that runs the script, and must not block.
type Observer struct {
	// CallStarted is called when a tool begins to run.
	CallStarted func(Call)
	// CallEnded is called once for every call, including one that never started.
	CallEnded func(Call)
	// Log gets each line from console and text, unclipped.
	Log func(line string)
}

// And returns an observer that tells first o and then other.
func (o Observer) And(other Observer) Observer {
	return Observer{both(o.CallStarted, other.CallStarted), both(o.CallEnded, other.CallEnded), both(o.Log, other.Log)}
}

func both[T any](first, second func(T)) func(T) {
	if first == nil {
		return second
	}
	if second == nil {
		return first
	}
	return func(v T) {
		first(v)
		second(v)
	}
}
