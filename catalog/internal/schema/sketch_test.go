package schema

import (
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/wire/plain"
)

// blankOut turns each "?" into a blank.
func blankOut(n *plain.Node) {
	if n.Text() == "?" {
		*n = plain.Node{Key: n.Key}
	}
	for i := range children(n) {
		blankOut(&children(n)[i])
	}
}

func TestValidateSketch(t *testing.T) {
	const tagged = `{"oneOf": [{"properties": {"k": {"const": 1}}, "required": ["a"]}, {"properties": {"k": {"const": 2}}, "required": ["b"]}]}`
	for _, c := range []struct{ schema, sketch, want string }{
		{`false`, `"?"`, ""},
		{`{"type": "string"}`, `["?"]`, "expected string"},
		{`{"required": ["a"]}`, `{"a": "?"}`, ""},
		{`{"required": ["login"]}`, `{"logn": "?"}`, `(got "logn" instead)`},
		{`{"additionalProperties": false, "maxProperties": 0}`, `{"a": "?"}`, ""},
		{`{"additionalProperties": false}`, `{"a": "?", "b": ["?"]}`, `unknown property "b"`},
		{`{"unevaluatedProperties": false, "dependentRequired": {"a": ["b"]}}`, `{"a": "?"}`, ""},
		{`{"const": {"a": 1}}`, `{"a": "?"}`, ""},
		{`{"not": {"properties": {"a": {"const": 1}}}}`, `{"a": "?"}`, ""},
		{`{"if": {"required": ["a"]}, "then": false}`, `{"a": "?"}`, ""},
		{`{"uniqueItems": true, "contains": true, "maxContains": 2}`, `["?", "?"]`, ""},
		{`{"items": {"not": {"const": 1}}}`, `["?", 1]`, "input[1]"},
		{`{"allOf": [{"$ref": "#/$defs/A"}], "$defs": {"A": {"required": ["a"]}}}`, `{"b": "?"}`, `property "a"`},
		{tagged, `{"k": "?", "a": 1, "b": 1}`, ""},
		{tagged, `{"k": 2, "a": "?"}`, `property "b"`},
		{tagged, `{"k": "?"}`, "missing required"},
	} {
		s, _ := Parse([]byte(c.schema))
		sketch, _ := plain.ParseJSON([]byte(c.sketch), nil)
		blankOut(sketch)
		if _, err := s.Admit(nil, sketch, Admission{Sketch: true}); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s against %s: got %v, want %q", c.sketch, c.schema, err, c.want)
		}
	}
}
