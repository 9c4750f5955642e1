package catalog

import (
	"context"
	"fmt"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/plain"
)

// Tool is a tool in a built catalog. It implements [boundary.Tool].
type Tool struct {
	node        *node
	declaration *declaration
	rank        int // its index in the order of the tree
	pinned      bool
	removed     bool
	signatures  [styleCount]lazyText
}

// Path returns the exact dotted path, such as "crm.get-user".
func (t *Tool) Path() string { return t.node.path }

// Spelling returns the way a script writes the tool, such as "tools.crm.get_user".
func (t *Tool) Spelling() string { return t.node.spelling }

// Description returns the description as it was declared.
func (t *Tool) Description() string { return t.node.description }

// Matches reports whether glob names the tool by its exact or its aliased path.
func (t *Tool) Matches(glob string) bool {
	return matchGlob(glob, t.node.path) || matchGlob(glob, t.node.aliasPath)
}

// Effect returns what calling the tool does.
func (t *Tool) Effect() boundary.Effect { return t.declaration.Effect }

// Sequential reports whether calls to the tool must not overlap.
func (t *Tool) Sequential() bool { return t.declaration.options&Sequential != 0 }

// InputFormat returns the format that Call wants.
func (t *Tool) InputFormat() boundary.Format { return t.declaration.Format }

// ValidateInput checks input against the tool's schema. The meter may be nil.
func (t *Tool) ValidateInput(m boundary.Meter, input boundary.Data) error {
	return t.validate(m, t.declaration.Input, input, schema.Input)
}

// ValidateSketch checks an input that is known only in part. It serves the check before
// a run, and is not API.
func (t *Tool) ValidateSketch(m boundary.Meter, sketch *plain.Node) error {
	return t.withSignature(m, t.declaration.Input.ValidateSketch(m, sketch))
}

// ValidateOutput checks a reply against the tool's schema. The meter may be nil.
func (t *Tool) ValidateOutput(m boundary.Meter, output boundary.Data) error {
	if t.declaration.options&UncheckedOutput != 0 {
		return nil
	}
	return t.validate(m, t.declaration.Output, output, schema.Output)
}

func (t *Tool) validate(m boundary.Meter, s *Schema, data boundary.Data, d schema.Direction) error {
	if s == nil {
		return nil
	}
	value, err := parseData(m, data)
	if err == nil {
		err = s.Validate(m, value, d)
	}
	return t.withSignature(m, err)
}

func (t *Tool) withSignature(m boundary.Meter, err error) error {
	if err == nil {
		return nil
	}
	signature := t.signature(inError)
	plain.OrUnmetered(m).Step(len(signature) / plain.BytesPerStep)
	return fmt.Errorf("%w\nSignature: %s", err, signature)
}

// parseData reads data; no data at all is null.
func parseData(m boundary.Meter, data boundary.Data) (*plain.Node, error) {
	switch {
	case len(data.Bytes) == 0:
		return new(plain.NewNull()), nil
	case data.Format == boundary.CBOR:
		return plain.ParseCBOR(data.Bytes, m)
	}
	return plain.ParseJSON(data.Bytes, m)
}

// WantsInteger reports whether the schema asks for an integer at a position in the input.
func (t *Tool) WantsInteger(m boundary.Meter, position []string) bool {
	return t.declaration.Input.WantsInteger(m, position)
}

// Call runs the tool on input that has been validated.
func (t *Tool) Call(ctx context.Context, input boundary.Data) (boundary.Reply, error) {
	return t.declaration.Handler.Call(ctx, input)
}
