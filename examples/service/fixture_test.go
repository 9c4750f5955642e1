package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/codemode/codemode/catalog"
)

// replicaVariable makes the test binary run as the command itself.
const replicaVariable = "SERVICE_TEST_REPLICA"

func TestMain(m *testing.M) {
	if os.Getenv(replicaVariable) != "" {
		main()
		return
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is one replica, in this process, and the MCP server that it uses.
type fixture struct {
	replica
	config   config
	spans    *tracetest.SpanRecorder
	crmCalls atomic.Int64
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{spans: tracetest.NewSpanRecorder()}
	greet := catalog.ScriptSpec{Name: "greet", Description: "Greet the user", Source: `return input.greeting + ", " + await tools.crm.whoami()`}
	f.config = config{Store: t.TempDir(), CRMURL: f.startCRM(t), CRMToken: "crm-service", Users: []user{
		{Name: "a", Token: "a", CRMToken: "crm-a", Quota: 15, Scripts: []catalog.ScriptSpec{greet}},
		{Name: "b", Token: "b", CRMToken: "crm-b", Quota: 15},
		{Name: "revoked", Token: "revoked", CRMToken: "expired", Quota: 15},
	}}
	s, err := newService(t.Context(), f.config, sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(f.spans)))
	check(t, err)
	t.Cleanup(s.close)
	server := httptest.NewServer(s.handler())
	t.Cleanup(server.Close)
	f.replica = replica{t, server.URL}
	return f
}

// startCRM starts the MCP SDK's own server behind its own check of bearer tokens, which binds
// each session to one user.
func (f *fixture) startCRM(t *testing.T) (url string) {
	server := mcp.NewServer(&mcp.Implementation{Name: "crm"}, nil)
	server.AddTool(&mcp.Tool{Name: "whoami", InputSchema: json.RawMessage(`{"type": "object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
		func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			f.crmCalls.Add(1)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: request.Extra.TokenInfo.UserID}}}, nil
		})
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		name, valid := strings.CutPrefix(token, "crm-")
		if !valid {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{UserID: name, Expiration: time.Now().Add(time.Hour)}, nil
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	endpoint := httptest.NewServer(auth.RequireBearerToken(verify, nil)(handler))
	t.Cleanup(endpoint.Close)
	return endpoint.URL
}

// startProcess starts another replica, in a process of its own.
func (f *fixture) startProcess(t *testing.T) replica {
	configFile := filepath.Join(t.TempDir(), "service.json")
	data, err := json.Marshal(f.config)
	check(t, err)
	check(t, os.WriteFile(configFile, data, 0o600))
	command := exec.CommandContext(t.Context(), os.Args[0], "-listen", "127.0.0.1:0", "-config", configFile)
	command.Env = append(os.Environ(), replicaVariable+"=1")
	stderr, err := command.StderrPipe()
	check(t, err)
	check(t, command.Start())
	t.Cleanup(func() { command.Wait() })
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	url, serving := strings.CutPrefix(strings.TrimSpace(line), "serving ")
	if !serving {
		t.Fatalf("the replica did not start: %s", line)
	}
	return replica{t, url}
}

// replica is a client of one.
type replica struct {
	t   *testing.T
	url string
}

// send gives the status and the body of the response. It may be called from any goroutine.
func (r replica) send(token, method, path, body string) (status int, response []byte) {
	request, _ := http.NewRequestWithContext(r.t.Context(), method, r.url+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, []byte(err.Error())
	}
	defer reply.Body.Close()
	response, _ = io.ReadAll(reply.Body)
	return reply.StatusCode, bytes.TrimSpace(response)
}

// outcome is a response about a run. If the request was refused, Text has the reason.
type outcome struct {
	runResponse
	status int
}

func (r replica) post(token, path, body string) (o outcome) {
	status, response := r.send(token, http.MethodPost, path, body)
	o.status = status
	if json.Unmarshal(response, &o.runResponse) != nil {
		o.Text = string(response)
	}
	return o
}

func (r replica) run(token, script string) outcome {
	code, _ := json.Marshal(script)
	return r.post(token, "/runs", `{"code": `+string(code)+`}`)
}

// answer replies to the first question of a paused run.
func (r replica) answer(token string, paused outcome, reply string) outcome {
	r.t.Helper()
	if len(paused.Pending) == 0 {
		r.t.Fatalf("the run is not paused: %s", paused.Text)
	}
	return r.post(token, "/runs/"+paused.Run, `{"replies": {"`+paused.Pending[0].ID+`": `+reply+`}}`)
}

func (o outcome) expect(t *testing.T, status int, text string) {
	t.Helper()
	if o.status != status || !strings.Contains(o.Text, text) {
		t.Errorf("got %d %q, want %d and %q", o.status, o.Text, status, text)
	}
}
