package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"
)

// A session is one identity's use of a server. It makes a new link when the last is lost.
type session struct {
	client   *client
	key      string
	identity atomic.Pointer[Identity]
	secrets  secrets
	tokens   tokenSource // nil without OAuth

	life    context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup

	mu      sync.Mutex
	current *attempt // the latest
}

// An attempt is one try at connecting, shared by every call that needs it.
type attempt struct {
	done  chan struct{}
	link  *link
	err   error
	ended time.Time
}

func newSession(c *client, identity Identity) *session {
	s := &session{client: c, key: identity.Key}
	s.life, s.end = context.WithCancelCause(c.life)
	s.identity.Store(&Identity{})
	s.secrets.addServer(&c.server)
	s.adopt(identity)
	s.tokens = s.newTokenSource()
	return s
}

// adopt takes the latest credentials of the session's identity.
func (s *session) adopt(identity Identity) {
	if known := s.identity.Load(); !maps.Equal(known.Headers, identity.Headers) || !maps.Equal(known.Env, identity.Env) {
		s.secrets.addIdentity(identity)
		s.identity.Store(&Identity{Headers: maps.Clone(identity.Headers), Env: maps.Clone(identity.Env)})
	}
}

// connected returns a link, and starts the server if there is none. The handshake gets
// the values of ctx, but goes on without it, since other calls may be waiting too.
func (s *session) connected(ctx context.Context) (*link, error) {
	s.mu.Lock()
	if s.life.Err() != nil {
		s.mu.Unlock()
		return nil, errClosed
	}
	if s.current == nil || s.current.isOver() {
		fresh, handshake := &attempt{done: make(chan struct{})}, withValuesOf(s.life, ctx)
		s.current = fresh
		s.workers.Go(func() { s.run(handshake, fresh) })
	}
	a := s.current
	s.mu.Unlock()

	select {
	case <-a.done:
		return a.link, a.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (a *attempt) isOver() bool {
	select {
	case <-a.done:
	default:
		return false
	}
	if a.err != nil {
		return time.Since(a.ended) >= retryInterval
	}
	return a.link.usable.Err() != nil
}

func (s *session) isConnected() bool {
	s.mu.Lock()
	a := s.current
	s.mu.Unlock()
	if a == nil {
		return false
	}
	select {
	case <-a.done:
		return a.err == nil && a.link.usable.Err() == nil
	default:
		return false
	}
}

// run owns a link from its start to its end.
func (s *session) run(handshake *borrowedContext, a *attempt) {
	a.link, a.err = s.start(handshake)
	handshake.giveBack()
	a.ended = time.Now()
	if a.err != nil {
		s.client.noteFailure(a.err, s.publicReason(a.err))
		close(a.done)
		return
	}
	close(a.done)
	defer a.link.close()
	s.workers.Go(func() {
		a.link.sdk.Wait()
		a.link.retire()
	})
	s.followChanges(a.link)
}

// publicReason is for the namespace, which every identity's scripts can read.
func (s *session) publicReason(cause error) string {
	if s.key != "" && !errors.Is(cause, ErrSignIn) {
		return "it could not be reached, or refused the credentials"
	}
	return s.secrets.outline(cause)
}

func (s *session) start(ctx context.Context) (*link, error) {
	ctx, cancel := s.withStartTimeout(ctx)
	defer cancel()
	l, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	if err := l.refresh(ctx); err != nil {
		l.close()
		if !errors.Is(err, ErrSignIn) {
			err = fmt.Errorf("listing its tools: %w", l.explain(ctx, err))
		}
		return nil, err
	}
	return l, nil
}

func (s *session) withStartTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := s.client.options.StartTimeout
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer within %v", timeout))
}

// followChanges lists the tools again whenever the server says that they have
// changed, for as long as the link is usable.
func (s *session) followChanges(l *link) {
	const pause = 100 * time.Millisecond // a server may announce changes without end
	for {
		select {
		case <-l.usable.Done():
			return
		case <-l.changed:
		}
		ctx, cancel := s.withStartTimeout(l.usable)
		if err := l.refresh(ctx); err != nil && l.usable.Err() == nil {
			s.log("keeping the old list of tools", l.explain(ctx, err))
		}
		cancel()
		sleep(l.usable, pause)
	}
}

func (s *session) log(event string, cause error) {
	s.client.options.Logger.Warn("MCP: "+event, "server", s.client.server.Name, "cause", s.secrets.redactor().Text(cause.Error()))
}

func (s *session) close() {
	s.mu.Lock()
	s.end(errClosed)
	s.mu.Unlock()
	s.workers.Wait()
}
