package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/codemode/codemode/boundary"
)

// outcome is what came of a call: a reply, a failure, or a need for an answer from the host.
type outcome struct {
	reply   boundary.Reply
	failure *failure
	// need is set if the run must pause for the call. Details goes with a deferred reply.
	need    boundary.Need
	details []byte

	source            outcomeSource
	started, finished time.Time
}

type outcomeSource uint8

const (
	_ outcomeSource = iota // the tool
	// fromHost is what the host says happened to a write, which no schema is held against.
	fromHost
	// fromInterruption is no outcome at all: the run stopped the tool, or never let it start.
	fromInterruption
)

// immediateOutcome is an outcome for which no tool ran.
func immediateOutcome(f *failure) *outcome {
	now := time.Now()
	return &outcome{failure: f, started: now, finished: now}
}

// failure is the error that a call gives the script.
type failure struct {
	kind    boundary.Kind
	message string
	// These are what a tool may add.
	status     int
	retryAfter *time.Duration
	data       []byte
}

// statusAfter says which way a call has ended, given the error that it gives the script.
func (c *call) statusAfter(f *failure) boundary.Status {
	switch {
	case f == nil || f.kind == boundary.InvalidToolOutput && c.writes:
		return boundary.StatusOK
	case f.kind == boundary.ToolDenied:
		return boundary.StatusDenied
	case f.kind == boundary.OutcomeUnknown:
		return boundary.StatusUnknown
	}
	return boundary.StatusFailed
}

const inDoubtSuffix = ". The write may or may not have happened"

// inDoubt is the failure of a call that may have been received. Only for a write does that matter.
func (c *call) inDoubt(message string) *failure {
	if !c.writes {
		return &failure{kind: boundary.ToolFailure, message: message}
	}
	if !strings.Contains(message, "may or may not") {
		message = strings.TrimSuffix(message, ".") + inDoubtSuffix
	}
	return &failure{kind: boundary.OutcomeUnknown, message: message}
}

// unusableReply is the failure of a call that was carried out, but whose reply cannot be given to the script.
func (c *call) unusableReply(message string) *failure {
	if c.writes {
		message = "The call to " + c.tool.Path() + " took effect, so do not repeat it, but its reply cannot be used: " + message
	}
	return &failure{kind: boundary.InvalidToolOutput, message: message}
}

// errToolCrashed marks a tool that panicked or ended its goroutine, at a point that nobody knows.
var errToolCrashed = errors.New("the tool crashed")

// doubtfulErrors are those with which a tool loses track of a request, and does not hear that it failed.
var doubtfulErrors = []error{
	errToolCrashed, context.Canceled, context.DeadlineExceeded, os.ErrDeadlineExceeded,
	io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.ECONNABORTED, syscall.ETIMEDOUT, syscall.EPIPE,
}

// kindOf says what a tool's error means for its call.
func kindOf(err error) boundary.Kind {
	if declared, _ := errors.AsType[*boundary.Failure](err); declared != nil {
		return declared.Kind
	}
	if slices.ContainsFunc(doubtfulErrors, func(doubtful error) bool { return errors.Is(err, doubtful) }) {
		return boundary.OutcomeUnknown
	}
	return boundary.ToolFailure
}

// failureFor turns a tool's error into the script's. Only what the tool has declared is shown.
func (c *call) failureFor(ctx context.Context, logger *slog.Logger, err error) *failure {
	shown, _ := errors.AsType[*boundary.Failure](err)
	if shown == nil {
		shown = &boundary.Failure{Message: conceal(ctx, logger, "The tool "+c.tool.Path()+" failed", err)}
	}
	f := &failure{kind: boundary.ToolFailure, message: shown.Message}
	switch kindOf(err) {
	case boundary.OutcomeUnknown:
		f = c.inDoubt(shown.Message)
	case boundary.InvalidToolOutput:
		f = c.unusableReply(shown.Message)
	case boundary.InvalidToolInput:
		f.kind = boundary.InvalidToolInput
	}
	f.status, f.retryAfter, f.data = shown.Status, shown.RetryAfter, shown.Data
	return f
}

// timeoutFailure is the failure of a call that was given up on. Err is what its tool then said, if anything.
func (c *call) timeoutFailure(timeout time.Duration, err error) *failure {
	message := fmt.Sprintf("The call to %s timed out after %v without an answer", c.tool.Path(), timeout)
	switch declared, _ := errors.AsType[*boundary.Failure](err); {
	case declared == nil:
	case declared.NotSent:
		return &failure{kind: boundary.ToolFailure, message: message + ", and was never sent"}
	case declared.Kind == boundary.InvalidToolOutput && c.writes:
		return c.unusableReply(fmt.Sprintf("it was still arriving after %v", timeout))
	}
	return c.inDoubt(message)
}
