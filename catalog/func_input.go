package catalog

import (
	"bytes"
	"cmp"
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

// inputDecoder reads validated input into the Go type of a [Func].
type inputDecoder struct {
	goType    reflect.Type
	schema    schema.GoType
	unmarshal func([]byte, any) error
}

func newInputDecoder(t reflect.Type, s schema.GoType) *inputDecoder {
	if holdsInterface(t, map[reflect.Type]bool{}) {
		return &inputDecoder{t, s, decodeKeepingNumbers}
	}
	return &inputDecoder{t, s, json.Unmarshal} // which is quicker, but cannot keep numbers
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

func (d *inputDecoder) into(target any, data []byte) error {
	if d.schema.HasDefaults {
		tree, err := plain.ParseJSON(data, nil)
		if err != nil {
			return fmt.Errorf("decoding the input: %w", err)
		}
		d.schema.FillDefaults(tree)
		data = tree.AppendJSON(nil)
	}
	err := d.unmarshal(data, target)
	if err == nil {
		return nil
	}
	if tree, unreadable := plain.ParseJSON(data, nil); unreadable == nil {
		if refusal := schema.FindRefusal(d.goType, tree); refusal != nil {
			return &boundary.Failure{Kind: boundary.InvalidToolInput, Message: refusal.Path + ": " + explainRefusal(refusal), Cause: err}
		}
	}
	return fmt.Errorf("decoding the input: %w", err)
}

// explainRefusal does not repeat the words of the host's own decoder, unless they are from [Failf].
func explainRefusal(r *schema.Refusal) string {
	if declared, ok := errors.AsType[*boundary.Failure](r.Err); ok {
		return declared.Message
	}
	_, badBase64 := errors.AsType[base64.CorruptInputError](r.Err)
	switch {
	case badBase64:
		return "expected a Uint8Array or base64 text, got " + r.Value
	case r.Type == reflect.TypeFor[time.Time]():
		return `expected a time such as "2030-01-31T09:00:00Z", got ` + r.Value
	}
	return "expected a valid " + cmp.Or(r.Type.Name(), r.Type.Kind().String()) + ", got " + r.Value
}
