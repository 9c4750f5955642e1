package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog/internal/remote"
)

// A tap sees each message from a server before the SDK does, and shows it to the exchange
// or the call that it is about.
type tap struct {
	limit int // on the bytes of one message

	mu sync.Mutex
	// waiting and questions are by the text of a JSON-RPC id: ours, and the server's.
	waiting   map[string]waiter
	questions map[string]question
	// orphans counts the replies that came damaged, and did not say whose they were.
	orphans int
	// lastWait is when the latest wait for a reply ended.
	lastWait time.Time
}

type waiter struct {
	*exchange
	id     jsonrpc.ID
	method string
}

func newTap(limit int) *tap {
	return &tap{limit: limit, waiting: map[string]waiter{}, questions: map[string]question{}}
}

// idText also matches a server that gives a number back as a string.
func idText(id jsonrpc.ID) string { return fmt.Sprint(id.Raw()) }

// expect notes that a request is about to be sent.
func (t *tap) expect(e *exchange, id jsonrpc.ID, method string) {
	e.note(func(o *outcome) { *o = outcome{sent: true} })
	t.mu.Lock()
	defer t.mu.Unlock()
	t.waiting[idText(id)] = waiter{e, id, method}
	context.AfterFunc(e.ctx, func() { t.take(idText(id)) })
}

// take ends the wait for a reply. The waiter is zero if there was none.
func (t *tap) take(id string) waiter {
	t.mu.Lock()
	defer t.mu.Unlock()
	w := t.waiting[id]
	delete(t.waiting, id)
	t.lastWait = time.Now()
	t.failOrphaned()
	return w
}

func (t *tap) waiterFor(id string) waiter {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.waiting[id]
}

// callsInFlight returns the exchanges of the script's calls that have had no reply.
func (t *tap) callsInFlight() (exchanges []*exchange) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for w := range maps.Values(t.waiting) {
		if w.call != nil && w.ctx.Err() == nil {
			exchanges = append(exchanges, w.exchange)
		}
	}
	return exchanges
}

func (t *tap) awaitsCalls() bool { return len(t.callsInFlight()) > 0 }

// isQuiet reports whether the server has had no request to work on for a quietPeriod.
func (t *tap) isQuiet() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.waiting) == 0 && time.Since(t.lastWait) > quietPeriod
}

// receive returns what the SDK is to get for a message, or nil. The carrier is the
// exchange on whose own HTTP response the message came, if any.
func (t *tap) receive(message jsonrpc.Message, carrier *exchange) jsonrpc.Message {
	switch message := message.(type) {
	case *jsonrpc.Response:
		return t.receiveResponse(message, carrier == nil)
	case *jsonrpc.Request:
		switch {
		case message.Method == "notifications/progress":
			t.receiveProgress(message.Params)
			return nil
		case message.Method == methodElicit && message.IsCall():
			t.receiveQuestion(message, carrier)
		}
	}
	return message
}

func (t *tap) receiveResponse(response *jsonrpc.Response, shared bool) *jsonrpc.Response {
	w := t.take(idText(response.ID))
	if w.exchange == nil {
		return response
	}
	fault := w.chargeOnWire(len(response.Result), shared)
	w.note(func(o *outcome) {
		rpc, refused := errors.AsType[*jsonrpc.Error](response.Error)
		switch {
		case refused:
			o.refusal = &refusal{rpc: rpc}
		case fault != nil:
			o.drop(response.Result, fault)
		case len(response.Result) > t.limit:
			o.drop(response.Result, remote.TooLargeError(t.limit))
		case response.Result == nil:
			o.unusable = errors.New("the reply has no result")
		default:
			o.result = response.Result
		}
	})
	// The SDK reads a result only to shake hands, and to learn which inputs go in headers.
	if response.Error != nil || w.handshake || w.method == methodListTools && bytes.Contains(response.Result, []byte(headerKeyword)) {
		return &jsonrpc.Response{ID: w.id, Result: response.Result, Error: response.Error}
	}
	return &jsonrpc.Response{ID: w.id, Result: json.RawMessage("{}")}
}

func (t *tap) receiveProgress(params json.RawMessage) {
	var report struct {
		ProgressToken   json.RawMessage
		Progress, Total float64
		Message         string
	}
	json.Unmarshal(params, &report) // a field of the wrong type stays zero
	calls, token := t.callsInFlight(), string(bytes.Trim(report.ProgressToken, `"`))
	if i := slices.IndexFunc(calls, func(e *exchange) bool { return e.call.progressToken() == token }); i >= 0 {
		calls[i].call.progress(report.Progress, report.Total, report.Message)
	}
}

// A tappedTransport is for the transports on which all replies share one stream.
type tappedTransport struct {
	sdk.Transport
	tap *tap
}

func (t tappedTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return tappedConn{conn, t.tap}, nil
}

type tappedConn struct {
	sdk.Connection
	tap *tap
}

func (c tappedConn) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		if e := exchangeOf(ctx); e != nil {
			c.tap.expect(e, request.ID, request.Method)
		} else if err := ctx.Err(); err != nil {
			return err // its outcome says that it was not sent
		}
	}
	return c.Connection.Write(ctx, message)
}

func (c tappedConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := c.Connection.Read(ctx)
		if err != nil {
			return nil, err
		}
		if passed := c.tap.receive(message, nil); passed != nil {
			return passed, nil
		}
	}
}
