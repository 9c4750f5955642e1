package study

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

const (
	defaultReadOnly = "Read,Grep,Glob,Bash"
	defaultShell    = "Bash"
)

// A toolSet decides which calls only read.
type toolSet struct {
	names *regexp.Regexp
	shell string
}

func parseToolSet(list, shell string) (toolSet, error) {
	var patterns []string
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*"))
		}
	}
	if patterns == nil {
		return toolSet{}, errors.New("--read-only names no tool")
	}
	names, err := regexp.Compile("^(?:" + strings.Join(patterns, "|") + ")$")
	return toolSet{names, shell}, err
}

func (s toolSet) onlyReads(name string, input json.RawMessage) bool {
	if !s.names.MatchString(name) {
		return false
	}
	if name != s.shell {
		return true
	}
	var call struct{ Command string }
	return json.Unmarshal(input, &call) == nil && scriptOnlyReads(call.Command)
}
