//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/cmd/cmrepl/internal/roster"
)

// clientsFile takes a line for each client: its name, which is also its token, and any other fields.
func clientsFile(t *testing.T, lines string) string {
	var entries []string
	for line := range strings.Lines(lines) {
		name, fields, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries = append(entries, fmt.Sprintf(`{"name": %q, "tokenHash": %q, %s}`, name, roster.Hash(name), fields))
	}
	return filepath.Join(writeFiles(t, map[string]string{"clients.json": `{"clients": [` + strings.Join(entries, ",") + `]}`}), "clients.json")
}

func serveClients(t *testing.T, lines string, flags ...string) *served {
	return serveHTTP(t, append(flags, "--clients", clientsFile(t, lines))...)
}

// as is the gateway for a client with a token of its own, and no session.
func (s *served) as(token string) *served {
	return &served{Cmd: s.Cmd, url: s.url, token: token, version: sessionless}
}

// at is the gateway with another path.
func (s *served) at(path string) *served {
	return &served{url: strings.TrimSuffix(s.url, "/mcp") + path, token: s.token}
}

func (s *served) expectMetrics(t *testing.T, lines ...string) {
	t.Helper()
	_, page := s.at("/metrics").send(t.Context(), "GET", "")
	for _, line := range lines {
		if !strings.Contains(page, "\n"+line+"\n") {
			t.Errorf("no %s in\n%s", line, page)
		}
	}
}

func TestATokenAndItsEntryLetAClientIn(t *testing.T) {
	token, entry, _ := strings.Cut(invocation{args: args("token", "ada")}.check(t, ""), "\n")
	dir := writeFiles(t, map[string]string{"clients.json": `{"clients": [` + entry + `]}`})
	s := serveHTTP(t, "--clients", filepath.Join(dir, "clients.json"))
	s.as(token).connect(t, nil).expect(`1 + 1`, "2")
	for name, c := range map[string]struct {
		at     *served
		status int
	}{
		"the operator's token for scripts": {s, 401},
		"the hash as a token":              {s.as(roster.Hash(token).String()), 401},
		"a client's token for metrics":     {s.as(token).at("/metrics"), 401},
		"no token for metrics":             {s.as("").at("/metrics"), 401},
		"no token for health":              {s.as("").at("/healthz"), 200},
	} {
		if status, text := c.at.send(t.Context(), "GET", ""); status != c.status {
			t.Errorf("%s: got %d %s", name, status, text)
		}
	}
	for _, want := range []invocation{
		{args: args("token", "a/b"), code: 2, stderr: "letters, digits"},
		{args: args("serve", "--clients", "clients.json"), code: 2, stderr: "needs --http"},
		{args: args("serve", "--http", "0", "--root", ".", "--clients", clientsFile(t, `ada "deny": ["flies.*"]`)), code: 2, stderr: `ada's deny "flies.*" matches no tool`},
	} {
		want.check(t, dir)
	}
}

func TestEachClientHasItsOwnToolsAndLimits(t *testing.T) {
	shop, audit := startShop(t), filepath.Join(t.TempDir(), "audit.jsonl")
	s := serveClients(t, `ada "allow": ["shop.order"]
		bo "deny": ["shop.echo"], "limits": {"max-calls": 1}`, shop.flags("--audit", audit, "--direct", "shop.echo")...)
	inSession := s.as("ada")
	inSession.version = withSessions
	ada, bo := inSession.connect(t, nil), s.as("bo").connect(t, nil)
	ada.expect(`await shop.echo(); await shop.order()`, "ordered")
	bo.expect(`await shop.order()`, "error: ToolDenied")
	bo.expect(`await shop.echo()`, "error: UnknownTool")
	bo.mentions(&mcp.CallToolParams{Name: "shop_echo"}, "error: UnknownTool")
	bo.expect(`await shop.expand(); await shop.expand()`, "error: ToolCallLimitExceeded")
	if list, err := bo.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 1 || strings.Contains(list.Tools[0].Description, "echo") || list.CacheScope != "private" {
		t.Errorf("tools: %+v, %v", list, err)
	}
	for _, method := range args("POST", "GET", "DELETE") {
		if status, text := s.as("bo").send(t.Context(), method, rawExecution("1"), "Mcp-Session-Id", ada.ID()); status != 404 {
			t.Errorf("%s in another's session: %d %s", method, status, text)
		}
	}
	if _, text := s.as("bo").send(t.Context(), "POST", initialize, "Cmrepl-Client", "ada"); !strings.Contains(text, "serverInfo") {
		t.Errorf("got %s", text)
	}
	ada.expect(`1 + 1`, "2")
	if lines, _ := os.ReadFile(audit); !strings.Contains(string(lines), `"client":"ada"`) || !strings.Contains(string(lines), `"client":"bo"`) {
		t.Errorf("the log does not name them:\n%s", lines)
	}
	s.expectMetrics(t, `cmrepl_runs_total{client="ada",outcome="ok"} 2`, `cmrepl_limits_passed_total{client="bo",limit="max-calls"} 1`,
		`cmrepl_calls_total{client="bo",namespace="shop",status="denied"} 1`, `cmrepl_upstream_up{server="shop"} 1`)
}

func TestReplicasShareAClientsStateAndRuns(t *testing.T) {
	shop := startShop(t)
	flags := shop.flags("--store", t.TempDir(), "--max-output", "2000")
	first, second := serveClients(t, "ada\nbo", flags...), serveClients(t, "ada\nbo", flags...)
	here, there, bo := first.as("ada").connect(t, nil), second.as("ada").connect(t, nil), second.as("bo").connect(t, nil)
	const recall = `[load("k") ?? 0, lastOutput()?.length ?? 0, lastCalls().length]`
	here.mentions(execution(`store("k", 7); "x".repeat(9000)`), "lastOutput()")
	here.mentions(execution(`await shop.echo(); throw 1`), "lastCalls()")
	there.expect(recall, "[7,9000,1]")
	there.mentions(execution(`"x".repeat(8000)`), "lastOutput()")
	here.expect(recall, "[7,8000,1]")
	bo.expect(recall, "[0,0,0]")

	paused := here.mentions(execution(`store("k", 8); await shop.order(); "x".repeat(7000)`), "error: Paused")
	obey(t, paused)
	bo.mentions(resumption(runIn(paused)), "no run")
	bo.mentions(resumption(""), "no stored runs")
	finished := there.mentions(resumption(runIn(paused)), "lastOutput()")
	here.mentions(execution(`store("k", load("k") + 1); "x".repeat(6000)`))
	if again := here.mentions(resumption(runIn(paused))); again != finished {
		t.Errorf("first %s\nthen %s", finished, again)
	}
	there.expect(recall, "[9,7000,1]")

	preferring := first.as("ada")
	preferring.version = ""
	if got := preferring.connect(t, nil).InitializeResult().ProtocolVersion; got != sessionless {
		t.Errorf("a client with the choice got %s", got)
	}
}

func TestAnotherReplicaTakesTheAnswerToAQuestion(t *testing.T) {
	shop := startShop(t)
	flags := shop.flags("--store", t.TempDir())
	first, second := serveClients(t, "ada\nbo", flags...), serveClients(t, "ada\nbo", flags...)
	options := person(t, nil)
	options.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	params := execution(`await shop.order({n: 1})`)
	question, err := first.as("ada").connect(t, options).CallTool(t.Context(), params)
	if err != nil || !question.NeedsInput() {
		t.Fatalf("no question: %+v, %v", question, err)
	}
	first.kill()
	params.RequestState, params.InputResponses = question.RequestState, mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "accept"}}
	second.as("bo").connect(t, options).mentions(params, "no run")
	shop.expectOrdered(t)
	ada := second.as("ada").connect(t, options)
	ada.mentions(params, "ordered")
	ada.mentions(params, "ordered")
	shop.expectOrdered(t, `{"n":1}`)
}

func TestHealthAndLoadAreReported(t *testing.T) {
	shop := startShop(t)
	absent := writeFiles(t, map[string]string{"mcp.json": `{"mcpServers": {"gone": {"command": "./no-such-server"}}}`})
	s := serveHTTP(t, shop.flags("--mcp-config", filepath.Join(absent, "mcp.json"))...)
	answer := s.connect(t, nil).start(t.Context(), `await shop.hold()`)
	receive(t, shop.holding, "the call")
	s.expectMetrics(t, "cmrepl_scripts_open 1", "cmrepl_scripts_queued 0", `cmrepl_upstream_up{server="gone"} 0`)
	s.Process.Signal(syscall.SIGTERM)
	if !eventually(func() bool {
		status, _ := s.at("/healthz").send(t.Context(), "GET", "")
		return status == 503
	}) {
		t.Error("a gateway that is stopping is still healthy")
	}
	close(shop.release)
	receive(t, answer, "the answer")
}
