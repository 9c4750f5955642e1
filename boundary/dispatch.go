package boundary

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"
)

// dispatcher runs accepted calls off the script's goroutine. A call keeps its place
// under the concurrency cap until the script has its reply, so replies cannot pile up.
type dispatcher struct {
	open callList
	// inFlight counts the calls that are accepted and have not ended, and writes those of them that write.
	inFlight, writes int
	queued, replied  callQueue
	shelved          []*call
	// turns has an entry for each sequential tool that is busy: the calls that wait for it.
	turns   map[Tool]*callQueue
	running int
	idle    []*worker
	workers []*worker
	inbox   inbox

	// Reads are cancelled when the run ends, and writes only at its deadline.
	readContext, writeContext context.Context
	cancelReads, cancelWrites context.CancelFunc
}

type callQueue []*call

func (q callQueue) first() *call {
	if len(q) == 0 {
		return nil
	}
	return q[0]
}

func (q *callQueue) pop() *call {
	c := (*q)[0]
	(*q)[0] = nil
	if len(*q) == 1 {
		*q = (*q)[:0]
	} else {
		*q = (*q)[1:]
	}
	return c
}

// inbox is where workers leave finished calls. They never wait for the script.
type inbox struct {
	mu      sync.Mutex
	calls   []*call
	arrived chan struct{}
}

func (in *inbox) post(c *call) {
	in.mu.Lock()
	in.calls = append(in.calls, c)
	in.mu.Unlock()
	select {
	case in.arrived <- struct{}{}:
	default:
	}
}

func (in *inbox) moveTo(q *callQueue) {
	in.mu.Lock()
	defer in.mu.Unlock()
	*q = append(*q, in.calls...)
	clear(in.calls)
	in.calls = in.calls[:0]
}

// A worker serves one call after another, since a new goroutine would have to grow its stack again.
type worker struct {
	calls   chan *call
	inbox   *inbox
	logger  *slog.Logger
	journal *durable
	gone    bool
}

func (w *worker) serve() {
	for c := range w.calls {
		w.run(c)
	}
}

func (w *worker) run(c *call) {
	var err error
	returned := false
	defer func() {
		if p := recover(); p != nil {
			err = panicked(p)
		} else if !returned {
			err, w.gone = errors.New("the tool ended its goroutine"), true
		}
		w.finish(c, err)
	}()
	c.reply, err = c.Tool.Call(c.ctx, c.input)
	returned = true
}

func (w *worker) finish(c *call, err error) {
	c.reply.Cost += c.earlierCost
	c.finished, c.interrupted = time.Now(), err != nil && c.ctx.Err() != nil
	if failure, declared := errors.AsType[*Failure](err); declared && failure != nil {
		c.failure = &callFailure{ToolFailure, failure.Message}
	} else if err != nil && !c.interrupted {
		c.failure = &callFailure{ToolFailure, conceal(w.logger, "The tool "+c.Tool.Path()+" failed", err)}
	}
	if w.journal != nil && !c.interrupted {
		w.journal.recordOutcome(c)
	}
	w.inbox.post(c)
}

// accept counts a call that was not refused.
func (e *execution) accept(c *call) {
	c.accepted, e.inFlight = true, e.inFlight+1
	if c.writes {
		e.writes++
	}
}

func (e *execution) enqueue(c *call) {
	c.queued = true
	if c.Tool.Sequential() {
		if waiting := e.turns[c.Tool]; waiting != nil {
			*waiting = append(*waiting, c)
			return
		}
		if e.turns == nil {
			e.turns = map[Tool]*callQueue{}
		}
		e.turns[c.Tool] = new(callQueue)
	}
	e.queued = append(e.queued, c)
}

func (e *execution) startQueued() {
	for len(e.queued) > 0 && e.running < e.limits.Concurrency {
		e.poll()
		e.start(e.queued.pop())
	}
}

func (e *execution) start(c *call) {
	c.queued = false
	if e.journal != nil {
		e.journal.recordAttempt(c)
	}
	if e.readContext == nil {
		e.inbox.arrived = make(chan struct{}, 1)
		e.readContext, e.cancelReads = context.WithCancel(e.ctx)
		e.writeContext, e.cancelWrites = context.WithCancel(context.WithoutCancel(e.ctx))
	}
	ctx := e.readContext
	if c.writes {
		ctx = e.writeContext
	}
	if n := len(e.idle); n > 0 {
		c.worker, e.idle = e.idle[n-1], e.idle[:n-1]
	} else {
		c.worker = &worker{calls: make(chan *call, 1), inbox: &e.inbox, logger: e.Logger, journal: e.journal}
		e.workers = append(e.workers, c.worker)
		go c.worker.serve()
	}
	if e.Observer.CallStarted != nil {
		e.callHook(func() { e.Observer.CallStarted(c.Call) })
	}
	e.running++
	c.ctx, c.started = &keyedContext{ctx, e.callKey(c)}, time.Now()
	c.worker.calls <- c
}

// collectReplies counts the replies that have arrived as the run's memory.
func (e *execution) collectReplies() {
	known := len(e.replied)
	e.inbox.moveTo(&e.replied)
	for _, c := range e.replied[known:] {
		c.retain(len(c.reply.Data.Bytes))
	}
}

// release gives up the place of a call whose tool has returned.
func (e *execution) release(c *call) {
	if c.worker == nil {
		return // its outcome is from the journal or the host
	}
	e.running--
	if !c.worker.gone {
		e.idle = append(e.idle, c.worker)
	}
	c.worker = nil
	if waiting := e.turns[c.Tool]; waiting != nil && len(*waiting) > 0 {
		e.queued = append(e.queued, waiting.pop())
	} else {
		delete(e.turns, c.Tool)
	}
}
