package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/wire/plain"
)

func mustParse(t testing.TB, text string) *Schema {
	t.Helper()
	s, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func validate(t testing.TB, m meter.Meter, s *Schema, value string) error {
	t.Helper()
	n, err := plain.ParseJSON([]byte(value), m)
	if err != nil {
		t.Fatal(err)
	}
	return s.Validate(m, n, Input)
}

const filterSchema = `{"$ref": "#/$defs/F", "$defs": {"F": {"oneOf": [
	{"type": "object", "properties": {"field": {"type": "string"}}, "required": ["field"]},
	{"type": "object", "properties": {"args": {"type": "array", "items": {"$ref": "#/$defs/F"}}, "op": {"const": "and"}}, "required": ["op", "args"]},
	{"type": "object", "properties": {"args": {"type": "array", "items": {"$ref": "#/$defs/F"}}, "op": {"const": "or"}}, "required": ["op", "args"]}]}}}`

func TestMessages(t *testing.T) {
	for _, c := range [][3]string{
		{`{"properties": {"page": {"type": "integer"}}}`, `{"page": "2"}`, `input.page: expected integer, got the string "2"`},
		{`{"properties": {"a-b": {"items": {"minimum": 1}}}}`, `{"a-b": [1, 0]}`, `input["a-b"][1]: expected a number >= 1, got 0`},
		{`{"required": ["login", "age"]}`, `{"logn": 1}`, `input: missing required property "login" (got "logn" instead) and property "age"`},
		{`{"properties": {"limit": {}}, "additionalProperties": false}`, `{"limt": 1}`, `input: unknown property "limt". Did you mean "limit"?`},
		{`{"enum": ["a", 1]}`, `[]`, `input: expected "a" or 1, got an array`},
		{`{"anyOf": [{"type": "integer"}, {"type": "null"}]}`, `1.5`, `input: expected integer or null, got 1.5`},
		{`{"anyOf": [{"type": "string", "minLength": 2}, {"type": "null"}]}`, `"😀"`, `input: expected 2 or more characters, got 1`},
		{`{"pattern": "^(?!-)[a-z-]+$"}`, `"-a"`, `input: expected a string that matches "^(?!-)[a-z-]+$", got the string "-a"`},
		{`{"maximum": 9007199254740992}`, `9007199254740993`, `input: expected a number <= 9007199254740992, got 9007199254740993`},
		{`{"minimum": 0, "exclusiveMinimum": true}`, `0`, `input: expected a number > 0, got 0`},
		{`{"uniqueItems": true}`, `[{"a": 1, "b": 2}, {"b": 2.0, "a": 1}]`, `input: expected unique items, but 0 and 1 are equal`},
		{`{"type": "string", "nullable": true}`, `1`, `input: expected string or null, got 1`},
		{`{"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}`, `{}`, `input: expected { a: unknown } or { b: unknown }; for the nearest: missing required property "a"`},
		{filterSchema, `{"op": "or", "args": [{"op": "and", "args": [{"field": 1}]}]}`, `input.args[0].args[0].field: expected string, got 1`},

		{`{"type": "string", "nullable": true}`, `null`, ``},
		{`{"multipleOf": 0.01}`, `19.99`, ``},
		{`{"type": "integer", "multipleOf": 2}`, `1e999999999`, ``},
		{`{"pattern": "^\\p{L}\\-?$|^a\\-$"}`, `"a-"`, ``},
		{`{"pattern": "("}`, `"x"`, ``},
		{`{"$ref": "#/$defs/missing"}`, `1`, ``},
		{`{"$ref": "https://example.com/schema"}`, `1`, ``},
		{`{"allOf": [{"$ref": "#"}]}`, `1`, ``},
		{`{"type": "strnig", "required": true, "minimum": "1", "enum": 1, "not": 3, "oneOf": {}}`, `0`, ``},
		{`{"openapi": "3.0.3", "required": ["id"], "properties": {"id": {"readOnly": true}}}`, `{}`, ``},
	} {
		got := ""
		if err := validate(t, nil, mustParse(t, c[0]), c[1]); err != nil {
			got = err.Error()
		}
		if got != c[2] {
			t.Errorf("%s on %s:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

// budget is a meter that panics with itself when it is spent.
type budget struct{ steps, limit int }

func (b *budget) Alloc(int) {}
func (b *budget) Step(n int) {
	b.steps += n
	if b.limit > 0 && b.steps > b.limit {
		panic(b)
	}
}

func TestWorkIsLinear(t *testing.T) {
	nest := func(leaf string) func(int) (string, string) {
		return func(n int) (string, string) {
			return filterSchema, strings.Repeat(`{"args": [`, n) + leaf + strings.Repeat(`], "op": "or"}`, n)
		}
	}
	repeat := func(n int, format string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	for name, generate := range map[string]func(n int) (schema, value string){
		"recursive union":         nest(`{"field": "x"}`),
		"failing recursive union": nest(`{"field": 1}`),
		"unique items":            func(n int) (string, string) { return `{"uniqueItems": true}`, "[" + repeat(n, "[%d, %d], ") + "0]" },
		"doubling references": func(n int) (string, string) {
			return `{` + repeat(n, `"%d": {"allOf": [{"$ref": "#/%[2]d"}, {"$ref": "#/%[2]d"}]}, `) + `"$ref": "#/0"}`, "1"
		},
	} {
		cost := func(n int) int {
			schema, value := generate(n)
			b := &budget{limit: 1e7}
			_ = validate(t, b, mustParse(t, schema), value)
			return b.steps
		}
		if small, large := cost(50), cost(100); large > small*22/10 || large < small*18/10 {
			t.Errorf("%s: %d steps, and %d at twice the size", name, small, large)
		}
	}
}

func TestPatternPaysTheMeter(t *testing.T) {
	b := &budget{limit: 100_000}
	defer func() {
		if recover() != b {
			t.Error("the budget did not stop the match")
		}
	}()
	_ = validate(t, b, mustParse(t, `{"pattern": "^(a+)+\\1$"}`), `"`+strings.Repeat("a", 60)+`!"`)
}

func TestLongChainOfReferencesIsRefused(t *testing.T) {
	var text strings.Builder
	for i := range 2 * maxNesting {
		fmt.Fprintf(&text, `"%d": {"$ref": "#/%d"},`, i, i+1)
	}
	err := validate(t, nil, mustParse(t, "{"+text.String()+`"$ref": "#/0"}`), "1")
	if err == nil || !strings.Contains(err.Error(), "too deeply") {
		t.Errorf("got %v", err)
	}
}

func TestWantsInteger(t *testing.T) {
	s := mustParse(t, `{"$defs": {"id": {"type": ["integer", "null"]}}, "properties": {
		"ids": {"items": {"$ref": "#/$defs/id"}}, "byName": {"additionalProperties": {"$ref": "#/$defs/id"}},
		"either": {"anyOf": [{"type": "integer"}, {"type": "number"}]}, "self": {"$ref": "#"}}}`)
	for position, want := range map[string]bool{"ids 3": true, "byName x": true, "self self ids 0": true, "either": false, "ids": false, "other": false} {
		if got := s.WantsInteger(nil, strings.Fields(position)); got != want {
			t.Errorf("%s: got %v", position, got)
		}
	}
}
