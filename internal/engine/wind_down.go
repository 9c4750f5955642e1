package engine

import (
	"fmt"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/engine/output"
)

// endCalls ends every call and timer that the script has left. Writes in flight get until the deadline.
func (e *execution) endCalls() {
	if e.result.OK() {
		e.warnOfUnreadPages()
		if n := e.timers.foreground(); n > 0 {
			e.warnings.Add(fmt.Sprintf("The script ended with %d timer(s) that nothing awaited, so they were cancelled.", n))
		}
	}
	e.timers = timers{}
	for c := range e.calls.all {
		e.machine.orphans = append(e.machine.orphans, c.promise)
	}
	e.endReplied()
	for c := range e.calls.all {
		if c.state != callRunning || !c.writes {
			e.endUnfinished(c)
		}
	}
	d := &e.dispatcher
	if d.pool == nil {
		return
	}
	d.cancelReads()
	e.awaitWrites()
	for c := range e.calls.all {
		e.endLateWrite(c)
	}
	d.cancelWrites()
	for _, w := range d.workers {
		close(w)
	}
}

// lastMoment is the earlier of the run's deadline and its context's.
func (e *execution) lastMoment() time.Time {
	e.extendDeadline()
	if hosts, ok := e.ctx.Deadline(); ok && hosts.Before(e.deadline) {
		return hosts
	}
	return e.deadline
}

func (e *execution) awaitWrites() {
	isRunningWrite := func(c *call) bool { return c.state == callRunning && c.writes }
	for e.endReplied(); e.calls.any(isRunningWrite) && time.Until(e.lastMoment()) > 0; e.endReplied() {
		e.sleep(e.lastMoment())
	}
}

// endReplied ends the calls whose outcome the script will not get, but for those that need the host.
func (e *execution) endReplied() {
	e.collect()
	for replied := &e.dispatcher.replied; len(*replied) > 0; {
		c := replied.pop()
		if c.state == callEnded {
			if c.attempt != nil {
				c.attempt.discharge() // or the reply to a write might wait for room for good
			}
			continue
		}
		e.release(c)
		if c.outcome.need != "" {
			c.moveTo(callWaiting)
		} else {
			e.endUnseen(c)
		}
	}
}

func (e *execution) endUnseen(c *call) {
	if c.outcome.source == fromInterruption {
		e.end(c, boundary.StatusCancelled)
		return
	}
	f := c.outcome.failure
	if f != nil {
		c.errorMessage = output.FailureMessage(f.message)
		if c.writes {
			e.failLate(c, f.kind, c.errorMessage)
		}
	}
	e.end(c, c.statusAfter(f))
}

// endUnfinished ends a call that the run will not wait for.
func (e *execution) endUnfinished(c *call) {
	switch {
	case c.state == callAnswered: // a limit was passed while its reply was being read
		e.endUnseen(c)
	case c.state == callWaiting:
		e.endWaiting(c, e.result.Paused())
	case c.state != callRunning && e.result.Paused():
		e.end(c, boundary.StatusPending)
	default:
		if c.writes && e.result.OK() {
			e.warnings.Add(fmt.Sprintf("A call to %s had not started when the script ended, and was not made.", c.tool.Path()))
		}
		e.end(c, boundary.StatusCancelled)
	}
}

// endWaiting ends a call that needs an answer from the host. Resumable says that it may yet get one.
func (e *execution) endWaiting(c *call, resumable bool) {
	switch need := c.outcome.need; {
	case need == boundary.NeedsRecovery:
		e.end(c, boundary.StatusUnknown)
	case resumable:
		e.end(c, boundary.StatusPending)
	case need == boundary.NeedsReply && c.writes:
		e.end(c, boundary.StatusUnknown)
	default:
		e.end(c, boundary.StatusCancelled)
	}
}

// endLateWrite ends a write that was still open when the script ended, and is so now.
func (e *execution) endLateWrite(c *call) {
	if c.state == callRunning {
		if known := c.attempt.giveUp(); known != nil {
			c.outcome = known
		}
	}
	switch {
	case c.outcome == nil:
		e.failLate(c, boundary.TimeoutExceeded, "The call to "+c.tool.Path()+" did not end by the deadline, and may or may not have had its effect")
		e.end(c, boundary.StatusUnknown)
	case c.outcome.need != "":
		e.endWaiting(c, e.result.Paused())
	default:
		e.endUnseen(c)
	}
}

// failLate keeps a run that has called exit from passing over a write that went wrong.
func (e *execution) failLate(c *call, kind boundary.Kind, message string) {
	if e.result.OK() {
		e.result.Error = &boundary.Diagnostic{Kind: kind, Message: message}
		e.place(e.result.Error, c.site)
	}
}
