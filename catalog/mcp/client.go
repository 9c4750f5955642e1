package mcp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/codemode/codemode/catalog"
)

var errClosed = errors.New("the host has disconnected")

// A client keeps one server's namespace current, and a link to it alive.
type client struct {
	server    Server
	options   Options
	namespace *catalog.Live
	tried     chan struct{}
	failure   error

	life    context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup

	mu      sync.Mutex
	current *attempt // the latest
}

// An attempt is one try at connecting, shared by every call that needs it.
type attempt struct {
	done chan struct{}
	link *link
	err  error
}

func newClient(server Server, options Options) *client {
	c := &client{server: server, options: options, namespace: catalog.NewLive(server.Name), tried: make(chan struct{})}
	c.life, c.end = context.WithCancelCause(context.Background())
	return c
}

// connected returns a link, and starts the server if there is none.
func (c *client) connected(ctx context.Context) (*link, error) {
	c.mu.Lock()
	if c.life.Err() != nil {
		c.mu.Unlock()
		return nil, errClosed
	}
	if c.current == nil || c.current.isLost() {
		fresh := &attempt{done: make(chan struct{})}
		c.current = fresh
		c.workers.Go(func() { c.run(fresh) })
	}
	a := c.current
	c.mu.Unlock()

	select {
	case <-a.done:
		return a.link, a.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (a *attempt) isLost() bool {
	select {
	case <-a.done:
		return a.err != nil || a.link.usable.Err() != nil
	default:
		return false
	}
}

// run owns a link from its start to its end.
func (c *client) run(a *attempt) {
	a.link, a.err = c.start()
	close(a.done)
	if a.err != nil {
		return
	}
	defer a.link.close()
	c.workers.Go(func() {
		a.link.session.Wait()
		a.link.retire()
	})
	c.followChanges(a.link)
}

func (c *client) start() (*link, error) {
	if err := c.server.check(); err != nil {
		return nil, err
	}
	ctx, cancel := c.withStartTimeout(c.life)
	defer cancel()
	l, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.refresh(ctx, l); err != nil {
		l.close()
		return nil, fmt.Errorf("listing its tools: %w", l.explain(ctx, err))
	}
	return l, nil
}

func (c *client) withStartTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := c.options.StartTimeout
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer within %v", timeout))
}

// followChanges lists the tools again whenever the server says that they have
// changed, for as long as the link is usable.
func (c *client) followChanges(l *link) {
	const pause = 100 * time.Millisecond // a server may announce changes without end
	for {
		select {
		case <-l.usable.Done():
			return
		case <-l.changed:
		}
		ctx, cancel := c.withStartTimeout(l.usable)
		if err := c.refresh(ctx, l); err != nil && l.usable.Err() == nil {
			c.log("keeping the old list of tools", l.explain(ctx, err))
		}
		cancel()
		select {
		case <-l.usable.Done():
		case <-time.After(pause):
		}
	}
}

func (c *client) log(event string, cause error) {
	c.options.Logger.Warn("MCP: "+event, "server", c.server.Name, "cause", cause)
}

func (c *client) close() {
	c.mu.Lock()
	c.end(errClosed)
	c.mu.Unlock()
	c.workers.Wait()
}
