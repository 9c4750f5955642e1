// Package gateway serves a runtime to MCP clients as one tool, execute. It is not API.
package gateway

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// Config describes a gateway. Only Options and Audit may be left zero.
type Config struct {
	Runtime *codemode.Runtime
	// Options apply to every run.
	Options []codemode.Option
	Version string
	// MaxRuns is how many scripts run at once.
	MaxRuns int
	// ApprovalTimeout is how long a person has to answer.
	ApprovalTimeout time.Duration
	// DrainTimeout is how long scripts have to finish once the gateway is told to stop.
	DrainTimeout time.Duration
	Audit        io.Writer
	Logger       *slog.Logger
}

// MemoryBound is the resident memory that a gateway stays within.
func (c Config) MemoryBound() int64 {
	const (
		shared     = 256 << 20 // the catalog, the queue, and what clients keep
		outputRoom = 64 << 20  // a run's logs and images, and the copies made to clip them
	)
	perRun := 2*float64(c.Runtime.Limits(c.Options...).Memory) + outputRoom
	return int64(min(shared+float64(c.MaxRuns)*perRun, 1<<62))
}

const (
	// maxMessageBytes has room for the longest script, with its escapes.
	maxMessageBytes = 2 << 20
	// catalogPoll is how soon a change that an upstream server announces is passed on.
	catalogPoll = time.Second
)

// sessionlessVersion is the first version of the protocol that has no sessions, and in
// which a server cannot ask a question in the middle of a request. Versions sort as text.
const sessionlessVersion = "2026-07-28"

type gateway struct {
	Config
	server  *mcp.Server
	clients *clients
	queue   *queue
	audit   *audit
	// posts maps the postHeader of each open HTTP request to its context.
	posts sync.Map
	// questions maps the id of each open question to it.
	questions sync.Map

	publishing sync.Mutex
	published  struct {
		tools       catalog.View
		description string
		readOnly    bool
	}
}

// newGateway returns a gateway that runs up to clientShare of one client's scripts at
// once. Requests without a session share unnamedState, which may be nil.
func newGateway(config Config, clientShare int, unnamedState *codemode.State) *gateway {
	g := &gateway{Config: config, clients: newClients(clientShare, unnamedState), queue: newQueue(config.MaxRuns), audit: newAudit(config.Audit, config.Logger)}
	g.server = mcp.NewServer(&mcp.Implementation{Name: "cmrepl", Version: config.Version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
	g.server.AddReceivingMiddleware(g.clients.welcome)
	g.publish()
	return g
}

// publish offers the tool anew if its definition has changed, which notifies the clients.
func (g *gateway) publish() {
	g.publishing.Lock()
	defer g.publishing.Unlock()
	last, tools := g.published, g.Runtime.Tools(g.Options...)
	if !tools.Newer(last.tools) {
		return
	}
	definition, readOnly := g.Runtime.Definition(g.Options...), onlyReads(tools)
	g.published.tools, g.published.description, g.published.readOnly = tools, definition.Description, readOnly
	if g.published.description != last.description || readOnly != last.readOnly {
		g.server.AddTool(&mcp.Tool{
			Name: definition.Name, Description: definition.Description, InputSchema: definition.InputSchema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly},
		}, g.execute)
	}
}

func onlyReads(tools catalog.View) bool {
	for tool := range tools.Tools() {
		if tool.Effect() != boundary.ReadOnly {
			return false
		}
	}
	return true
}

// attend follows the catalog until ctx is done or the transport ends, and then drains.
func (g *gateway) attend(ctx context.Context, ended <-chan error) error {
	defer g.drain()
	for poll := time.Tick(catalogPoll); ; {
		select {
		case <-poll:
			g.publish()
		case err := <-ended:
			return err
		case <-ctx.Done():
			return nil
		}
	}
}

// drain refuses new scripts and waits for the others. The transport stays open
// meanwhile, as a script may need an approval in order to finish.
func (g *gateway) drain() {
	overdue := time.AfterFunc(g.DrainTimeout, g.clients.cancelAll)
	defer overdue.Stop()
	g.queue.close()
}
