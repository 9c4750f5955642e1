package study

import (
	"bytes"
	"encoding/json"
)

var claudeCode = &agent{
	tools: toolSet{
		readOnly: []string{"Read", "Grep", "Glob", "LS", "NotebookRead", "LSP", "WebFetch", "WebSearch", "ListMcpResourcesTool", "ReadMcpResourceTool", "Bash"},
		shells:   []string{"Bash"},
	},
	depth:     maxDepth,
	newReader: func(s *study) entryReader { return &claudeReader{study: s} },
}

// syntheticModel marks a message that Claude Code made up, such as the text of an API error.
const syntheticModel = "<synthetic>"

type claudeEntry struct {
	Type, SessionID, Timestamp string
	// IsMeta marks text that Claude Code adds in the user's name.
	IsMeta, IsSidechain bool
	Message             struct {
		ID, Model string
		Usage     tokens
		Content   claudeContent
	}
}

// claudeContent is the blocks of a message. A message that is one string has none.
type claudeContent []claudeBlock

type claudeBlock struct {
	Type, Name string
	Input      json.RawMessage
	Content    textLength
}

func (c *claudeContent) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return nil
	}
	return json.Unmarshal(data, (*[]claudeBlock)(c))
}

type claudeReader struct {
	study       *study
	clock       stopwatch
	inSidechain bool
}

func (r *claudeReader) read(line []byte) error {
	var e claudeEntry
	err := json.Unmarshal(line, &e)
	used := e.Type == "user" || e.Type == "assistant"
	if err := decodingError(err, used); err != nil || !used {
		return err
	}
	// Older versions put a subagent's work in the same file.
	if e.IsSidechain != r.inSidechain {
		r.study.endTurn()
		r.inSidechain = e.IsSidechain
	}
	if e.SessionID != "" {
		r.study.session = e.SessionID
	}
	if e.Type == "user" {
		r.readUser(&e)
	} else if e.Message.Model != syntheticModel {
		r.readAssistant(&e)
	}
	return nil
}

// readAssistant takes one block of a reply. Each has a line of its own, with the reply's usage so far.
func (r *claudeReader) readAssistant(e *claudeEntry) {
	s := r.study
	if s.open == nil || s.open.id != e.Message.ID || e.Message.ID == "" {
		s.beginRequest(request{id: e.Message.ID, model: e.Message.Model})
	}
	s.open.tokens = e.Message.Usage
	s.open.cost.ModelMs += r.clock.lap(e.Timestamp)
	for _, block := range e.Message.Content {
		if block.Type == "tool_use" {
			s.addCall(block.Name, block.Input)
		}
	}
}

func (r *claudeReader) readUser(e *claudeEntry) {
	elapsed, typed := r.clock.lap(e.Timestamp), !e.IsMeta
	for _, block := range e.Message.Content {
		if block.Type == "tool_result" {
			r.study.addResult(block.Content, elapsed)
			elapsed, typed = 0, false
		}
	}
	if typed {
		r.study.endTurn()
	}
}
