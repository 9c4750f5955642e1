package gateway

import (
	"context"
	"errors"
	"sync"
)

const (
	// queueBytes bounds the scripts that are admitted and not yet answered. Each counts
	// as at least minRequestBytes, which makes 512 small ones.
	queueBytes      = 16 << 20
	minRequestBytes = 32 << 10
	// maxClientScripts keeps one client from filling the queue with small scripts.
	maxClientScripts = 128
)

var (
	errBusy     = errors.New("too many scripts are waiting; try again later")
	errDraining = errors.New("the gateway is shutting down")
	errGaveUp   = errors.New("it was cancelled while it waited for its turn")
)

// queue admits scripts, and lets a bounded number run, first come first served.
type queue struct {
	running chan struct{}

	mu         sync.Mutex
	bytes      int
	closed     bool
	unanswered sync.WaitGroup
}

func newQueue(maxRuns int) *queue { return &queue{running: make(chan struct{}, maxRuns)} }

// admit finds room for a request of the given size, until leave is called.
func (q *queue) admit(size int) (leave func(), err error) {
	size = max(size, minRequestBytes)
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.closed:
		return nil, errDraining
	case q.bytes+size > queueBytes:
		return nil, errBusy
	}
	q.bytes += size
	q.unanswered.Add(1)
	return func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.bytes -= size
		q.unanswered.Done()
	}, nil
}

// inTurn calls run when a place is free. A script first waits among those of its own
// client, so a client with many holds up the others by no more than its share.
func (q *queue) inTurn(ctx context.Context, c *client, run func()) error {
	for _, places := range []chan struct{}{c.turns, q.running} {
		select {
		case places <- struct{}{}:
			defer func() { <-places }()
		case <-ctx.Done():
			return errGaveUp
		}
	}
	run()
	return nil
}

// close admits no more, and waits until all have left.
func (q *queue) close() {
	q.mu.Lock()
	q.closed = true
	q.mu.Unlock()
	q.unanswered.Wait()
}
