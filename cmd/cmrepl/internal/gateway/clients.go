package gateway

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/roster"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
)

const (
	maxClients = 512
	// maxKeptBytes bounds the store, lastOutput and lastCalls of all clients together.
	maxKeptBytes = 96 << 20
)

// client is one MCP session, or the requests that have none, and all that its scripts share.
type client struct {
	session  *mcp.ServerSession
	identity *identity
	// id stands for it in the audit log: its identity's name, or else one made up, since
	// the session's own id would let a reader take it over.
	id    string
	state *codemode.State // nil if nothing is kept in memory
	// account is shared by all the sessions of a named identity.
	account *account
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

// isOneConversation is false for the HTTP requests that have no session.
func (c *client) isOneConversation() bool { return c.state != nil }

// ownsState reports whether a store may keep its values, as it could be told from any other client after a restart.
func (c *client) ownsState() bool {
	isStdio := c.session == nil && c.isOneConversation()
	return c.identity.isNamed() || isStdio
}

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
	// identities goes by name, and never changes.
	identities map[string]*identity
	// cancelAll ends ctx, and with it every script.
	ctx       context.Context
	cancelAll context.CancelFunc

	mu   sync.Mutex
	byID map[string]*client // by the id of the session
}

func newClients(config Config, pool *pool, stdioState *codemode.State) *clients {
	cs := &clients{pool: pool, identities: map[string]*identity{}, byID: map[string]*client{}}
	cs.ctx, cs.cancelAll = context.WithCancel(context.Background())
	served := config.Clients
	if len(served) == 0 {
		served = []roster.Client{{Name: storage.LocalOwner}}
	}
	for _, named := range served {
		who := newIdentity(config, named)
		who.sessionless = cs.newClient(who, nil, stdioState)
		cs.identities[who.Name] = who
	}
	return cs
}

func (cs *clients) newClient(who *identity, session *mcp.ServerSession, state *codemode.State) *client {
	c := &client{session: session, identity: who, id: cmp.Or(who.Name, storage.NewID()), state: state,
		account: new(account), lastActive: time.Now(), version: new(stateVersion)}
	if who.isNamed() && session != nil {
		c.account = who.sessionless.account
	}
	c.ctx, c.cancel = context.WithCancel(cs.ctx)
	return c
}

func (cs *clients) of(who *identity, session *mcp.ServerSession) *client {
	if session.ID() == "" {
		return who.sessionless
	}
	return cs.byID[session.ID()]
}

// find gives the client of a session, or that of the requests without one. It may be another identity's.
func (cs *clients) find(who *identity, sessionID string) *client {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cmp.Or(cs.byID[sessionID], who.sessionless)
}

// register is middleware that makes a client of each session as it starts.
func (cs *clients) register(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if session, ok := request.GetSession().(*mcp.ServerSession); ok && method == "initialize" {
			if err := cs.add(cs.senderOf(request), session); err != nil {
				return nil, err
			}
		}
		return next(ctx, method, request)
	}
}

func (cs *clients) add(who *identity, session *mcp.ServerSession) error {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.of(who, session) != nil {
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
	cs.byID[session.ID()] = cs.newClient(who, session, new(codemode.State))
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

// checkOut returns the client of a request, which is busy until checkIn. It returns nil
// for a session that has ended.
func (cs *clients) checkOut(request *mcp.CallToolRequest) *client {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.of(cs.senderOf(request), request.Session)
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
		cs.pool.charge(c.account, -version.charged)
	}
	if result.Truncated || len(result.Stored) > 0 || !result.OK() && len(result.ToolCalls) > 0 {
		cs.retireState(c)
	}
}

// retireState has the pool count the client's state for as long as scripts that started on it run.
func (cs *clients) retireState(c *client) {
	if c.version.scripts > 0 {
		c.version.charged = c.keptBytes()
		cs.pool.charge(c.account, c.version.charged)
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
