package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog/mcp"
)

func TestAQuestionGoesToThePersonBehindItsCall(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		bystander := mcp.WithAsker(f.Context(), func(context.Context, string, *sdk.ElicitParams) (*sdk.ElicitResult, error) {
			f.Error("somebody else was asked")
			return nil, nil
		})
		bystander, leave := context.WithCancel(bystander)
		done := f.startWaiting(bystander)
		time.AfterFunc(100*time.Millisecond, leave)

		ctx := mcp.WithAsker(f.Context(), func(_ context.Context, server string, q *sdk.ElicitParams) (*sdk.ElicitResult, error) {
			contains(f.T, fmt.Sprintf("%s %s %s", server, q.Message, q.RequestedSchema.(json.RawMessage)), `s Who is {} {"type":"object","properties":{"name"`)
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"name": "Ada"}}, nil
		})
		contains(f.T, runOn(ctx, f.servers, `return await tools.s.greet()`).Text(), "accept hello Ada")
		<-done
	})
}

func TestQuestionsOfOneRunAtOnce(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		var both sync.WaitGroup
		both.Add(2)
		ctx := mcp.WithAsker(f.Context(), func(_ context.Context, _ string, q *sdk.ElicitParams) (*sdk.ElicitResult, error) {
			both.Done()
			both.Wait()
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"name": strings.Trim(q.Message, `Whois {"n:}`)}}, nil
		})
		contains(f.T, runOn(ctx, f.servers, `return await Promise.all([1, 2].map((n) => tools.s.greet({ n })))`).Text(), `["accept hello 1","accept hello 2"]`)
	})
}

func TestAPersonsTimeIsNotTheCallsOrTheRuns(t *testing.T) {
	t.Parallel()
	const timeout = time.Second
	ctx := mcp.WithAsker(t.Context(), func(context.Context, string, *sdk.ElicitParams) (*sdk.ElicitResult, error) {
		time.Sleep(timeout + timeout/2)
		return &sdk.ElicitResult{Action: "decline"}, nil
	})
	servers := start(t, inProcess(newServer())).servers
	contains(t, runOn(ctx, servers, `return await tools.s.greet()`, codemode.WithLimits(codemode.Limits{Timeout: timeout, CallTimeout: timeout})).Text(), "decline")
}

func TestAQuestionWithNobodyToAskIsCancelled(t *testing.T) {
	overEachTransport(t, func(f fixture) {
		contains(f.T, f.run(`return await tools.s.greet()`).Text(), "cancel", "nobody answered")
	})
}
