package study

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

var codexShells = []string{"exec_command", "shell_command", "shell", "local_shell"}

var codex = &agent{
	tools: toolSet{
		readOnly: slices.Concat(codexShells, []string{"read_file", "list_dir", "grep_files", "view_image",
			"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"}),
		shells: codexShells,
	},
	depth:     maxDepth,
	newReader: func(s *study) entryReader { return &codexReader{study: s} },
}

type codexEntry struct {
	Type, Timestamp string
	Payload         struct {
		Type, Role, ID, Model, Name string
		ForkedFrom                  string `json:"forked_from_id"`
		// Arguments is JSON in a string.
		Arguments, Action json.RawMessage
		Output            textLength
		Info              struct {
			Total codexTotal `json:"total_token_usage"`
			Last  codexUsage `json:"last_token_usage"`
		}
	}
}

type codexTotal struct {
	Input  uint64 `json:"input_tokens"`
	Output uint64 `json:"output_tokens"`
}

type codexUsage struct {
	// Input includes the two cache counts.
	Input      uint32 `json:"input_tokens"`
	Output     uint32 `json:"output_tokens"`
	CacheRead  uint32 `json:"cached_input_tokens"`
	CacheWrite uint32 `json:"cache_write_input_tokens"`
}

func (u codexUsage) tokens() tokens {
	uncached := max(int64(u.Input)-int64(u.CacheRead)-int64(u.CacheWrite), 0)
	return tokens{Input: uint32(uncached), Output: u.Output, CacheRead: u.CacheRead, CacheCreation: u.CacheWrite}
}

// A rollout does not mark where a request begins. A request is the items of a reply, the
// outputs of its calls, and one count of tokens, which versions write before, between or after those.
type codexPhase int

const (
	replying     codexPhase = iota // further items belong to the open request
	replied                        // an output or the count has come, so an item begins the next request
	countedFirst                   // the count came before the items, so only a count begins the next request
)

type codexReader struct {
	study *study
	clock stopwatch
	model string
	// origin is the session that this one was forked from, or else its own id.
	origin string
	total  codexTotal
	phase  codexPhase
}

func (r *codexReader) read(line []byte) error {
	var e codexEntry
	err := json.Unmarshal(line, &e)
	isCount := e.Type == "event_msg" && e.Payload.Type == "token_count"
	if err := decodingError(err, isCount); err != nil {
		return err
	}
	switch {
	case e.Type == "session_meta":
		r.origin = cmp.Or(e.Payload.ForkedFrom, e.Payload.ID)
	case e.Type == "turn_context":
		r.model = e.Payload.Model
	case e.Type == "compacted", e.Type == "event_msg" && e.Payload.Type == "user_message":
		r.study.endTurn()
	case e.Type == "response_item":
		r.readItem(&e)
	case isCount:
		r.readCount(&e)
	}
	return nil
}

func (r *codexReader) readItem(e *codexEntry) {
	s, item, elapsed := r.study, &e.Payload, r.clock.lap(e.Timestamp)
	switch item.Type {
	case "message":
		if item.Role == "user" {
			s.endTurn()
		} else if item.Role == "assistant" {
			r.addToReply(elapsed)
		}
	case "reasoning", "web_search_call": // the provider searches within the request
		r.addToReply(elapsed)
	case "function_call", "custom_tool_call":
		var arguments string
		json.Unmarshal(item.Arguments, &arguments)
		r.addToReply(elapsed)
		s.addCall(item.Name, json.RawMessage(arguments))
	case "local_shell_call":
		r.addToReply(elapsed)
		s.addCall("local_shell", item.Action)
	case "function_call_output", "custom_tool_call_output":
		s.addResult(item.Output, elapsed)
		r.endReply()
	}
}

func (r *codexReader) addToReply(elapsed float64) {
	if r.study.open == nil || r.phase == replied {
		r.study.beginRequest(request{model: r.model})
		r.phase = replying
	}
	r.study.open.cost.ModelMs += elapsed
}

func (r *codexReader) endReply() {
	if r.phase == replying {
		r.phase = replied
	}
}

func (r *codexReader) readCount(e *codexEntry) {
	s, info := r.study, e.Payload.Info
	// A count is written again, unchanged, whenever the rate limits are.
	if info.Total == r.total || info.Total == (codexTotal{}) {
		return
	}
	r.total = info.Total
	if s.open == nil || s.open.id != "" {
		s.beginRequest(request{model: r.model})
		s.open.cost.ModelMs = r.clock.lap(e.Timestamp)
		r.phase = countedFirst
	}
	r.endReply()
	s.open.id = fmt.Sprint(cmp.Or(r.origin, s.session), info.Total)
	s.open.tokens = info.Last.tokens()
}
