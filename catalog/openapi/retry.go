package openapi

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/wire/callscope"
)

const (
	maxRetries   = 3
	maxWait      = 30 * time.Second // for one call, in all
	firstBackoff = 500 * time.Millisecond
)

// A throttle holds back all calls to an API that has asked one of them to wait.
type throttle struct {
	mu    sync.Mutex
	until time.Time
}

func (t *throttle) hold(wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if until := time.Now().Add(wait); until.After(t.until) {
		t.until = until
	}
}

func (t *throttle) remaining() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Until(t.until)
}

// sendWithRetries tries again while the server says that it is busy and the wait is short.
func (x *exchange) sendWithRetries(ctx context.Context, m *message) (*http.Response, error) {
	for ; ; x.retries++ {
		if err := x.awaitTurn(ctx); err != nil {
			return nil, fmt.Errorf("the request was not sent: %w", err)
		}
		response, err := x.send(ctx, m)
		if err != nil {
			return nil, err
		}
		wait, retry := x.retryWait(ctx, response)
		if !retry {
			return response, nil
		}
		response.Body.Close()
		x.op.api.throttle.hold(wait)
	}
}

func (x *exchange) retryWait(ctx context.Context, response *http.Response) (wait time.Duration, retry bool) {
	// A 503 can come from a proxy after the server has acted.
	busy := response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable && !x.writing
	if !busy || x.retries == maxRetries {
		return 0, false
	}
	if asked := remote.RetryAfter(response.Header); asked != nil {
		wait = *asked
	} else {
		backoff := firstBackoff << x.retries
		wait = backoff - rand.N(backoff/2)
	}
	left := callscope.Of(ctx).TimeLeft()
	if deadline, limited := ctx.Deadline(); limited {
		left = min(left, time.Until(deadline))
	}
	return wait, wait <= maxWait-x.waited && wait < left
}

// awaitTurn waits while the API is throttled, for as long as this call has left.
func (x *exchange) awaitTurn(ctx context.Context) error {
	for ctx.Err() == nil {
		wait := min(x.op.api.throttle.remaining(), maxWait-x.waited)
		if wait <= 0 {
			return nil
		}
		boundary.ReportProgress(ctx, boundary.Progress{Message: fmt.Sprintf("the API is busy; waiting %.1f s", wait.Seconds())})
		x.waited += wait
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}
