package openapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/codemode/codemode/catalog/openapi"
)

func TestRawGivesTheStatusAndHeaders(t *testing.T) {
	options := openapi.Options{Credentials: map[string]openapi.Secret{openapi.AnyScheme: fixed("SECRET")}}
	f := serve(t, anyReply, options, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Date"] = nil
		w.Header()["X-Seen"] = []string{"a", r.Header.Get("Authorization")}
		w.Header().Set("Set-Cookie", "session=1")
		replying(201, "application/json", "9007199254740993")(w, r)
	})
	contains(t, run(t, f.api, "const { data, status, headers } = await tools.api.post.raw(); return [String(data), status, headers]").Text(),
		`["9007199254740993",201,{"content-length":"16","content-type":"application/json","x-seen":"a, Bearer [redacted]"}]`)
}

func TestRawShowsARedirectThatIsNotFollowed(t *testing.T) {
	f := serve(t, jsonReply, openapi.Options{}, http.RedirectHandler(unused.BaseURL+"/signed", http.StatusFound).ServeHTTP)
	result := run(t, f.api, "const { data, status, headers } = await tools.api.get.raw(); return [data, status, headers.location]")
	equal(t, result.Text(), `[null,302,"`+unused.BaseURL+`/signed"]`)
}

func TestAFailureHasItsStatusAndData(t *testing.T) {
	for contentType, body := range map[string]string{"application/json": `{"field":"due"}`, "text/plain": "no"} {
		f := serve(t, anyReply, openapi.Options{}, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", "90")
			replying(429, contentType, body)(w, r)
		})
		got := run(t, f.api, "return await tools.api.get().catch((e) => [e.status, e.retryAfter, e.data.field ?? e.data].join())").Text()
		equal(t, got, "429,90,"+map[string]string{"application/json": "due", "text/plain": "no"}[contentType])
	}
}

func TestAPageThatWasNotFetchedIsMentioned(t *testing.T) {
	for link, hasNext := range map[string]bool{
		`</?p=1>; rel="prev", </?ids=1,2>; title="a, b"; REL="next last"`: true,
		`</?p=2>;rel=next`: true,
		`</?rel=next>; rel="prev"; title="x; rel=next"`: false,
		`</?p=2>; rel="next"; results="false"`:          false,
		`</?p=2>; rel="next-archive"`:                   false,
	} {
		f := serve(t, anyReply, openapi.Options{}, func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Link", link) })
		if text := run(t, f.api, "await tools.api.get()").Text(); strings.Contains(text, "page") != hasNext {
			t.Errorf("%s: %s", link, text)
		}
	}
}

func TestASignatureMentionsRawWhereItHelps(t *testing.T) {
	for responses, want := range map[string]string{
		`{200: {headers: {X-Total: {}, Link: {}, Set-Cookie: {}}}}`: `/** GET / .raw(input) gives {data, status, headers: {link, "x-total"}}. */`,
		`{302: {}}`: `/** GET / .raw(input) gives {data, status, headers: {location}}. */`,
		`{200: {}, 429: {headers: {Retry-After: {}}}}`: `/** GET / */`,
	} {
		tools := view(t, []byte("openapi: 3.1.0\npaths: {/: {get: {responses: "+responses+"}}}"), unused)
		contains(t, tools.Find("api.get").Signature(), want)
	}
}

func TestAnIdempotencyKeyIsFilledIn(t *testing.T) {
	for schema, length := range map[string]int{"{}": 0, "{format: uuid}": 36, "{maxLength: 10}": 10} {
		refused := false
		f := serve(t, "paths: {/: {post: {parameters: [{name: Idempotency-Key, in: header, required: true, schema: "+schema+"}]}}}",
			openapi.Options{}, func(w http.ResponseWriter, r *http.Request) {
				if !refused {
					refused = true
					w.Header().Set("Retry-After", "0")
					w.WriteHeader(http.StatusTooManyRequests)
				}
			})
		run(t, f.api, `await tools.api.post(); await tools.api.post(); await tools.api.post({ "Idempotency-Key": "mine" })`)
		var keys []string
		for len(f.received) > 0 {
			keys = append(keys, (<-f.received).Header.Get("Idempotency-Key"))
		}
		if len(keys) != 4 || keys[0] != keys[1] || keys[1] == keys[2] || keys[3] != "mine" || length > 0 && len(keys[0]) != length {
			t.Error(schema, fmt.Sprintf("%q", keys))
		}
	}
}
