package openapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog/openapi"
)

func TestAReadFollowsARedirectToAListedOrigin(t *testing.T) {
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.URL.Path, shown(r), r.Header.Get("X-Team"), r.Referer())
	}))
	defer store.Close()
	options := credentials()
	options.Headers, options.FollowOrigins = map[string]string{"X-Team": "a"}, []string{store.URL}
	f := serve(t, secured+"\n  /write: {post: {}}", options, func(w http.ResponseWriter, r *http.Request) {
		target := store.URL + "/signed"
		if r.URL.Query().Has("more") {
			target += "?" + r.URL.RawQuery
		}
		http.Redirect(w, r, target, http.StatusTemporaryRedirect)
	})
	for _, name := range []string{"get_inherits", "get_keys"} {
		data, err := f.call(name, "{}")
		equal(t, fmt.Sprint(string(data.Bytes), err), `"/signed|||"<nil>`)
	}
	contains(t, f.failure("get_keys", `{"more":1}`), "key=[redacted] was not followed")
	contains(t, f.failure("post_write", "{}"), "was not followed")
}

func redirectAsAsked(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
	}
}

func TestAnOriginWithAWildcard(t *testing.T) {
	f := serve(t, "paths: {/: {get: {parameters: [{name: to, in: query}]}}}",
		openapi.Options{FollowOrigins: []string{"https://*.files.test"}, HTTPTransport: inMemory(redirectAsAsked)}, nil)
	for target, followed := range map[string]bool{
		"https://a1.files.test/x": true, "https://a.b.FILES.test:443": true,
		"http://a.files.test": false, "https://a.files.test:8443": false, "https://myfiles.test": false, "https://a.files.test.other.test": false,
	} {
		_, err := f.call("get", `{"to":"`+target+`"}`)
		if strings.Contains(fmt.Sprint(err), "not followed") == followed {
			t.Errorf("%s: %v", target, err)
		}
	}
}

func TestAWriteIsRedirectedWithItsBody(t *testing.T) {
	f := serve(t, "paths: {/: {post: {requestBody: {content: {application/json: {}}}}}}", openapi.Options{}, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.Redirect(w, r, "/moved", http.StatusPermanentRedirect)
		case "/moved":
			http.Redirect(w, r, "/result", http.StatusSeeOther)
		}
	})
	f.sent("post", `{"body":1}`)
	for _, want := range []string{"POST /moved 1", "GET /result "} {
		r := <-f.received
		equal(t, r.Method+" "+r.RequestURI+" "+r.body, want)
	}
}

func TestRawDoesNotMakeARedirectedWriteASuccess(t *testing.T) {
	for status, want := range map[int]string{http.StatusFound: "unknown OutcomeUnknown", http.StatusMovedPermanently: "failed ToolFailure"} {
		f := serve(t, writes, openapi.Options{}, http.RedirectHandler("/login", status).ServeHTTP)
		equal(t, outcome(t, f.api, "pay.raw()"), want)
	}
	f := serve(t, writes, openapi.Options{}, http.RedirectHandler(unused.BaseURL, http.StatusTemporaryRedirect).ServeHTTP)
	text := run(t, f.api, "return (await tools.api.pay.raw()).status").Text()
	contains(t, text, "does not say that the write was carried out")
	contains(t, text, "Result: 307")
}
