package boundary

import (
	"fmt"
	"time"
)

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
		if c.worker == nil || !c.writes {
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
	if c.worker == nil && e.Paused() {
		e.end(c, StatusPending)
		return
	}
	if c.worker != nil {
		c.Duration = time.Since(c.started)
	} else if c.writes && e.Error == nil {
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
		if c := e.replied.pop(); !c.ended {
			e.release(c)
			e.endUnseen(c)
		}
	}
}

// endUnseen records a call whose outcome the script will not get.
func (e *execution) endUnseen(c *call) {
	c.noteReply()
	switch {
	case c.interrupted:
		e.end(c, StatusCancelled)
	case c.failure == nil:
		e.end(c, StatusOK)
	default:
		c.Error = clipEnds(c.failure.message, maxFailureMessage, " ")
		if c.writes {
			e.failLate(c, c.failure.kind, c.Error)
		}
		e.end(c, c.failure.status())
	}
}

// failLate keeps a run that has called exit from passing over a write that went wrong.
func (e *execution) failLate(c *call, kind Kind, message string) {
	if e.Error == nil {
		e.Error = &Diagnostic{Kind: kind, Message: message}
		e.place(e.Error, c.site)
	}
}
