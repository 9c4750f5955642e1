package boundary

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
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
	// Pending lists the calls that a paused run needs decisions on, with their whole input.
	Pending []PendingCall
	Usage   Usage

	valueJSON []byte
	// shownValue is the text of the value, clipped if valueClipped.
	shownValue   string
	valueClipped bool
	// whole is the unclipped output, if Truncated.
	whole string
	// readOn says that the next script can call lastOutput.
	readOn bool
}

// Usage is what a run spent.
type Usage struct {
	Steps      int64 `json:"steps"`
	PeakMemory int   `json:"peakMemory"`
	ToolCalls  int   `json:"toolCalls"`
	// ToolOutputBytes is what the tools replied, and OutputBytes what the model reads.
	ToolOutputBytes int `json:"toolOutputBytes"`
	OutputBytes     int `json:"outputBytes"`
	// Cost is the sum of what the tools reported.
	Cost float64 `json:"cost"`
}

// OK reports whether the script succeeded.
func (r *Result) OK() bool { return r.Error == nil }

// Paused reports whether the run waits to be resumed, with decisions on [Result.Pending].
func (r *Result) Paused() bool { return r.Error != nil && r.Error.Kind == Paused }

// Refuse returns the result of a run that could not be set up. It is not API.
func Refuse(kind Kind, message string) *Result {
	return &Result{Error: &Diagnostic{Kind: kind, Message: message}}
}

// Decode stores the script's value in target, as [json.Unmarshal] does. If the run
// failed, it returns the [Diagnostic].
func (r *Result) Decode(target any) error {
	if r.Error != nil {
		return r.Error
	}
	if r.valueJSON == nil {
		return errors.New("the script returned no value")
	}
	return json.Unmarshal(r.valueJSON, target)
}

// ValueText is the value, unclipped: a string as it is, and anything else as JSON.
func (r *Result) ValueText() string {
	if !r.valueClipped {
		return r.shownValue
	}
	return textOf(r.valueJSON)
}

func textOf(valueJSON []byte) string {
	if bytes.HasPrefix(valueJSON, []byte(`"`)) {
		var text string
		if json.Unmarshal(valueJSON, &text) == nil {
			return text
		}
	}
	return string(valueJSON)
}

// Text is what the model reads: the logs, the warnings, and the value or the failure.
func (r *Result) Text() string {
	text := r.layOut(strings.Join(r.Logs, "\n"), r.shownValue)
	switch {
	case r.Truncated && r.readOn:
		return "[The output is clipped. Return less, or read the rest with lastOutput() in the next script.]\n" + text
	case r.Truncated:
		return "[The output is clipped. Return less.]\n" + text
	}
	return text
}

// FullText is [Result.Text] without the output limit, up to 16 MiB.
func (r *Result) FullText() string {
	if r.Truncated {
		return r.whole
	}
	return r.Text()
}

func (r *Result) layOut(logs, value string) string {
	var parts []string
	if logs != "" {
		parts = append(parts, logs)
	}
	for _, warning := range r.Warnings {
		parts = append(parts, "Warning: "+warning)
	}
	switch {
	case r.Paused():
		parts = append(parts, r.Error.Text(), "Tool calls so far: "+summarize(r.ToolCalls, r.OmittedCalls))
	case r.Error != nil && len(r.ToolCalls) > 0:
		parts = append(parts, r.Error.Text(), "Tool calls before the failure: "+summarize(r.ToolCalls, r.OmittedCalls))
	case r.Error != nil:
		parts = append(parts, r.Error.Text())
	case r.valueJSON == nil && logs == "":
		parts = append(parts, "The script returned no value.")
	case r.valueJSON == nil:
	case value == "":
		parts = append(parts, "The script returned an empty string.")
	case len(parts) > 0:
		parts = append(parts, "Result: "+value)
	default:
		return value
	}
	return strings.Join(parts, "\n")
}

// fit completes r with the logs, and clips what the model reads to limit.
func (r *Result) fit(logs *logBuffer, limit int) {
	r.shownValue = textOf(r.valueJSON)
	logText, warningText, message := logs.text(), strings.Join(r.Warnings, entryEnd), ""
	if r.Error != nil {
		message, r.Error.Suggestions = r.Error.Message, briefAdvice(r.Error.Suggestions)
	}
	sizes := [...]int{weigh(r.shownValue), weigh(strings.TrimSuffix(logText, entryEnd)), weigh(warningText), weigh(message)}
	share := limit
	r.Truncated = sizes[0]+sizes[1]+sizes[2]+sizes[3] > limit
	if r.Truncated {
		whole := r.layOut(strings.ReplaceAll(strings.TrimSuffix(logText, entryEnd), entryEnd, "\n"), r.shownValue)
		r.whole = whole
		if len(whole) > maxWholeOutput {
			r.whole = keepEnds(whole, len(whole), maxWholeOutput, "\n")
		}
		share = fairShare(limit, sizes[0], sizes[1], sizes[2], sizes[3])
		r.valueClipped = sizes[0] > share
		r.shownValue = clipEnds(r.shownValue, share, "\n")
		r.Warnings = clipEntries(warningText, len(warningText), share)
		if r.Error != nil {
			r.Error.Message = clipMessage(message, share)
		}
	}
	r.Logs = clipEntries(logText, logs.size, share)
	for _, size := range sizes {
		r.Usage.OutputBytes += min(size, share)
	}
}

// clipMessage keeps the error's name ahead of the notice.
func clipMessage(message string, limit int) string {
	const maxName = 40
	start := 0
	if i := strings.Index(clip.First(message, maxName), ": "); i >= 0 {
		start = i + len(": ")
	}
	return message[:start] + clipEnds(message[start:], limit-start, " ")
}

// MarshalJSON gives the form that `cmrepl run --json` prints. A clipped value is a string.
func (r *Result) MarshalJSON() ([]byte, error) {
	var value any = json.RawMessage(r.valueJSON)
	if r.valueClipped {
		value = r.shownValue
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		OK           bool          `json:"ok"`
		Value        any           `json:"value"`
		Logs         []string      `json:"logs"`
		Warnings     []string      `json:"warnings"`
		Truncated    bool          `json:"truncated"`
		Error        *Diagnostic   `json:"error"`
		Images       []Image       `json:"images,omitempty"`
		ToolCalls    []CallRecord  `json:"toolCalls"`
		OmittedCalls int           `json:"omittedToolCalls,omitempty"`
		Pending      []PendingCall `json:"pending,omitempty"`
		Usage        Usage         `json:"usage"`
	}{r.OK(), value, orEmpty(r.Logs), orEmpty(r.Warnings), r.Truncated, r.Error, r.Images, orEmpty(r.ToolCalls), r.OmittedCalls, r.Pending, r.Usage})
	if err != nil {
		return nil, fmt.Errorf("encoding a result: %w", err)
	}
	return bytes.TrimSpace(out.Bytes()), nil
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
