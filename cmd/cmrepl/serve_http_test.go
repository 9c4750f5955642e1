//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`

// send makes a request with the token, and with headers given as names and values.
func (s *served) send(ctx context.Context, method, body string, headers ...string) (status int, text string) {
	request, _ := http.NewRequestWithContext(ctx, method, s.url, strings.NewReader(body))
	headers = append(args("Authorization", "Bearer "+s.token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream"), headers...)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(reply)
}

func rawExecution(code string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":"raw","method":"tools/call","params":{"name":"execute","arguments":{"code":%q}}}`, code)
}

func TestGatewayRefusesStrangersAndBadRequests(t *testing.T) {
	s := serveHTTP(t)
	session := s.connect(t, nil).ID()
	for name, c := range map[string]struct {
		method, body string
		headers      []string
		status       int
	}{
		"the token":         {"POST", initialize, nil, 200},
		"its own origin":    {"POST", initialize, args("Origin", strings.TrimSuffix(s.url, "/mcp")), 200},
		"no token":          {"POST", initialize, args("Authorization", ""), 401},
		"an empty token":    {"POST", initialize, args("Authorization", "Bearer "), 401},
		"part of the token": {"POST", initialize, args("Authorization", "Bearer "+s.token[:10]), 401},
		"another scheme":    {"POST", initialize, args("Authorization", "Basic "+s.token), 401},
		"only a session":    {"DELETE", "", args("Authorization", "", "Mcp-Session-Id", session), 401},
		"a foreign origin":  {"POST", initialize, args("Origin", "https://example.com"), 403},
		"a foreign stream":  {"GET", "", args("Origin", "http://127.0.0.1:1", "Mcp-Session-Id", session), 403},
		"an opaque origin":  {"POST", initialize, args("Origin", "null"), 403},
		"a rebound name":    {"POST", initialize, args("Origin", "http://example.com", "Host", "example.com"), 403},
		"a made-up session": {"POST", rawExecution("1"), args("Mcp-Session-Id", "guess"), 404},
		"not JSON":          {"POST", "{", args("Mcp-Session-Id", session), 400},
		"a long greeting":   {"POST", initialize + strings.Repeat(" ", 40_000), nil, 413},
		"a long script":     {"POST", rawExecution(strings.Repeat("1", 2<<20)), args("Mcp-Session-Id", session), 413},
	} {
		if status, text := s.send(t.Context(), c.method, c.body, c.headers...); status != c.status {
			t.Errorf("%s: got %d %.200s, want %d", name, status, text, c.status)
		}
	}
}

func TestGatewayWantsAHandshakeInVersionsThatHaveOne(t *testing.T) {
	s := serveHTTP(t)
	if _, text := s.send(t.Context(), "POST", rawExecution("6 * 7")); !strings.Contains(text, `"error"`) {
		t.Errorf("with no handshake: %s", text)
	}
}

func TestGatewayKeepsClientsApart(t *testing.T) {
	s := serveHTTP(t, "--max-output", "200")
	first, second := s.connect(t, nil), s.connect(t, nil)
	first.expect(`store("k", "mine"); "secret".repeat(100)`, "[The output is clipped")
	second.expect(`[load("k") ?? "none", lastOutput() || "none"]`, `["none","none"]`)
	first.expect(`[load("k"), lastOutput().length]`, `["mine",600]`)
}

func TestGatewayForgetsTheLargestOutputsFirst(t *testing.T) {
	s := serveHTTP(t)
	modest, greediest := s.connect(t, nil), s.connect(t, nil)
	modest.expect(`"x".repeat(50_000)`, "[The output is clipped")
	greediest.expect(`store("k", 1); "x".repeat(16e6)`, "[The output is clipped")
	for range 6 {
		s.connect(t, nil).expect(`"x".repeat(15e6)`, "[The output is clipped")
	}
	modest.expect(`lastOutput().length`, "50000")
	greediest.expect(`[load("k"), lastOutput() || "gone"]`, `[1,"gone"]`)
}

func TestGatewayEndsSessions(t *testing.T) {
	ended := func(s *served, c gatewayClient) bool {
		status, _ := s.send(t.Context(), "POST", rawExecution("1"), "Mcp-Session-Id", c.ID())
		return status == http.StatusNotFound
	}
	s := serveHTTP(t, "--idle-timeout", "500ms")
	idle := s.connect(t, nil)
	if !eventually(func() bool { time.Sleep(600 * time.Millisecond); return ended(s, idle) }) {
		t.Error("an idle session did not expire")
	}

	shop := startShop(t)
	s = serveHTTP(t, shop.flags()...)
	busy, idle := s.connect(t, nil), s.connect(t, nil)
	answer := busy.start(t.Context(), `await shop.hold()`)
	receive(t, shop.holding, "the call")
	for range 512 {
		if _, text := s.send(t.Context(), "POST", initialize); !strings.Contains(text, `"result"`) {
			t.Fatalf("a new client was refused: %s", text)
		}
	}
	shop.release <- struct{}{}
	if got := receive(t, answer, "the answer"); got != "released" || !ended(s, idle) {
		t.Errorf("to make room, the idlest session must end and a busy one go on; that answered %s", got)
	}
}

func TestGatewayStopsScriptsThatNobodyWaitsFor(t *testing.T) {
	shop := startShop(t)
	s := serveHTTP(t, shop.flags()...)
	c := s.connect(t, nil)
	ctx, hangUp := context.WithCancel(t.Context())
	go s.send(ctx, "POST", rawExecution(`await shop.hold()`), "Mcp-Session-Id", c.ID())
	receive(t, shop.holding, "the call")
	hangUp()
	receive(t, shop.cancelled, "a closed connection to cancel its script")

	c.start(t.Context(), `await shop.hold()`)
	receive(t, shop.holding, "the call")
	go s.send(t.Context(), "DELETE", "", "Mcp-Session-Id", c.ID())
	receive(t, shop.cancelled, "a deleted session to cancel its script")
}

func TestWaitingScriptsHoldNoPlace(t *testing.T) {
	shop := startShop(t)
	s := serveHTTP(t, shop.flags("--max-runs", "1", "--timers")...)
	questions := make(chan string, 1)
	waiting, other := s.connect(t, person(t, questions)), s.connect(t, nil)
	large := "//" + strings.Repeat("x", 40_000) + "\n"
	var answers []<-chan string
	for range 9 {
		answers = append(answers, waiting.start(t.Context(), large+`await shop.hold()`))
		receive(t, shop.holding, "the call")
	}
	waiting.start(t.Context(), `await shop.order()`)
	receive(t, questions, "the question")
	waiting.start(t.Context(), `shop.hold(); await new Promise((wake) => setTimeout(wake, 2e5))`)
	receive(t, shop.holding, "the call")

	other.expect(large+`1 + 1`, "2")
	waiting.expect(`1 + 1`, "2")
	close(shop.release)
	for _, answer := range answers {
		if got := receive(t, answer, "a waiting script"); got != "released" {
			t.Error(got)
		}
	}
}

func TestAScriptThatNeverWaitsYieldsItsPlace(t *testing.T) {
	shop := startShop(t)
	c := serveHTTP(t, shop.flags("--max-runs", "1", "--max-steps", "1e15")...).connect(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c.start(ctx, `shop.hold(); for (;;);`)
	receive(t, shop.holding, "the call")
	c.expect(`1 + 1`, "2")
}

func TestGatewayCountsTheCallsOfFailedScripts(t *testing.T) {
	s := serveHTTP(t, "--root", writeFiles(t, map[string]string{"a.txt": strings.Repeat("x", 500_000)}))
	const failing = `for (let i = 0; i < %d; i++) await files.read({path: "a.txt"}); throw 1`
	greediest := s.connect(t, nil)
	greediest.expect(fmt.Sprintf(failing, 32), "error: ")
	greediest.expect(`lastCalls().length`, "32")
	for range 6 {
		s.connect(t, nil).expect(fmt.Sprintf(failing, 30), "error: ")
	}
	greediest.expect(`lastCalls().length`, "0")
}
