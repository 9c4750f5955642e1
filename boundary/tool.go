package boundary

import (
	"context"
	"fmt"

	"github.com/codemode/codemode/internal/base/meter"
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

// Tool is a tool as the call pipeline and a host's hooks see it. It is safe for
// concurrent use, and one tool is always the same comparable value.
type Tool interface {
	// Path is the exact dotted path, such as "crm.get-user".
	Path() string
	// Matches reports whether a glob names the tool by its exact or its aliased
	// path. In a glob, * stands for any text, dots included.
	Matches(glob string) bool
	Effect() Effect
	// Sequential reports whether calls to the tool must not overlap.
	Sequential() bool
	// InputFormat is the format that Call wants. A reply may be in either.
	InputFormat() Format

	// ValidateInput checks input against the tool's schema. The error's text is
	// written for the script's author and ends with the tool's signature.
	ValidateInput(m meter.Meter, input Data) error
	// ValidateOutput checks a reply, if the tool has a schema for it.
	ValidateOutput(m meter.Meter, output Data) error
	// WantsInteger reports whether the schema asks for an integer at a position
	// in the input, given as property names and decimal array indexes.
	WantsInteger(m meter.Meter, position []string) bool

	// Call runs the tool, and may panic if the tool does. The reply's cost
	// counts even when there is an error.
	Call(ctx context.Context, input Data) (Reply, error)
}

// Namespace is a level of the tree of tools, which a run walks only as far as
// its script asks. It is safe for concurrent use.
type Namespace interface {
	// Path is the exact dotted path; that of the root is empty.
	Path() string
	// Lookup finds a member by its exact name or else by its alias. At most one
	// result is not nil.
	Lookup(name string) (Tool, Namespace)
	// Names lists the exact names of the members, sorted.
	Names() []string
	// Suggest gives up to three members of the whole tree, as a script would
	// spell them ("tools.crm.get_user"), that may be meant by a name that Lookup
	// did not find.
	Suggest(m meter.Meter, name string) []string
}
