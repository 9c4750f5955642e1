package gateway

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
)

const (
	// postHeader names an HTTP request to the tool's handler, which the SDK gives only its headers.
	postHeader = "Cmrepl-Post"
	// A request of largePost bytes or more waits, unread, until the pool has room for it.
	// Shorter ones never wait, as they carry the cancellations and the approvals.
	largePost = 32 << 10
)

// post is an open HTTP request, as the handler of a tool knows it.
type post struct {
	// ctx is done when the connection that waits for the answer has closed. Streams cannot
	// be resumed, so nobody could get it then. The SDK's PropagateRequestCancellation does
	// this only for protocol versions without sessions.
	ctx       context.Context
	bodyBytes int
	// claim is nil unless the body is large.
	claim *claim
}

func (p *post) releaseBody() {
	if p.claim != nil {
		p.claim.release()
	}
}

// postOf gives a request over stdio a post that never closes.
func (g *gateway) postOf(request *mcp.CallToolRequest) *post {
	if request.Extra == nil || request.Extra.Header == nil {
		return &post{ctx: context.Background()}
	}
	if open, ok := g.posts.Load(request.Extra.Header.Get(postHeader)); ok {
		return open.(*post)
	}
	closed, cancel := context.WithCancel(context.Background())
	cancel()
	return &post{ctx: closed}
}

func (h *httpHandler) servePost(w http.ResponseWriter, r *http.Request, c *client) {
	next := h.sessions
	needsNoSession := h.Store != nil && c.identity.isNamed()
	if r.Header.Get(versionHeader) >= sessionlessVersion && (needsNoSession || strings.HasSuffix(r.URL.Path, sessionlessPath)) {
		next = h.sessionless
	}
	start, err := io.ReadAll(io.LimitReader(r.Body, largePost))
	if err != nil {
		http.Error(w, "the request could not be read", http.StatusBadRequest)
		return
	}
	p := &post{ctx: r.Context(), bodyBytes: len(start)}
	defer p.releaseBody()
	if len(start) == largePost {
		if next == h.sessions && r.Header.Get(sessionHeader) == "" { // a session keeps its first request for life
			http.Error(w, fmt.Sprintf("the request that starts a session must be under %d bytes", largePost), http.StatusRequestEntityTooLarge)
			return
		}
		if err := h.awaitRoom(p, r, c); err != nil {
			w.Header().Set("Retry-After", "5")
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		http.NewResponseController(w).SetReadDeadline(time.Now().Add(readTimeout))
	}
	id := storage.NewID()
	h.posts.Store(id, p)
	defer h.posts.Delete(id)
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	r.Header.Set(postHeader, id)
	r.Header.Set(identityHeader, c.identity.Name)
	next.ServeHTTP(w, r)
}

func (h *httpHandler) awaitRoom(p *post, r *http.Request, c *client) (err error) {
	p.bodyBytes = maxMessageBytes
	if r.ContentLength >= 0 {
		p.bodyBytes = int(min(r.ContentLength, maxMessageBytes))
	}
	p.claim, err = h.pool.admit(c.account, requestOverhead)
	if err != nil {
		return err
	}
	// While a body is unread, the server cannot see its connection close.
	waiting, cancel := context.WithTimeout(r.Context(), readTimeout)
	defer cancel()
	if p.claim.Hold(waiting, messageCopies*p.bodyBytes) != nil {
		return errBusy
	}
	return nil
}
