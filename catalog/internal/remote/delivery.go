package remote

import (
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
)

// A Delivery tells whether a write that got no reply may have reached its server.
// The zero value has sent nothing. It is safe for concurrent use.
type Delivery struct {
	started, dialing, connected atomic.Bool
}

// Watch returns a copy of a write to send in its place. Unlike the original, net/http
// will not send it again when a connection is lost before the reply.
func (d *Delivery) Watch(write *http.Request) *http.Request {
	d.started.Store(true)
	write = write.Clone(httptrace.WithClientTrace(write.Context(), &httptrace.ClientTrace{
		GetConn: func(string) { d.dialing.Store(true) },
		// The hooks for written bytes can run after the request has failed. This one cannot.
		GotConn: func(httptrace.GotConnInfo) { d.connected.Store(true) },
	}))
	// net/http repeats any request that has one of these headers, but looks only for this
	// spelling. To a server the case makes no difference.
	for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, ok := write.Header[name]; ok {
			delete(write.Header, name)
			write.Header[strings.ToLower(name)] = values
		}
	}
	// It also repeats these methods, unless they have a body that it cannot read twice.
	if write.Method == http.MethodGet || write.Method == http.MethodHead || write.Method == http.MethodOptions {
		write.GetBody = nil
		if write.ContentLength == 0 {
			write.Body = io.NopCloser(strings.NewReader(""))
		}
	}
	return write
}

// PossiblySent is false only with proof: nothing was watched, or no connection was
// made. A host's own transport that reports nothing gives no proof.
func (d *Delivery) PossiblySent() bool {
	return d.connected.Load() || d.started.Load() && !d.dialing.Load()
}

// LeavesOutcomeUnknown reports whether a status comes from a gateway that passed a
// request on and got no proper answer. Those from 520 up are Cloudflare's.
func LeavesOutcomeUnknown(status int) bool {
	return status == http.StatusBadGateway || status == http.StatusGatewayTimeout || status == 520 || status == 524
}
