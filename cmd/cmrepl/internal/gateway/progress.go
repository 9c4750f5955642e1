package gateway

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
)

// progressBacklog holds the start and end of as many calls as a run may make by default.
const progressBacklog = 2048

// progress tells a client of each nested call. A client that is slow to read misses
// some, and never holds the script up.
type progress struct {
	messages chan string
	sent     chan struct{}
}

func startProgress(ctx context.Context, session *mcp.ServerSession, token any) *progress {
	p := &progress{make(chan string, progressBacklog), make(chan struct{})}
	go func() {
		defer close(p.sent)
		count := 0.0
		for message := range p.messages {
			count++
			if session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: message}) != nil {
				return
			}
		}
	}()
	return p
}

func (p *progress) observer() codemode.Observer {
	return codemode.Observer{
		CallStarted: func(call codemode.Call) { p.report(call, "running") },
		CallEnded:   func(call codemode.Call) { p.report(call, string(call.Status)) },
	}
}

func (p *progress) report(call codemode.Call, state string) {
	select {
	case p.messages <- fmt.Sprintf("call %d, %s: %s", call.Index+1, call.Tool.Path(), state):
	default:
	}
}

// finish waits for the backlog, since no progress may follow the answer.
func (p *progress) finish() {
	close(p.messages)
	<-p.sent
}
