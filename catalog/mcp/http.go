package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/codemode/codemode/catalog/internal/remote"
)

func (c *client) httpClient(wire context.Context, kind Transport) (*http.Client, error) {
	origin, err := remote.ParseURL(c.server.URL)
	if err != nil {
		return nil, fmt.Errorf(`its "url" is %w`, err)
	}
	return &http.Client{Transport: &roundTripper{c, origin, wire, kind == HTTP}}, nil
}

// A roundTripper adds the configured headers, keeps requests within the server's
// origin, caps replies and shows them to the exchange of their request.
type roundTripper struct {
	client *client
	origin *url.URL
	wire   context.Context
	// tapEvents is false for SSE, whose one stream carries the replies to all requests.
	tapEvents bool
}

func (t *roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	if !remote.SameOrigin(request.URL, t.origin) {
		return nil, errors.New("the server points to another origin, which is not followed")
	}
	ctx, cancel := context.WithCancel(request.Context())
	unwatch := context.AfterFunc(t.wire, cancel)
	release := func() { unwatch(); cancel() }

	request = request.Clone(ctx)
	for name, value := range t.client.server.Headers {
		request.Header.Set(name, value)
	}
	response, err := t.client.options.HTTPTransport.RoundTrip(request)
	if err != nil {
		release()
		if t.wire.Err() != nil && request.Method == http.MethodGet {
			// The SDK would retry an error for many seconds, but it accepts a refusal.
			return &http.Response{StatusCode: http.StatusMethodNotAllowed, Body: http.NoBody}, nil
		}
		return nil, err
	}
	tap := replyTap{exchange: exchangeOf(ctx), limit: t.client.options.MaxReplyBytes}
	if request.Method == http.MethodPost {
		tap.exchange.setStatus(response.StatusCode)
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if mediaType == "text/event-stream" && response.StatusCode == http.StatusOK {
		stream := &eventStream{body: response.Body, release: release}
		if t.tapEvents {
			stream.tap = &tap
		}
		response.Body = stream
		return response, nil
	}
	defer release()
	response.Body, err = tap.readWhole(response.Body)
	if err != nil {
		return nil, err
	}
	return response, nil
}

// A replyTap looks through HTTP bodies for the response to one request.
type replyTap struct {
	exchange *exchange
	limit    int
	line     []byte // of an event stream, so far
	data     []byte // of the event that is being read
}

func (t *replyTap) readWhole(body io.ReadCloser) (io.ReadCloser, error) {
	defer body.Close()
	data, err := remote.ReadAll(body, t.limit)
	if _, tooLarge := errors.AsType[remote.TooLargeError](err); tooLarge {
		return nil, t.refuse()
	}
	t.offer(data)
	return io.NopCloser(bytes.NewReader(data)), err
}

func (t *replyTap) offer(data []byte) {
	message, _ := jsonrpc.DecodeMessage(data)
	if response, ok := message.(*jsonrpc.Response); ok {
		t.exchange.setResponse(response)
	}
}

// refuse ends the one call whose reply is too large.
func (t *replyTap) refuse() error {
	err := remote.TooLargeError(t.limit)
	t.exchange.setResponse(&jsonrpc.Response{Error: err})
	t.exchange.abort()
	return err
}

// scanEvents takes the next part of a stream of server-sent events.
func (t *replyTap) scanEvents(chunk []byte) error {
	for part := range bytes.Lines(chunk) {
		t.line = append(t.line, part...)
		if len(t.line)+len(t.data) > t.limit {
			return t.refuse()
		}
		if part[len(part)-1] != '\n' {
			break
		}
		if data, ok := bytes.CutPrefix(t.line, []byte("data:")); ok {
			t.data = append(t.data, data...)
		} else if len(bytes.TrimSpace(t.line)) == 0 {
			t.offer(t.data)
			t.data = nil
		}
		t.line = t.line[:0]
	}
	return nil
}

// An eventStream is a body that its tap, if it has one, reads along with the SDK.
type eventStream struct {
	body    io.ReadCloser
	release func()
	tap     *replyTap
	err     error
}

func (s *eventStream) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.body.Read(p)
	if s.tap == nil {
		return n, err
	}
	s.err = s.tap.scanEvents(p[:n])
	if s.err == nil && err == io.EOF {
		s.err = s.tap.scanEvents([]byte("\n\n")) // the SDK accepts an unfinished last event
	}
	if s.err != nil {
		return 0, s.err
	}
	return n, err
}

func (s *eventStream) Close() error {
	defer s.release()
	return s.body.Close()
}
