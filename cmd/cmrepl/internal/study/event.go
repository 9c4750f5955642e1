package study

import (
	"encoding/json"
	"errors"
	"fmt"
)

const (
	eventTurn    = "turn"
	eventRequest = "model_request"
	eventCall    = "tool_call"

	maxDurationMs = 1 << 40 // 35 years; keeps every sum finite
)

// An event is one line of a trace. Counts are unsigned and narrow, so that
// decoding refuses negative ones and those that could overflow a total.
type event struct {
	Kind       string  `json:"event"`
	DurationMs float64 `json:"duration_ms"`

	Model string `json:"model"`
	Usage struct {
		Input         uint32 `json:"input_tokens"`
		Output        uint32 `json:"output_tokens"`
		CacheRead     uint32 `json:"cache_read_input_tokens"`
		CacheCreation uint32 `json:"cache_creation_input_tokens"`
	} `json:"usage"`

	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	ResultChars uint32          `json:"result_chars"`
}

// parseEvent decodes a line. Only requests and calls are held to the field
// types above: another event may use the same names as it likes.
func parseEvent(line []byte) (event, error) {
	var e event
	err := json.Unmarshal(line, &e)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err != nil && !isMismatch:
		return e, fmt.Errorf("not JSON: %w", err)
	case e.Kind == "":
		return e, errors.New(`not an object with an "event" name`)
	case e.Kind != eventRequest && e.Kind != eventCall:
		return e, nil
	case isMismatch:
		return e, fmt.Errorf("%s cannot be %.40s", mismatch.Field, mismatch.Value)
	case e.DurationMs < 0 || e.DurationMs > maxDurationMs:
		return e, fmt.Errorf("duration_ms cannot be %g", e.DurationMs)
	}
	return e, nil
}

// requestWork is what a model_request event cost, before its calls.
func (e *event) requestWork() work {
	read, created := int64(e.Usage.CacheRead), int64(e.Usage.CacheCreation)
	return work{
		Requests:            1,
		InputTokens:         int64(e.Usage.Input) + read + created,
		CacheReadTokens:     read,
		CacheCreationTokens: created,
		OutputTokens:        int64(e.Usage.Output),
		ModelMs:             e.DurationMs,
	}
}

// callWork is what a tool_call event cost.
func (e *event) callWork() work {
	return work{ToolCalls: 1, ResultChars: int64(e.ResultChars), ToolMs: e.DurationMs}
}
