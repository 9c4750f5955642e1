package gateway

import (
	"context"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
)

// progressBacklog holds the start and end of as many calls as a run may make by default.
const progressBacklog = 2048

// progress tells a client of each nested call. A client that is slow to read misses
// some, and never holds the script up.
type progress struct {
	steps chan step // nil if the client has not asked for progress
	mu    sync.Mutex
	count int
}

type step struct {
	number  int
	message string
}

func newProgress(request *mcp.CallToolRequest) *progress {
	if request.Params.GetProgressToken() == nil {
		return new(progress)
	}
	return &progress{steps: make(chan step, progressBacklog)}
}

func (p *progress) options() []codemode.Option {
	if p.steps == nil {
		return nil
	}
	return []codemode.Option{codemode.WithObserver(codemode.Observer{
		CallStarted: func(call codemode.Call) { p.report(call, "running") },
		CallEnded:   func(call codemode.Call) { p.report(call, string(call.Status)) },
	})}
}

func (p *progress) report(call codemode.Call, state string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.count++
	select {
	case p.steps <- step{p.count, fmt.Sprintf("call %d, %s: %s", call.Index+1, call.Tool.Path(), state)}:
	default:
	}
}

func (p *progress) flush(ctx context.Context, request *mcp.CallToolRequest) {
	for {
		select {
		case step := <-p.steps:
			step.send(ctx, request)
		default:
			return
		}
	}
}

func (s step) send(ctx context.Context, request *mcp.CallToolRequest) {
	if token := request.Params.GetProgressToken(); token != nil {
		request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(s.number), Message: s.message})
	}
}
