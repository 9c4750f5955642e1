package engine

import (
	"context"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// dispatcher is the script's side of running calls on other goroutines.
type dispatcher struct {
	queued, replied callQueue
	setAside        []*call
	// turns has an entry for each sequential tool that is busy: the calls that wait for it.
	turns map[*catalog.Tool]*callQueue
	// spent is what all attempts have cost, whether or not their calls have ended.
	spent float64

	// The rest is made when the first call starts.
	pool          *pool
	idle, workers []worker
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

func (e *execution) enqueue(c *call) {
	d := &e.dispatcher
	c.moveTo(callQueued)
	if c.tool.Sequential() {
		if waiting := d.turns[c.tool]; waiting != nil {
			*waiting = append(*waiting, c)
			return
		}
		if d.turns == nil {
			d.turns = map[*catalog.Tool]*callQueue{}
		}
		d.turns[c.tool] = new(callQueue)
	}
	d.queued = append(d.queued, c)
}

// passTurn lets the next call to a sequential tool go.
func (d *dispatcher) passTurn(tool *catalog.Tool) {
	if waiting := d.turns[tool]; waiting != nil && len(*waiting) > 0 {
		d.queued = append(d.queued, waiting.pop())
	} else {
		delete(d.turns, tool)
	}
}

func (e *execution) startQueued() {
	d := &e.dispatcher
	for len(d.queued) > 0 && e.calls.inState[callRunning] < e.limits.Concurrency {
		e.poll()
		e.checkCost()
		c := d.queued.pop()
		// The earlier write may have ended while this one was queued.
		if refusal := e.refuseRepeat(c); refusal != nil {
			d.passTurn(c.tool)
			e.answerWithoutTool(c, immediateOutcome(refusal))
		} else {
			e.startAttempt(c)
		}
	}
}

// answerWithoutTool gives an accepted call an outcome, which the script gets in its turn.
func (e *execution) answerWithoutTool(c *call, o *outcome) {
	e.timeline.afterAttempt(c, o)
	e.queueOutcome(c, o)
}

func (e *execution) queueOutcome(c *call, o *outcome) {
	c.outcome = o
	c.moveTo(callAnswered)
	e.dispatcher.replied = append(e.dispatcher.replied, c)
}

func (e *execution) startAttempt(c *call) {
	d := &e.dispatcher
	if d.pool == nil {
		d.pool = e.newPool()
		d.readContext, d.cancelReads = context.WithCancel(e.ctx)
		d.writeContext, d.cancelWrites = context.WithCancel(context.WithoutCancel(e.ctx))
	}
	a := &attempt{Context: d.readContext, call: c, pool: d.pool, worker: d.takeWorker(), runDeadline: e.lastMoment()}
	if c.writes {
		a.Context = d.writeContext
	}
	if c.outcome != nil {
		a.earlierCost = c.outcome.reply.Cost
	}
	c.attempt = a
	c.moveTo(callRunning)
	if observe := e.settings.Observer.CallStarted; observe != nil {
		e.callHook(func() { observe(c.view()) })
	}
	a.started = time.Now()
	a.worker <- a
}

func (d *dispatcher) takeWorker() worker {
	if n := len(d.idle); n > 0 {
		w := d.idle[n-1]
		d.idle = d.idle[:n-1]
		return w
	}
	w := make(worker, 1)
	d.workers = append(d.workers, w)
	go w.serve()
	return w
}

// collect takes what the workers have left, and returns the calls that now have an outcome.
func (e *execution) collect() []*call {
	d := &e.dispatcher
	if d.pool == nil {
		return nil
	}
	known := len(d.replied)
	for _, report := range d.pool.inbox.moveTo(&d.replied) {
		if report.call.state == callRunning {
			e.callHook(func() { e.settings.Observer.Progress(report.call.view(), report.progress) })
		}
	}
	for _, c := range d.replied[known:] {
		c.outcome = &c.attempt.outcome
		d.spent += c.outcome.reply.Cost - c.attempt.earlierCost
	}
	return d.replied[known:]
}

// collectReplies counts the replies that have arrived as the run's memory.
func (e *execution) collectReplies() {
	for _, c := range e.collect() {
		c.retain(replySize(&c.outcome.reply))
	}
}

func replySize(reply *boundary.Reply) int { return len(reply.Data.Bytes) + len(reply.Envelope) }

// release gives up the place of a call that has an outcome.
func (e *execution) release(c *call) {
	if c.state == callRunning {
		d, a := &e.dispatcher, c.attempt
		if !a.lostWorker {
			d.idle = append(d.idle, a.worker)
		}
		a.discharge()
		d.passTurn(c.tool)
	}
	c.attempt = nil
	c.moveTo(callAnswered)
}
