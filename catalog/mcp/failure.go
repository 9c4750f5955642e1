package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/base/clip"
)

// A timeoutError is the cause of a call's end when the server's CallTimeout passes.
type timeoutError time.Duration

func (e timeoutError) Error() string { return fmt.Sprintf("no answer within %v", time.Duration(e)) }

// interruption says what a server did, given the cause of a context's end.
func interruption(cause error) string {
	if timeout, ok := errors.AsType[timeoutError](cause); ok {
		return "gave " + timeout.Error()
	}
	if errors.Is(cause, errClosed) {
		return "was disconnected by the host"
	}
	return "had not answered when the call was cancelled"
}

// isAboutReply reports whether a loss leaves the connection as good as it was.
func isAboutReply(lost error) bool {
	_, tooLarge := errors.AsType[remote.TooLargeError](lost)
	return tooLarge || errors.Is(lost, errUnreadable)
}

// notConnected tells a server that turns this caller away, which waiting would not mend, from one that is down.
func (c *call) notConnected(cause error) error {
	client, why := c.session.client, c.session.secrets.outline(cause)
	r, refused := errors.AsType[*refusal](cause)
	if !refused || !r.deniesAccess() {
		return client.notMade(cause, "is down: "+why)
	}
	failure := client.notMade(cause, "refused access: "+why)
	failure.Status = r.status
	return failure
}

func (c *client) notMade(cause error, what string) *boundary.Failure {
	return &boundary.Failure{Message: fmt.Sprintf("the call was not made, since the MCP server %q %s", c.server.Name, what), NotSent: true, Cause: cause}
}

// failure tells a script what became of a request that has no result. What went wrong
// on the way is told only in outline, since the details may hold addresses.
func (c *call) failure(reply outcome) error {
	cause, what := reply.failure(), "stopped or lost its connection"
	switch {
	case reply.refusal != nil:
		return c.refused(reply.refusal)
	case reply.unusable != nil:
		return &boundary.Failure{Kind: boundary.InvalidToolOutput, Message: reply.unusable.Error(), Cause: reply.unusable}
	case c.ctx.Err() != nil:
		cause = context.Cause(c.ctx)
		what = interruption(cause)
	case !reply.sent:
		what = "could not be reached: " + c.session.secrets.outline(cause)
	case isAboutReply(cause):
		what = "gave no reply that can be read (" + cause.Error() + ")"
	}
	if !reply.sent {
		return c.session.client.notMade(cause, what)
	}
	message := fmt.Sprintf("the MCP server %q %s", c.session.client.server.Name, what)
	if c.writes {
		message += "; the call may or may not have taken effect, and was not repeated"
	}
	return &boundary.Failure{Kind: boundary.OutcomeUnknown, Message: message, Cause: cause}
}

func (c *call) refused(r *refusal) error {
	const maxQuoted = 500
	redactor := c.session.secrets.redactor()
	f := &boundary.Failure{Message: r.Error(), Status: r.status, RetryAfter: r.retryAfter, Cause: r}
	switch body := strings.TrimSpace(string(r.body)); {
	case r.signIn != nil:
		f.Message = fmt.Sprintf("the MCP server %q refused the call: %v", c.session.client.server.Name, r.signIn)
	case r.rpc != nil:
		f.Data = r.rpc.Data
	case json.Valid(r.body):
		f.Data = r.body
		fallthrough
	case body != "" && body[0] != '<' && utf8.ValidString(body):
		f.Message += ": " + clip.Shorten(redactor.Text(body), maxQuoted)
	}
	f.Message, f.Data = redactor.Text(f.Message), redactor.JSON(f.Data)
	if r.leavesOutcomeUnknown() {
		f.Kind = boundary.OutcomeUnknown
	}
	return f
}

func (r *refusal) deniesAccess() bool {
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden
}

// leavesOutcomeUnknown reports whether a refusal comes from something that passed the request on.
func (r *refusal) leavesOutcomeUnknown() bool {
	// A proxy built on the TypeScript SDK relays these when its own server is lost or slow.
	const connectionClosed, requestTimeout = -32000, -32001
	rpc := cmp.Or(r.rpc, &jsonrpc.Error{})
	return remote.LeavesOutcomeUnknown(r.status) || r.status == http.StatusSeeOther ||
		rpc.Code == connectionClosed && strings.HasSuffix(rpc.Message, "Connection closed") ||
		rpc.Code == requestTimeout && strings.HasSuffix(rpc.Message, "Request timed out")
}
