package openapi_test

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/openapi"
)

const (
	anyReply  = `paths: {/: {get: {}, post: {}}}`
	jsonReply = `paths: {/: {get: {responses: {200: {content: {application/xml: {}, application/json: {schema: {type: object}}}}, 204: {}}}}}`
)

func replying(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(cmp.Or(status, http.StatusOK))
		io.WriteString(w, body)
	}
}

func TestWhatACallGives(t *testing.T) {
	for _, c := range [][4]string{
		{anyReply, "application/problem+json; charset=utf-8", "\ufeff" + `{"z":9007199254740993,"a":1}`, `JSON {"z":9007199254740993,"a":1}`},
		{anyReply, "text/plain", `{"a":1}`, `JSON "{\"a\":1}"`},
		{jsonReply, "text/plain", `{"a":1}`, `JSON {"a":1}`},
		{anyReply, "text/csv", "", `JSON ""`},
		{anyReply, "application/json", "", `JSON null`},
		{anyReply, "image/png", "abc", "CBOR \x43abc"},
		{anyReply, "text/plain", "\xff", "CBOR \x41\xff"},
	} {
		data, err := serve(t, c[0], openapi.Options{}, replying(0, c[1], c[2])).call("get", "{}")
		if got := fmt.Sprintf("%v %s", data.Format, data.Bytes); got != c[3] || err != nil {
			t.Errorf("%q: got %q, %v", c, got, err)
		}
	}
}

func TestRepliesAreHeldToTheirSchema(t *testing.T) {
	for _, unchecked := range []bool{false, true} {
		f := serve(t, jsonReply, openapi.Options{UncheckedReplies: unchecked}, nil)
		equal(t, f.sent("get", "{}").Header.Get("Accept"), "application/json")
		for reply, valid := range map[string]bool{"{}": true, "null": true, "[]": unchecked} {
			if err := f.tools.Find("api.get").ValidateOutput(nil, boundary.Data{Bytes: []byte(reply)}); (err == nil) != valid {
				t.Errorf("unchecked %v, %s: %v", unchecked, reply, err)
			}
		}
	}
}

func TestFailures(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		`HTTP 404 Not Found: {"message":"100% gone"}`: replying(404, "application/json", `{"message":"100% gone"}`),
		"é… (4001 more bytes)":                        replying(500, "text/html", "a"+strings.Repeat("é", 3000)),
		"not the JSON that it claims to be: <html>":   replying(0, "application/json", "<html>"),
		"HTTP 429 Too Many Requests (retry after 300 s)": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", "300")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"larger than the limit of 10000 bytes": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			packed.Write(make([]byte, 1<<20))
			packed.Close()
		},
		"redirected more than 10 times": http.RedirectHandler("/", http.StatusFound).ServeHTTP,
	} {
		contains(t, serve(t, anyReply, openapi.Options{MaxReplyBytes: 10_000}, handler).failure("get", "{}"), want)
	}
}

func TestARedirectDoesNotPassAReadOffAsAWrite(t *testing.T) {
	f := serve(t, anyReply, openapi.Options{}, http.RedirectHandler("/moved", http.StatusMovedPermanently).ServeHTTP)
	contains(t, f.failure("post", "{}"), "would turn it into a GET")
}

func TestTextInLatin1IsAString(t *testing.T) {
	f := serve(t, anyReply, openapi.Options{}, replying(200, "text/csv; charset=ISO-8859-1", "caf\xe9"))
	equal(t, run(t, f.api, "return await tools.api.get()").Text(), "café")
}
