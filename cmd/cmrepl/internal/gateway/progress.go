package gateway

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
	"github.com/codemode/codemode/internal/base/clip"
)

const (
	// maxProgressBacklog is in bytes. It holds the start and end of as many calls as a run may make by default.
	maxProgressBacklog = 96 << 10
	maxProgressMessage = 500
	// heartbeatInterval is well below the timeouts of clients, which progress renews.
	heartbeatInterval = 5 * time.Second
)

// progress tells a client of each nested call. A client that is slow to read misses
// some, and never holds the script up.
type progress struct {
	// added gets a value when there is something to send. It is nil if the client has not asked for progress.
	added chan struct{}
	began time.Time

	mu           sync.Mutex
	backlog      []string
	backlogBytes int
	sent         int
	running      map[int]string // the paths of the calls in flight, by index
}

func newProgress(request *mcp.CallToolRequest) *progress {
	if request.Params.GetProgressToken() == nil {
		return new(progress)
	}
	return &progress{added: make(chan struct{}, 1), began: time.Now(), running: map[int]string{}}
}

func (p *progress) options() []codemode.Option {
	if p.added == nil {
		return nil
	}
	return []codemode.Option{codemode.WithObserver(codemode.Observer{CallStarted: p.callStarted, CallEnded: p.callEnded, Progress: p.relay})}
}

func (p *progress) callStarted(call codemode.Call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running[call.Index] = call.Tool.Path()
	p.addForCall(call, "running")
}

func (p *progress) callEnded(call codemode.Call) {
	if call.Replayed {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.running, call.Index)
	p.addForCall(call, string(call.Status))
}

// relay puts a tool's own figures in the message, as those of several calls make no one scale.
func (p *progress) relay(call codemode.Call, report boundary.Progress) {
	text := fmt.Sprintf("%.10g", report.Done)
	if report.Total > 0 {
		text += fmt.Sprintf(" of %.10g", report.Total)
	}
	if report.Message != "" {
		text = fmt.Sprintf("%s (%s)", terminal.EscapeLine(clip.Shorten(report.Message, maxProgressMessage)), text)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.addForCall(call, text)
}

func (p *progress) addHeartbeat() {
	if p.added == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	message := fmt.Sprintf("still running after %v", time.Since(p.began).Round(time.Second))
	if len(p.running) > 0 {
		oldest := slices.Min(slices.Collect(maps.Keys(p.running)))
		message += fmt.Sprintf("; waiting for call %d, %s", oldest+1, p.running[oldest])
	}
	p.add(message)
}

func (p *progress) addForCall(call codemode.Call, state string) {
	p.add(fmt.Sprintf("call %d, %s: %s", call.Index+1, call.Tool.Path(), state))
}

func (p *progress) add(message string) {
	if p.backlogBytes < maxProgressBacklog {
		p.backlog = append(p.backlog, message)
		p.backlogBytes += len(message)
	}
	select {
	case p.added <- struct{}{}:
	default:
	}
}

// send empties the backlog.
func (p *progress) send(ctx context.Context, request *mcp.CallToolRequest) {
	token := request.Params.GetProgressToken()
	p.mu.Lock()
	messages, first := p.backlog, p.sent+1
	p.backlog, p.backlogBytes = nil, 0
	p.sent += len(messages)
	p.mu.Unlock()
	if token == nil {
		return
	}
	for i, message := range messages {
		request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(first + i), Message: message})
	}
}
