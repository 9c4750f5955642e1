package catalog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/wire/plain"
)

// Func declares a tool from a Go function. Its schemas come from In and Out, as
// encoding/json treats them. An input field is required unless it is a pointer or is
// tagged omitempty or omitzero, and a `jsonschema:"…"` tag is a field's description.
//
// A number that is read into an interface value is a [json.Number], so that none is
// rounded. A nil slice or map reaches the script as an empty one, not as null.
func Func[In, Out any](name, description string, effect boundary.Effect, fn func(context.Context, In) (Out, error), options ...Option) Member {
	input, inputErr := schema.For(reflect.TypeFor[In](), schema.Input)
	output, outputErr := schema.For(reflect.TypeFor[Out](), schema.Output)
	spec := Spec{Name: name, Description: description, Effect: effect, Input: input, Output: output}
	decode := json.Unmarshal // which is quicker, but cannot keep numbers
	if holdsInterface(reflect.TypeFor[In](), map[reflect.Type]bool{}) {
		decode = decodeKeepingNumbers
	}
	if fn != nil {
		spec.Handler = func(ctx context.Context, data boundary.Data) (boundary.Data, error) {
			var in In
			if err := decodeInput(decode, data.Bytes, &in); err != nil {
				return boundary.Data{}, err
			}
			out, err := fn(ctx, in)
			if err != nil {
				return boundary.Data{}, err
			}
			encoded, err := encodeOutput(&out, output)
			return boundary.Data{Bytes: encoded}, err
		}
	}
	d := declare(spec, options)
	d.options |= UncheckedOutput // its Go type guarantees its shape
	d.err = cmp.Or(d.err, inputErr, outputErr)
	return d
}

func holdsInterface(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return holdsInterface(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsInterface(field.Type, seen) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Interface
}

func decodeKeepingNumbers(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// decodeInput reads input that has been validated. What can still be wrong with it
// is declared to the script, unless the words are those of the host's own code.
func decodeInput(decode func([]byte, any) error, data []byte, into any) error {
	err := decode(data, into)
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Failf("%s: %s does not fit in %s", dotted("input", e.Field), e.Value, e.Type.Kind())
	}
	if e, ok := errors.AsType[*time.ParseError](err); ok {
		return Failf(`input: expected a time such as "2030-01-31T09:00:00Z", got %.80q`, e.Value)
	}
	if e, ok := errors.AsType[base64.CorruptInputError](err); ok {
		return Failf("input: expected a Uint8Array or base64 text: %v", e)
	}
	return fmt.Errorf("decoding the input: %w", err)
}

func encodeOutput(value any, s *Schema) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, fmt.Errorf("encoding the reply: %w", err)
	}
	data := bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
	if !mayHoldNull(data) {
		return data, nil
	}
	tree, err := plain.ParseJSON(data, nil)
	if err != nil {
		return nil, Failf("the reply cannot be read: %v", err)
	}
	s.FillEmpty(tree)
	return tree.AppendJSON(data[:0]), nil
}

// mayHoldNull reports whether compact JSON has null where a value could start.
func mayHoldNull(data []byte) bool {
	for {
		before, after, found := bytes.Cut(data, []byte("null"))
		if !found || len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], ":,[") {
			return found
		}
		data = after
	}
}
