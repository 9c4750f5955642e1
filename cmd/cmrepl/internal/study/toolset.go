package study

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/glob"
)

// A toolSet decides which calls only read.
type toolSet struct {
	// readOnly holds globs.
	readOnly []string
	// shells are those of the read-only tools that are judged by their command.
	shells []string
}

func parseNames(list string) (names []string, err error) {
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, errors.New("it names no tool")
	}
	return names, nil
}

// or returns s with the lists that it lacks taken from fallback.
func (s toolSet) or(fallback toolSet) toolSet {
	if s.readOnly == nil {
		s.readOnly = fallback.readOnly
	}
	if s.shells == nil {
		s.shells = fallback.shells
	}
	return s
}

func (s toolSet) onlyReads(name string, input json.RawMessage) bool {
	if !slices.ContainsFunc(s.readOnly, func(pattern string) bool { return glob.Match(pattern, name) }) {
		return false
	}
	return !slices.Contains(s.shells, name) || shellCallOnlyReads(input)
}

// shellCallOnlyReads takes a script in "command" or "cmd", or the words of a command in "command".
func shellCallOnlyReads(input json.RawMessage) bool {
	var script struct{ Command, Cmd string }
	if json.Unmarshal(input, &script) == nil {
		return scriptOnlyReads(script.Command + "\n" + script.Cmd)
	}
	var call struct{ Command []string }
	if json.Unmarshal(input, &call) != nil || len(call.Command) == 0 {
		return false
	}
	words := call.Command
	if len(words) == 3 && slices.Contains([]string{"sh", "bash", "zsh"}, path.Base(words[0])) && (words[1] == "-c" || words[1] == "-lc") {
		return scriptOnlyReads(words[2])
	}
	return commandOnlyReads(words)
}
