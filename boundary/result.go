package boundary

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

// Result is the outcome of a run. A script's failure is part of it, not a Go error.
type Result struct {
	// Value is what the script returned, never clipped. It has no bytes if that was
	// undefined or the run failed.
	Value Data
	// Error is nil if the run succeeded.
	Error *Diagnostic
	// Logs holds the lines from console and text, and Warnings what the script's
	// author should know of. Both are clipped to the output limit.
	Logs, Warnings []string
	// Truncated says that the model's view is clipped. [Result.FullText] has the rest.
	Truncated bool
	Images    []Image
	// ToolCalls is in call order and is capped; OmittedCalls counts the calls after it.
	ToolCalls    []CallRecord
	OmittedCalls int
	// Pending lists the calls that a paused run waits for, with their whole input.
	Pending []PendingCall
	// Finished says that the run's journal holds its end, good or bad, and that this is its result.
	// It is false for a run that is paused or interrupted, for a resume that was refused, and without a journal.
	Finished bool
	// Stored is what a script that succeeded has stored. The run has applied it to its
	// [State], unless it only replayed a finished journal.
	Stored  StateChanges
	Usage   Usage
	Display Display
}

// Display is what [Result.Text] shows besides the logs, the warnings and the error.
type Display struct {
	// Notice comes first, and says that the output is clipped.
	Notice string
	// Value is the value as the model reads it.
	Value string
	// ValueClipped says that the value itself is past the output limit.
	ValueClipped bool
	// Summary comes last. It accounts for the calls of a run that failed or paused, and for
	// any write whose outcome is unknown.
	Summary string
	// Unclipped is the whole text, if the result is truncated.
	Unclipped string
}

// Usage is what a run spent. For a resumed run, that is from its first start.
type Usage struct {
	Steps      int64 `json:"steps"`
	PeakMemory int   `json:"peakMemory"`
	ToolCalls  int   `json:"toolCalls"`
	// ToolOutputBytes is what the tools replied, and OutputBytes what the model reads.
	ToolOutputBytes int `json:"toolOutputBytes"`
	OutputBytes     int `json:"outputBytes"`
	// Cost is the sum of what the tools reported.
	Cost float64 `json:"cost"`
	// Replayed is the part that a resume took from its journal.
	Replayed ToolUsage `json:"replayed,omitzero"`
}

// ToolUsage is the part of [Usage] that tools account for.
type ToolUsage struct {
	ToolCalls       int     `json:"toolCalls"`
	ToolOutputBytes int     `json:"toolOutputBytes"`
	Cost            float64 `json:"cost"`
}

// Own leaves out what was replayed, so that a host that bills each run and resume bills nothing twice.
func (u Usage) Own() ToolUsage {
	return ToolUsage{u.ToolCalls - u.Replayed.ToolCalls, u.ToolOutputBytes - u.Replayed.ToolOutputBytes, u.Cost - u.Replayed.Cost}
}

// OK reports whether the script succeeded.
func (r *Result) OK() bool { return r.Error == nil }

// Paused reports whether the run waits to be resumed, with answers to [Result].Pending.
func (r *Result) Paused() bool { return r.Error != nil && r.Error.Kind == Paused }

// Decode stores the script's value in target, as [json.Unmarshal] does. If the run
// failed, it returns the [Diagnostic].
func (r *Result) Decode(target any) error {
	switch {
	case r.Error != nil:
		return r.Error
	case len(r.Value.Bytes) > 0:
		return json.Unmarshal(r.valueJSON(), target)
	case r.Display.ValueClipped:
		return errors.New("the value was clipped when the result was written as JSON")
	}
	return errors.New("the script returned no value")
}

// valueJSON is nil if there is no value that can be read.
func (r *Result) valueJSON() []byte {
	if r.Value.Format == JSON || len(r.Value.Bytes) == 0 {
		return r.Value.Bytes
	}
	tree, err := plain.ParseCBOR(r.Value.Bytes, nil)
	if err != nil {
		return nil
	}
	return tree.AppendJSON(nil)
}

// ValueText is the value, unclipped: a string as it is, and anything else as JSON.
func (r *Result) ValueText() string {
	value := r.valueJSON()
	if bytes.HasPrefix(value, []byte(`"`)) {
		var text string
		if json.Unmarshal(value, &text) == nil {
			return text
		}
	}
	return string(value)
}

// Text is what the model reads: the logs, the warnings, and the value or the failure.
func (r *Result) Text() string {
	var parts []string
	if logs := strings.Join(r.Logs, "\n"); logs != "" {
		parts = append(parts, logs)
	}
	logged := len(parts) > 0
	for _, warning := range r.Warnings {
		parts = append(parts, "Warning: "+warning)
	}
	value := r.Display.Value
	if value == "" {
		value = r.ValueText()
	}
	switch {
	case r.Error != nil:
		parts = append(parts, r.Error.Text())
	case value != "" && len(parts) > 0:
		parts = append(parts, "Result: "+value)
	case value != "":
		parts = append(parts, value)
	case len(r.Value.Bytes) > 0:
		parts = append(parts, "The script returned an empty string.")
	case !logged:
		parts = append(parts, "The script returned no value.")
	}
	if r.Display.Notice != "" {
		parts = append([]string{r.Display.Notice}, parts...)
	}
	if r.Display.Summary != "" {
		parts = append(parts, r.Display.Summary)
	}
	return strings.Join(parts, "\n")
}

// FullText is [Result.Text] without the output limit, up to 16 MiB.
func (r *Result) FullText() string {
	if r.Display.Unclipped != "" {
		return r.Display.Unclipped
	}
	return r.Text()
}
