package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/openapi"
)

// unused is a base URL for documents whose tools are never called.
var unused = openapi.Options{BaseURL: "http://127.0.0.1:1"}

func TestNamesAndEffects(t *testing.T) {
	tools := view(t, []byte(`
openapi: 3.2
paths:
  x-note: {get: {}}
  /pets/{id}:
    parameters: [{name: id, in: path}]
    get: {}
    head: {operationId: pets/has}
    put: {operationId: pets/has}
    query: {operationId: get_pets_by_id}
    additionalOperations: {COPY: {}}
  /alias: {$ref: "#/components/pathItems/shared", post: {}}
components: {pathItems: {shared: {get: {}}}}`), unused)
	var got []string
	for tool := range tools.Tools() {
		got = append(got, fmt.Sprint(strings.TrimPrefix(tool.Spelling(), "tools.api."), " ", tool.Effect()))
	}
	equal(t, strings.Join(got, ", "), "copy_pets_by_id writes, get_alias read-only, get_pets_by_id writes, "+
		"get_pets_by_id_2 read-only, pets_has read-only, post_alias writes, put_pets_by_id writes")
}

func TestNullInADocumentIsLeftOut(t *testing.T) {
	tools := view(t, []byte(`
openapi: 3.1.0
paths:
  /:
    post:
      summary: null
      description: null
      requestBody: null
      security: null
      parameters: [{name: a, in: query, description: null, style: null, schema: null, content: null}, {name: "", in: header}]`), unused)
	equal(t, tools.Find("api.post").Signature(), "/** POST / @writes */\ntools.api.post(input?: { a?: unknown }): Promise<unknown>")
}

func TestWhatIsSkippedAndWhy(t *testing.T) {
	for item, want := range map[string]string{
		`{$ref: other.yaml}`: "outside the document",
		`{trace: {}}`:        "TRACE /a: its method",
		`{get: {parameters: [{$ref: "#/nothing"}]}}`:                    "points to nothing",
		`{get: {parameters: [{name: a, in: body}]}}`:                    "not a parameter location",
		`{get: {parameters: [{name: "a b", in: header}]}}`:              "name is not valid",
		`{get: {parameters: [{name: a, in: header, style: form}]}}`:     "not defined for a header",
		`{get: {parameters: [{name: a, in: query, style: matrix}]}}`:    "not defined for a query",
		`{get: {servers: [{url: /v1}]}}`:                                "set a base URL",
		`{get: {servers: [{url: "http://{host}"}]}}`:                    `variable "host" has no value`,
		`{get: {responses: {200: {content: {text/event-stream: {}}}}}}`: "stream of events",
		`{get: {operationId: "a\nb"}}`:                                  "not printable",
	} {
		tools := view(t, []byte("openapi: 3.1.0\nservers: [{url: "+unused.BaseURL+"}]\npaths: {/fine: {get: {}}, /a: "+item+"}"), openapi.Options{})
		if skipped := tools.Skipped(); len(skipped) != 1 || !strings.Contains(skipped[0].Reason, want) || tools.Find("api.get_fine") == nil {
			t.Errorf("%s: skipped %v, want %s", item, skipped, want)
		}
	}
}

func TestDocumentsThatAreRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for document, want := range map[string]string{
		"\ufeff\r\n":         "empty",
		"# a comment":        "empty",
		`{"swagger": "2.0"}`: "convert it",
		"openapi: 3.10.0":    "not supported",
		"just text":          "not an OpenAPI document",
		"{\n\"openapi\": }":  "line 2",
		"a: [\nb: }":         "yaml",
		"a: &a [*a]":         "contains itself",
		bomb:                 "aliases",
	} {
		_, err := openapi.Load("api", []byte(document), unused)
		contains(t, fmt.Sprint(err), want)
	}
}

func TestOptionsThatAreRefused(t *testing.T) {
	for want, options := range map[string]openapi.Options{
		"not an absolute http":  {BaseURL: "localhost:80"},
		`the variable "regoin"`: {ServerVariables: map[string]string{"regoin": "eu"}},
		"an origin to follow":   {FollowOrigins: []string{"https://example.com/files"}},
		`header "X-A"`:          {Headers: map[string]string{"X-A": "1\nX-B: 2"}},
		"a user or a query":     {BaseURL: "http://me:pw@localhost"},
		`schemes are ["token" `: {Credentials: map[string]openapi.Secret{"tokn": fixed("x")}},
	} {
		_, err := openapi.Load("api", []byte("openapi: 3.0.0"+secured), options)
		contains(t, fmt.Sprint(err), want)
	}
}

func TestYAMLReadsAsItsJSON(t *testing.T) {
	signature := func(document string) string {
		return view(t, []byte("\ufeff"+strings.ReplaceAll(document, "\n", "\r\n")), unused).Find("api.get").Signature()
	}
	got := signature(`openapi: 3.0.3
x-base: &base {name: a, in: query, description: From the anchor}
paths:
  /:
    get:
      parameters:
        - <<: *base
          name: b
          required: True
          schema: {enum: [yes, 2024-01-02, 0x10, 9007199254740993, .5, ~]}`)
	contains(t, got, "From the anchor")
	equal(t, got, signature(`{"openapi": "3.0.3", "paths": {"/": {"get": {"parameters": [
		{"name": "b", "in": "query", "description": "From the anchor", "required": true,
		 "schema": {"enum": ["yes", "2024-01-02", 16, 9007199254740993, 0.5, null]}}]}}}}`))
}

func FuzzLoad(f *testing.F) {
	const upload = `paths: {/: {post: {requestBody: {content: {"*/*": {}, multipart/form-data: {
  encoding: {f: {contentType: image/png}}, schema: {allOf: [{properties: {f: {items: {format: binary}}}}]}}}}}}}`
	for _, document := range []string{secured, anyReply, jsonReply, writes, upload} {
		f.Add("openapi: 3.1.0\n" + document)
	}
	f.Fuzz(func(t *testing.T, document string) {
		if api, err := openapi.Load("api", []byte(document), unused); err == nil {
			if _, err := catalog.New(api); err != nil {
				t.Errorf("a document that loads fails the catalog: %v", err)
			}
		}
	})
}
