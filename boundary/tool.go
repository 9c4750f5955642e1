package boundary

import (
	"context"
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

// A Meter charges work to a run. Its methods end the run by panicking when a
// budget is spent. Where a Meter is asked for, nil means that nobody pays.
type Meter interface {
	Step(n int)
	Alloc(bytes int)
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
	ValidateInput(m Meter, input Data) error
	// ValidateOutput checks a reply, if the tool has a schema for it.
	ValidateOutput(m Meter, output Data) error
	// WantsInteger reports whether the schema asks for an integer at a position
	// in the input, given as property names and decimal array indexes.
	WantsInteger(m Meter, position []string) bool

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
	Suggest(m Meter, name string) []string
}

// Reply is what a call produced.
type Reply struct {
	Data   Data
	Cost   float64
	Images []Image
}

// Image is a picture for the model to see.
type Image struct {
	MIMEType string `json:"mimeType"`
	Bytes    []byte `json:"data"`
}

// Failure is a failure that a tool declares: its message reaches the script, even
// when it is wrapped. The text of any other error is kept from the script.
type Failure struct {
	Message string
}

func (f *Failure) Error() string { return f.Message }

// Failf returns a [Failure] with a formatted message.
func Failf(format string, args ...any) error {
	return &Failure{Message: fmt.Sprintf(format, args...)}
}
