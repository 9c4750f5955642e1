package boundary

import (
	"fmt"
)

// Effect is what calling a tool does to the world. The zero value is invalid,
// so that no tool is taken for harmless by omission.
type Effect uint8

// The effects, from least to most guarded.
const (
	ReadOnly      Effect = iota + 1 // changes nothing
	Writes                          // may change something
	NeedsApproval                   // may change something, and each call must be approved
)

// String names the effect in words.
func (e Effect) String() string {
	switch e {
	case ReadOnly:
		return "read-only"
	case Writes:
		return "writes"
	case NeedsApproval:
		return "needs approval"
	}
	return fmt.Sprintf("Effect(%d)", uint8(e))
}

// Tool describes a tool to a host's hooks. It is safe for concurrent use, and one tool is
// always the same comparable value.
type Tool interface {
	// Path is the exact dotted path, such as "crm.get-user".
	Path() string
	// Description is the text that the tool was declared with.
	Description() string
	// Matches reports whether a glob names the tool by its exact or its aliased
	// path. In a glob, * stands for any text, dots included.
	Matches(glob string) bool
	// Effect is what calling the tool does.
	Effect() Effect
	// Idempotent reports whether repeating a call with the same input does no harm.
	Idempotent() bool
	// Sequential reports whether a run's calls to the tool must not overlap.
	Sequential() bool
}
