package gateway

import (
	"bufio"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"io"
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
	// postHeader names an HTTP request to the tool's handler, which the SDK gives only its headers.
	postHeader = "Cmrepl-Post"

	// Only maxLargePosts requests longer than minRequestBytes are read or served at once.
	// The short ones never wait, as they carry the cancellations and the approvals.
	maxLargePosts = 8
	// stallTimeout is how long a client may take to send a request, or to accept a write.
	stallTimeout = 30 * time.Second
)

// HTTPConfig is what serving over HTTP needs besides a [Config].
type HTTPConfig struct {
	Listener net.Listener
	// Token is the bearer token of every request.
	Token string
	// IdleTimeout ends a session that has sent nothing for so long.
	IdleTimeout time.Duration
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
	g := newGateway(config, (config.MaxRuns+1)/2, nil)
	door := &door{gateway: g, tokenHash: sha256.Sum256([]byte(web.Token)), largePosts: make(chan struct{}, maxLargePosts)}
	serverOf := func(*http.Request) *mcp.Server { return g.server }
	door.sessions = mcp.NewStreamableHTTPHandler(serverOf, &mcp.StreamableHTTPOptions{SessionTimeout: web.IdleTimeout, MaxRequestBodyBytes: maxMessageBytes})
	door.sessionless = mcp.NewStreamableHTTPHandler(serverOf, &mcp.StreamableHTTPOptions{Stateless: true, MaxRequestBodyBytes: maxMessageBytes})
	server := &http.Server{
		Handler: door, ReadTimeout: stallTimeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: minRequestBytes,
		ErrorLog: slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn),
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(impatientListener{web.Listener}) }()
	err := g.attend(ctx, ended)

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

// door decides which requests reach the SDK's handlers.
type door struct {
	*gateway
	sessions, sessionless http.Handler
	tokenHash             [sha256.Size]byte
	largePosts            chan struct{}
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case isForeign(r):
		http.Error(w, "requests from another origin are refused", http.StatusForbidden)
	case !d.hasToken(r):
		w.Header().Set("WWW-Authenticate", `Bearer realm="cmrepl"`)
		http.Error(w, `send the gateway's token as "Authorization: Bearer TOKEN"`, http.StatusUnauthorized)
	case r.Method == http.MethodPost:
		d.post(w, r)
	case r.Method == http.MethodDelete:
		d.clients.remove(r.Header.Get(sessionHeader)) // or the SDK would wait for its scripts
		fallthrough
	default:
		d.sessions.ServeHTTP(w, r)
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
func (d *door) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	hash := sha256.Sum256([]byte(strings.TrimSpace(token)))
	return subtle.ConstantTimeCompare(hash[:], d.tokenHash[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

func (d *door) post(w http.ResponseWriter, r *http.Request) {
	handler := d.sessions
	if r.Header.Get(versionHeader) >= sessionlessVersion && strings.HasSuffix(r.URL.Path, sessionlessPath) {
		handler = d.sessionless
	}
	body := bufio.NewReaderSize(r.Body, minRequestBytes)
	if _, err := body.Peek(minRequestBytes); err == nil {
		if handler == d.sessions && r.Header.Get(sessionHeader) == "" { // a session keeps its first request for life
			http.Error(w, fmt.Sprintf("the request that starts a session must be under %d bytes", minRequestBytes), http.StatusRequestEntityTooLarge)
			return
		}
		select {
		case d.largePosts <- struct{}{}:
			defer func() { <-d.largePosts }()
		case <-r.Context().Done():
			return
		}
		http.NewResponseController(w).SetReadDeadline(time.Now().Add(stallTimeout))
	}
	id := newID()
	d.posts.Store(id, r.Context())
	defer d.posts.Delete(id)
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(body)
	r.Header.Set(postHeader, id)
	handler.ServeHTTP(w, r)
}

// postOf returns a context that is done when the connection that waits for the answer
// to a request has closed. Streams cannot be resumed, so nobody could get it then. The
// SDK's PropagateRequestCancellation does this only for protocol versions without sessions.
func (g *gateway) postOf(request *mcp.CallToolRequest) context.Context {
	if request.Extra == nil || request.Extra.Header == nil {
		return context.Background()
	}
	if post, open := g.posts.Load(request.Extra.Header.Get(postHeader)); open {
		return post.(context.Context)
	}
	closed, cancel := context.WithCancel(context.Background())
	cancel()
	return closed
}

// impatientListener drops a connection that stops reading. A server's WriteTimeout
// would cut every long stream too.
type impatientListener struct{ net.Listener }

func (l impatientListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return impatientConn{conn.(*net.TCPConn)}, nil
}

type impatientConn struct{ *net.TCPConn }

func (c impatientConn) Write(data []byte) (int, error) {
	c.SetWriteDeadline(time.Now().Add(stallTimeout))
	return c.TCPConn.Write(data)
}
