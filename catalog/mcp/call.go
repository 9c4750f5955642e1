package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/callscope"
)

// A call is a script's call to a tool of a server. It may take several requests.
type call struct {
	session *session
	ctx     context.Context
	writes  bool
	number  int64
	// deadline is nil if the server has no CallTimeout.
	deadline *time.Timer
}

// A request sends one message through the SDK. Its meta asks for progress.
type request func(ctx context.Context, server *sdk.ClientSession, meta sdk.Meta) error

// An operation does the work of a tool, and returns the JSON of its data.
type operation func(c *call, input json.RawMessage) ([]byte, error)

var callCount atomic.Int64

func (c *client) handler(effect boundary.Effect, operate operation) boundary.Handler {
	return func(ctx context.Context, input boundary.Data) (boundary.Data, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		defer context.AfterFunc(c.life, func() { cancel(errClosed) })()
		current := &call{ctx: ctx, writes: !callscope.ReadOnly(ctx, effect == boundary.ReadOnly), number: callCount.Add(1)}
		if timeout := c.server.CallTimeout; timeout > 0 {
			current.deadline = time.AfterFunc(timeout, func() { cancel(timeoutError(timeout)) })
			defer current.deadline.Stop()
		}
		s, release, err := c.sessionFor(ctx)
		if errors.Is(err, errClosed) || err != nil && ctx.Err() != nil {
			return boundary.Data{}, c.notMade(err, interruption(err))
		} else if err != nil {
			return boundary.Data{}, err // the host's own
		}
		defer release()
		current.session = s
		data, err := operate(current, input.Bytes)
		return boundary.Data{Bytes: data}, err
	}
}

func callTool(name string, declaresOutput bool) operation {
	return func(c *call, input json.RawMessage) ([]byte, error) {
		result, err := c.converse(func(answers sdk.InputResponseMap, state string) request {
			return func(ctx context.Context, server *sdk.ClientSession, meta sdk.Meta) error {
				_, err := server.CallTool(ctx, &sdk.CallToolParams{Meta: meta, Name: name, Arguments: input, InputResponses: answers, RequestState: state})
				return err
			}
		})
		if err != nil {
			return nil, err
		}
		return result.data(c.ctx, declaresOutput)
	}
}

// send makes a request and returns its result. A request is made a second time only with
// proof that the first did nothing.
func (c *call) send(r request) (json.RawMessage, error) {
	for mayRepeat := true; ; mayRepeat = false {
		l, err := c.link()
		if err != nil {
			return nil, err
		}
		e := &exchange{call: c}
		reply := observe(c.ctx, e, func(ctx context.Context) error {
			return r(ctx, l.sdk, sdk.Meta{"progressToken": c.progressToken()})
		})
		if reply.result != nil {
			if err := e.charge(len(reply.result)); err != nil && c.ctx.Err() == nil {
				reply.drop(reply.result, err)
				return nil, c.failure(reply)
			}
			return reply.result, nil
		}
		if didNothing := c.recover(l, reply); !didNothing || !mayRepeat {
			return nil, c.failure(reply)
		}
		if reply.sent {
			c.noteRepeat(reply.failure().Error())
		}
	}
}

// link returns a link that is fit to carry the call.
func (c *call) link() (*link, error) {
	for {
		l, err := c.session.connected(c.ctx)
		switch {
		case c.ctx.Err() != nil:
			return nil, c.session.client.notMade(context.Cause(c.ctx), interruption(context.Cause(c.ctx)))
		case err != nil:
			return nil, c.notConnected(err)
		case l.responds(c):
			return l, nil
		}
	}
}

// recover prepares a link for the next request after one has failed, and reports whether
// the same request may now succeed, and surely did nothing.
func (c *call) recover(l *link, reply outcome) bool {
	switch {
	case c.ctx.Err() != nil:
		if reply.sent && !reply.answered() {
			l.doubt()
		}
	case reply.unusable != nil || isAboutReply(reply.lost):
	case reply.refusal == nil:
		l.retire()
		c.session.log("connection lost", l.explain(c.ctx, reply.failure()))
		return !reply.sent
	case reply.refusal.rpc != nil && reply.refusal.rpc.Code == sdk.CodeHeaderMismatch:
		return l.refresh(c.ctx) == nil
	case l.headers != nil && reply.refusal.deniesAccess():
		l.retire() // the next link runs the command again
	case l.sdk.ID() != "" || l.route.transport == SSE:
		// The protocol's 404 says that the session had expired, so the tool did not run.
		// Servers also send the others for that, but they prove nothing.
		switch reply.refusal.status {
		case http.StatusNotFound:
			l.retire()
			return true
		case http.StatusBadRequest, http.StatusUnauthorized, http.StatusGone, http.StatusServiceUnavailable:
			l.retire()
		}
	}
	return false
}

// noteRepeat says that a write was sent again, after a refusal that proves it did nothing.
func (c *call) noteRepeat(why string) {
	if c.writes {
		boundary.Warn(c.ctx, fmt.Sprintf("the server turned the call away without running it (%s), so it was sent once more", why))
	}
}

func (c *call) progressToken() string { return strconv.FormatInt(c.number, 10) }

func (c *call) progress(done, total float64, message string) {
	if c.deadline != nil {
		c.deadline.Reset(c.session.client.server.CallTimeout)
	}
	boundary.ReportProgress(c.ctx, boundary.Progress{Done: done, Total: total, Message: c.session.secrets.redactor().Text(message)})
}

// hold keeps the call's timeouts from passing while it waits for something other than its tool.
func (c *call) hold() (release func()) {
	const interval = 250 * time.Millisecond
	ctx, release := context.WithCancel(c.ctx)
	go func() {
		for sleep(ctx, interval) {
			c.progress(0, 0, "")
		}
	}()
	return release
}
