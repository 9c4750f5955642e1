// Package output gathers what a run has to say, and fits it to what a model may read: logs,
// warnings, the record of the calls and the account of them after a failure.
package output

import (
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/clip"
)

// Fit completes a result with the logs, and clips what the model reads to limit. CanReadOn
// says that the next script will be able to call lastOutput.
func Fit(r *boundary.Result, logs *Log, limit int, canReadOn bool) {
	if r.Display.Value == "" {
		r.Display.Value = r.ValueText()
	} else {
		// The model reads less than the value, which must not pass the limit in the result's JSON.
		r.Display.ValueClipped = len(r.Value.Bytes) > limit
	}
	logText, warningText, message := logs.text(), strings.Join(r.Warnings, entryEnd), ""
	if r.Error != nil {
		message, r.Error.Suggestions = r.Error.Message, BriefSuggestions(r.Error.Suggestions)
	}
	entries := strings.TrimSuffix(logText, entryEnd)
	sizes := [...]int{weigh(r.Display.Value), weigh(entries), weigh(warningText), weigh(message)}
	share := limit
	r.Truncated = sizes[0]+sizes[1]+sizes[2]+sizes[3] > limit
	if r.Truncated {
		r.Logs = []string{strings.ReplaceAll(entries, entryEnd, "\n")}
		r.Display.Unclipped = unclippedText(r)
		r.Display.Notice = clippingNotice(canReadOn)
		share = fairShare(limit, sizes[0], sizes[1], sizes[2], sizes[3])
		r.Display.ValueClipped = r.Display.ValueClipped || sizes[0] > share
		r.Display.Value = clipEnds(r.Display.Value, share, "\n")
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

func unclippedText(r *boundary.Result) string {
	text := r.Text()
	if len(text) > maxWholeOutput {
		return keepEnds(text, len(text), maxWholeOutput, "\n")
	}
	return text
}

func clippingNotice(canReadOn bool) string {
	if canReadOn {
		return "[The output is clipped. Return less, or read the rest with lastOutput() in the next script.]"
	}
	return "[The output is clipped. Return less.]"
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

// FailureMessage bounds what a tool, a validator or a hook may say to a script.
func FailureMessage(message string) string { return clipEnds(message, 16<<10, " ") }
