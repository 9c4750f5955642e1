package schema

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

type object = map[string]any

// source generates schemas and values from small alphabets, so that they often meet.
type source struct{ *rand.Rand }

func pick[T any](s source, options ...T) T { return options[s.IntN(len(options))] }

func (s source) name() string { return pick(s, "a", "b", "ab", "c") }

func (s source) several(one func() any) []any {
	items := make([]any, 1+s.IntN(3))
	for i := range items {
		items[i] = one()
	}
	return items
}

func (s source) byName(one func() any) object {
	members := object{}
	for range s.IntN(4) {
		members[s.name()] = one()
	}
	return members
}

func (s source) number() any {
	return pick[json.Number](s, "0", "1", "1.0", "-1", "2", "0.5", "1.5", "3", "1e1", "0.1", "9007199254740993", "9007199254740992")
}

func (s source) value(depth int) any {
	child := func() any { return s.value(depth - 1) }
	switch kind := s.IntN(6); {
	case depth > 0 && kind < 2:
		return s.byName(child)
	case depth > 0 && kind < 4:
		return s.several(child)[s.IntN(2):]
	}
	return pick(s, nil, true, false, "", "é😀", any(s.name()), s.number(), s.number())
}

// schema refers to definitions only below a child, so that no reference loops in place.
func (s source) schema(depth int, refs bool) any {
	if depth == 0 || s.IntN(12) == 0 {
		return pick[any](s, true, true, false, object{"type": "number"}, object{"type": "string"})
	}
	same := func() any { return s.schema(depth-1, refs) }
	child := func() any { return s.schema(depth-1, true) }
	count := func() any { return s.IntN(4) }
	names := func() any { return pick(s, []string{"a"}, []string{"b", "c"}, []string{"ab"}) }
	generators := []struct {
		keywords string
		generate func() any
	}{
		{"type", func() any {
			return pick[any](s, "integer", "number", "string", "array", "object", []string{"null", "boolean", "object"})
		}},
		{"const", func() any { return s.value(1) }},
		{"enum", func() any { return []any{s.byName(s.number), s.number(), s.name()} }},
		{"minimum maximum exclusiveMinimum exclusiveMaximum", s.number},
		{"multipleOf", func() any { return pick(s, 0.5, 2, 0.1, 3) }},
		{"minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains", count},
		{"pattern", func() any { return pick(s, "^a", "b$", "^..$") }},
		{"uniqueItems", func() any { return true }},
		{"required", names},
		{"allOf anyOf oneOf", func() any { return s.several(same) }},
		{"not if then else", same},
		{"if then else", same},
		{"items additionalItems contains additionalProperties propertyNames", child},
		{"unevaluatedItems unevaluatedProperties", child},
		{"prefixItems", func() any { return s.several(child) }},
		{"properties patternProperties", func() any { return s.byName(child) }},
		{"dependentRequired dependencies", func() any { return s.byName(names) }},
		{"dependentSchemas dependencies", func() any { return s.byName(same) }},
	}
	keywords := object{}
	for range 1 + s.IntN(3) {
		g := pick(s, generators...)
		keywords[pick(s, strings.Fields(g.keywords)...)] = g.generate()
	}
	if refs && s.IntN(5) == 0 {
		keywords["$ref"] = "#/definitions/shared"
		delete(keywords, "const") // the oracle applies it, though draft 07 says to ignore what is beside a $ref
	}
	return keywords
}

func TestAgreesWithOracle(t *testing.T) {
	s := source{rand.New(rand.NewPCG(1, 2))}
	encode := func(v any) string {
		text, _ := json.Marshal(v)
		return string(text)
	}
	verdicts := map[bool]int{}
	for range 3000 {
		draft := pick(s, "http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema")
		text := encode(object{"$schema": draft, "allOf": []any{s.schema(3, true)}, "definitions": object{"shared": s.schema(2, false)}})
		if strings.Contains(draft, "07") {
			text = strings.ReplaceAll(text, `"prefixItems"`, pick(s, `"prefixItems"`, `"items"`))
		}
		oracle, ours := compileOracle(t, text), mustParse(t, text)
		exported := string(ours.Export(Input))
		oracleOfExport := compileOracle(t, exported)
		for range 20 {
			value := s.value(3)
			want, got := oracle.Validate(value), validate(t, nil, ours, encode(value))
			verdicts[got == nil]++
			if (got == nil) != (want == nil) {
				t.Fatalf("%s on %s:\n got %v\nwant %v", text, encode(value), got, want)
			}
			if got := oracleOfExport.Validate(value); (got == nil) != (want == nil) {
				t.Fatalf("%s, exported as %s, on %s:\n got %v\nwant %v", text, exported, encode(value), got, want)
			}
		}
	}
	if min(verdicts[true], verdicts[false]) < 10_000 {
		t.Errorf("the verdicts are lopsided: %v", verdicts)
	}
}

func compileOracle(t *testing.T, text string) *jsonschema.Schema {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:test", doc); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:test")
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}
