package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// An outcome is what came back for one request, as it was on the wire. The SDK
// decodes into Go maps, which lose the order of keys and the digits of large numbers.
type outcome struct {
	result   json.RawMessage
	rpcError error
	status   int   // of the HTTP POST that carried the request
	err      error // from the SDK
}

// A refusal is an answer from the server in place of a result.
type refusal struct{ message string }

func (r *refusal) Error() string { return r.message }

func (o outcome) answered() bool { return o.result != nil || o.rpcError != nil || o.status >= 300 }

// failure says why there is no usable result.
func (o outcome) failure() error {
	switch {
	case o.rpcError != nil:
		return &refusal{o.rpcError.Error()}
	case o.status >= 300:
		return &refusal{fmt.Sprintf("the server answered HTTP %d %s", o.status, http.StatusText(o.status))}
	case o.err != nil:
		return o.err
	}
	return errors.New("the server's reply has no result")
}

// An exchange travels in the context of a request, for the transport to fill in.
type exchange struct {
	abort   context.CancelFunc
	mu      sync.Mutex
	outcome outcome
}

type exchangeKey struct{}

// observe makes a request through the SDK, and returns what the wire carried back.
func observe(ctx context.Context, request func(context.Context) error) outcome {
	e := &exchange{}
	ctx, e.abort = context.WithCancel(ctx)
	defer e.abort()
	err := request(context.WithValue(ctx, exchangeKey{}, e))
	e.mu.Lock()
	defer e.mu.Unlock()
	e.outcome.err = err
	return e.outcome
}

// exchangeOf returns the exchange of a request, or a spare if nobody observes it.
func exchangeOf(ctx context.Context) *exchange {
	if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return e
	}
	return &exchange{abort: func() {}}
}

func (e *exchange) setResponse(r *jsonrpc.Response) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.outcome.result, e.outcome.rpcError = r.Result, r.Error
}

func (e *exchange) setStatus(status int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.outcome.status = status
}

// A tappedTransport shows each response to the exchange of its request.
type tappedTransport struct{ sdk.Transport }

func (t tappedTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &tappedConn{Connection: conn}, nil
}

type tappedConn struct {
	sdk.Connection
	waiting sync.Map // jsonrpc.ID to waiter
}

type waiter struct {
	exchange *exchange
	method   string
}

func (c *tappedConn) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.waiting.Store(request.ID, waiter{exchangeOf(ctx), request.Method})
		context.AfterFunc(ctx, func() { c.waiting.Delete(request.ID) })
	}
	return c.Connection.Write(ctx, message)
}

func (c *tappedConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		if found, ok := c.waiting.LoadAndDelete(response.ID); ok {
			w := found.(waiter)
			w.exchange.setResponse(response)
			if w.method == "tools/call" && response.Error == nil {
				response.Result = json.RawMessage("{}") // spares the SDK a decoding that nobody reads
			}
		}
	}
	return message, err
}
