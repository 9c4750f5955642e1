package openapi_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/openapi"
)

// A fixture is a document mounted as "api", in front of a loopback server.
type fixture struct {
	*testing.T
	api      catalog.Member
	tools    catalog.View
	received chan received
}

type received struct {
	*http.Request
	body string
}

func view(t testing.TB, document []byte, options openapi.Options) catalog.View {
	t.Helper()
	return snapshot(t, load(t, document, options))
}

func load(t testing.TB, document []byte, options openapi.Options) catalog.Member {
	t.Helper()
	api, err := openapi.Load("api", document, options)
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func snapshot(t testing.TB, api catalog.Member) catalog.View {
	t.Helper()
	tools, err := catalog.New(api)
	if err != nil {
		t.Fatal(err)
	}
	return tools.Snapshot()
}

// serve takes the YAML of a document after its version. Without a handler, every
// reply is empty.
func serve(t *testing.T, document string, options openapi.Options, handler http.HandlerFunc) fixture {
	t.Helper()
	f := fixture{T: t, received: make(chan received, 20)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		f.received <- received{r.Clone(r.Context()), string(body)} // the server goes on using r
		if handler != nil {
			handler(w, r)
		}
	}))
	t.Cleanup(server.Close)
	if !strings.Contains(document, "LOOPBACK") {
		options.BaseURL = server.URL
	}
	f.api = load(t, []byte("openapi: 3.2.0\n"+strings.ReplaceAll(document, "LOOPBACK", server.URL)), options)
	f.tools = snapshot(t, f.api)
	return f
}

func run(t testing.TB, tools catalog.Member, script string) *codemode.Result {
	t.Helper()
	rt, err := codemode.New(codemode.Config{Tools: tools})
	if err != nil {
		t.Fatal(err)
	}
	return rt.Run(t.Context(), script)
}

// sentBy runs a script that makes one call, and returns what the server got.
func (f fixture) sentBy(call string) received {
	f.Helper()
	if result := run(f, f.api, "await tools.api."+call); result.Error != nil {
		f.Fatalf("%s: %s", call, result.Text())
	}
	return <-f.received
}

func (f fixture) call(name, input string) (boundary.Data, error) {
	f.Helper()
	tool := f.tools.Find("api." + name)
	if tool == nil {
		f.Fatalf("no tool %s; skipped: %v", name, f.tools.Skipped())
	}
	data := boundary.Data{Bytes: []byte(input)}
	if _, err := tool.Admit(nil, data); err != nil {
		return boundary.Data{}, catalog.Failf("%v", err)
	}
	reply, err := tool.Call(f.Context(), data)
	return reply.Data, err
}

// sent makes a call and returns what the server got.
func (f fixture) sent(name, input string) received {
	f.Helper()
	if _, err := f.call(name, input); err != nil {
		f.Fatalf("%s(%s): %v", name, input, err)
	}
	return <-f.received
}

// failure makes a call and returns the message that a script would get.
func (f fixture) failure(name, input string) string {
	f.Helper()
	_, err := f.call(name, input)
	return failureOf(f.T, err).Message
}

func failureOf(t *testing.T, err error) *boundary.Failure {
	t.Helper()
	failure, ok := errors.AsType[*boundary.Failure](err)
	if !ok {
		t.Fatalf("got %v, want a failure", err)
	}
	return failure
}

func (f fixture) refuses(name, input, words string) {
	f.Helper()
	if got := f.failure(name, input); !strings.Contains(got, words) || len(f.received) > 0 {
		f.Errorf("%s(%.200s): got %q after %d requests, want %q and none", name, input, got, len(f.received), words)
	}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("\n got %s\nwant %s in it", got, want)
	}
}

// inMemory is a transport that answers without a network. A reply that was flushed never ends.
type inMemory http.HandlerFunc

func (handler inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	handler(w, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	response := w.Result()
	if w.Flushed {
		body, writer := io.Pipe()
		context.AfterFunc(r.Context(), func() { writer.CloseWithError(r.Context().Err()) })
		response.Body = body
	}
	return response, nil
}
