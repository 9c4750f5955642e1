package schema

import (
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/wire/plain"
)

// admit gives the error, or else the input as the tool gets it and the warning.
func admit(t *testing.T, schema, input string, how Admission) string {
	t.Helper()
	n, err := plain.ParseJSON([]byte(input), nil)
	if err != nil {
		t.Fatal(err)
	}
	if how.Sketch {
		blankOut(n)
	}
	admitted, err := mustParse(t, schema).Admit(nil, n, how)
	switch {
	case err != nil:
		return "refused " + err.Error()
	case admitted.Changed:
		return "changed to " + string(n.AppendJSON(nil))
	case admitted.Warning != "":
		return "warned " + admitted.Warning
	}
	return "ok"
}

func TestAdmit(t *testing.T) {
	const (
		edit = `{"required": ["path"], "properties": {"path": {"type": "string"}, "dryRun": {"type": "boolean"}, "note": {"type": ["string", "null"]},
			"edits": {"items": {"$ref": "#/$defs/E"}}}, "$defs": {"E": {"properties": {"newText": {"type": "string"}, "created_at": {}, "line2": {}, "id": {}}}}}`
		tagged = `{"oneOf": [{"properties": {"op": {"const": "drop"}}}, {"properties": {"op": {"const": "edit"}, "dryRun": {"type": "boolean"}}}]}`
	)
	for _, c := range []struct{ schema, input, read, write string }{
		{edit, `{"path": "a", "dryRun": true}`, "ok", "ok"},
		{edit, `{"path": "a", "dry_run": true}`, `refused input: unknown property "dry_run". Did you mean "dryRun"?`, "refused"},
		{edit, `{"path": "a", "dryRun": false, "DRY-RUN": true}`, "refused", "refused"},
		{edit, `{"path": "a", "edits": [{}, {"newTxet": ""}]}`, `refused input.edits[1]: unknown property "newTxet". Did you mean "newText"?`, "refused"},
		{edit, `{"path": "a", "edits": [{"created_by": 1, "updated_at": 1, "line3": 1, "id": 1, "ids": [], "colour": 1}]}`, "ok", "ok"},
		{edit, `{"path": "a", "force": true}`, `warned input: unknown property "force". The tool takes "path", "dryRun"`, `refused input: unknown property "force"`},
		{`{"properties": {}}`, `{"dryRun": true}`, "warned", "refused"},
		{tagged, `{"op": "edit", "dryRun": true}`, "ok", "ok"},
		{tagged, `{"op": "drop", "dryRun": true}`, "warned", "refused"},
		{`{"allOf": [{"properties": {"a": {}}}, {"properties": {"b": {}}}], "required": ["c"]}`, `{"a": 1, "b": 1, "c": 1}`, "ok", "ok"},
		{`{"anyOf": [{"properties": {"name": {}}}, {"type": "null"}]}`, `{"nmae": 1}`, "refused", "refused"},

		{`{"type": "object"}`, `{"a": 1}`, "ok", "ok"},
		{`{"properties": {"name": {}}, "additionalProperties": true}`, `{"Name": 1}`, "ok", "ok"},
		{`{"properties": {"name": {}}, "unevaluatedProperties": {}}`, `{"Name": 1}`, "ok", "ok"},
		{`{"properties": {"name": {}}, "patternProperties": {"^x-": {}}}`, `{"x-a": 1}`, "ok", "ok"},
		{`{"anyOf": [{"properties": {"name": {}}}, {"type": "object"}]}`, `{"Name": 1}`, "ok", "ok"},
		{`{"properties": {"name": {}}, "allOf": [{"$ref": "other.json"}]}`, `{"age": 1}`, "ok", "ok"},

		{edit, `{"path": "a", "dryRun": null, "note": null, "edits": [{"newText": null}]}`, `changed to {"path":"a","note":null,"edits":[{}]}`, "refused input.dryRun: expected boolean, got null. To give no value, leave"},
		{edit, `{"path": null}`, "refused input.path: expected string, got null", "refused"},
		{`{"items": {"type": "string"}}`, `[null]`, "refused", "refused"},
		{`{"properties": {"a": {"type": "string"}, "b": {"type": "string"}}}`, `{"a": null, "b": 1}`, "refused input.b", "refused input.a"},
		{`{"properties": {"a": {"type": "INTEGER"}}}`, `{"a": "1"}`, "refused input.a: expected integer", "refused"},
	} {
		for how, want := range map[Admission]string{{}: c.read, {Write: true}: c.write, {Sketch: true}: c.read, {Write: true, Sketch: true}: c.write} {
			if got := admit(t, c.schema, c.input, how); !strings.HasPrefix(got, want) {
				t.Errorf("%s, %+v:\n got %s\nwant %s", c.input, how, got, want)
			}
		}
	}
	// A blank may be undefined, or the tag of any branch.
	for schema, sketch := range map[string]string{edit: `{"path": "a", "dry_run": "?"}`, tagged: `{"op": "?", "dryRun": true}`} {
		if got := admit(t, schema, sketch, Admission{Write: true, Sketch: true}); got != "ok" {
			t.Errorf("%s: %s", sketch, got)
		}
	}
}

func TestAuditFindsBrokenKeywords(t *testing.T) {
	for schema, want := range map[string]string{
		`{"type": "OBJECT", "properties": {"type": {"type": "STRING", "enum": null, "example": 1, "x-nullable": true}}}`: "",
		`{"properties": {"n": {"type": ["int", "null"]}}}`:                                                               `input.n: type ["int","null"] is not a type of JSON Schema`,
		`{"items": {"minItems": "1"}}`:                                                                                   `input[]: minItems "1" is not a count`,
		`{"anyOf": [{"pattern": "("}]}`:                                                                                  `input: pattern "(" is not a regular expression`,
		`{"properties": {"a": {"$ref": "#/b"}, "c": {"$ref": "#"}}}`:                                                     `input.a: $ref "#/b" points to nothing in the document`,
		`{"properties": {"a": "string"}}`:                                                                                `input: properties {"a":"string"} is not an object of schemas`,
		`{"any_of": []}`:                                                                                                 `input: "any_of" is not a keyword, though "anyOf" is`,
	} {
		found := new(Audit).Broken(mustParse(t, schema), Input)
		if got := strings.Join(found, "; "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", schema, got, want)
		}
	}
}
