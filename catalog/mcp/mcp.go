// Package mcp mounts the tools of Model Context Protocol servers, each server as
// a namespace:
//
//	config, err := mcp.LoadConfig("mcp.json")
//	servers := mcp.Start(ctx, config, mcp.Options{})
//	defer servers.Close()
//	rt, err := codemode.New(codemode.Config{Tools: servers.Tools()})
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/remote"
)

// Options apply to every server. The zero value is ready to use.
type Options struct {
	// StartTimeout bounds connecting to a server and listing its tools. The default
	// is a minute, since a launcher such as npx may first download the server.
	StartTimeout time.Duration
	// MaxReplyBytes caps one message, and a server's whole list of tools. The
	// default is 32 MiB.
	MaxReplyBytes int
	// Stderr gets what child processes write to theirs, from several goroutines.
	// By default that is shown only in the error of a server that fails.
	Stderr io.Writer
	// Logger gets the causes of lost connections, which scripts are not told. By
	// default they are dropped.
	Logger *slog.Logger
	// HTTPTransport carries HTTP requests. The default is [http.DefaultTransport].
	HTTPTransport http.RoundTripper
	// Elicitation tells servers that they may put questions to a person. See [WithAsker].
	Elicitation bool
	// OnChange is called, from any goroutine, when a server's tools have come or changed
	// and when a server has failed to start. It must not block.
	OnChange func()
}

func (o Options) withDefaults() Options {
	o.StartTimeout = cmp.Or(o.StartTimeout, time.Minute)
	o.MaxReplyBytes = cmp.Or(o.MaxReplyBytes, remote.DefaultMaxReplyBytes)
	o.Stderr = cmp.Or(o.Stderr, io.Discard)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	o.HTTPTransport = cmp.Or(o.HTTPTransport, http.DefaultTransport)
	if o.OnChange == nil {
		o.OnChange = func() {}
	}
	return o
}

// Servers is a set of servers. It is safe for concurrent use.
type Servers struct{ clients []*client }

// Open starts the servers in the background. Each one's tools appear when it has listed them.
func Open(ctx context.Context, servers []Server, options Options) *Servers {
	s := &Servers{}
	for _, server := range servers {
		c := newClient(server, options.withDefaults())
		c.namespace.SetUnavailable("the MCP server is still starting", nil)
		s.clients = append(s.clients, c)
		go func() {
			defer close(c.tried)
			_, c.failure = c.connected(context.WithoutCancel(ctx))
			if c.failure != nil {
				c.namespace.SetUnavailable("the MCP server did not start: "+c.failure.Error(), nil)
				c.options.OnChange()
			}
		}()
	}
	return s
}

// Start is [Open] and then [Servers.Wait].
func Start(ctx context.Context, servers []Server, options Options) *Servers {
	s := Open(ctx, servers, options)
	s.Wait(ctx)
	return s
}

// Wait returns when each server has listed its tools or failed once, or when ctx is done.
func (s *Servers) Wait(ctx context.Context) {
	for _, c := range s.clients {
		select {
		case <-c.tried:
		case <-ctx.Done():
		}
	}
}

// Tools returns a namespace for each server. Each follows the changes that its server announces.
func (s *Servers) Tools() catalog.Member {
	var members []catalog.Member
	for _, c := range s.clients {
		members = append(members, c.namespace)
	}
	return catalog.Join(members...)
}

// Failures says why each server that did not start failed.
func (s *Servers) Failures() (failures []error) {
	for _, c := range s.clients {
		select {
		case <-c.tried:
			if c.failure != nil {
				failures = append(failures, fmt.Errorf("MCP server %q did not start: %w", c.server.Name, c.failure))
			}
		default:
		}
	}
	return failures
}

// Close cancels the calls in flight, disconnects, and waits until the child
// processes have ended.
func (s *Servers) Close() {
	var closing sync.WaitGroup
	for _, c := range s.clients {
		closing.Go(c.close)
	}
	closing.Wait()
}
