package schema

import (
	"sync"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/library/regex"
)

// pattern is a regular expression in a schema. It is compiled on first use and at
// nobody's cost, or else a run's steps would depend on which run came first.
type pattern struct {
	source  string
	program func() *regex.Program
}

func newPattern(source string) *pattern {
	return &pattern{source, sync.OnceValue(func() *regex.Program {
		const maxPatternBytes = 64 << 10
		if len(source) > maxPatternBytes {
			return nil
		}
		program, _ := regex.CompileUnflagged(source, "", meter.OrFree(nil))
		return program
	})}
}

func (p *pattern) usable() bool { return p.program() != nil }

func (p *pattern) matches(m meter.Meter, s string) bool {
	m.Step(stepsPerEntry)
	return regex.NewMatcher(m).MatchString(p.program(), s)
}
