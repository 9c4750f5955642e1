package openapi_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/openapi"
)

const secured = `
security: [{token: []}]
components:
  securitySchemes:
    token: {type: oauth2}
    basic: {type: http, scheme: Basic}
    header: {type: apiKey, in: header, name: X-Key}
    query: {type: apiKey, in: query, name: key}
    cookie: {type: apiKey, in: cookie, name: sid}
    lacking: {type: http, scheme: bearer}
paths:
  /inherits: {get: {}}
  /public: {get: {security: []}}
  /basic: {get: {security: [{}, {lacking: [], header: []}, {basic: []}]}}
  /keys: {get: {security: [{header: [], query: [], cookie: []}], parameters: [{name: x-key, in: header}, {name: more, in: query}]}}
  /lacking: {get: {security: [{lacking: []}]}}`

func fixed(secret string) openapi.Secret {
	return func(context.Context) (string, error) { return secret, nil }
}

func credentials() openapi.Options {
	return openapi.Options{Credentials: map[string]openapi.Secret{
		"token": fixed("SECRET/t"), "basic": fixed("me:SECRET-b"), "header": fixed("SECRET-h"),
		"query": fixed("SECRET q&"), "cookie": fixed("SECRET-c"),
	}}
}

func shown(r *http.Request) string {
	return strings.Join([]string{r.Header.Get("Authorization"), r.Header.Get("X-Key"), r.URL.RawQuery, r.Header.Get("Cookie")}, "|")
}

func TestCredentialsGoWhereTheDocumentSays(t *testing.T) {
	f := serve(t, secured, credentials(), nil)
	for name, want := range map[string]string{
		"get_inherits": "Bearer SECRET/t|||",
		"get_public":   "|||",
		"get_basic":    "Basic bWU6U0VDUkVULWI=|||",
		"get_keys":     "|SECRET-h|key=SECRET%20q%26|sid=SECRET-c",
	} {
		equal(t, shown(f.sent(name, "{}").Request), want)
	}
	f.refuses("get_keys", `{"x-key":"mine"}`, "x-key")
	f.refuses("get_keys", `{"more":{"key":"mine"}}`, "only the host")
	f.refuses("get_keys", `{"more":{"key":{"a":"mine"}}}`, "only the host")
}

func TestARefusalSaysWhetherACredentialWasSent(t *testing.T) {
	options := credentials()
	options.CredentialSetting = "--key"
	for _, status := range []int{401, 403} {
		f := serve(t, secured, options, replying(status, "", ""))
		contains(t, f.failure("get_lacking", "{}"), "no credential was sent: the host has no credential for lacking; the user sets one with --key")
		contains(t, f.failure("get_public", "{}"), "no credential was sent: the document asks for none here")
		contains(t, f.failure("get_inherits", "{}"), "(a credential was sent, which the user sets with --key)")
	}
}

func TestSchemesThatNothingRequires(t *testing.T) {
	const schemes = `
components: {securitySchemes: {token: {type: http, scheme: bearer}, key: {type: apiKey, in: header, name: X-Key}}}
paths:
  /: {get: {}, put: {security: []}`
	for key, want := range map[string]string{openapi.AnyScheme: "Bearer s|||", "key": "|s||"} {
		options := openapi.Options{Credentials: map[string]openapi.Secret{key: fixed("s")}}
		f := serve(t, schemes+"}", options, nil)
		equal(t, shown(f.sent("get", "{}").Request), want)
		equal(t, shown(f.sent("put", "{}").Request), "|||")
		// A document that does say where its schemes apply is believed.
		equal(t, shown(serve(t, schemes+", post: {security: [{token: []}]}}", options, nil).sent("get", "{}").Request), "|||")
	}
}

func TestTheAuthorizationHeader(t *testing.T) {
	for _, c := range [][3]string{
		{"type: http, scheme: basic", "key", "Basic a2V5Og=="},
		{"type: http, scheme: bearer", "Bearer abc", "Bearer abc"},
		{"type: apiKey, in: header, name: authorization, description: Bearer Token authentication", "abc", "Bearer abc"},
		{"type: apiKey, in: header, name: authorization", "abc", "abc"},
	} {
		options := openapi.Options{Credentials: map[string]openapi.Secret{openapi.AnyScheme: fixed(c[1])}}
		f := serve(t, anyReply+"\nsecurity: [{s: []}]\ncomponents: {securitySchemes: {s: {"+c[0]+"}}}", options, nil)
		equal(t, f.sent("get", "{}").Header.Get("Authorization"), c[2])
	}
}

func TestAScriptNeedNotRepeatTheHostsToken(t *testing.T) {
	const document = `
paths:
  /:
    post:
      parameters: [{name: token, in: header, required: true, description: Authentication token}]
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {required: [token], properties: {token: {description: Auth token}}}}}}`
	options := openapi.Options{Credentials: map[string]openapi.Secret{openapi.AnyScheme: fixed("abc")}}
	equal(t, serve(t, document, options, nil).sent("post", `{"body":{}}`).Header.Get("Authorization"), "Bearer abc")
	serve(t, document, openapi.Options{}, nil).refuses("post", "{}", `required property "token"`)
}

func TestCredentialsFromTheEnvironment(t *testing.T) {
	f := serve(t, anyReply, openapi.Options{Credentials: map[string]openapi.Secret{
		openapi.AnyScheme: openapi.Env("API_TOKEN"), "header:X-Key": fixed("k"),
	}}, nil)
	t.Setenv("API_TOKEN", "")
	f.refuses("get", "{}", "API_TOKEN is not set")
	t.Setenv("API_TOKEN", "a\nb")
	f.refuses("get", "{}", "cannot be sent")
	t.Setenv("API_TOKEN", "abc\n")
	equal(t, shown(f.sent("get", "{}").Request), "Bearer abc|k||")
}

func TestTheErrorOfASecretIsNotForScripts(t *testing.T) {
	failing := func(context.Context) (string, error) { return "", errors.New("vault said no") }
	_, err := serve(t, anyReply, openapi.Options{Credentials: map[string]openapi.Secret{"": failing}}, nil).call("get", "{}")
	if _, declared := errors.AsType[*boundary.Failure](err); declared || err == nil {
		t.Error(err)
	}
}

func TestEchoedCredentialsAreRedacted(t *testing.T) {
	for _, contentType := range []string{"application/json", "text/plain", "image/png", "hang up"} {
		for _, status := range []int{200, 403} {
			f := serve(t, secured, credentials(), func(w http.ResponseWriter, r *http.Request) {
				_, password, _ := r.BasicAuth()
				echo := fmt.Sprintf(`["\"kept\\", %q, %q, %q]`, shown(r), password, r.URL.Query().Get("key"))
				switch contentType {
				case "hang up":
					panic(http.ErrAbortHandler)
				case "application/json":
					echo = strings.NewReplacer("/", `\/`, "&", `\u0026`).Replace(echo)
				}
				replying(status, contentType, echo)(w, r)
			})
			for _, name := range []string{"get_inherits", "get_basic", "get_keys"} {
				data, err := f.call(name, "{}")
				got := fmt.Sprint(string(data.Bytes), err)
				if strings.Contains(got, "SECRET") || strings.Contains(got, "bWU6") || !strings.Contains(got, "kept") && !strings.Contains(got, "EOF") {
					t.Errorf("%s, %s, %d: %s", name, contentType, status, got)
				}
			}
		}
	}
}

func TestACredentialIsRedactedHoweverJSONSpellsIt(t *testing.T) {
	for _, c := range [][3]string{
		{"40917265", `[40917265,-40917265.0,4.0917265e7,1409172650,"40917265",9007199254740993]`,
			`["[redacted]","[redacted]","[redacted]","[redacted]","[redacted]",9007199254740993]`},
		{`a"b\c/d`, `["a\"b\\c/d", "a\"b\\c\/d", "\u0061\"b\\c/d"]`, `["[redacted]", "[redacted]", "[redacted]"]`},
		{"0012345", `{"key": 12345}`, `{"key": "[redacted]"}`},
		{"12345", `[12345,1712345678]`, `["[redacted]",1712345678]`},
		{"123456789012345678901234", `1.2345678901234568e+23`, `"[redacted]"`},
	} {
		options := openapi.Options{Credentials: map[string]openapi.Secret{openapi.AnyScheme: fixed(c[0])}}
		data, _ := serve(t, anyReply, options, replying(200, "application/json", c[1])).call("get", "{}")
		equal(t, string(data.Bytes), c[2])
		_, err := serve(t, anyReply, options, replying(400, "application/json", c[1])).call("get", "{}")
		equal(t, string(failureOf(t, err).Data), c[2])
		contains(t, err.Error(), `"[redacted]"`)
	}
}

func TestCredentialsStayInTheirOrigin(t *testing.T) {
	reached := make(chan string, 2)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { reached <- r.URL.Path + shown(r) }))
	defer other.Close()
	document := secured + "\n  /elsewhere: {get: {}, servers: [{url: " + other.URL + "}]}\nservers: [{url: LOOPBACK}]"
	f := serve(t, document, credentials(), func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/keys":
			http.Redirect(w, r, other.URL+"/?"+r.URL.RawQuery, http.StatusFound)
		case "/inherits":
			http.Redirect(w, r, "/moved", http.StatusFound)
		}
	})
	f.sent("get_inherits", "{}")
	equal(t, shown((<-f.received).Request), "Bearer SECRET/t|||")
	contains(t, f.failure("get_keys", "{}"), other.URL+"/?key=[redacted] was not followed, since it leads to another origin")
	if _, err := f.call("get_elsewhere", "{}"); err != nil {
		t.Fatal(err)
	}
	equal(t, <-reached, "/elsewhere|||")
}
