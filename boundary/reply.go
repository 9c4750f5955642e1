package boundary

import (
	"encoding/json"
	"fmt"
	"time"
)

// Reply is what a call produced.
type Reply struct {
	Data   Data
	Cost   float64
	Images []Image
	// Envelope is a JSON object whose members a script's .raw call gets beside the data.
	Envelope json.RawMessage
	// Warnings are for the script's author. A result has each one once, after the tool's path.
	Warnings []string
	// HasNextPage says that the reply links to a page that follows it.
	HasNextPage bool
	// Script, if set, runs in the caller's run, and what it returns takes the place of Data.
	Script *Script
}

// Script is a saved script that a call is answered with.
type Script struct {
	// File names the script in diagnostics.
	File   string
	Source string
}

// Deferral is the error with which a tool says that someone else will give its reply later.
type Deferral struct {
	// Details is JSON for whoever answers. The script does not see it.
	Details json.RawMessage
}

// Error says that the reply is deferred.
func (*Deferral) Error() string { return "the reply is deferred" }

// Image is a picture for the model to see.
type Image struct {
	MIMEType string `json:"mimeType"`
	Bytes    []byte `json:"data"`
}

// Failure is a failure that a tool declares: its message reaches the script, even
// when it is wrapped. The text of any other error is kept from the script.
type Failure struct {
	Message string
	// Kind says what became of the call:
	//
	//   - [ToolFailure], or none: the tool says that it failed, or it was never sent.
	//   - [InvalidToolInput]: the tool refused its input, and did nothing.
	//   - [OutcomeUnknown]: it may have been received. For a read that is a ToolFailure.
	//   - [InvalidToolOutput]: it was carried out, but its reply cannot be used.
	Kind Kind
	// NotSent says that the tool has proof that its request never left. Without it, a write
	// that fails after its call has timed out counts as unknown, whatever the kind.
	NotSent bool
	// Status, RetryAfter and Data, where set, are the status, retryAfter and data of the
	// script's error. Data is JSON. A RetryAfter that is not nil may be zero.
	Status     int
	RetryAfter *time.Duration
	Data       json.RawMessage
	// Cause is for the host's own code, and never reaches the script.
	Cause error
}

// Error returns the message.
func (f *Failure) Error() string { return f.Message }

// Unwrap returns the cause.
func (f *Failure) Unwrap() error { return f.Cause }

// Failf returns a [Failure] with a message that is formatted as by [fmt.Errorf].
func Failf(format string, args ...any) error { return failure(ToolFailure, format, args...) }

// Unknownf is [Failf] for a write that may or may not have happened.
func Unknownf(format string, args ...any) error { return failure(OutcomeUnknown, format, args...) }

func failure(kind Kind, format string, args ...any) error {
	cause := fmt.Errorf(format, args...)
	return &Failure{Message: cause.Error(), Kind: kind, Cause: cause}
}
