package study

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/internal/base/glob"
)

const (
	defaultReadOnly = "Read,Grep,Glob,Bash"
	defaultShell    = "Bash"
)

// A toolSet decides which calls only read.
type toolSet struct {
	patterns []string
	shell    string
}

func parseToolSet(list, shell string) (toolSet, error) {
	var patterns []string
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			patterns = append(patterns, name)
		}
	}
	if patterns == nil {
		return toolSet{}, cli.Usagef("--read-only names no tool")
	}
	return toolSet{patterns, shell}, nil
}

func (s toolSet) onlyReads(name string, input json.RawMessage) bool {
	if !slices.ContainsFunc(s.patterns, func(pattern string) bool { return glob.Match(pattern, name) }) {
		return false
	}
	if name != s.shell {
		return true
	}
	var call struct{ Command string }
	return json.Unmarshal(input, &call) == nil && scriptOnlyReads(call.Command)
}
