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
	// PingTimeout is how long a child process has to answer a ping before the next call restarts it.
	// It is pinged after an unanswered call, and before one when it has been idle. The default is 5 seconds.
	PingTimeout time.Duration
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
	// OnChange is called, from any goroutine, when a server has listed its tools, and with
	// the failure when it has not started for a new reason.
	OnChange func(server string, failure error)

	// Tokens keeps what [Login] obtains. Without it, only client credentials can sign in.
	Tokens TokenStore
	// SignInHint says how to sign in to a server, such as "run `app login crm`". It is
	// put in the failures of a server that needs it.
	SignInHint func(server string) string

	// Identity says on whose behalf a server is used, given the context of a call or of
	// [Open]. Each key has a session of its own. An error fails the call.
	Identity func(ctx context.Context, server string) (Identity, error)
	// MaxSessions bounds one server's sessions. The one that has been idle longest is
	// closed to make room, and while all are busy a new one waits. The default is 100.
	MaxSessions int
}

func (o Options) withDefaults() Options {
	o.StartTimeout = cmp.Or(o.StartTimeout, time.Minute)
	o.PingTimeout = cmp.Or(o.PingTimeout, 5*time.Second)
	o.MaxReplyBytes = cmp.Or(o.MaxReplyBytes, remote.DefaultMaxReplyBytes)
	o.MaxSessions = cmp.Or(max(o.MaxSessions, 0), 100)
	o.Stderr = cmp.Or(o.Stderr, io.Discard)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	o.HTTPTransport = cmp.Or(o.HTTPTransport, http.DefaultTransport)
	if o.OnChange == nil {
		o.OnChange = func(string, error) {}
	}
	if o.Identity == nil {
		o.Identity = func(context.Context, string) (Identity, error) { return Identity{}, nil }
	}
	return o
}

// Servers is a set of servers. It is safe for concurrent use.
type Servers struct{ clients []*client }

// Open starts the servers in the background, and returns at once. Each one's tools appear
// when it has listed them, and a script that names it waits until then. One that fails is
// tried again. The handshakes get the context's values, but the servers run until [Servers.Close].
func Open(ctx context.Context, servers []Server, options Options) *Servers {
	s := &Servers{}
	for _, server := range servers {
		c := newClient(server, options.withDefaults())
		s.clients = append(s.clients, c)
		c.workers.Go(func() { c.bringUp(ctx) })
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

// Failures says, for each server that has not listed its tools yet, why not.
func (s *Servers) Failures() (failures []error) {
	for _, c := range s.clients {
		c.mu.Lock()
		if c.failure != nil {
			failures = append(failures, c.failure)
		}
		c.mu.Unlock()
	}
	return failures
}

// Connected says, by name, whether each server has a connection that is not known to be lost.
// A lost one is made again by the next call.
func (s *Servers) Connected() map[string]bool {
	connected := map[string]bool{}
	for _, c := range s.clients {
		connected[c.server.Name] = c.sessions.anyConnected()
	}
	return connected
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
