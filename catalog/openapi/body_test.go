package openapi_test

import (
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog/openapi"
)

// withBody serves an operation called op, whose body has the given "content".
func withBody(t *testing.T, method, content string) fixture {
	t.Helper()
	return serve(t, fmt.Sprintf(`
paths: {/: {%s: {operationId: op, requestBody: {required: true, content: {%s}}}}}
components:
  schemas:
    Cat: {type: object, required: [kind, lives], properties: {kind: {type: string}, lives: {type: integer}}}
    Dog: {type: object, required: [kind, bark], properties: {kind: {type: string}, bark: {type: string}}}
    Upload: {allOf: [{required: [doc], properties: {doc: {type: string, format: binary}, more: {type: array, items: {format: binary}}}}]}`,
		method, content), openapi.Options{}, nil)
}

// shown gives the type and the body of a request, with a form decoded.
func (r received) shown() string {
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch mediaType {
	case "application/x-www-form-urlencoded":
		decoded, _ := url.QueryUnescape(r.body)
		return "form " + decoded
	case "multipart/form-data":
		text := "parts"
		for parts := multipart.NewReader(strings.NewReader(r.body), params["boundary"]); ; {
			part, err := parts.NextPart()
			if err != nil {
				return text
			}
			content, _ := io.ReadAll(part)
			label := strings.Fields(part.FileName() + " " + part.Header.Get("Content-Type"))
			text += fmt.Sprintf(" %s%s=%s", part.FormName(), label, content)
		}
	}
	return mediaType + " " + r.body
}

func TestWhatABodyIsSentAs(t *testing.T) {
	const (
		form    = "application/x-www-form-urlencoded: "
		parts   = "multipart/form-data: "
		object  = "{schema: {type: object}}"
		patches = "application/json-patch+json: " + object + ", application/strategic-merge-patch+json: {}, application/merge-patch+json: " + object
		upload  = `{schema: {$ref: "#/components/schemas/Upload"}}`
		bytes   = "new Uint8Array([0, 255])"
		png     = "new Uint8Array([137, 80, 78, 71, 13, 10, 26, 10])"
	)
	for _, c := range [][4]string{
		{"post", form + "{}", `{ 'a"': "x &+y", tags: [1, true], none: null }`, `form a"=x &+y&tags=1&tags=true&none=`},
		{"post", form + "{}", `{ lines: [{ sku: "p1", n: 2n ** 60n }], o: { k: [1] } }`, "form lines[0][sku]=p1&lines[0][n]=1152921504606846976&o[k][0]=1"},
		{"post", form + "{encoding: {ids: {explode: false}, e: {style: deepObject}, m: {style: deepObject}}}", `{ ids: [1, 2], e: ["a"], m: "" }`, "form ids=1,2&e[0]=a&m="},
		{"post", form + "{schema: {properties: {a: {}}}, encoding: {b: {contentType: application/json}}}", `{ a: { k: 1 }, b: { k: 2 } }`, `form a={"k":1}&b={"k":2}`},
		{"post", form + "{schema: {type: string}}", `"a=1"`, "form a=1"},
		{"post", form + upload, `{ doc: ` + bytes + ` }`, "parts doc[doc application/octet-stream]=\x00\xff"},

		{"post", parts + "{encoding: {deep: {style: deepObject}}}", `{ 'a"\n': 1234567.5, o: { k: 1 }, deep: { k: ["v +"] }, none: null }`,
			`parts a%22%0A[]=1234567.5 o[application/json]={"k":1} deep[k][0][]=v +`},
		{"post", parts + upload, `{ doc: "text", more: [{ name: "a.png", data: ` + bytes + ` }, { name: "b", type: "text/csv", data: "é" }] }`,
			"parts doc[doc application/octet-stream]=text more[a.png image/png]=\x00\xff more[b text/csv]=é"},
		{"post", parts + "{schema: {properties: {file: {type: string}, b: {format: byte}}}}", `{ file: { name: "a", data: "x" }, b: ` + bytes + ` }`,
			"parts file[a application/octet-stream]=x b[]=AP8="},
		{"post", parts + "{schema: {properties: {a: {type: object}}}}", `{ a: { name: "n", data: "d" } }`, `parts a[application/json]={"name":"n","data":"d"}`},
		{"post", parts + "{encoding: {a: {contentType: 'image/gif, image/png'}}}", `{ a: "x" }`, "parts a[a image/gif]=x"},
		{"post", parts + "{schema: {type: string, format: binary}}", `{ name: "a", data: "x" }`, "parts file[a application/octet-stream]=x"},
		{"post", "application/json: " + object + ", " + parts + upload, `{ a: 1 }`, `application/json {"a":1}`},
		{"post", "application/json: " + object + ", " + parts + upload, `{ doc: "x" }`, "parts doc[doc application/octet-stream]=x"},

		{"patch", patches, `{ a: null }`, `application/merge-patch+json {"a":null}`},
		{"patch", patches, `[{ op: "remove", path: "/a" }]`, `application/json-patch+json [{"op":"remove","path":"/a"}]`},
		{"patch", `application/merge-patch+json: {schema: {$ref: "#/components/schemas/Cat"}}`, `{ lives: null }`, `application/merge-patch+json {"lives":null}`},
		{"post", "application/json-patch+json: {}, application/json: {}", `[1]`, "application/json [1]"},
		{"post", "application/json: " + object + ", text/plain: {}", `"a"`, "text/plain a"},
		{"post", "application/json: {}", bytes, `application/json "AP8="`},
		{"get", "application/json: {}", `{ q: 1 }`, `application/json {"q":1}`},

		{"put", "application/xml: " + object, `"<a/>"`, "application/xml <a/>"},
		{"put", "application/octet-stream: {}", bytes, "application/octet-stream \x00\xff"},
		{"put", "application/octet-stream: {}", `"AP8="`, "application/octet-stream AP8="},
		{"put", "application/octet-stream: {}", `{ type: "application/zip", data: "z" }`, "application/zip z"},
		{"put", "image/jpeg: {}, image/png: {}", png, "image/png \x89PNG\r\n\x1a\n"},
		{"put", `"*/*": {}`, png, "image/png \x89PNG\r\n\x1a\n"},
		{"put", `"*/*": {}`, `{ data: 1 }`, `application/json {"data":1}`},
		{"put", `"": {}`, `1`, "application/json 1"},
	} {
		equal(t, withBody(t, c[0], c[1]).sentBy("op({ body: "+c[2]+" })").shown(), c[3])
	}
}

func TestBodiesThatAreRefused(t *testing.T) {
	const pets = `application/json: {schema: {oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}],
		discriminator: {propertyName: kind, mapping: {hound: "#/components/schemas/Dog"}}}}`
	for _, c := range [][3]string{
		{"application/x-www-form-urlencoded: {}", `[1]`, "takes an object"},
		{"application/json: {schema: {type: object}}, application/xml: {schema: {type: object}}", `"{}"`, "expected object"},
		{"application/xml: {schema: {type: object}}", `{}`, "expected string"},
		{"application/merge-patch+json: {schema: {properties: {a: {items: {required: [id]}}}}}", `{"a":[{}]}`, `missing required property "id"`},
		{"image/png: {}", `{"type":"text/html","data":""}`, "not one that the operation takes"},
		{`"*/*": {schema: {format: binary}}`, `{"type":"application/x-www-form-urlencoded","data":"_method=DELETE"}`, "not one that the operation takes"},
		{"multipart/form-data: {}", `{"a":{"name":"n","type":"a/b\r\nX: 1","data":""}}`, "not a media type"},
		{strings.ReplaceAll(pets, "\t", " "), `{"kind":"hound"}`, `input.body: missing required property "bark"`},
		{strings.ReplaceAll(pets, "\t", " "), `{"kind":"Cat","bark":1}`, `input.body: missing required property "lives"`},
	} {
		withBody(t, "post", c[0]).refuses("op", `{"body":`+c[1]+`}`, c[2])
	}
}

func TestAValueMayFitSeveralAlternatives(t *testing.T) {
	f := withBody(t, "post", `application/json: {schema: {additionalProperties: false, oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}]}}`)
	const both = `{"kind":"Cat","lives":9,"bark":"no"}`
	equal(t, f.sent("op", `{"body":`+both+`}`).body, both)
}

func TestASignatureShowsHowToGiveAFile(t *testing.T) {
	f := withBody(t, "post", `multipart/form-data: {schema: {$ref: "#/components/schemas/Upload"}}`)
	contains(t, f.tools.Find("api.op").Signature(), "doc: Uint8Array | string | {\n      name: string;\n      type?: string;")
	contains(t, withBody(t, "put", "text/xml: {}").tools.Find("api.op").Signature(), "sent as text/xml")
}
