package boundary

import (
	"context"
	"slices"
)

// Reads that have lost a race may hang, and would then hold their places under the concurrency
// cap for good. They cannot simply be cancelled, since the script may await them again, as a
// pool built on Promise.race does. So they are interrupted and shelved, and a shelved read is
// made afresh if the script turns out to want it.

// abandoned reports whether a call is a read that was waited for and no longer is.
func (e *execution) abandoned(c *call) bool {
	return !c.writes && c.promise.Handled && !e.r.Awaited(c.promise)
}

// reclaimPlaces is called whenever the script waits.
func (e *execution) reclaimPlaces() {
	if len(e.shelved) > 0 {
		e.unshelve()
	}
	if e.running > 0 && e.inFlight > e.running+len(e.shelved) && e.starved() {
		e.cancelReads()
		e.readContext, e.cancelReads = context.WithCancel(e.ctx)
	}
}

// starved reports whether every running call is abandoned, and one that is not waits for a place.
func (e *execution) starved() bool {
	for c := range e.open.all {
		if c.worker != nil && !e.abandoned(c) {
			return false
		}
	}
	for c := range e.open.all {
		if c.queued && !e.abandoned(c) {
			return true
		}
	}
	return false
}

func (e *execution) shelve(c *call) {
	e.release(c)
	c.Cost, c.earlierCost = c.reply.Cost, c.reply.Cost
	c.interrupted, c.reply, c.failure = false, Reply{}, nil
	e.shelved = append(e.shelved, c)
	e.startQueued()
}

// unshelve queues the reads that the script waits for again, or all if nothing else could wake it.
func (e *execution) unshelve() {
	stuck := e.inFlight == len(e.shelved) && len(e.timers.queue) == 0
	e.shelved = slices.DeleteFunc(e.shelved, func(c *call) bool {
		wanted := stuck || !e.abandoned(c)
		if wanted {
			e.enqueue(c)
		}
		return wanted
	})
	e.startQueued()
}
