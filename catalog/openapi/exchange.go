package openapi

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/remote"
)

// A message is an HTTP request that can be sent more than once.
type message struct {
	method string
	url    *url.URL
	header http.Header
	body   string
}

// An exchange is one call, through its retries and redirects.
type exchange struct {
	op      *operation
	redact  remote.Redactor
	isWrite bool
	// writing holds until the write is known to be done. What follows a 303 is a read.
	writing bool
	// outcome is the kind that a failure would have now.
	outcome boundary.Kind
	// credentialed says that the first request had a credential, and leftOrigin that a redirect dropped it.
	credentialed, leftOrigin bool

	retries, redirects int
	waited             time.Duration
}

func (x *exchange) run(ctx context.Context, m *message) (boundary.Data, error) {
	for {
		response, err := x.sendWithRetries(ctx, m)
		if err != nil {
			failure := x.failure(err)
			failure.NotSent = x.writing && x.outcome == boundary.ToolFailure
			return boundary.Data{}, failure
		}
		x.noteStatus(response.StatusCode)
		next, unfollowed := x.redirected(m, response)
		if next == nil {
			defer response.Body.Close()
			return x.readReply(ctx, response, unfollowed)
		}
		response.Body.Close()
		m = next
	}
}

func (x *exchange) send(ctx context.Context, m *message) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, m.method, m.url.String(), strings.NewReader(m.body))
	if err != nil {
		return nil, fmt.Errorf("the request was not sent: %w", remote.WithoutURL(err))
	}
	request.Header = m.header
	var delivery remote.Delivery
	if x.writing {
		request = delivery.Watch(request)
	}
	response, err := x.op.api.options.HTTPTransport.RoundTrip(request)
	switch {
	case err == nil:
		return response, nil
	case delivery.PossiblySent():
		x.outcome = boundary.OutcomeUnknown
		return nil, fmt.Errorf("the connection was lost before a reply came: %w", err)
	case x.writing:
		return nil, fmt.Errorf("the request was not sent: %w", err)
	}
	return nil, fmt.Errorf("the request failed: %w", err)
}

// noteStatus records what a status says about a write.
func (x *exchange) noteStatus(status int) {
	switch {
	case !x.writing:
	case status/100 == 2 || status == http.StatusSeeOther:
		x.writing, x.outcome = false, boundary.InvalidToolOutput
	// Servers answer 302 both after a write and to send a client to log in first.
	case status == http.StatusFound || remote.LeavesOutcomeUnknown(status):
		x.outcome = boundary.OutcomeUnknown
	}
}

func (x *exchange) failure(cause error) *boundary.Failure {
	return &boundary.Failure{Message: x.redact.Text(cause.Error()), Kind: x.outcome, Cause: cause}
}
