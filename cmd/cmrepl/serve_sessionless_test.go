//go:build unix

package main

import (
	"context"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const sessionless = "2026-07-28"

func TestStateLastsOnlyWhereAClientIsKnown(t *testing.T) {
	stdio := (&served{Cmd: program(t, "serve"), version: sessionless}).connect(t, nil)
	stdio.expect(`store("k", 1); 2`, "2")
	stdio.expect(`load("k")`, "1")

	s := serveHTTP(t, "--max-output", "300")
	s.version = sessionless
	c := s.connect(t, nil)
	if got := c.call(t.Context(), execution(`store("k", 1)`)); !strings.Contains(got, "not kept") {
		t.Errorf("the script is not told that its store is lost: %s", got)
	}
	if got := c.call(t.Context(), execution(`"x".repeat(999)`)); strings.Contains(got, "lastOutput") {
		t.Errorf("the script is sent to an output that is lost: %s", got)
	}
	c.expect(`[load("k") ?? "none", lastOutput() || "none"]`, `["none","none"]`)

	s.version = ""
	c = s.connect(t, nil)
	c.expect(`store("k", 1); 2`, "2")
	c.expect(`load("k")`, "1")
}

func TestARequestStateApprovesOneCall(t *testing.T) {
	shop := startShop(t)
	s := serveHTTP(t, shop.flags()...)
	s.version = sessionless
	options := person(t, nil)
	options.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	c := s.connect(t, options)
	const code = `await shop.order({n: 1})`
	accepted := mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "accept"}}
	ask := func() string {
		params := execution(code)
		params.InputResponses = accepted // to a question that was never asked
		result, err := c.CallTool(t.Context(), params)
		if err != nil || !result.NeedsInput() {
			t.Fatalf("no question: %+v, %v", result, err)
		}
		return result.RequestState
	}
	once := ask()
	for _, retry := range []struct {
		code, state string
		responses   mcp.InputResponseMap
		want        string
	}{
		{code, "guess", accepted, "error: Cancelled"},
		{`await shop.order({n: 2})`, ask(), accepted, "error: Cancelled"},
		{code, ask(), nil, "error: ToolDenied"},
		{code, once, accepted, "ordered"},
		{code, once, accepted, "error: Cancelled"},
	} {
		params := execution(retry.code)
		params.RequestState, params.InputResponses = retry.state, retry.responses
		if got := c.call(t.Context(), params); !strings.HasPrefix(got, retry.want) {
			t.Errorf("%+v: got %s", retry, got)
		}
	}
	if orders := shop.ordered(); len(orders) != 1 {
		t.Errorf("ordered %v", orders)
	}
}

func TestQuestionsEndBeforeTheClientGivesUp(t *testing.T) {
	s := serveHTTP(t, startShop(t).flags()...)
	s.version = sessionless
	s.connect(t, &mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept"}, nil
	}}).expect(`let n = 0; try { for (;; n++) await shop.order() } catch (e) { return [n, e.message.includes("--allow")] }`, "[8,true]")
}

func TestAnUnansweredScriptGivesUpItsPlace(t *testing.T) {
	shop := startShop(t)
	s := serveHTTP(t, shop.flags("--max-runs", "1", "--approval-timeout", "50ms")...)
	s.version = sessionless
	questions := make(chan string, 1)
	c := s.connect(t, person(t, questions))
	c.start(t.Context(), `await shop.order().catch(() => shop.hold())`)
	receive(t, questions, "the question")
	c.expect(`1 + 1`, "2")
}

func TestAListeningClientDoesNotHoldTheGatewayOpen(t *testing.T) {
	overEachTransport(t, func(t *testing.T, _ *shop, serve func(...string) *served) {
		s := serve()
		s.connect(t, &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}}).expect(`1`, "1")
		s.Process.Signal(syscall.SIGTERM)
		ended := make(chan error, 1)
		go func() { ended <- s.Wait() }()
		if err := receive(t, ended, "the exit"); err != nil {
			t.Error(err)
		}
	})
}
