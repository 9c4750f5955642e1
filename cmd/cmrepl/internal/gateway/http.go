package gateway

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// sessionlessPath ends the URL at which sessionlessVersion is served. Elsewhere it is refused,
	// so that a client that has the choice falls back to a session, and its scripts can store.
	sessionlessPath = "/sessionless"
	// readTimeout is how long a client may take to send a request.
	readTimeout    = 30 * time.Second
	maxHeaderBytes = 32 << 10
)

// HTTPConfig is what serving over HTTP needs besides a [Config].
type HTTPConfig struct {
	Listener net.Listener
	// Token is the bearer token of every request.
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
		gateway: g, tokenHash: sha256.Sum256([]byte(web.Token)), writeTimeout: web.WriteTimeout,
		sessions:    mcp.NewStreamableHTTPHandler(serverOf, &mcp.StreamableHTTPOptions{SessionTimeout: web.IdleTimeout, MaxRequestBodyBytes: maxMessageBytes}),
		sessionless: mcp.NewStreamableHTTPHandler(serverOf, &mcp.StreamableHTTPOptions{Stateless: true, MaxRequestBodyBytes: maxMessageBytes}),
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
	tokenHash             [sha256.Size]byte
	writeTimeout          time.Duration
}

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	sessionID := r.Header.Get(sessionHeader)
	stream := &deadlineWriter{ResponseWriter: w, timeout: h.writeTimeout, stalled: func() { h.clients.end(sessionID) }}
	defer stream.renewDeadline() // for the end of the response
	switch {
	case isForeign(r):
		http.Error(w, "requests from another origin are refused", http.StatusForbidden)
	case !h.hasToken(r):
		w.Header().Set("WWW-Authenticate", `Bearer realm="cmrepl"`)
		http.Error(w, `send the gateway's token as "Authorization: Bearer TOKEN"`, http.StatusUnauthorized)
	case r.Method == http.MethodPost:
		h.servePost(stream, r)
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

// hasToken compares hashes, so that the time taken does not tell even the token's length.
func (h *httpHandler) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	hash := sha256.Sum256([]byte(strings.TrimSpace(token)))
	return subtle.ConstantTimeCompare(hash[:], h.tokenHash[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}
