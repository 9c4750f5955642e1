package gateway

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
)

const (
	maxClients = 512
	// maxKeptBytes bounds the store and lastOutput of all clients together.
	maxKeptBytes = 96 << 20
)

// client is one MCP session, or the requests that have none, and all that its scripts share.
type client struct {
	session *mcp.ServerSession
	// id stands for the session in the audit log, since the session's own id would let
	// a reader take it over.
	id    string
	state *codemode.State // nil if nothing is kept
	// turns has room for as many of its scripts as may run at once.
	turns chan struct{}
	// ctx is done when its scripts are to be cancelled.
	ctx    context.Context
	cancel context.CancelFunc

	// The rest is guarded by the mutex of clients.
	scripts                  int // running or waiting
	lastActive               time.Time
	storedBytes, outputBytes int
}

// clients holds the open sessions, within a bound on their number and their memory.
type clients struct {
	share int
	mu    sync.Mutex
	byID  map[string]*client // by the id of the session
	// unnamed has the requests with no session id: those of the one client over stdio, or
	// those of every HTTP client without a session, who cannot be told apart.
	unnamed *client
}

func newClients(share int, unnamedState *codemode.State) *clients {
	return &clients{share: share, byID: map[string]*client{}, unnamed: newClient(nil, share, unnamedState)}
}

func newClient(session *mcp.ServerSession, share int, state *codemode.State) *client {
	c := &client{session: session, id: newID(), state: state, turns: make(chan struct{}, share), lastActive: time.Now()}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

func (cs *clients) of(session *mcp.ServerSession) *client {
	if session.ID() == "" {
		return cs.unnamed
	}
	return cs.byID[session.ID()]
}

// welcome is middleware that makes a client of each session as it starts.
func (cs *clients) welcome(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if session, ok := request.GetSession().(*mcp.ServerSession); ok && method == "initialize" {
			if err := cs.add(session); err != nil {
				return nil, err
			}
		}
		return next(ctx, method, request)
	}
}

func (cs *clients) add(session *mcp.ServerSession) error {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.of(session) != nil {
		return nil
	}
	if len(cs.byID) >= maxClients {
		// Many clients leave without a word, and must not lock the others out until they expire.
		idlest := cs.foremost(func(c, other *client) bool {
			return c.scripts == 0 && (other.scripts > 0 || c.lastActive.Before(other.lastActive))
		})
		if idlest.scripts > 0 {
			return errors.New("the gateway has too many busy clients; try again later")
		}
		cs.evict(idlest)
	}
	cs.byID[session.ID()] = newClient(session, cs.share, new(codemode.State))
	go func() {
		session.Wait()
		cs.remove(session.ID())
	}()
	return nil
}

func (cs *clients) foremost(precedes func(c, other *client) bool) (first *client) {
	for _, c := range cs.byID {
		if first == nil || precedes(c, first) {
			first = c
		}
	}
	return first
}

func (cs *clients) evict(c *client) {
	c.cancel()
	delete(cs.byID, c.session.ID())
	go c.session.Close() // it waits for the requests in progress
}

// remove forgets a session that is ending, and cancels its scripts.
func (cs *clients) remove(sessionID string) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c := cs.byID[sessionID]; c != nil {
		c.cancel()
		delete(cs.byID, sessionID)
	}
}

func (cs *clients) cancelAll() {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.unnamed.cancel()
	for _, c := range cs.byID {
		c.cancel()
	}
}

// checkOut returns the client of a session, which is busy until checkIn, and how many
// scripts it now has. It returns nil for a session that has ended.
func (cs *clients) checkOut(session *mcp.ServerSession) (c *client, scripts int) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c = cs.of(session)
	if c == nil {
		return nil, 0
	}
	c.scripts++
	return c, c.scripts
}

// checkIn notes what a script has left behind. While all clients keep too much, the
// one that keeps most loses its last output or, if it has none, its session.
func (cs *clients) checkIn(c *client) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c.scripts, c.lastActive = c.scripts-1, time.Now()
	c.storedBytes, c.outputBytes = c.state.Size()
	for cs.keptBytes() > maxKeptBytes {
		if largest := cs.foremost(func(c, other *client) bool { return c.keptBytes() > other.keptBytes() }); largest.outputBytes > 0 {
			largest.state.ForgetOutput()
			largest.outputBytes = 0
		} else {
			cs.evict(largest)
		}
	}
}

func (c *client) keptBytes() int { return c.storedBytes + c.outputBytes }

func (cs *clients) keptBytes() (total int) {
	for _, c := range cs.byID {
		total += c.keptBytes()
	}
	return total
}
