package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/base/clip"
)

// lastWithHandshake is the last version of the protocol that has sessions and pings. Versions sort as text.
const lastWithHandshake = "2025-11-25"

// A link is one connection to a server.
type link struct {
	session *session
	route   route
	sdk     *sdk.ClientSession
	tap     *tap
	process *process // nil unless the server is our child
	// headers are from the server's HeadersCommand.
	headers map[string]string
	changed chan struct{}
	health  health

	// Once it is retired, new calls go to a new link while those in flight finish.
	usable context.Context
	retire context.CancelFunc
	// Cutting the wire ends whatever is still being sent or read.
	wire    context.Context
	cutWire context.CancelFunc
}

// A route is a transport, and the protocol version to offer on it.
type route struct {
	transport Transport // empty for the host's own
	version   string    // empty for the newest
}

// routes lists what to try. The newest protocol opens with a request that some older
// children ignore or die of, so they get it only after a refused handshake.
func (s *Server) routes() []route {
	switch {
	case s.Connect != nil:
		return []route{{"", lastWithHandshake}, {"", ""}}
	case s.Command != "":
		return []route{{Stdio, lastWithHandshake}, {Stdio, ""}}
	case s.Transport == HTTP:
		return []route{{HTTP, ""}, {HTTP, lastWithHandshake}}
	case s.Transport == SSE:
		return []route{{SSE, lastWithHandshake}}
	}
	return []route{{HTTP, ""}, {HTTP, lastWithHandshake}, {SSE, lastWithHandshake}}
}

func (s *session) dial(ctx context.Context) (*link, error) {
	var first error
	for _, r := range s.client.server.routes() {
		l := &link{session: s, route: r, tap: newTap(s.client.options.MaxReplyBytes), changed: make(chan struct{}, 1)}
		l.usable, l.retire = context.WithCancel(s.life)
		l.wire, l.cutWire = context.WithCancel(context.Background())
		handshake := observe(ctx, &exchange{handshake: true}, l.connect)
		if handshake.err == nil {
			return l, nil
		}
		l.close()
		failure := handshake.failure()
		if errors.Is(failure, ErrSignIn) {
			return nil, failure
		}
		first = cmp.Or(first, l.explain(ctx, failure))
		// The newest protocol's opening may also upset an older HTTP server, which then does not answer.
		if upset := r == (route{HTTP, ""}) && handshake.sent; ctx.Err() != nil || !handshake.answered() && !upset {
			break
		}
	}
	return nil, first
}

func (l *link) connect(ctx context.Context) (err error) {
	l.headers, err = l.session.commandHeaders(ctx)
	if err != nil {
		return err
	}
	transport, err := l.transport(ctx, l.route.transport)
	if err != nil {
		return err
	}
	// Parts of the SDK's handshake do not watch the context.
	defer context.AfterFunc(ctx, l.cutWire)()
	capabilities := &sdk.ClientCapabilities{}
	if l.session.client.options.Elicitation {
		capabilities.Elicitation = &sdk.ElicitationCapabilities{Form: &sdk.FormElicitationCapabilities{}, URL: &sdk.URLElicitationCapabilities{}}
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "codemode", Version: "1"}, &sdk.ClientOptions{
		Capabilities:           capabilities,
		MultiRoundTrip:         &sdk.MultiRoundTripOptions{Disabled: true}, // each round needs an exchange of its own
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { l.noteChange() },
	})
	client.AddSendingMiddleware(withBriefDiscovery, withoutListCache, withEmptyCursors)
	client.AddReceivingMiddleware(l.answerQuestions)
	l.sdk, err = client.Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: l.route.version})
	return err
}

func (l *link) noteChange() {
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// withBriefDiscovery lets the SDK go on to the older handshake when a server ignores the newer one.
func withBriefDiscovery(next sdk.MethodHandler) sdk.MethodHandler {
	const patience = 5 * time.Second
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method == "server/discover" {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, patience)
			defer cancel()
		}
		return next(ctx, method, request)
	}
}

func (l *link) transport(ctx context.Context, kind Transport) (_ sdk.Transport, err error) {
	server, options := &l.session.client.server, &l.session.client.options
	const unlimited = -1 // the tap enforces the limit, and fails only the call at fault
	switch kind {
	case Stdio:
		l.process, err = startProcess(server, l.session.identity.Load().Env, options.Stderr)
		if err != nil {
			return nil, err
		}
		return tappedTransport{newStdioConn(l.process, l.tap), l.tap}, nil
	case SSE:
		return tappedTransport{&sdk.SSEClientTransport{Endpoint: server.URL, HTTPClient: l.httpClient(kind), MaxEventSize: unlimited}, l.tap}, nil
	case HTTP:
		return &sdk.StreamableClientTransport{Endpoint: server.URL, HTTPClient: l.httpClient(kind), MaxEventSize: unlimited}, nil
	}
	own, err := server.Connect(ctx)
	return tappedTransport{own, l.tap}, err
}

// close waits for the calls in flight, which end with the session at the latest.
func (l *link) close() {
	l.retire()
	if l.sdk != nil {
		l.sdk.Close()
	}
	l.cutWire()
	if l.process != nil {
		l.process.stop()
	}
}

// explain gives the host the likeliest cause of a failure.
func (l *link) explain(ctx context.Context, err error) error {
	const shownStderr = 1000
	err = cmp.Or(context.Cause(ctx), remote.WithoutURL(err))
	if l.process == nil {
		return err
	}
	hungUp := errors.Is(err, sdk.ErrConnectionClosed) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe)
	if hungUp && l.process.waitFor(time.Second/10) {
		err = fmt.Errorf("its process ended with %v", l.process.cmd.ProcessState)
	}
	// The frames of a stack trace would crowd out its message.
	said := regexp.MustCompile(`(?m)^\s+(at |File ").*\n`).ReplaceAllString(l.process.stderr.String(), "")
	said = strings.TrimSpace(l.session.secrets.redactWarily(said))
	if said != "" {
		err = fmt.Errorf("%w; it wrote %q", err, clip.ShortenStart(said, shownStderr))
	}
	return err
}
