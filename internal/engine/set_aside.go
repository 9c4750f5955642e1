package engine

import (
	"context"
	"slices"

	"github.com/codemode/codemode/boundary"
)

// Reads that have lost a race may hang, and would then hold their places under the concurrency
// cap for good. They cannot simply be cancelled, since the script may await them again, as a
// pool built on Promise.race does. So they are interrupted and set aside, and such a read is
// made afresh if the script turns out to want it.

// abandoned reports whether a call is a read that was waited for and no longer is.
func (e *execution) abandoned(c *call) bool {
	return !c.mustRun() && c.promise.Handled && !e.r.Awaited(c.promise)
}

// reclaimPlaces is called whenever the script waits.
func (e *execution) reclaimPlaces() {
	d := &e.dispatcher
	if len(d.setAside) > 0 {
		e.requeueWanted()
	}
	if e.calls.inState[callRunning] > 0 && e.calls.inState[callQueued] > 0 && e.starved() {
		d.cancelReads()
		d.readContext, d.cancelReads = context.WithCancel(e.ctx)
	}
}

// starved reports whether every running call is abandoned, and one that is not waits for a place.
func (e *execution) starved() bool { return !e.wantsCallIn(callRunning) && e.wantsCallIn(callQueued) }

func (e *execution) wantsCallIn(state callState) bool {
	return e.calls.inState[state] > 0 && e.calls.any(func(c *call) bool { return c.state == state && !e.abandoned(c) })
}

func (e *execution) setAside(c *call) {
	c.outcome.reply = boundary.Reply{Cost: c.outcome.reply.Cost}
	c.moveTo(callSetAside)
	e.dispatcher.setAside = append(e.dispatcher.setAside, c)
}

// requeueWanted queues the reads that the script waits for again, or all if nothing else could wake it.
func (e *execution) requeueWanted() {
	d := &e.dispatcher
	stuck := e.calls.accepted == len(d.setAside)+e.calls.inState[callWaiting] && len(e.timers.queue) == 0
	d.setAside = slices.DeleteFunc(d.setAside, func(c *call) bool {
		wanted := stuck || !e.abandoned(c)
		if wanted {
			e.enqueue(c)
		}
		return wanted
	})
	e.startQueued()
}
