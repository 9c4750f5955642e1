package catalog

import (
	"encoding/json"
	"fmt"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/wire/plain"
)

// Admitted is an input that has passed [Tool.Admit].
type Admitted struct {
	// Input is what the tool is to get.
	Input boundary.Data
	// Warnings are for the script's author.
	Warnings []string
}

// Admit checks a script's input, as the call pipeline does. Beyond what the schema says, it
// refuses a near miss of a property's name, and any unlisted property of a write. For a read,
// it drops an optional property that is null and may not be. The meter may be nil.
func (t *Tool) Admit(m meter.Meter, input boundary.Data) (Admitted, error) {
	if t.declaration.Input == nil {
		return Admitted{Input: input}, nil
	}
	tree, err := parseData(m, input)
	if err != nil {
		return Admitted{}, t.withSignature(m, err)
	}
	wasNull := tree.Kind() == plain.Null
	outcome, err := t.declaration.Input.Admit(m, tree, schema.Admission{Write: t.MayWrite()})
	if err != nil {
		return Admitted{}, t.withSignature(m, err)
	}
	admitted := Admitted{Input: input}
	if outcome.Warning != "" {
		admitted.Warnings = []string{outcome.Warning}
	}
	if outcome.Changed {
		meter.OrFree(m).Step(len(input.Bytes))
		meter.OrFree(m).Alloc(len(input.Bytes))
		switch {
		case input.Format == boundary.JSON:
			admitted.Input.Bytes = tree.AppendJSON(nil)
		case wasNull:
			admitted.Input.Bytes = tree.AppendCBOR(nil)
		default:
			admitted.Input.Bytes = plain.PruneCBOR(input.Bytes, tree)
		}
	}
	return admitted, nil
}

// ValidateSketch checks an input that is known only in part. It serves the check before a run.
func (t *Tool) ValidateSketch(m meter.Meter, sketch *plain.Node) error {
	_, err := t.declaration.Input.Admit(m, sketch, schema.Admission{Write: t.MayWrite(), Sketch: true})
	return t.withSignature(m, err)
}

// ValidateOutput checks a reply against the tool's schema. The meter may be nil.
func (t *Tool) ValidateOutput(m meter.Meter, output boundary.Data) error {
	if t.declaration.options&UncheckedOutput != 0 {
		return nil
	}
	if t.AdvisoryOutput() && string(output.Bytes) == "null" {
		return nil // an outside description seldom lists its empty replies
	}
	return t.validate(m, t.declaration.Output, output, schema.Output)
}

func (t *Tool) validate(m meter.Meter, s *Schema, data boundary.Data, d schema.Direction) error {
	if s == nil {
		return nil
	}
	value, err := parseData(m, data)
	if err == nil {
		err = s.Validate(m, value, d)
	}
	return t.withSignature(m, err)
}

func (t *Tool) withSignature(m meter.Meter, err error) error {
	if err == nil {
		return nil
	}
	signature := t.signature(inError)
	meter.OrFree(m).Step(len(signature) / plain.BytesPerStep)
	return fmt.Errorf("%w\nSignature: %s", err, signature)
}

// parseData reads data; no data at all is null.
func parseData(m meter.Meter, data boundary.Data) (*plain.Node, error) {
	switch {
	case len(data.Bytes) == 0:
		return new(plain.NewNull()), nil
	case data.Format == boundary.CBOR:
		return plain.ParseCBOR(data.Bytes, m)
	}
	return plain.ParseJSON(data.Bytes, m)
}

// WantsInteger reports whether the schema asks for an integer at a position in the input.
func (t *Tool) WantsInteger(m meter.Meter, position []string) bool {
	return t.declaration.Input.WantsInteger(m, position)
}

// HasOptionalOutput reports whether the output schema says that an object with these keys
// may also have the named property.
func (t *Tool) HasOptionalOutput(name string, keys []string) bool {
	d := t.declaration
	d.findOptionals.Do(func() { d.optionals = d.Output.Optionals() })
	return d.optionals.Has(name, keys)
}

// InputSchema returns the schema of the input, so that a host can also offer the tool to a
// model directly. It is in draft 2020-12 and stands alone, wherever the tool came from.
func (t *Tool) InputSchema() json.RawMessage {
	if t.declaration.Input == nil {
		return json.RawMessage(`{"type":"object"}`)
	}
	return t.declaration.Input.Export(schema.Input)
}

// OutputSchema is [Tool.InputSchema] for the reply. It is nil if the tool declares none.
func (t *Tool) OutputSchema() json.RawMessage {
	if t.declaration.Output == nil {
		return nil
	}
	return t.declaration.Output.Export(schema.Output)
}

// InputNames lists the properties that the schema declares for the object at a position in
// the input, given as property names and decimal array indexes.
func (t *Tool) InputNames(position ...string) []string {
	return t.declaration.Input.PropertyNames(position...)
}
