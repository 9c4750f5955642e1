package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/codemode/codemode/boundary"
)

const shortReply = 32 << 10

// An outcome is what became of one request, as it was on the wire. The SDK decodes into Go
// maps, which lose the order of keys and the digits of large numbers, and its errors do
// not say whether a request was sent.
type outcome struct {
	// sent is false only with proof that the server cannot have had the request.
	sent bool
	// At most one of the next three is set.
	result  json.RawMessage
	refusal *refusal
	// unusable says what is wrong with a result that came.
	unusable error
	// lost says why no answer can come, where the wire shows that.
	lost error
	// err is the SDK's.
	err error
}

// A refusal is an answer in place of a result: a JSON-RPC error, an HTTP status, or both.
type refusal struct {
	rpc        *jsonrpc.Error
	status     int
	retryAfter *time.Duration
	body       []byte
	// signIn is set if the server wants a token that we do not have.
	signIn error
}

func (r *refusal) Error() string {
	switch {
	case r.signIn != nil:
		return r.signIn.Error()
	case r.rpc != nil && r.rpc.Message != "":
		return r.rpc.Message
	case r.status == 0:
		return fmt.Sprintf("the server answered with the error code %d", r.rpc.Code)
	}
	return fmt.Sprintf("the server answered HTTP %d %s", r.status, http.StatusText(r.status))
}

func (r *refusal) Unwrap() error { return r.signIn }

func (o outcome) answered() bool { return o.result != nil || o.refusal != nil || o.unusable != nil }

// drop gives up a whole result that there is no room for.
func (o *outcome) drop(result json.RawMessage, fault error) {
	var r struct{ IsError bool }
	decodeInPlace(result, &r) // what is no result reports no failure
	o.noteUnusable(r.IsError, fault)
}

// noteUnusable keeps a failure whose text is lost from passing for a success.
func (o *outcome) noteUnusable(isError bool, fault error) {
	o.result = nil
	if isError {
		o.refusal = &refusal{rpc: &jsonrpc.Error{Message: "the tool says that it failed, but " + fault.Error()}}
	} else {
		o.unusable = fault
	}
}

// failure says why there is no usable result.
func (o outcome) failure() error {
	if o.refusal != nil {
		return o.refusal
	}
	return cmp.Or(o.unusable, o.lost, o.err, errors.New("the server's reply has no result"))
}

// An exchange travels in the context of a request, for the transport to fill in.
type exchange struct {
	// handshake says that it covers several requests, whose answers the SDK must see.
	handshake bool
	// call is nil for a request of our own.
	call *call

	ctx   context.Context
	abort context.CancelFunc

	mu      sync.Mutex
	outcome outcome
	charged int
}

type exchangeKey struct{}

// observe makes a request through the SDK, and returns what the wire carried back.
func observe(ctx context.Context, e *exchange, request func(context.Context) error) outcome {
	e.ctx, e.abort = context.WithCancel(ctx)
	defer e.abort()
	err := request(context.WithValue(e.ctx, exchangeKey{}, e))
	e.mu.Lock()
	defer e.mu.Unlock()
	e.outcome.err = err
	return e.outcome
}

// exchangeOf returns the exchange that a message belongs to, or nil. The SDK also uses the
// context of a finished one, to cancel its request or to keep a session.
func exchangeOf(ctx context.Context) *exchange {
	if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok && e.ctx.Err() == nil {
		return e
	}
	return nil
}

// note changes the outcome, unless there is no exchange or it has had its answer.
func (e *exchange) note(change func(*outcome)) {
	if e == nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.handshake || !e.outcome.answered() {
		change(&e.outcome)
	}
}

func (e *exchange) noteUnsent() { e.note(func(o *outcome) { o.sent = false }) }

// giveUp ends a request that the SDK would wait on for ever.
func (e *exchange) giveUp(change func(*outcome)) {
	if e != nil {
		e.note(change)
		e.abort()
	}
}

// charge makes the run pay for a reply that has grown to a size. It may wait for room.
func (e *exchange) charge(size int) error {
	if e == nil || e.call == nil {
		return nil
	}
	e.mu.Lock()
	more := max(size-e.charged, 0)
	e.charged += more
	e.mu.Unlock()
	return boundary.ChargeReply(e.ctx, more)
}

// chargeOnWire is charge for the goroutine that reads from the server. A short reply is left
// for its caller to pay, and on a shared stream one run cannot hold up the others for long.
func (e *exchange) chargeOnWire(size int, shared bool) error {
	const patience = 10 * time.Second
	switch {
	case e == nil || size < shortReply:
		return nil
	case !shared:
		return e.charge(size)
	}
	charged := make(chan error, 1)
	go func() { charged <- e.charge(size) }()
	select {
	case err := <-charged:
		return err
	case <-time.After(patience):
		return errors.New("the script had no room for the reply, as it had not awaited earlier ones")
	}
}
