package openapi_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog/openapi"
)

func withParameter(t *testing.T, fields string) fixture {
	t.Helper()
	path := "/"
	if strings.Contains(fields, "in: path") {
		path = "/{color}"
	}
	return serve(t, fmt.Sprintf(`paths: {"%s": {get: {operationId: op, parameters: [{name: color, %s}]}}}`, path, fields), openapi.Options{}, nil)
}

func (f fixture) wire(value string) string {
	f.Helper()
	r := f.sent("op", `{"color":`+value+`}`)
	return cmp.Or(r.Header.Get("Color"), r.Header.Get("Cookie"), strings.TrimLeft(r.RequestURI, "/?"))
}

// The specification's table of style examples; "" is a case that it leaves undefined.
func TestStyleExamples(t *testing.T) {
	values := [3]string{`"blue"`, `["blue","black","brown"]`, `{"R":100,"G":200,"B":150}`}
	for fields, wants := range map[string][3]string{
		"in: path, style: matrix":                {";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"},
		"in: path, style: matrix, explode: true": {";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"},
		"in: path, style: label":                 {".blue", ".blue,black,brown", ".R,100,G,200,B,150"},
		"in: path, style: label, explode: true":  {".blue", ".blue.black.brown", ".R=100.G=200.B=150"},
		"in: path":                               {"blue", "blue,black,brown", "R,100,G,200,B,150"},
		"in: path, explode: true":                {"blue", "blue,black,brown", "R=100,G=200,B=150"},
		"in: header":                             {"blue", "blue,black,brown", "R,100,G,200,B,150"},
		"in: header, explode: true":              {"blue", "blue,black,brown", "R=100,G=200,B=150"},
		"in: query, explode: false":              {"color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"},
		"in: query":                              {"color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"},
		"in: query, style: spaceDelimited":       {"", "color=blue%20black%20brown", "color=R%20100%20G%20200%20B%20150"},
		"in: query, style: pipeDelimited":        {"", "color=blue%7Cblack%7Cbrown", "color=R%7C100%7CG%7C200%7CB%7C150"},
		"in: query, style: deepObject":           {"", "", "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"},
		"in: cookie, style: cookie":              {"color=blue", "color=blue; color=black; color=brown", "R=100; G=200; B=150"},
	} {
		f := withParameter(t, fields)
		for i, want := range wants {
			if want != "" {
				equal(t, f.wire(values[i]), want)
			}
		}
	}
}

func TestEncoding(t *testing.T) {
	for _, c := range [][3]string{
		{"in: path", `"a/b?c#d %é"`, "a%2Fb%3Fc%23d%20%25%C3%A9"},
		{"in: path", `"%2e%2e"`, "%252e%252e"},
		{"in: path", `9007199254740993`, "9007199254740993"},
		{"in: path, style: matrix", `""`, ";color"},
		{"in: path, allowReserved: true", `"a:b/c?%20%"`, "a:b%2Fc%3F%20%25"},
		{"in: query", `"a&b=c+d"`, "color=a%26b%3Dc%2Bd"},
		{"in: query", `null`, ""},
		{"in: query, schema: {type: integer}", `null`, ""},
		{"in: header", `null`, ""},
		{"in: query, content: {application/json: {}}", `null`, ""},
		{"in: query", `[]`, ""},
		{"in: query", `{"a":null,"b":[1,2],"c":{"d":3}}`, "b=1&b=2&c%5Bd%5D=3"},
		{"in: query", `[{"a":1}]`, "color%5B0%5D%5Ba%5D=1"},
		{"in: query, style: deepObject", `["a","b"]`, "color%5B0%5D=a&color%5B1%5D=b"},
		{"in: query, style: deepObject", `{"a":{"b":[1],"c":null}}`, "color%5Ba%5D%5Bb%5D%5B0%5D=1"},
		{"in: query, style: deepObject", `7`, "color=7"},
		{"in: query", `false`, "color=false"},
		{"in: query, explode: false", `["a,b","c"]`, "color=a%2Cb,c"},
		{"in: query, allowReserved: true", `"a/b?c&d#e"`, "color=a/b?c%26d%23e"},
		{"in: query, content: {application/json: {}}", `{"lat":40.6}`, "color=%7B%22lat%22%3A40.6%7D"},
		{"in: querystring, content: {application/json: {}}", `{"a":[1]}`, "%7B%22a%22%3A%5B1%5D%7D"},
		{"in: querystring, content: {application/x-www-form-urlencoded: {}}", `{"foo":"a + b","bar":true}`, "foo=a+%2B+b&bar=true"},
		{"in: header", `"a b, %20"`, "a b, %20"},
		{"in: cookie", `"Hello, world!; x=1"`, "color=Hello%2C%20world%21%3B%20x%3D1"},
	} {
		equal(t, withParameter(t, c[0]).wire(c[1]), c[2])
	}
}

func TestValuesThatCannotBeSentExactly(t *testing.T) {
	for _, c := range [][3]string{
		{"in: path", `""`, "cannot be empty"},
		{"in: path", `[]`, "cannot be empty"},
		{"in: path", `"."`, "cannot be empty"},
		{"in: path", `".."`, "cannot be empty"},
		{"in: path", `"../admin"`, "between slashes"},
		{"in: path", `"a\\..\\b"`, "between slashes"},
		{"in: path", `"..;x"`, "between slashes"},
		{"in: path, style: label", `"."`, "cannot be empty"},
		{"in: path, allowReserved: true", `"%2e%2E"`, "cannot be empty"},
		{"in: path, style: label, explode: true", `[1.5]`, "separates"},
		{"in: header", `"a\r\nX-Admin: 1"`, "line break"},
		{"in: header", `["a,b"]`, "separates"},
		{"in: cookie, style: cookie", `"a; admin=1"`, "semicolon"},
		{"in: query, style: pipeDelimited", `["a|b"]`, "separates"},
		{"in: query, explode: false", `[[1]]`, "an array inside"},
		{"in: header", `{"a":{}}`, "an object inside"},
		{"in: query, style: deepObject", `{"":1}`, "empty"},
		{"in: query, style: deepObject", `{"` + strings.Repeat("k", 1<<20) + `":[` + strings.Repeat("1,", 100_000) + `1]}`, "too many fields"},
		{"in: query, style: deepObject", `{"a][b":1}`, "brackets"},
	} {
		withParameter(t, c[0]).refuses("op", `{"color":`+c[1]+`}`, c[2])
	}
}

func TestAValueCannotSpellAnotherRoute(t *testing.T) {
	f := serve(t, `
paths:
  /users/{id}/{a}.{b}: {parameters: &p [{name: id, in: path}, {name: a, in: path}, {name: b, in: path}], get: {operationId: file}}
  /users/{id}: {parameters: *p, get: {operationId: get}, delete: {operationId: remove}}
  /users/@all: {delete: {operationId: removeAll}}`, openapi.Options{}, nil)
	f.refuses("remove", `{"id":"@all"}`, "removeAll")
	f.refuses("file", `{"id":1,"a":".","b":""}`, "cannot be empty")
	equal(t, f.sent("get", `{"id":"@all"}`).RequestURI, "/users/%40all")
	equal(t, f.sent("removeAll", `{}`).Method, "DELETE")
}

func TestAnEmptyPathValue(t *testing.T) {
	f := serve(t, `
paths:
  /{repo}/contents/{path}: {parameters: &p [{name: repo, in: path}, {name: path, in: path}], get: {operationId: read}, delete: {operationId: remove}}
  /{repo}/issues/{path}: {parameters: *p, get: {operationId: issue}}
  /{name}/issues: {parameters: [{name: name, in: path}], post: {}}`, openapi.Options{}, nil)
	equal(t, f.sent("read", `{"repo":"r","path":""}`).RequestURI, "/r/contents/")
	f.refuses("read", `{"repo":"","path":"a"}`, "cannot be empty")
	f.refuses("remove", `{"repo":"r","path":""}`, "cannot be empty")
	f.refuses("issue", `{"repo":"r","path":""}`, "cannot be empty")
}

func TestInputFields(t *testing.T) {
	f := serve(t, `
servers: [{url: "LOOPBACK/{version}/{area}/", variables: {version: {default: v1}, area: {default: eu}}}]
paths:
  "/my things/{id}?fixed=1#variant":
    parameters: [{$ref: "#/components/parameters/id"}, {name: page, in: query, required: true}]
    post:
      operationId: op
      parameters: [{name: page, in: query}, {name: id, in: query}, {name: body, in: query}, {name: Host, in: header}, {name: x-version, in: header}]
      requestBody: {content: {application/xml: {}, application/merge-patch+json: {}}}
components: {parameters: {id: {name: id, in: path, schema: {type: integer}}}}`,
		openapi.Options{ServerVariables: map[string]string{"area": "us"}, Headers: map[string]string{"X-Version": "2"}}, nil)
	r := f.sent("op", `{"path_id":1,"query_id":2,"query_body":3,"body":{"z":9007199254740993,"a":null}}`)
	equal(t, r.RequestURI, "/v1/us/my%20things/1?fixed=1&id=2&body=3")
	equal(t, r.Header.Get("X-Version")+" "+r.Header.Get("Content-Type")+" "+r.body, `2 application/merge-patch+json {"z":9007199254740993,"a":null}`)
	f.refuses("op", `{"path_id":"1"}`, "integer")
	f.refuses("op", `{"path_id":1,"Host":"x"}`, "Host")
	f.refuses("op", `{"path_id":1,"x-version":"1"}`, "x-version")
}

func TestADelimitedListThatIsExplodedRepeatsItsName(t *testing.T) {
	f := serve(t, "paths: {/: {get: {parameters: [{name: a, in: query, style: pipeDelimited, explode: true}]}}}", openapi.Options{}, nil)
	equal(t, f.sent("get", `{"a":[1,2]}`).RequestURI, "/?a=1&a=2")
}
