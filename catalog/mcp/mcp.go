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
}

func (o Options) withDefaults() Options {
	o.StartTimeout = cmp.Or(o.StartTimeout, time.Minute)
	o.MaxReplyBytes = cmp.Or(o.MaxReplyBytes, remote.DefaultMaxReplyBytes)
	o.Stderr = cmp.Or(o.Stderr, io.Discard)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	o.HTTPTransport = cmp.Or(o.HTTPTransport, http.DefaultTransport)
	return o
}

// Servers is a set of started servers. It is safe for concurrent use.
type Servers struct {
	clients  []*client
	members  []catalog.Member
	failures []error
}

// Start connects to the servers in parallel and lists their tools. One that fails
// is reported by [Servers.Failures], and the rest work. The context bounds only
// the start: the servers run until [Servers.Close].
func Start(ctx context.Context, servers []Server, options Options) *Servers {
	s := &Servers{}
	errs := make([]error, len(servers))
	var starting sync.WaitGroup
	for i, server := range servers {
		c := newClient(server, options.withDefaults())
		s.clients = append(s.clients, c)
		starting.Go(func() {
			_, errs[i] = c.connected(ctx)
			if errs[i] != nil {
				c.close()
			}
		})
	}
	starting.Wait()
	for i, c := range s.clients {
		if err := errs[i]; err != nil {
			s.failures = append(s.failures, fmt.Errorf("MCP server %q did not start: %w", c.server.Name, err))
			s.members = append(s.members, catalog.Skip(c.server.Name, "the MCP server did not start: "+err.Error()))
		} else {
			s.members = append(s.members, c.namespace)
		}
	}
	return s
}

// Tools returns a namespace for each server that started. Each follows the changes
// that its server announces.
func (s *Servers) Tools() catalog.Member { return catalog.Join(s.members...) }

// Failures says why each server that did not start failed.
func (s *Servers) Failures() []error { return s.failures }

// Close cancels the calls in flight, disconnects, and waits until the child
// processes have ended.
func (s *Servers) Close() {
	var closing sync.WaitGroup
	for _, c := range s.clients {
		closing.Go(c.close)
	}
	closing.Wait()
}
