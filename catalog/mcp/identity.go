package mcp

import (
	"context"
	"errors"
	"sync"
	"time"
)

// Identity is someone on whose behalf a server is used. The zero value stands for the
// host itself, with only the credentials of the [Server].
type Identity struct {
	// Key tells identities apart. It also tells their entries in a [TokenStore] apart.
	Key string
	// Headers are added to the server's own, and may change from one call to the next.
	Headers map[string]string
	// Env is added to the environment of the child process that is started for the key.
	Env map[string]string
}

// A pool holds one server's sessions, by the key of their identity.
type pool struct {
	mu     sync.Mutex
	places map[string]*place
	// vacancy is closed when a session falls idle, and is nil while nobody waits for that.
	vacancy chan struct{}
	closing sync.WaitGroup
}

type place struct {
	session  *session
	users    int
	lastUsed time.Time
}

// sessionFor returns the session of the identity in ctx, which stays open until it is released.
func (c *client) sessionFor(ctx context.Context) (s *session, release func(), err error) {
	identity, err := c.identityOf(ctx)
	if err != nil {
		return nil, nil, err
	}
	for {
		taken, vacancy, err := c.sessions.take(c, identity)
		if err != nil {
			return nil, nil, err
		}
		if taken != nil {
			taken.session.adopt(identity)
			return taken.session, func() { c.sessions.release(taken) }, nil
		}
		select {
		case <-vacancy:
		case <-ctx.Done():
			return nil, nil, context.Cause(ctx)
		}
	}
}

func (c *client) identityOf(ctx context.Context) (Identity, error) {
	identity, err := c.options.Identity(ctx, c.server.Name)
	if err == nil && identity.Key == "" && len(identity.Headers)+len(identity.Env) > 0 {
		// Users would otherwise share one session, and each other's credentials.
		return identity, errors.New("mcp: an Identity with credentials needs a Key")
	}
	return identity, err
}

// take gives an identity's place or, when there is no room, a channel to wait on.
func (p *pool) take(c *client, identity Identity) (*place, <-chan struct{}, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.life.Err() != nil {
		return nil, nil, errClosed
	}
	if p.places == nil {
		p.places = map[string]*place{}
	}
	if p.places[identity.Key] == nil {
		if len(p.places) >= c.options.MaxSessions && !p.evict() {
			if p.vacancy == nil {
				p.vacancy = make(chan struct{})
			}
			return nil, p.vacancy, nil
		}
		p.places[identity.Key] = &place{session: newSession(c, identity)}
	}
	taken := p.places[identity.Key]
	taken.users++
	return taken, nil, nil
}

// evict closes the session that has been idle longest, if any is idle.
func (p *pool) evict() bool {
	var oldest *place
	for _, candidate := range p.places {
		if candidate.users == 0 && (oldest == nil || candidate.lastUsed.Before(oldest.lastUsed)) {
			oldest = candidate
		}
	}
	if oldest == nil {
		return false
	}
	delete(p.places, oldest.session.key)
	p.closing.Go(oldest.session.close)
	return true
}

func (p *pool) release(taken *place) {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken.users--
	taken.lastUsed = time.Now()
	if taken.users == 0 && p.vacancy != nil {
		close(p.vacancy)
		p.vacancy = nil
	}
}

func (p *pool) close() {
	p.mu.Lock()
	for _, each := range p.places {
		p.closing.Go(each.session.close)
	}
	p.places = nil
	p.mu.Unlock()
	p.closing.Wait()
}

func (p *pool) anyConnected() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, place := range p.places {
		if place.session.isConnected() {
			return true
		}
	}
	return false
}
