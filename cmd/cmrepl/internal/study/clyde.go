package study

import (
	"encoding/json"
	"errors"
	"fmt"
)

var clyde = &agent{
	tools:     toolSet{readOnly: []string{"Read", "Grep", "Glob", "Bash"}, shells: []string{"Bash"}},
	depth:     2,
	newReader: func(s *study) entryReader { return clydeReader{s} },
}

const maxDurationMs = 1 << 40 // 35 years; keeps every sum finite

type clydeEvent struct {
	Kind       string  `json:"event"`
	DurationMs float64 `json:"duration_ms"`

	Model string `json:"model"`
	Usage tokens `json:"usage"`

	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	ResultChars uint32          `json:"result_chars"`
}

type clydeReader struct{ study *study }

func (r clydeReader) read(line []byte) error {
	var e clydeEvent
	err := json.Unmarshal(line, &e)
	used := e.Kind == "model_request" || e.Kind == "tool_call"
	if err := decodingError(err, used); err != nil {
		return err
	}
	if used && (e.DurationMs < 0 || e.DurationMs > maxDurationMs) {
		return fmt.Errorf("duration_ms cannot be %g", e.DurationMs)
	}
	switch s := r.study; e.Kind {
	case "":
		return errors.New(`not an object with an "event" name`)
	case "turn":
		s.endTurn()
	case "model_request":
		s.beginRequest(request{model: e.Model, tokens: e.Usage, cost: work{ModelMs: e.DurationMs}})
	case "tool_call":
		s.addCall(e.Name, e.Input)
		s.addResult(textLength(e.ResultChars), e.DurationMs)
	}
	return nil
}
