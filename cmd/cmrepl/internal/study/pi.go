package study

import "encoding/json"

var pi = &agent{
	tools:     toolSet{readOnly: []string{"read", "grep", "find", "ls", "bash"}, shells: []string{"bash"}},
	depth:     maxDepth,
	newReader: func(s *study) entryReader { return &piReader{study: s} },
}

type piEntry struct {
	Type, ID, Timestamp string
	Message             struct {
		Role, Model string
		Usage       struct{ Input, Output, CacheRead, CacheWrite uint32 }
		Content     json.RawMessage
	}
}

type piReader struct {
	study *study
	clock stopwatch
}

func (r *piReader) read(line []byte) error {
	var e piEntry
	err := json.Unmarshal(line, &e)
	used := e.Type == "message"
	if err := decodingError(err, used); err != nil || !used {
		return err
	}
	switch elapsed := r.clock.lap(e.Timestamp); e.Message.Role {
	case "user":
		r.study.endTurn()
	case "assistant":
		return r.readAssistant(&e, elapsed)
	case "toolResult":
		var length textLength
		json.Unmarshal(e.Message.Content, &length)
		r.study.addResult(length, elapsed)
	}
	return nil
}

func (r *piReader) readAssistant(e *piEntry, elapsed float64) error {
	var blocks []struct {
		Type, Name string
		Arguments  json.RawMessage
	}
	if err := decodingError(json.Unmarshal(e.Message.Content, &blocks), true); err != nil {
		return err
	}
	usage := e.Message.Usage
	r.study.beginRequest(request{
		id:     e.ID + e.Timestamp, // a fork keeps both, and the first version has no ids
		model:  e.Message.Model,
		tokens: tokens{Input: usage.Input, Output: usage.Output, CacheRead: usage.CacheRead, CacheCreation: usage.CacheWrite},
		cost:   work{ModelMs: elapsed},
	})
	for _, block := range blocks {
		if block.Type == "toolCall" {
			r.study.addCall(block.Name, block.Arguments)
		}
	}
	return nil
}
