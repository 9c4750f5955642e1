//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const withSessions = "2025-11-25"

// served is a running cmrepl serve.
type served struct {
	*exec.Cmd
	// version is the protocol that its clients offer, and is empty for their latest.
	version string
	// The rest is set for HTTP.
	url, token, banner string
}

func serveHTTP(t *testing.T, flags ...string) *served {
	s := &served{Cmd: program(t, append(args("serve", "--http", "0"), flags...)...), version: withSessions}
	s.Env = append(s.Env, tokenVariable+"=", "GOMEMLIMIT=")
	stderr, _ := s.StderrPipe()
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Wait() })
	for lines := bufio.NewScanner(stderr); s.url == "" && lines.Scan(); {
		s.banner += lines.Text() + "\n"
		if found := regexp.MustCompile(`(?s)token is (\w+).*serving (\S+)`).FindStringSubmatch(s.banner); found != nil {
			s.token, s.url = found[1], found[2]
		}
	}
	if !strings.HasPrefix(s.url, "http://127.0.0.1:") {
		t.Fatalf("not serving on loopback: %s", s.banner)
	}
	go io.Copy(io.Discard, stderr)
	return s
}

func (s *served) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+s.token)
	return http.DefaultTransport.RoundTrip(request)
}

type gatewayClient struct {
	*mcp.ClientSession
	t *testing.T
}

func (s *served) connect(t *testing.T, options *mcp.ClientOptions) gatewayClient {
	endpoint := s.url
	if s.version == sessionless {
		endpoint += "/sessionless"
	}
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: s}}
	if s.url == "" {
		stdin, _ := s.StdinPipe()
		stdout, write, _ := os.Pipe() // Wait would close a StdoutPipe that is still being read
		defer write.Close()
		s.Stdout = write
		if s.Start() != nil {
			t.Fatal("cmrepl did not start")
		}
		t.Cleanup(func() { s.Wait() })
		transport = &mcp.IOTransport{Reader: stdout, Writer: stdin}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "tester", Version: "1"}, options).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: s.version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	if got := session.InitializeResult().ProtocolVersion; s.version != "" && got != s.version {
		t.Fatalf("offered version %s, and got %s", s.version, got)
	}
	return gatewayClient{session, t}
}

func overEachTransport(t *testing.T, test func(t *testing.T, shop *shop, serve func(flags ...string) *served)) {
	for _, version := range args(withSessions, sessionless) {
		t.Run("stdio "+version, func(t *testing.T) {
			shop := startShop(t)
			test(t, shop, func(flags ...string) *served {
				return &served{Cmd: program(t, append(args("serve"), shop.flags(flags...)...)...), version: version}
			})
		})
		t.Run("http "+version, func(t *testing.T) {
			shop := startShop(t)
			test(t, shop, func(flags ...string) *served {
				s := serveHTTP(t, shop.flags(flags...)...)
				s.version = version
				return s
			})
		})
	}
}

func execution(code string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "execute", Arguments: map[string]string{"code": code}}
}

// call returns the text of the answer, after "error: " or "protocol: " if it is one.
func (c gatewayClient) call(ctx context.Context, params *mcp.CallToolParams) string {
	result, err := c.CallTool(ctx, params)
	if err != nil {
		return "protocol: " + err.Error()
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

func (c gatewayClient) start(ctx context.Context, code string) <-chan string {
	answer := make(chan string, 1)
	go func() { answer <- c.call(ctx, execution(code)) }()
	return answer
}

// expect runs a script whose answer must start with want.
func (c gatewayClient) expect(code, want string) {
	c.t.Helper()
	if got := receive(c.t, c.start(c.t.Context(), code), "an answer"); !strings.HasPrefix(got, want) {
		c.t.Errorf("%.200s\n got %.500s\nwant %s", code, got, want)
	}
}

func TestGatewayRunsScripts(t *testing.T) {
	overEachTransport(t, func(t *testing.T, _ *shop, serve func(...string) *served) {
		progress := make(chan string, 10)
		s := serve("--max-output", "1000")
		c := s.connect(t, &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, n *mcp.ProgressNotificationClientRequest) {
				progress <- fmt.Sprint(n.Params.ProgressToken, " ", n.Params.Progress, " ", n.Params.Message)
			},
		})
		list, err := c.ListTools(t.Context(), nil)
		if err != nil || len(list.Tools) != 1 || !strings.Contains(list.Tools[0].Description, "tools.shop.echo") || list.Tools[0].Annotations.ReadOnlyHint {
			t.Fatalf("tools: %+v, %v", list, err)
		}
		c.expect(`console.log("hi"); await shop.echo({a: 1})`, "hi\nResult: {\"a\":1}")
		c.expect(`await shop.eco()`, "error: UnknownTool")
		c.expect(`store("k", 7); "x".repeat(5000)`, "[The output is clipped")
		if s.url == "" || s.version == withSessions {
			c.expect(`[load("k"), lastOutput().length]`, "[7,5000]")
		}
		c.expect(`"`+strings.Repeat("x", 1000_000)+`".length`, "1000000")
		for _, arguments := range []any{nil, map[string]int{"code": 1}, map[string]string{"script": "1"}} {
			if got := c.call(t.Context(), &mcp.CallToolParams{Name: "execute", Arguments: arguments}); !strings.HasPrefix(got, "error: InvalidToolInput") {
				t.Errorf("arguments %v: %s", arguments, got)
			}
		}

		params := execution(`await shop.echo(); await shop.refuse().catch(() => {});
			image("data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==")`)
		params.SetProgressToken("p")
		result, err := c.CallTool(t.Context(), params)
		if err != nil || len(result.Content) != 2 || result.Content[1].(*mcp.ImageContent).MIMEType != "image/png" {
			t.Fatalf("image: %+v, %v", result, err)
		}
		for _, want := range args("p 1 call 1, shop.echo: running", "p 2 call 1, shop.echo: ok", "p 3 call 2, shop.refuse: running", "p 4 call 2, shop.refuse: failed") {
			if got := receive(t, progress, want); got != want {
				t.Errorf("progress %q, want %q", got, want)
			}
		}
	})
}

// person answers each question with the next of the replies, and then stays silent.
func person(t *testing.T, questions chan<- string, replies ...*mcp.ElicitResult) *mcp.ClientOptions {
	waiting := make(chan *mcp.ElicitResult, len(replies))
	for _, reply := range replies {
		waiting <- reply
	}
	return &mcp.ClientOptions{ElicitationHandler: func(ctx context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		questions <- request.Params.Message
		select {
		case reply := <-waiting:
			return reply, nil
		case <-ctx.Done():
		case <-t.Context().Done():
		}
		return nil, io.EOF
	}}
}

const placeOrders = `(await Promise.allSettled([1, 2, 3, 4, 5].map((n) => shop.order({n})))).map((r) => r.value ?? r.reason.kind).join()`

func TestGatewayAsksBeforeWriting(t *testing.T) {
	overEachTransport(t, func(t *testing.T, shop *shop, serve func(...string) *served) {
		questions := make(chan string, 10)
		s := serve()
		c := s.connect(t, person(t, questions, &mcp.ElicitResult{Action: "accept"}, &mcp.ElicitResult{Action: "decline"},
			&mcp.ElicitResult{Action: "cancel"}, &mcp.ElicitResult{Action: "accept", Content: map[string]any{"always": true}}, &mcp.ElicitResult{Action: "decline"}))
		c.expect(placeOrders, "ordered,ToolDenied,ToolDenied,ordered,ordered")
		c.expect(`await shop.order({n: 6})`, "error: ToolDenied") // "always" was for one script
		if diff := cmp.Diff(args(`{"n":1}`, `{"n":4}`, `{"n":5}`), slices.Sorted(slices.Values(shop.ordered()))); diff != "" {
			t.Error(diff)
		}
		if first := <-questions; len(questions) != 4 || first != "Allow a script to call shop.order with this input?\n\n{\"n\":1}" {
			t.Errorf("%d more questions after %q", len(questions), first)
		}

		unanswered := make(chan string, 10)
		if s.version == withSessions { // without, a silent client is not waiting for an answer
			serve("--approval-timeout", "200ms").connect(t, person(t, unanswered)).expect(placeOrders, strings.Repeat("ToolDenied,", 4))
		}
		serve().connect(t, nil).expect(`await shop.order()`, "error: ToolDenied: The call to shop.order was denied: it is not read-only, "+
			`and this MCP client cannot ask for approval, as it lacks elicitation. To let it run, start cmrepl with --allow "shop.order"`)
		if orders := shop.ordered(); len(orders) > 0 || len(unanswered) > 1 {
			t.Errorf("ordered %v after %d questions with no answer", orders, len(unanswered))
		}
		serve("--allow", "shop.order").connect(t, nil).expect(`await shop.order()`, "ordered")
	})
}

func TestGatewayPassesOnCancellation(t *testing.T) {
	overEachTransport(t, func(t *testing.T, shop *shop, serve func(...string) *served) {
		c := serve("--max-runs", "1", "--max-steps", "1e15").connect(t, nil)
		for _, code := range args(`await shop.hold()`, `shop.hold(); for (;;);`) {
			ctx, cancel := context.WithCancel(t.Context())
			c.start(ctx, code)
			receive(t, shop.holding, "the call")
			cancel()
			receive(t, shop.cancelled, "the cancellation upstream")
			c.expect(`1 + 1`, "2")
		}
	})
}

func TestGatewayAnnouncesNewTools(t *testing.T) {
	overEachTransport(t, func(t *testing.T, _ *shop, serve func(...string) *served) {
		changed := make(chan struct{}, 10)
		c := serve().connect(t, &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} }})
		c.expect(`await shop.expand()`, "expanded")
		receive(t, changed, "tools/list_changed")
		if list, err := c.ListTools(t.Context(), nil); err != nil || !strings.Contains(list.Tools[0].Description, "shop.novelty") {
			t.Errorf("the new tool is not described: %v", err)
		}
		c.expect(`await shop.novelty()`, "{}")
	})
}

func TestGatewayDrains(t *testing.T) {
	overEachTransport(t, func(t *testing.T, shop *shop, serve func(...string) *served) {
		s := serve()
		c := s.connect(t, person(t, make(chan string, 1), &mcp.ElicitResult{Action: "accept"}))
		answer := c.start(t.Context(), `await shop.hold(); await shop.order()`)
		receive(t, shop.holding, "the call")
		s.Process.Signal(syscall.SIGTERM)
		if !eventually(func() bool { return strings.Contains(c.call(t.Context(), execution("1")), "shutting down") }) {
			t.Error("new scripts are still taken")
		}
		shop.release <- struct{}{}
		if got, err := receive(t, answer, "the answer"), s.Wait(); got != "ordered" || err != nil {
			t.Errorf("answered %q, and ended with %v", got, err)
		}

		s = serve("--drain-timeout", "10ms")
		answer = s.connect(t, nil).start(t.Context(), `await shop.hold()`)
		receive(t, shop.holding, "the call")
		s.Process.Signal(syscall.SIGTERM)
		if got, err := receive(t, answer, "the answer"), s.Wait(); !strings.HasPrefix(got, "error: Cancelled") || err != nil {
			t.Errorf("past the timeout, answered %q, and ended with %v", got, err)
		}
	})
}

func TestGatewayAudits(t *testing.T) {
	shop, path := startShop(t), filepath.Join(t.TempDir(), "audit.jsonl")
	for _, code := range args(`await shop.echo({a: "\n"})`, `await shop.order()`) {
		c := serveHTTP(t, shop.flags("--audit", path)...).connect(t, nil)
		c.call(t.Context(), execution(code))
	}
	type line struct {
		Type, Name, Status, Code, ClientName string
		Input                                json.RawMessage
		OK                                   bool
	}
	var got []line
	text, _ := os.ReadFile(path)
	for text := range strings.Lines(string(text)) {
		got = append(got, line{})
		if json.Unmarshal([]byte(text), &got[len(got)-1]) != nil {
			t.Errorf("not JSON: %s", text)
		}
	}
	if diff := cmp.Diff([]line{
		{Type: "call", Name: "shop.echo", Status: "ok", Input: []byte(`{"a":"\n"}`)},
		{Type: "run", Code: `await shop.echo({a: "\n"})`, ClientName: "tester", OK: true},
		{Type: "call", Name: "shop.order", Status: "denied", Input: []byte(`{}`)},
		{Type: "run", Code: `await shop.order()`, ClientName: "tester"},
	}, got); diff != "" {
		t.Error(diff)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the log's mode: %v, %v", info, err)
	}
}

func TestGatewayStopsWhenItCannotAudit(t *testing.T) {
	const fullDisk = "/dev/full"
	if _, err := os.Stat(fullDisk); err != nil {
		t.Skip("needs", fullDisk)
	}
	shop := startShop(t)
	c := serveHTTP(t, shop.flags("--audit", fullDisk, "--allow", "shop.order")...).connect(t, nil)
	c.expect(`await shop.echo(); await shop.order()`, "error: ToolDenied: The call to shop.order was denied: the audit log cannot be written")
	c.expect(`1`, "error: Cancelled: The script was not run: the audit log cannot be written")
}

func TestStdioOutlivesBadLinesAndAnswersBeforeLeaving(t *testing.T) {
	input := []string{"\uFEFF" + initialize + " \r", "", "garbage", "[]", `{"id":1}`, rawExecution(strings.Repeat("1", 5<<20)), rawExecution("6 * 7")}
	out := invocation{args: args("serve"), stdin: strings.Join(input, "\n"), stdout: `"text":"42"`}.check(t, ".")
	for line := range strings.Lines(out) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not protocol: %s", line)
		}
	}
	if strings.Count(out, `"code":-32700`) != 1 || strings.Count(out, `"code":-32600`) != 3 {
		t.Errorf("want an error for each bad line, got\n%s", out)
	}
}

func TestServeRefusesBadUsage(t *testing.T) {
	for _, want := range []invocation{
		{args: args("serve", "--help"), stdout: "--http ADDR"},
		{args: args("serve")}, // the client has left at once
		{args: args("serve", "script.js"), code: 2, stderr: `"script.js" is not a flag`},
		{args: args("serve", "--max-runs", "0"), code: 2, stderr: "positive"},
		{args: args("serve", "--root", ".", "--direct", "file.read"), code: 2, stderr: `--direct "file.read" matches no tool`},
		{args: args("serve", "--http", ""), code: 2, stderr: "want a value"},
		{args: args("serve", "--http", "localhost"), code: 2, stderr: "missing port"},
		{args: args("serve", "--audit", "no/such/dir"), code: 2, stderr: "--audit"},
	} {
		want.check(t, t.TempDir())
	}
}
