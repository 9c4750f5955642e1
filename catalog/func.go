package catalog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/encoded"
	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/wire/plain"
)

// Func declares a tool from a Go function. Its schemas come from In and Out, as
// encoding/json treats them. An input field is required unless it is a pointer, has a
// default, or is tagged omitempty or omitzero.
//
// A field's jsonschema tag is its description, or keywords that are enforced, or both:
//
//	State string `json:"state" jsonschema:"Which orders to list,enum=open,enum=closed,default=open"`
//
// The keywords are enum, default, minimum, maximum, exclusiveMinimum, exclusiveMaximum,
// multipleOf, minLength, maxLength, pattern, format, minItems, maxItems, uniqueItems,
// required, title and description. A default is filled in before fn is called.
//
// A number that is read into an interface value is a [json.Number], so that none is
// rounded. A nil slice or map reaches the script as an empty one, not as null.
func Func[In, Out any](name, description string, effect boundary.Effect, fn func(context.Context, In) (Out, error), options ...Option) Member {
	outputType := reflect.TypeFor[Out]()
	if reply, ok := any(*new(Out)).(encoded.Reply); ok {
		outputType = reply.Shape()
	}
	input, inputErr := schema.For(reflect.TypeFor[In](), schema.Input)
	output, outputErr := schema.For(outputType, schema.Output)
	spec := Spec{Name: name, Description: description, Effect: effect, Input: input.Schema, Output: output.Schema}
	decode := newInputDecoder(reflect.TypeFor[In](), input)
	if fn != nil {
		spec.Handler = func(ctx context.Context, data boundary.Data) (boundary.Data, error) {
			var in In
			if err := decode.into(&in, data.Bytes); err != nil {
				return boundary.Data{}, err
			}
			out, err := fn(ctx, in)
			if err != nil {
				return boundary.Data{}, err
			}
			if reply, ok := any(&out).(encoded.Reply); ok {
				return reply.Encode(), nil
			}
			text, err := encodeOutput(&out, output)
			return boundary.Data{Bytes: text}, err
		}
	}
	d := declare(spec, options)
	if !output.Restricted {
		d.options |= UncheckedOutput // its Go type guarantees its shape
	}
	d.err = cmp.Or(d.err, inputErr, outputErr)
	return d
}

func encodeOutput(value any, s schema.GoType) ([]byte, error) {
	data, err := plain.Marshal(value)
	if err != nil {
		return nil, unusableReply(err)
	}
	if !mayHoldNull(data) {
		return data, nil
	}
	tree, err := plain.ParseJSON(data, nil)
	if err != nil {
		return nil, unusableReply(err)
	}
	s.FillEmpty(tree)
	return tree.AppendJSON(data[:0]), nil
}

// unusableReply is the failure of a function that has done its work, so that a write is not
// taken to have failed. The cause is shown only if it is not in the words of the host's own code.
func unusableReply(cause error) error {
	message := "the tool's reply cannot be written as JSON"
	if _, hosts := errors.AsType[*json.MarshalerError](cause); !hosts {
		message += ": " + cause.Error()
	}
	return &boundary.Failure{Kind: boundary.InvalidToolOutput, Message: message, Cause: cause}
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
