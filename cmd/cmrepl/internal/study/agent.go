package study

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"
)

// An agent is a program whose logs can be read.
type agent struct {
	// tools are its read-only tools, where the flags name none.
	tools toolSet
	// depth is how far into a line its reader looks, in levels of JSON.
	depth int
	// newReader is nil for an agent whose logs are not JSON Lines.
	newReader func(*study) entryReader
}

// An entryReader adds the lines of one log to a study. Its error says why a line is unreadable.
type entryReader interface {
	read(line []byte) error
}

// agentOf tells from a line whose log it is in. It gives nil for a line that does not tell.
func agentOf(line []byte) (*agent, error) {
	var entry struct {
		Event, Type      string
		Payload, Message *struct{}
	}
	if err := json.Unmarshal(line, &entry); err != nil && !isMismatch(err) {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	switch {
	case entry.Event != "":
		return clyde, nil
	case entry.Type == "":
		return nil, errors.New("not an entry of any known agent's log")
	case entry.Payload != nil:
		return codex, nil
	case entry.Type == "session", entry.Type == "message" && entry.Message != nil:
		return pi, nil
	case entry.Type == "user", entry.Type == "assistant":
		return claudeCode, nil
	}
	return nil, nil
}

func isMismatch(err error) bool {
	_, is := errors.AsType[*json.UnmarshalTypeError](err)
	return is
}

// decodingError says what is wrong with an entry. One that the study does not use
// may give the same names other types.
func decodingError(err error, used bool) error {
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err != nil && !isMismatch:
		return fmt.Errorf("not JSON: %w", err)
	case isMismatch && used:
		return fmt.Errorf("%s cannot be %.40s", mismatch.Field, mismatch.Value)
	}
	return nil
}

// tokens are those of one request. Counts are unsigned and narrow, so that decoding
// refuses negative ones and those that could overflow a total.
type tokens struct {
	// Input leaves out the two cache counts.
	Input         uint32 `json:"input_tokens"`
	Output        uint32 `json:"output_tokens"`
	CacheRead     uint32 `json:"cache_read_input_tokens"`
	CacheCreation uint32 `json:"cache_creation_input_tokens"`
}

// textLength decodes a string, or a list of blocks with text, as its number of characters.
type textLength int64

func (n *textLength) UnmarshalJSON(data []byte) error {
	var text string
	var blocks []struct{ Text textLength }
	if json.Unmarshal(data, &text) == nil {
		*n = textLength(utf8.RuneCountInString(text))
	} else if json.Unmarshal(data, &blocks) == nil {
		for _, block := range blocks {
			*n += block.Text
		}
	}
	return nil
}

// A stopwatch gives durations to a log that has only the time of each entry.
type stopwatch struct{ last time.Time }

// lap returns the milliseconds from the previous timestamp to this one.
func (w *stopwatch) lap(timestamp string) float64 {
	now, err := time.Parse(time.RFC3339, timestamp)
	if err != nil {
		return 0
	}
	previous := w.last
	w.last = now
	if previous.IsZero() {
		return 0
	}
	return float64(max(now.Sub(previous).Milliseconds(), 0))
}
