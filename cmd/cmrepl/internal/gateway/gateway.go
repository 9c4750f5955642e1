// Package gateway serves a runtime to MCP clients as one tool, execute, and with a store a
// second, resume. It is not API.
package gateway

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/roster"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
)

// Upstream is the servers behind a gateway, which may still be starting.
type Upstream interface {
	// AwaitServers returns when each has listed its tools or failed once, or when ctx is done.
	AwaitServers(ctx context.Context)
	// ToolsChanged gets a value after their tools have changed.
	ToolsChanged() <-chan struct{}
	// ServersConnected says, by name, whether each is connected.
	ServersConnected() map[string]bool
}

// Config describes a gateway. Only Options, Direct, Audit, Store and Clients may be left zero.
type Config struct {
	Runtime  *codemode.Runtime
	Upstream Upstream
	// Options apply to every run.
	Options []codemode.Option
	// Direct holds the globs of the tools that are also offered beside execute.
	Direct  []string
	Version string
	// MaxRuns is how many scripts compute at once.
	MaxRuns int
	// ApprovalTimeout is how long a person has to answer.
	ApprovalTimeout time.Duration
	// DrainTimeout is how long scripts have to finish once the gateway is told to stop.
	DrainTimeout time.Duration
	Audit        io.Writer
	Logger       *slog.Logger
	// Store keeps the runs that may write, and the state of the clients that can be told apart.
	Store *storage.Store
	// Clients, if there are any, are the only ones that are served. They need HTTP.
	Clients []roster.Client
}

const (
	// outputRoom is for a run's logs and images, and the copies made to clip and send them.
	outputRoom = 32 << 20
	// spareRoom lets small scripts run even when as many large ones do as MaxRuns allows.
	spareRoom = 64 << 20
	// unpooledMemory is for the program, the catalog, the sessions and what they keep.
	unpooledMemory = 128 << 20
	// maxMessageBytes has room for the longest script, with its escapes.
	maxMessageBytes = 2 << 20
)

// maxClaim is the most that one script is counted as holding.
func (c Config) maxClaim() int {
	memory := c.Runtime.Limits(c.Options...).Memory
	for _, named := range c.Clients {
		memory = max(memory, named.Limits.Memory)
	}
	return min(memory, 1<<50) + outputRoom
}

func (c Config) poolBytes() int {
	return int(min(float64(c.MaxRuns)*float64(c.maxClaim()), 1<<60)) + spareRoom
}

// MemoryBound is the resident memory that a gateway stays within. The pool counts
// twice, as Go's collector needs as much again.
func (c Config) MemoryBound() int64 { return unpooledMemory + 2*int64(c.poolBytes()) }

// sessionlessVersion is the first version of the protocol that has no sessions, and in
// which a server cannot ask a question in the middle of a request. Versions sort as text.
const sessionlessVersion = "2026-07-28"

type gateway struct {
	Config
	server  *mcp.Server
	clients *clients
	pool    *pool
	intake  intake
	audit   *audit
	metrics *metrics
	// listed is closed when the servers have started, or had their time to.
	listed chan struct{}
	// posts maps the postHeader of each open HTTP request to its *post.
	posts sync.Map
	// questions maps the id of each open question to it.
	questions sync.Map
}

// newGateway returns a gateway whose requests without a session share stdioState, which is nil over HTTP.
func newGateway(config Config, stdioState *codemode.State) *gateway {
	g := &gateway{Config: config, audit: newAudit(config.Audit, config.Logger), metrics: newMetrics()}
	g.pool = newPool(config.poolBytes(), config.maxClaim(), config.MaxRuns)
	g.clients = newClients(config, g.pool, stdioState)
	g.listed = make(chan struct{})
	g.server = mcp.NewServer(&mcp.Implementation{Name: "cmrepl", Version: config.Version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
	g.server.AddReceivingMiddleware(g.clients.register, g.route)
	g.registerExecute()
	return g
}

// runUntil follows the catalog until ctx is done or the transport ends, and then drains.
func (g *gateway) runUntil(ctx context.Context, ended <-chan error) error {
	defer g.drain()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go g.followCatalog(ctx)
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

// drain refuses new scripts and waits for the others. The transport stays open
// meanwhile, as a script may need an approval in order to finish.
func (g *gateway) drain() {
	overdue := time.AfterFunc(g.DrainTimeout, g.clients.cancelAll)
	defer overdue.Stop()
	g.intake.close()
}

// intake counts the scripts that are not yet answered.
type intake struct {
	mu         sync.Mutex
	closed     bool
	unanswered sync.WaitGroup
}

// enter counts a script until leave is called, unless the gateway is stopping.
func (in *intake) enter() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.closed {
		in.unanswered.Add(1)
	}
	return !in.closed
}

func (in *intake) leave() { in.unanswered.Done() }

func (in *intake) isClosed() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.closed
}

// close lets no more enter, and waits until all have left.
func (in *intake) close() {
	in.mu.Lock()
	in.closed = true
	in.mu.Unlock()
	in.unanswered.Wait()
}
