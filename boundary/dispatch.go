package boundary

import (
	"context"
	"errors"
	"fmt"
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
	if (*q)[0] = nil; len(*q) == 1 {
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
	calls chan *call
	gone  bool
}

func (w *worker) serve(in *inbox) {
	for c := range w.calls {
		w.run(c, in)
	}
}

func (w *worker) run(c *call, in *inbox) {
	returned := false
	defer func() {
		if p := recover(); p != nil {
			c.err = panicked(p)
		} else if !returned {
			c.err, w.gone = errors.New("the tool ended its goroutine"), true
		}
		c.finished = time.Now()
		in.post(c)
	}()
	c.reply, c.err = c.Tool.Call(c.ctx, c.input)
	returned = true
}

// accept queues a call that may run.
func (e *execution) accept(c *call) {
	if c.accepted, e.inFlight = true, e.inFlight+1; c.writes() {
		e.writes++
	}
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
	e.startQueued()
}

func (e *execution) startQueued() {
	for len(e.queued) > 0 && e.running < e.limits.Concurrency {
		if err := e.interruption(); err != nil {
			e.r.Abort(err)
		}
		e.start(e.queued.pop())
	}
}

func (e *execution) start(c *call) {
	if e.readContext == nil {
		e.inbox.arrived = make(chan struct{}, 1)
		e.readContext, e.cancelReads = context.WithCancel(e.ctx)
		e.writeContext, e.cancelWrites = context.WithCancel(context.WithoutCancel(e.ctx))
	}
	ctx := e.readContext
	if c.writes() {
		ctx = e.writeContext
	}
	if n := len(e.idle); n > 0 {
		c.worker, e.idle = e.idle[n-1], e.idle[:n-1]
	} else {
		c.worker = &worker{calls: make(chan *call, 1)}
		e.workers = append(e.workers, c.worker)
		go c.worker.serve(&e.inbox)
	}
	if e.Observer.CallStarted != nil {
		e.callHook(func() { e.Observer.CallStarted(c.Call) })
	}
	e.running++
	c.ctx, c.started = WithCallKey(ctx, e.world.callKey(e, c)), time.Now()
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
	if e.running--; !c.worker.gone {
		e.idle = append(e.idle, c.worker)
	}
	if waiting := e.turns[c.Tool]; waiting != nil && len(*waiting) > 0 {
		e.queued = append(e.queued, waiting.pop())
	} else {
		delete(e.turns, c.Tool)
	}
}

// windDown ends every call and timer that the script has left. Writes in flight get
// until the deadline.
func (e *execution) windDown() {
	if n := len(e.timers.queue); n > 0 && e.Error == nil {
		e.warn(fmt.Sprintf("The script ended with %d timer(s) that nothing awaited, so they were cancelled.", n))
	}
	e.timers = timers{}
	for c := range e.open.all {
		e.orphans = append(e.orphans, c.promise)
		if c.returned {
			e.endUnseen(c) // a limit was passed while its reply was being read
		}
	}
	e.endReplied()
	for c := range e.open.all {
		if c.worker == nil || !c.writes() {
			e.cancel(c)
		}
	}
	if e.readContext == nil {
		return
	}
	e.cancelReads()
	e.awaitWrites()
	e.cancelWrites()
	for _, w := range e.workers {
		close(w.calls)
	}
}

func (e *execution) cancel(c *call) {
	if c.worker != nil {
		c.Duration = time.Since(c.started)
	} else if c.writes() && e.Error == nil {
		e.warn(fmt.Sprintf("A call to %s had not started when the script ended, and was not made.", c.Tool.Path()))
	}
	e.end(c, StatusCancelled)
}

func (e *execution) awaitWrites() {
	deadline := e.deadline
	if hosts, ok := e.ctx.Deadline(); ok && hosts.Before(deadline) {
		deadline = hosts
	}
	for e.endReplied(); e.writes > 0 && time.Until(deadline) > 0; e.endReplied() {
		e.sleep(deadline, nil)
	}
	for c := range e.open.all {
		c.Duration = time.Since(c.started)
		e.failLate(c, TimeoutExceeded, "The call to "+c.Tool.Path()+" did not end by the deadline, and may or may not have had its effect")
		e.end(c, StatusUnknown)
	}
}

func (e *execution) endReplied() {
	for e.inbox.moveTo(&e.replied); len(e.replied) > 0; {
		if c := e.replied.pop(); c.Status == StatusPending {
			e.endUnseen(c)
		}
	}
}

// endUnseen records a call whose outcome the script will never get.
func (e *execution) endUnseen(c *call) {
	switch c.noteReply(); {
	case c.err == nil:
		e.end(c, StatusOK)
	case !c.writes() && c.ctx.Err() != nil:
		e.end(c, StatusCancelled)
	default:
		if c.Error = clip(e.failureMessage(c), maxFailureMessage, " "); c.writes() {
			e.failLate(c, ToolFailure, c.Error)
		}
		e.end(c, StatusFailed)
	}
}

// failLate keeps a run that has called exit from passing over a write that went wrong.
func (e *execution) failLate(c *call, kind Kind, message string) {
	if e.Error == nil {
		e.Error = &Diagnostic{Kind: kind, Message: message}
		e.place(e.Error, c.site)
	}
}
