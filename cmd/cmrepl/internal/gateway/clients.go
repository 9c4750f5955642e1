package gateway

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
)

const (
	maxClients = 512
	// maxKeptBytes bounds the store, lastOutput and lastCalls of all clients together.
	maxKeptBytes = 96 << 20
)

// client is one MCP session, or the requests that have none, and all that its scripts share.
type client struct {
	session *mcp.ServerSession
	// id stands for the session in the audit log, since the session's own id would let
	// a reader take it over.
	id      string
	state   *codemode.State // nil if nothing is kept
	account account
	// allowed holds the paths of the tools that the user has allowed for the session.
	allowed sync.Map
	// ctx is done when its scripts are to be cancelled.
	ctx    context.Context
	cancel context.CancelFunc

	// The rest is guarded by the mutex of clients.
	scripts                  int // running or waiting
	lastActive               time.Time
	storedBytes, outputBytes int
	version                  *stateVersion
}

// isKnown reports whether the requests are those of one client, and not of all that have no session.
func (c *client) isKnown() bool { return c.state != nil }

// stateVersion is a client's state as some scripts found it. They keep it in memory
// when another script replaces it.
type stateVersion struct {
	scripts int
	// charged is what the pool counts for it, once it is replaced.
	charged int
}

// clients holds the open sessions, within a bound on their number and their memory.
type clients struct {
	pool *pool
	mu   sync.Mutex
	byID map[string]*client // by the id of the session
	// unnamed has the requests with no session id: those of the one client over stdio, or
	// those of every HTTP client without a session, who cannot be told apart.
	unnamed *client
}

func newClients(pool *pool, unnamedState *codemode.State) *clients {
	return &clients{pool: pool, byID: map[string]*client{}, unnamed: newClient(nil, unnamedState)}
}

func newClient(session *mcp.ServerSession, state *codemode.State) *client {
	c := &client{session: session, id: newID(), state: state, lastActive: time.Now(), version: new(stateVersion)}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

func (cs *clients) of(session *mcp.ServerSession) *client {
	if session.ID() == "" {
		return cs.unnamed
	}
	return cs.byID[session.ID()]
}

// accountOf gives the account of a session, or that of the requests without one.
func (cs *clients) accountOf(sessionID string) *account {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return &cmp.Or(cs.byID[sessionID], cs.unnamed).account
}

// register is middleware that makes a client of each session as it starts.
func (cs *clients) register(next mcp.MethodHandler) mcp.MethodHandler {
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
		idlest := cs.firstBy(func(c, other *client) bool {
			return c.scripts == 0 && (other.scripts > 0 || c.lastActive.Before(other.lastActive))
		})
		if idlest.scripts > 0 {
			return errors.New("the gateway has too many busy clients; try again later")
		}
		cs.evict(idlest)
	}
	cs.byID[session.ID()] = newClient(session, new(codemode.State))
	go func() {
		session.Wait()
		cs.remove(session.ID())
	}()
	return nil
}

func (cs *clients) firstBy(precedes func(c, other *client) bool) (first *client) {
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

// end ends a session, if it is open.
func (cs *clients) end(sessionID string) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c := cs.byID[sessionID]; c != nil {
		cs.evict(c)
	}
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

// checkOut returns the client of a session, which is busy until checkIn. It returns nil
// for a session that has ended.
func (cs *clients) checkOut(session *mcp.ServerSession) *client {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.of(session)
	if c != nil {
		c.scripts++
	}
	return c
}

// checkIn notes what a script has left behind. While all clients keep too much, the
// one that keeps most loses its last output and calls or, if it has none, its session.
func (cs *clients) checkIn(c *client) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c.scripts--
	c.lastActive = time.Now()
	c.storedBytes, c.outputBytes = c.state.Size()
	for cs.keptBytes() > maxKeptBytes {
		largest := cs.firstBy(func(c, other *client) bool { return c.keptBytes() > other.keptBytes() })
		cs.retireState(largest)
		if largest.outputBytes > 0 {
			largest.state.ForgetOutput()
			largest.outputBytes = 0
		} else {
			cs.evict(largest)
		}
	}
}

// pinState notes that a script is about to start on the client's state.
func (cs *clients) pinState(c *client) *stateVersion {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c.version.scripts++
	return c.version
}

// unpinState notes that the script has ended, and whether it has changed the state.
func (cs *clients) unpinState(c *client, version *stateVersion, result *codemode.Result) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	version.scripts--
	if version.scripts == 0 && version.charged > 0 {
		cs.pool.charge(&c.account, -version.charged)
	}
	if result.Truncated || len(result.Stored) > 0 || !result.OK() && len(result.ToolCalls) > 0 {
		cs.retireState(c)
	}
}

// retireState has the pool count the client's state for as long as scripts that started on it run.
func (cs *clients) retireState(c *client) {
	if c.version.scripts > 0 {
		c.version.charged = c.keptBytes()
		cs.pool.charge(&c.account, c.version.charged)
		c.version = new(stateVersion)
	}
}

func (c *client) keptBytes() int { return c.storedBytes + c.outputBytes }

func (cs *clients) keptBytes() (total int) {
	for _, c := range cs.byID {
		total += c.keptBytes()
	}
	return total
}
