package schema

import (
	"fmt"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"
)

var ample = Room{Input: 5000, Output: 5000}

func outputType(s *Schema, room Room) string {
	text := strings.TrimPrefix(Signature("f", nil, s, room), "f(input?: unknown): Promise<")
	first, rest, _ := strings.Cut(text+"\n", ">\n")
	return strings.TrimSpace(first + "\n" + rest)
}

func TestTypes(t *testing.T) {
	for schema, want := range map[string]string{
		`true`:                                  `unknown`,
		`false`:                                 `never`,
		`{"type": ["null", "integer"]}`:         `number | null`,
		`{"enum": ["a\n", 1], "nullable":true}`: `"a\n" | 1 | null`,
		`{"type": "object"}`:                    `Record<string, unknown>`,
		`{"additionalProperties": {"type": "string"}}`:                                         `Record<string, string>`,
		`{"items": {"anyOf": [{"type": "string"}, {"type": "null"}]}}`:                         `(string | null)[]`,
		`{"prefixItems": [{"type": "string"}, {"const": 1}], "minItems": 1, "items": false}`:   `[string, 1?]`,
		`{"properties": {"z": {}, "a-b": {"$ref": "#/nowhere"}}, "required": ["z", "y"]}`:      `{ z: unknown; "a-b"?: unknown; y: unknown }`,
		`{"type": "object", "allOf": [{"required": ["a"]}, {"required": ["b"]}]}`:              `({ a: unknown } & { b: unknown })`,
		`{"items": {"$ref": "#/$defs/id"}, "$defs": {"id": {"type": "string"}}}`:               `string[]`,
		`{"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/a"}}}`:                         `unknown`,
		`{"items": {"$ref": "#/$defs/a-b"}, "$defs": {"a-b": {"items": {"$ref": "#/items"}}}}`: "AB[]\ntype AB = AB[]",
		`{"properties": {"at": {"type": "string", "description": "Ends */ a\ncomment.", "format": "date", "default": "*/"}}}`: `{
  /** Ends *\/ a comment. @default "*\/" @format date */
  at?: string;
}`,
	} {
		if got := outputType(mustParse(t, schema), ample); got != want {
			t.Errorf("%s:\n got %s\nwant %s", schema, got, want)
		}
	}
}

func TestParameter(t *testing.T) {
	for schema, want := range map[string]string{
		`{"type": "object", "additionalProperties": false}`: `f()`,
		`{"properties": {"a": {}}}`:                         `f(input?: { a?: unknown })`,
		`{"required": ["a"]}`:                               `f(input: { a: unknown })`,
	} {
		if got := Signature("f", mustParse(t, schema), nil, ample); got != want+": Promise<unknown>" {
			t.Errorf("%s: got %s", schema, got)
		}
	}
}

func TestLargeTypeLosesItsInnerLevelsFirst(t *testing.T) {
	var wide strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&wide, `"p%d": {"$ref": "#"},`, i)
	}
	s := mustParse(t, `{"properties": {"id": {"type": "string", "description": "An id."}, "wide": {"properties": {`+wide.String()+`"last": {}}}}}`)
	if got, want := outputType(s, ample), "{ id?: string; wide?: object }"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := outputType(s.rules().propertyByName["wide"], ample); !strings.HasSuffix(got, "p59?: object; /* 941 more */ }") {
		t.Errorf("got %s", got)
	}
}

type tree struct {
	Name     string `json:"name"`
	Children []tree `json:"children,omitempty"`
}

type left struct{ Clash, Hidden, Left int }
type right struct{ Clash, Right int }

func TestGoTypes(t *testing.T) {
	type list []list
	type knot struct{ Next struct{ *knot } }
	for _, c := range []struct {
		value any
		want  string
	}{
		{tree{}, "Tree\ntype Tree = { name: string; children?: Tree[] }"},
		{list{}, "List\ntype List = List[]"},
		{knot{}, "{ Next: Type }\ntype Type = { Next?: Type }"},
		{[]byte{}, "string"},
		{[2]byte{}, "number[]"},
		{map[int]*time.Time{}, "Record<string, string | null>"},
		{struct {
			left
			*right
			Hidden  bool
			N       int64 `json:"n,string"`
			Skipped int   `json:"-"`
			Big     *big.Int
			Address netip.Addr
			Any     any
		}{}, "{ Left: number; Right?: number; Hidden: boolean; n: string; Big: number | null; Address: string; Any: unknown }"},
	} {
		s, err := For(reflect.TypeOf(c.value), Output)
		if got := outputType(s.Schema, ample); err != nil || got != c.want {
			t.Errorf("%T: %v\n got %s\nwant %s", c.value, err, got, c.want)
		}
	}
	for _, value := range []any{struct{ C chan int }{}, map[bool]int{}, []fmt.Stringer{}} {
		if _, err := For(reflect.TypeOf(value), Input); err == nil {
			t.Errorf("%T has a schema", value)
		}
	}
}
