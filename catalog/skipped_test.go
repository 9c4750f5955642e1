package catalog_test

import (
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog"
)

func TestScriptIsToldWhyAToolIsMissing(t *testing.T) {
	server := catalog.NewLive("my-server")
	server.SetUnavailable("it said:\n\x1b[2J"+strings.Repeat("trace ", 500)+"no licence", nil)
	api := catalog.Namespace("api", "", tool("get", ""), tool("secret", ""), catalog.Skip("upload-file", "it takes a stream"), catalog.Skip("secret-key", "no"))
	v := view(t, server, catalog.Exclude(api, "api.secret*"))
	for path, want := range map[string]string{
		"tools.my_server.ping": "tools.my_server is not available: it said: [2Jtrace",
		"my-server":            "trace no licence",
		"api.upload_file":      "tools.api.upload_file is not available: it takes a stream",
		"api.secret_key":       "there is no tool",
	} {
		_, err := v.Describe(nil, path)
		mentions(t, err, want)
	}
	for query, want := range map[string]string{"upload a file": "it takes a stream", "zebra": "no licence"} {
		page, err := v.Search(nil, catalog.Query{Query: query})
		equal(t, err, nil)
		contains(t, show(t, page), want)
	}
	_, err := v.Narrow(catalog.Matching("api.*")).Describe(nil, "my_server.ping")
	mentions(t, err, "there is no tool")
}

func TestBrokenKeywordsAreListedWithTheSkipped(t *testing.T) {
	input, err := catalog.ParseSchema([]byte(`{"properties": {"n": {"type": "int"}}}`))
	equal(t, err, nil)
	v := view(t, catalog.Raw(catalog.Spec{Name: "f", Effect: catalog.ReadOnly, Input: input, Handler: echo}))
	equal(t, v.Skipped(), []catalog.Skipped{
		{Path: "f", Reason: `the tool is mounted, but part of its schema is ignored: input.n: type "int" is not a type of JSON Schema`},
	})
}
