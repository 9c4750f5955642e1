package boundary

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

// bind replaces a resumed call's tool, which is only a name from the journal, with the mounted one.
func (d *durable) bind(c *call) {
	if d.mounted == nil {
		return
	}
	tool := d.mounted[c.Tool]
	c.Tool, c.unmounted = cmp.Or(tool, c.Tool), tool == nil
}

// stopFor ends the run, but not for good, at a call whose tool is not mounted.
func (d *durable) stopFor(c *call) {
	d.lacksTool = true
	missing := &Diagnostic{Kind: UnknownTool, Message: fmt.Sprintf("The run cannot go on without the tool %s, which is not mounted", c.Tool.Path()),
		Suggestions: []string{"Resume it again, with the tools that it began with."}}
	d.e.place(missing, c.site)
	d.e.r.Abort(missing)
}

// catchUp ends the replay, and takes up the calls that it has left open. None starts until all are decided.
func (d *durable) catchUp() {
	if d.live {
		return
	}
	e := d.e
	if len(d.unmatched) > 0 {
		e.r.Abort(&Diagnostic{Kind: JournalFailure, Message: fmt.Sprintf("The run has no call with the ID %q", slices.Min(slices.Collect(maps.Keys(d.unmatched)))),
			Suggestions: []string{"Resume it with no decisions to see the calls that are pending."}})
	}
	var unfinished, doubtful []*call
	for c := range e.open.all {
		switch {
		case d.restored[c.Index] == nil:
		case d.history.Outcome(c.Index) != nil:
			if c.unmounted {
				d.stopFor(c)
			}
		case d.history.Attempts(c.Index) > 0:
			doubtful = append(doubtful, c)
			fallthrough
		default:
			unfinished = append(unfinished, c)
		}
	}
	d.requireRecoveries(doubtful)
	ready := d.reconsider(unfinished)
	d.goLive()
	for _, c := range unfinished {
		delete(d.restored, c.Index)
		if !c.finished.IsZero() {
			d.recordOutcome(c)
			e.replied = append(e.replied, c)
		}
	}
	for _, c := range ready {
		e.enqueue(c)
	}
	e.startQueued()
}

// requireRecoveries pauses the run unless the host has spoken on every write that may have happened.
func (d *durable) requireRecoveries(doubtful []*call) {
	for _, c := range doubtful {
		recovery, given := d.verdicts.Recoveries[d.pendingID(c)]
		if !given {
			d.e.r.Abort(d.pause(doubtful))
		}
		if recovery.reply != nil && !json.Valid(recovery.reply) {
			d.e.r.Abort(&Diagnostic{Kind: JournalFailure, Message: "The reply that was given for " + d.pendingID(c) + " is not JSON"})
		}
	}
}

// reconsider puts calls through the pipeline again, since a journal must not be able to grant
// what the host would not. It returns those that may run, and settles or defers the others.
func (d *durable) reconsider(unfinished []*call) (ready []*call) {
	for _, c := range unfinished {
		c.Replayed = false
		if recovery, doubtful := d.recovery(c); doubtful && recovery.verdict != retry {
			c.assume(recovery)
			continue
		}
		if writes := c.Tool.Effect() != ReadOnly; writes != c.writes {
			d.e.r.Abort(&Diagnostic{Kind: ReplayDiverged,
				Message: fmt.Sprintf("The effect of %s has changed since the script called it, and is now: %v", c.Tool.Path(), c.Tool.Effect())})
		}
		if refused := d.e.vet(c); refused != nil {
			c.settleAs(Reply{}, refused)
		} else if c.deferred {
			d.deferred = append(d.deferred, c)
		} else {
			ready = append(ready, c)
		}
	}
	return ready
}

// recovery returns the host's word on a call, if that is a write that may have happened.
func (d *durable) recovery(c *call) (recovery Recovery, doubtful bool) {
	if d.history.Attempts(c.Index) == 0 {
		return Recovery{}, false
	}
	return d.verdicts.Recoveries[d.pendingID(c)], true
}

func (c *call) assume(recovery Recovery) {
	c.assumed = true
	if recovery.verdict == assumeDone {
		c.settleAs(Reply{Data: Data{JSON, recovery.reply}}, nil)
	} else {
		c.settleAs(Reply{}, &callFailure{ToolFailure, cmp.Or(recovery.reason, "The call to "+c.Tool.Path()+" was interrupted, and is taken to have failed")})
	}
}

func (c *call) settleAs(reply Reply, failure *callFailure) {
	c.reply, c.failure, c.started = reply, failure, time.Now()
	c.finished = c.started
}

// goLive restarts the run's time from where the journal leaves it, so that timers keep their
// order and the rest of their delay, and queues the outcomes that the script has not had.
func (d *durable) goLive() {
	e, epoch := d.e, time.Now().Add(-d.history.Elapsed)
	e.timers.postpone(epoch.Sub(d.epoch))
	d.epoch, d.live = epoch, true
	for c := range e.open.all {
		if outcome := d.history.Outcome(c.Index); outcome != nil {
			delete(d.restored, c.Index)
			d.restoreOutcome(c, outcome)
			e.replied = append(e.replied, c)
		} else if !c.finished.IsZero() {
			c.settleAs(c.reply, c.failure)
		}
	}
	slices.SortStableFunc(e.replied, func(a, b *call) int { return a.finished.Compare(b.finished) })
}
