package boundary

import (
	"fmt"
	"strings"
)

// Kind classifies a [Diagnostic].
type Kind string

// The kinds of diagnostic.
const (
	// ParseError means that the source is not valid JavaScript.
	ParseError Kind = "ParseError"
	// UnsupportedSyntax means that the source uses syntax outside the subset.
	UnsupportedSyntax Kind = "UnsupportedSyntax"
	// UnknownTool means that the script named a tool that it does not have.
	UnknownTool Kind = "UnknownTool"
	// InvalidToolInput means that a call was refused for its input.
	InvalidToolInput Kind = "InvalidToolInput"
	// InvalidToolOutput means that a reply cannot be read, or breaks the tool's schema.
	InvalidToolOutput Kind = "InvalidToolOutput"
	// InvalidDataValue means that a value which had to be plain data is not.
	InvalidDataValue Kind = "InvalidDataValue"
	// ToolFailure means that a call failed.
	ToolFailure Kind = "ToolFailure"
	// ToolDenied means that a call was not allowed to start.
	ToolDenied Kind = "ToolDenied"
	// OutcomeUnknown means that a write may or may not have happened.
	OutcomeUnknown Kind = "OutcomeUnknown"
	// ExecutionFailure means that the script threw, or would. The message starts with the error's name.
	ExecutionFailure Kind = "ExecutionFailure"
	// Cancelled means that the run's context was cancelled.
	Cancelled Kind = "Cancelled"
	// InternalError is a fault of this library or of its set-up. A hidden cause goes to the host's logger.
	InternalError Kind = "InternalError"
	// Paused means that a run with a journal waits for answers to [Result].Pending.
	Paused Kind = "Paused"
	// JournalFailure means that a journal cannot be used, or that an answer does not fit it.
	JournalFailure Kind = "JournalFailure"
	// ReplayDiverged means that a script did not do what its journal says.
	ReplayDiverged Kind = "ReplayDiverged"
	// StepLimitExceeded means that the run passed [Limits].Steps.
	StepLimitExceeded Kind = "StepLimitExceeded"
	// MemoryLimitExceeded means that the run passed [Limits].Memory.
	MemoryLimitExceeded Kind = "MemoryLimitExceeded"
	// TimeoutExceeded means that the run passed [Limits].Timeout or its context's deadline.
	TimeoutExceeded Kind = "TimeoutExceeded"
	// ToolCallLimitExceeded means that the run passed [Limits].Calls.
	ToolCallLimitExceeded Kind = "ToolCallLimitExceeded"
	// CostLimitExceeded means that a call was to start when [Limits].Cost was spent.
	CostLimitExceeded Kind = "CostLimitExceeded"
)

// Diagnostic says why a script failed, in terms that let its author fix it.
type Diagnostic struct {
	Kind     Kind      `json:"kind"`
	Message  string    `json:"message"`
	Location *Location `json:"location,omitempty"`
	// Excerpt is the line at fault, and a second line with a caret under the place.
	Excerpt     string   `json:"excerpt,omitempty"`
	Suggestions []string `json:"suggestions,omitempty"`
	// Stack lists the script's calls in progress, innermost first.
	Stack []string `json:"stack,omitempty"`
	// Cause is the error behind a [JournalFailure], such as [ErrInUse]. It is for the host's own code.
	Cause error `json:"-"`
}

// Location is a place in a script. Both numbers count from 1.
type Location struct {
	// File is set if the place is in a saved script.
	File   string `json:"file,omitempty"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Error gives the kind and the message.
func (d *Diagnostic) Error() string { return string(d.Kind) + ": " + d.Message }

// Unwrap gives the cause, so that [errors.Is] takes the Error of any result, even a nil one.
func (d *Diagnostic) Unwrap() error {
	if d == nil {
		return nil
	}
	return d.Cause
}

// Text is the whole diagnostic, on several lines.
func (d *Diagnostic) Text() string {
	lines := []string{d.Error()}
	if d.Location != nil {
		place := fmt.Sprintf("line %d, column %d", d.Location.Line, d.Location.Column)
		if d.Location.File != "" {
			place += " of " + d.Location.File
		}
		lines = append(lines, "  at "+place+":")
		lines = append(lines, "    "+strings.ReplaceAll(d.Excerpt, "\n", "\n    "))
	}
	if len(d.Stack) > 1 {
		lines = append(lines, "  Stack: "+strings.Join(d.Stack, " < "))
	}
	for _, suggestion := range d.Suggestions {
		lines = append(lines, "  Hint: "+suggestion)
	}
	return strings.Join(lines, "\n")
}
