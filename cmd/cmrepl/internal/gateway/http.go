package gateway

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/codemode/codemode/cmd/cmrepl/internal/roster"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// sessionlessPath ends the URL at which sessionlessVersion is served. Elsewhere it is refused
	// unless the store keeps each client's state, so that a client that has the choice falls back to
	// a session, and its scripts can store.
	sessionlessPath = "/sessionless"
	// readTimeout is how long a client may take to send a request.
	readTimeout    = 30 * time.Second
	maxHeaderBytes = 32 << 10
)

// HTTPConfig is what serving over HTTP needs besides a [Config].
type HTTPConfig struct {
	Listener net.Listener
	// Token is the bearer token of /metrics, and of every other request if no clients are named.
	Token string
	// IdleTimeout ends a session that has sent nothing for so long.
	IdleTimeout time.Duration
	// WriteTimeout ends a session that has stopped reading for so long.
	WriteTimeout time.Duration
}

// Listen listens on HOST:PORT. With only a port, it listens on loopback.
func Listen(address string) (net.Listener, error) {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") && strings.Trim(port, "0123456789") == "" {
		address = "127.0.0.1:" + port
	}
	return net.Listen("tcp", address)
}

// ServeHTTP serves streamable HTTP until ctx is done and the scripts have ended.
func ServeHTTP(ctx context.Context, config Config, web HTTPConfig) error {
	g := newGateway(config, nil)
	serverOf := func(*http.Request) *mcp.Server { return g.server }
	handler := &httpHandler{
		gateway: g, tokenHash: roster.Hash(web.Token), byToken: map[roster.TokenHash]*identity{}, writeTimeout: web.WriteTimeout,
		sessions:    mcp.NewStreamableHTTPHandler(serverOf, &mcp.StreamableHTTPOptions{SessionTimeout: web.IdleTimeout, MaxRequestBodyBytes: maxMessageBytes}),
		sessionless: mcp.NewStreamableHTTPHandler(serverOf, &mcp.StreamableHTTPOptions{Stateless: true, MaxRequestBodyBytes: maxMessageBytes}),
	}
	for _, who := range g.clients.identities {
		if who.isNamed() {
			handler.byToken[who.TokenHash] = who
		} else {
			handler.byToken[handler.tokenHash] = who
		}
	}
	server := &http.Server{
		Handler: handler, ReadTimeout: readTimeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn),
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(web.Listener) }()
	err := g.runUntil(ctx, ended)

	var closing sync.WaitGroup
	for session := range g.server.Sessions() {
		closing.Go(func() { session.Close() })
	}
	closing.Wait()
	// Every answer is written by now. This only lets the streams end cleanly.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		server.Close()
	}
	return err
}

// httpHandler decides which requests reach the SDK's handlers.
type httpHandler struct {
	*gateway
	sessions, sessionless http.Handler
	// Tokens are compared by their hashes, so the time that takes tells nothing of them.
	tokenHash    roster.TokenHash
	byToken      map[roster.TokenHash]*identity
	writeTimeout time.Duration
}

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token := bearerOf(r)
	who, isMetrics := h.byToken[token], r.URL.Path == "/metrics"
	switch {
	case isForeign(r):
		http.Error(w, "requests from another origin are refused", http.StatusForbidden)
	case r.URL.Path == "/healthz":
		h.serveHealth(w)
	case isMetrics && token == h.tokenHash:
		h.serveMetrics(w, r)
	case isMetrics || who == nil:
		w.Header().Set("WWW-Authenticate", `Bearer realm="cmrepl"`)
		http.Error(w, `send the gateway's token as "Authorization: Bearer TOKEN"`, http.StatusUnauthorized)
	default:
		h.serveProtocol(w, r, who)
	}
}

func (h *httpHandler) serveProtocol(w http.ResponseWriter, r *http.Request, who *identity) {
	sessionID := r.Header.Get(sessionHeader)
	c := h.clients.find(who, sessionID)
	stream := &deadlineWriter{ResponseWriter: w, timeout: h.writeTimeout, stalled: func() { h.clients.end(sessionID) }}
	defer stream.renewDeadline() // for the end of the response
	switch {
	case c.identity != who:
		http.Error(w, "session not found", http.StatusNotFound)
	case r.Method == http.MethodPost:
		h.servePost(stream, r, c)
	case r.Method == http.MethodDelete:
		h.clients.remove(sessionID) // or the SDK would wait for its scripts
		fallthrough
	default:
		h.sessions.ServeHTTP(stream, r)
	}
}

// isForeign reports whether a browser sent r for another site. The SDK deals with a
// site that has rebound its own name to loopback.
func isForeign(r *http.Request) bool {
	if _, sent := r.Header["Origin"]; !sent {
		return false
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err != nil || !strings.EqualFold(origin.Host, r.Host)
}

// bearerOf gives the hash of the request's token, or that of an empty one, which nobody has.
func bearerOf(r *http.Request) roster.TokenHash {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	return roster.Hash(strings.TrimSpace(token))
}
