package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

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
	// Sequential keeps a run's calls to the tool from overlapping.
	Sequential
	// UncheckedOutput shows the output schema in signatures but does not enforce it.
	UncheckedOutput
)

// Failf returns an error whose message a script may read. The text of any other
// error from a tool goes only to the host's log.
func Failf(format string, args ...any) error { return boundary.Failf(format, args...) }

// Schema is a JSON Schema, in draft 2020-12 unless it says that it is in an earlier one.
type Schema = schema.Schema

// ParseSchema reads a JSON Schema. Only text that is not JSON is an error: a keyword
// that is broken, such as a $ref to nothing, is left out of validation and signatures.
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
}

type declaration struct {
	Spec
	options Option
	// typed says that a Go type already guarantees the shape of the output.
	typed bool
	err   error
}

// Raw declares a tool from JSON Schemas and a handler of encoded data.
func Raw(spec Spec, options ...Option) Member { return declare(spec, options) }

func declare(spec Spec, options []Option) *declaration {
	d := &declaration{Spec: spec}
	for _, option := range options {
		d.options |= option
	}
	d.typed = d.options&UncheckedOutput != 0
	switch {
	case spec.Effect < ReadOnly || spec.Effect > NeedsApproval:
		d.err = errors.New("its effect must be ReadOnly, Writes or NeedsApproval")
	case spec.Handler == nil:
		d.err = errors.New("it has no handler")
	}
	return d
}

// Func declares a tool from a Go function. Its schemas come from In and Out, as
// encoding/json treats them. A field is required unless it is tagged omitempty or
// omitzero or is a pointer, and a `jsonschema:"…"` tag is its description.
func Func[In, Out any](name, description string, effect boundary.Effect, fn func(context.Context, In) (Out, error), options ...Option) Member {
	spec := Spec{Name: name, Description: description, Effect: effect}
	if fn != nil {
		spec.Handler = jsonHandler(fn)
	}
	d := declare(spec, options)
	d.typed = true
	return d
}

func jsonHandler[In, Out any](fn func(context.Context, In) (Out, error)) boundary.Handler {
	return func(ctx context.Context, data boundary.Data) (boundary.Data, error) {
		var input In
		if err := json.Unmarshal(data.Bytes, &input); err != nil {
			return boundary.Data{}, Failf("the input could not be read: %v", err)
		}
		output, err := fn(ctx, input)
		if err != nil {
			return boundary.Data{}, err
		}
		encoded, err := json.Marshal(output)
		if err != nil {
			return boundary.Data{}, fmt.Errorf("encoding the reply: %w", err)
		}
		return boundary.Data{Bytes: encoded}, nil
	}
}
