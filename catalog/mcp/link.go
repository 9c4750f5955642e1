package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog/internal/remote"
)

// A link is one session with a server.
type link struct {
	session *sdk.ClientSession
	process *process // nil over HTTP
	changed chan struct{}

	// Once it is retired, new calls go to a new link while those in flight finish.
	usable context.Context
	retire context.CancelFunc
	// Cutting the wire ends whatever is still being sent or read.
	wire    context.Context
	cutWire context.CancelFunc
}

// A route is a transport, and the protocol version to offer on it.
type route struct {
	transport Transport
	version   string // empty for the newest
}

// routes lists what to try. The newest protocol opens with a request that some
// older servers ignore or die of, so it comes only after a refused handshake.
func (s *Server) routes() []route {
	const lastWithHandshake = "2025-11-25"
	switch {
	case s.Command != "":
		return []route{{Stdio, lastWithHandshake}, {Stdio, ""}}
	case s.Transport == HTTP:
		return []route{{HTTP, lastWithHandshake}, {HTTP, ""}}
	case s.Transport == SSE:
		return []route{{SSE, lastWithHandshake}}
	}
	return []route{{HTTP, lastWithHandshake}, {HTTP, ""}, {SSE, lastWithHandshake}}
}

func (c *client) dial(ctx context.Context) (*link, error) {
	var first error
	for _, r := range c.server.routes() {
		l := &link{changed: make(chan struct{}, 1)}
		l.usable, l.retire = context.WithCancel(c.life)
		l.wire, l.cutWire = context.WithCancel(context.Background())
		handshake := observe(ctx, func(ctx context.Context) error { return c.connect(ctx, l, r) })
		if handshake.err == nil {
			return l, nil
		}
		l.close()
		first = cmp.Or(first, l.explain(ctx, handshake.failure()))
		if !handshake.answered() {
			break
		}
	}
	return nil, first
}

func (c *client) connect(ctx context.Context, l *link, r route) error {
	transport, err := c.transport(l, r.transport)
	if err != nil {
		return err
	}
	// Parts of the SDK's handshake do not watch the context.
	defer context.AfterFunc(ctx, l.cutWire)()
	client := sdk.NewClient(&sdk.Implementation{Name: "codemode", Version: "1"}, &sdk.ClientOptions{
		Capabilities:   &sdk.ClientCapabilities{},
		MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true}, // it would repeat calls
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {
			select {
			case l.changed <- struct{}{}:
			default:
			}
		},
	})
	client.AddSendingMiddleware(withoutListCache)
	l.session, err = client.Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: r.version})
	return err
}

// withoutListCache keeps the SDK from answering a listing from memory, which would
// leave no raw reply to read.
func withoutListCache(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if list, ok := result.(*sdk.ListToolsResult); ok {
			list.TTLMs = 0
		}
		return result, err
	}
}

func (c *client) transport(l *link, kind Transport) (_ sdk.Transport, err error) {
	limit := c.options.MaxReplyBytes
	if kind == Stdio {
		l.process, err = startProcess(&c.server, c.options.Stderr)
		if err != nil {
			return nil, err
		}
		return tappedTransport{newStdioConn(l.process, limit)}, nil
	}
	client, err := c.httpClient(l.wire, kind)
	if kind == SSE {
		return tappedTransport{&sdk.SSEClientTransport{Endpoint: c.server.URL, HTTPClient: client, MaxEventSize: limit}}, err
	}
	// The tap on HTTP bodies enforces the limit, and fails only the call at fault.
	return &sdk.StreamableClientTransport{Endpoint: c.server.URL, HTTPClient: client, MaxEventSize: 2 * limit}, err
}

// close waits for the calls in flight, which end with the client at the latest.
func (l *link) close() {
	l.retire()
	if l.session != nil {
		l.session.Close()
	}
	l.cutWire()
	if l.process != nil {
		l.process.stop()
	}
}

// explain gives the host the likeliest cause of a failure.
func (l *link) explain(ctx context.Context, err error) error {
	err = cmp.Or(context.Cause(ctx), remote.WithoutURL(err))
	if l.process == nil {
		return err
	}
	if _, refused := errors.AsType[*refusal](err); !refused && ctx.Err() == nil && l.process.waitFor(time.Second/10) {
		err = fmt.Errorf("%w; its process ended with %v", err, l.process.cmd.ProcessState)
	}
	if said := strings.TrimSpace(l.process.stderr.String()); said != "" {
		err = fmt.Errorf("%w; it wrote %q", err, said)
	}
	return err
}
