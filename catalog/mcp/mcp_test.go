package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/mcp"
)

func open(options mcp.Options, config ...mcp.Server) (*mcp.Servers, *catalog.Catalog) {
	servers := mcp.Start(context.Background(), config, options)
	tools, err := catalog.New(servers.Tools())
	if err != nil {
		panic(err)
	}
	return servers, tools
}

func invoke(ctx context.Context, tools *catalog.Catalog, name, input string) (string, error) {
	tool := tools.Snapshot().Find("s." + name)
	if tool == nil {
		return "", fmt.Errorf("no tool %s", name)
	}
	reply, err := tool.Call(ctx, boundary.Data{Bytes: []byte(input)})
	return string(reply.Data.Bytes), err
}

// A fixture is one started server, mounted as "s".
type fixture struct {
	*testing.T
	server  mcp.Server
	servers *mcp.Servers
	tools   *catalog.Catalog
}

func start(t *testing.T, server mcp.Server) fixture {
	t.Helper()
	return startWith(t, mcp.Options{MaxReplyBytes: 100_000, Elicitation: true}, server)
}

func startWith(t *testing.T, options mcp.Options, server mcp.Server) fixture {
	t.Helper()
	servers, tools := open(options, server)
	t.Cleanup(servers.Close)
	if err := errors.Join(servers.Failures()...); err != nil {
		t.Fatal(err)
	}
	return fixture{t, server, servers, tools}
}

func (f fixture) call(name string) string {
	f.Helper()
	value, err := invoke(f.Context(), f.tools, name, "{}")
	if err != nil {
		f.Fatalf("%s: %v", name, err)
	}
	return value
}

func (f fixture) wantFailure(name, words string) {
	f.Helper()
	_, err := invoke(f.Context(), f.tools, name, "{}")
	if failure, ok := errors.AsType[*boundary.Failure](err); !ok || !strings.Contains(failure.Message, words) {
		f.Errorf("%s: got %v, want a failure with %q", name, err, words)
	}
}

// run runs a script against the fixture's server.
func (f fixture) run(script string, options ...codemode.Option) *codemode.Result {
	return runOn(f.Context(), f.servers, script, options...)
}

func runOn(ctx context.Context, servers *mcp.Servers, script string, options ...codemode.Option) *codemode.Result {
	rt, err := codemode.New(codemode.Config{Tools: servers.Tools(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		panic(err)
	}
	return rt.Run(ctx, script, options...)
}

func contains(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("got %s\nwant it to contain %s", got, want)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func serve(t *testing.T, handler http.Handler) mcp.Server {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	return mcp.Server{Name: "s", URL: web.URL, Headers: map[string]string{"Authorization": "Bearer secret"}}
}

func streamable(options *sdk.StreamableHTTPOptions) http.Handler {
	server := newServer()
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
}

func inProcess(server *sdk.Server) mcp.Server {
	return mcp.Server{Name: "s", Connect: func(ctx context.Context) (sdk.Transport, error) {
		ours, theirs := sdk.NewInMemoryTransports()
		_, err := server.Connect(ctx, theirs, nil)
		return ours, err
	}}
}

func overEachTransport(t *testing.T, test func(fixture)) {
	t.Run("stdio", func(t *testing.T) { test(start(t, child("server"))) })
	t.Run("events", func(t *testing.T) { test(start(t, serve(t, streamable(nil)))) })
	t.Run("json", func(t *testing.T) {
		test(start(t, serve(t, streamable(&sdk.StreamableHTTPOptions{JSONResponse: true}))))
	})
	t.Run("stateless", func(t *testing.T) {
		test(start(t, serve(t, streamable(&sdk.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}))))
	})
	t.Run("own", func(t *testing.T) { test(start(t, inProcess(newServer()))) })
	t.Run("sse", func(t *testing.T) {
		test(start(t, serve(t, sdk.NewSSEHandler(func(*http.Request) *sdk.Server { return newServer() }, nil))))
	})
}

func TestWhatACallGives(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		if got, err := invoke(f.Context(), f.tools, "echo", orderedJSON); got != orderedJSON {
			f.Errorf("echo: %s, %v", got, err)
		}
		if got := f.call("lines"); got != `"{\"a\":1}\nb"` {
			f.Errorf("lines: %s", got)
		}
		if got := f.call("picture"); got != `{"content":[{"type":"text","text":"a dot"},{"type":"image","mimeType":"image/png","data":"cG5n"}]}` {
			f.Errorf("picture: %s", got)
		}
		f.wantFailure("refuse", "100% of quota")
	})
}

func TestConcurrentCallsGetTheirOwnReplies(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		var calls sync.WaitGroup
		for i := range 32 {
			calls.Go(func() {
				input := fmt.Sprintf(`{"zeta":%d}`, i)
				if got, err := invoke(f.Context(), f.tools, "echo", input); got != input {
					f.Errorf("%s gave %s, %v", input, got, err)
				}
			})
		}
		calls.Wait()
	})
}

func TestListFollowsTheServer(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		before := f.tools.Snapshot()
		if before.Find("s.waiting").Effect() != catalog.ReadOnly || before.Find("s.grow").Effect() != catalog.Writes {
			f.Error("readOnlyHint does not decide the effect")
		}
		f.call("grow")
		eventually(f.T, "the list changes", func() bool {
			now := f.tools.Snapshot()
			return now.Find("s.grown") != nil && now.Find("s.lines") == nil
		})
		if _, err := before.Find("s.lines").Call(f.Context(), boundary.Data{Bytes: []byte("{}")}); !strings.Contains(fmt.Sprint(err), "unknown tool") {
			f.Errorf("a removed tool gave %v", err)
		}
	})
}

// startWaiting returns when a call to wait has reached the server.
func (f fixture) startWaiting(ctx context.Context) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := invoke(ctx, f.tools, "wait", "{}")
		done <- err
	}()
	eventually(f.T, "the call arrives", func() bool { return f.call("waiting") == `"1"` })
	return done
}

func TestCancellationReachesTheServer(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		ctx, cancel := context.WithCancel(f.Context())
		done := f.startWaiting(ctx)
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) {
			f.Error(err)
		}
		eventually(f.T, "the server stops", func() bool { return f.call("waiting") == `"0"` })
	})
}

func TestAHugeReplyFailsOnlyItsCall(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		ctx, cancel := context.WithCancel(f.Context())
		done := f.startWaiting(ctx)
		f.wantFailure("huge", "larger than the limit of 100000 bytes")
		if f.call("waiting") != `"1"` || len(done) > 0 {
			f.Error("another call was lost")
		}
		cancel()
		eventually(f.T, "the server stops", func() bool { return f.call("waiting") == `"0"` })
	})
	f := start(t, child("canned", `{"tools":[{"name":"t"}],"content":[{"type":"text","text":"BULK"}]}`))
	f.wantFailure("t", "the reply is larger")
}

func TestCloseEndsCallsInFlight(t *testing.T) {
	f := start(t, child("server"))
	done := f.startWaiting(t.Context())
	f.servers.Close()
	if err := <-done; !strings.Contains(fmt.Sprint(err), "disconnected") {
		t.Error(err)
	}
	f.wantFailure("pid", "disconnected")
}

func TestADeadServerIsRestartedOnce(t *testing.T) {
	f := start(t, child("server"))
	first := f.call("pid")
	f.wantFailure("crash", "stopped or lost its connection")
	pids := make(chan string)
	for range 4 {
		go func() {
			pid, _ := invoke(t.Context(), f.tools, "pid", "{}")
			pids <- pid
		}()
	}
	second := <-pids
	for range 3 {
		if pid := <-pids; pid != second || pid == first || pid == "" {
			t.Errorf("processes %s, then %s and %s", first, second, pid)
		}
	}
}

func TestAServerOfOnlyTheNewestProtocol(t *testing.T) {
	handler := streamable(&sdk.StreamableHTTPOptions{Stateless: true})
	f := start(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") < "2026" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		handler.ServeHTTP(w, r)
	})))
	if got, err := invoke(t.Context(), f.tools, "echo", orderedJSON); got != orderedJSON {
		t.Errorf("echo: %s, %v", got, err)
	}
}

func TestAChildGetsAMinimalEnvironment(t *testing.T) {
	t.Setenv("HOST_SECRET", "1")
	t.Setenv("no_proxy", "localhost")
	t.Setenv("NODE_EXTRA_CA_CERTS", "company.pem")
	env := start(t, child("server")).call("env")
	if strings.Contains(env, "HOST_SECRET") || !strings.Contains(env, "PATH=") || !strings.Contains(env, roleVariable) {
		t.Error(env)
	}
	contains(t, env, "no_proxy=localhost", "NODE_EXTRA_CA_CERTS=company.pem")
}

func TestOddToolsAndContentCostOnlyThemselves(t *testing.T) {
	f := start(t, child("canned",
		`{"tools":[null,{"name":"t","description":null,"inputSchema":7},{"name":"task","execution":{"taskSupport":"required"}}],`+
			`"nextCursor":null,"content":[{"type":"hologram"}]}`))
	if got := f.call("t"); got != `{"content":[{"type":"hologram"}]}` {
		t.Error(got)
	}
	if skipped := f.tools.Snapshot().Skipped(); len(skipped) != 2 {
		t.Error(skipped)
	}
}

func TestServersThatFailAreReportedAndTheRestWork(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was reached") }))
	defer elsewhere.Close()
	pointsElsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", elsewhere.URL)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer pointsElsewhere.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	for want, bad := range map[string]mcp.Server{
		`exit status 7; it wrote "missing API key"`: child("broken"),
		"comes round again":                         child("canned", `{"tools":[],"nextCursor":"again"}`),
		"executable file not found":                 {Command: "codemode-no-such-program"},
		`either a "command" or a "url"`:             {},
		"not an absolute http":                      {URL: "localhost/?key=secret"},
		"connection refused":                        {URL: closed.URL + "/?key=secret"},
		"HTTP 401":                                  {URL: serve(t, streamable(nil)).URL + "/?key=secret"},
		"another origin":                            {Transport: mcp.SSE, URL: pointsElsewhere.URL},
		"HTTP 307":                                  serve(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect)),
	} {
		bad.Name = "bad"
		servers, tools := open(mcp.Options{}, bad, child("server"))
		got := fmt.Sprint(servers.Failures())
		if !strings.Contains(got, want) || strings.Contains(got, "secret") || len(tools.Snapshot().Skipped()) != 1 {
			t.Errorf("got %s, want %s", got, want)
		}
		fixture{T: t, tools: tools}.call("pid")
		servers.Close()
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	stalls := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	stalls.Name = "stalls"
	servers, _ := open(mcp.Options{StartTimeout: 100 * time.Millisecond}, child("silent"), stalls)
	defer servers.Close()
	if got := fmt.Sprint(servers.Failures()); strings.Count(got, "no answer within 100ms") != 2 {
		t.Error(got)
	}
}
