package catalog

import (
	"errors"
	"sync"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/schema"
)

// The effects, one of which every tool states.
const (
	ReadOnly      = boundary.ReadOnly
	Writes        = boundary.Writes
	NeedsApproval = boundary.NeedsApproval
)

// An Option changes how a tool is listed or called.
type Option uint8

const (
	// Pinned shows the tool in the definition whatever the token budget.
	Pinned Option = 1 << iota
	// Sequential keeps one run's calls to the tool from overlapping. Those of different runs still may.
	Sequential
	// UncheckedOutput shows the output schema in signatures but does not enforce it.
	UncheckedOutput
	// AdvisoryOutput lets a reply that strays from the output schema arrive, with a warning.
	// It is for a schema that someone other than the host wrote.
	AdvisoryOutput
	// Idempotent says that a write has the same effect however often it is made with one
	// input, so that a script may repeat it after an unknown outcome.
	Idempotent
	// Cheap marks a local tool whose calls do not count toward the default call limit.
	Cheap
	// Auxiliary gives the tool's signature only the room in the definition that others leave.
	Auxiliary
)

// Failf returns an error whose message a script may read. The text of any other
// error from a tool goes only to the host's log.
func Failf(format string, args ...any) error { return boundary.Failf(format, args...) }

// Unknownf is [Failf] for a write that may or may not have happened, as when its
// connection was lost. The script gets an error of kind OutcomeUnknown.
func Unknownf(format string, args ...any) error { return boundary.Unknownf(format, args...) }

// Schema is a JSON Schema, in draft 2020-12 unless it says that it is in an earlier one.
type Schema = schema.Schema

// ParseSchema reads a JSON Schema. Only text that is not JSON is an error: a keyword
// that is broken, such as a $ref to nothing, is left out of validation and signatures,
// and [View.Skipped] reports it.
func ParseSchema(text []byte) (*Schema, error) { return schema.Parse(text) }

// Spec declares a tool that works on encoded data.
type Spec struct {
	Name        string
	Description string
	Effect      boundary.Effect
	// Input and Output are enforced. Nil accepts anything.
	Input, Output *Schema
	// Format is the format in which Handler gets its input. It may reply in either.
	Format  boundary.Format
	Handler boundary.Handler
	// Tag, if set, names the group that the tool is counted in when a namespace has too
	// many tools to list. Search knows it too.
	Tag string
	// Envelope, if set, is shown in the signature as the type of what a .raw call gives,
	// such as "{data, status, headers: {link}}".
	Envelope string
}

type declaration struct {
	Spec
	options Option
	script  *boundary.Script
	err     error
	// optionals are those of the output, once they have been asked for.
	optionals     schema.Optionals
	findOptionals sync.Once
}

// Raw declares a tool from JSON Schemas and a handler of encoded data.
func Raw(spec Spec, options ...Option) Member { return declare(spec, options) }

func declare(spec Spec, options []Option) *declaration {
	d := &declaration{Spec: spec}
	for _, option := range options {
		d.options |= option
	}
	d.err = checkEffect(spec.Effect)
	if d.err == nil && spec.Handler == nil {
		d.err = errors.New("it has no handler")
	}
	return d
}
