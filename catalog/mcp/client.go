package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/codemode/codemode/catalog"
)

const (
	// retryInterval is the least time from a failed start to the next.
	retryInterval = time.Second
	maxBackoff    = 5 * time.Minute
	// searchPatience is how long after opening a script waits for a server that it does not name.
	searchPatience = 5 * time.Second
)

var errClosed = errors.New("the host has disconnected")

// A client brings one server up, and keeps its namespace current.
type client struct {
	server    Server
	options   Options
	namespace *catalog.Live
	sessions  pool
	opened    time.Time
	// tried is closed when the first start has succeeded or failed.
	tried chan struct{}

	life    context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup

	mu sync.Mutex
	// failure says why there are no tools. Once there are, it is nil for good, and lister
	// is the key of the session whose list they follow.
	failure error
	lister  string
}

func newClient(server Server, options Options) *client {
	options.StartTimeout = cmp.Or(server.StartTimeout, options.StartTimeout)
	c := &client{server: server, options: options, namespace: catalog.NewLive(server.Name), opened: time.Now(), tried: make(chan struct{})}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.failure = fmt.Errorf("MCP server %q is still starting", server.Name)
	c.namespace.SetUnavailable("the MCP server is still starting; a script that calls it waits for it", c.wake)
	return c
}

// bringUp starts the server, and with longer and longer pauses tries again until it has listed its tools.
func (c *client) bringUp(caller context.Context) {
	ctx := withValuesOf(c.life, caller)
	mayRecover := c.try(ctx)
	close(c.tried)
	for pause := 2 * retryInterval; mayRecover; pause = min(2*pause, maxBackoff) {
		if !sleep(ctx, pause) || c.isListed() {
			return
		}
		mayRecover = c.try(ctx)
	}
}

// try connects as the caller, and reports whether it failed in a way that time may mend.
func (c *client) try(ctx context.Context) (mayRecover bool) {
	if err := c.server.check(); err != nil {
		c.noteFailure(err, err.Error())
		return false
	}
	s, release, err := c.sessionFor(ctx)
	if err != nil {
		if ctx.Err() == nil {
			c.noteFailure(err, "the host has no credentials for it")
		}
		return false
	}
	defer release()
	_, err = s.connected(ctx)
	return err != nil
}

// wake is how a run waits for a server that has no tools yet.
func (c *client) wake(ctx context.Context, named bool) {
	if named {
		c.try(ctx)
		return
	}
	select {
	case <-c.tried:
	case <-ctx.Done():
	case <-time.After(searchPatience - time.Since(c.opened)):
	}
}

func (c *client) isListed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.failure == nil
}

// noteFailure records why the server did not start: the cause for the host, and the reason for a model.
func (c *client) noteFailure(cause error, reason string) {
	failure := fmt.Errorf("MCP server %q did not start: %w", c.server.Name, cause)
	c.mu.Lock()
	isNews := c.failure != nil && c.failure.Error() != failure.Error() && c.life.Err() == nil
	if isNews {
		c.failure = failure
		c.namespace.SetUnavailable("the MCP server did not start: "+reason, c.wake)
	}
	c.mu.Unlock()
	if isNews {
		c.options.OnChange(c.server.Name, failure)
	}
}

// publish puts a session's list in the namespace. All identities share one list: that of
// the first to connect.
func (c *client) publish(key, description string, members []catalog.Member) {
	c.mu.Lock()
	counts := c.failure != nil || c.lister == key
	if counts {
		c.failure, c.lister = nil, key
		c.namespace.Set(description, members...)
	}
	c.mu.Unlock()
	if counts {
		c.options.OnChange(c.server.Name, nil)
	}
}

func (c *client) close() {
	c.end(errClosed)
	c.sessions.close()
	c.workers.Wait()
}

// sleep reports whether the whole pause passed before ctx was done.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
