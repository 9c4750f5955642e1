package boundary

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// pendingID covers the input, so that a decision cannot pass to another call, and the
// attempts, so that one decision to retry cannot repeat a write twice.
func (d *durable) pendingID(c *call) string { return d.idAfter(d.history.Attempts(c.Index), c) }

func (d *durable) idAfter(attempts int, c *call) string {
	const size = 8
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%s\x00%s", d.e.callKey(c), attempts, c.Tool.Path(), c.Input))
	return hex.EncodeToString(digest[:size])
}

// matchVerdicts lets a host repeat the decisions that it has given before, but not mistype one.
func (d *durable) matchVerdicts(c *call) {
	for attempts := d.history.Attempts(c.Index); attempts >= 0 && len(d.unmatched) > 0; attempts-- {
		d.e.r.Step(recordSteps + len(c.Input)/4)
		delete(d.unmatched, d.idAfter(attempts, c))
	}
}

// decide settles a call that the policy has let pass, if the approver need not be asked.
func (d *durable) decide(c *call) (decision Decision, settled bool) {
	if _, doubtful := d.recovery(c); doubtful {
		decision, settled = Allow(), true // it is here to be retried
	} else if d.restored[c.Index] != nil {
		decision, settled = d.verdicts.Decisions[d.pendingID(c)]
	}
	switch {
	case settled && decision.denies():
		return decision, true
	case c.unmounted:
		d.stopFor(c)
	case d.waitsForTurn(c):
		return Later(), true
	}
	return decision, settled && decision.verdict != asked
}

// waitsForTurn reports whether a call would overtake a deferred one to the same sequential tool.
func (d *durable) waitsForTurn(c *call) bool {
	return c.Tool.Sequential() && slices.ContainsFunc(d.deferred, func(earlier *call) bool { return earlier.Tool == c.Tool })
}

// pause lists the calls that the run needs decisions on, and returns what ends it.
func (d *durable) pause(calls []*call) *Diagnostic {
	d.e.Pending = nil
	for _, c := range calls {
		status := StatusPending
		if d.history.Attempts(c.Index) > 0 {
			status = StatusUnknown
		}
		d.e.Pending = append(d.e.Pending, PendingCall{d.pendingID(c), d.e.callKey(c).String(), c.Tool.Path(), c.Input, status})
	}
	paused := &Diagnostic{Kind: Paused, Message: "The run is paused until these calls are approved: " + listPending(d.e.Pending)}
	if d.e.Pending[0].Status == StatusUnknown {
		paused.Message = "The run is paused until the host says what became of these calls, which may have had their effect: " + listPending(d.e.Pending)
	}
	d.e.place(paused, calls[0].site)
	return paused
}

func listPending(pending []PendingCall) string {
	const maxListed = 10
	var names []string
	for _, call := range pending[:min(len(pending), maxListed)] {
		names = append(names, call.Name)
	}
	if len(pending) > maxListed {
		names = append(names, fmt.Sprintf("and %d more", len(pending)-maxListed))
	}
	return strings.Join(names, ", ")
}

// finishCalls lets the accepted calls end before a pause, without telling the script.
func (e *execution) finishCalls() {
	for e.endReplied(); e.interruption() == nil && e.needsOpenCall(); e.endReplied() {
		e.reclaimPlaces()
		e.startQueued()
		if e.running == 0 {
			return
		}
		e.sleep(e.deadline, e.ctx.Done())
	}
}

func (e *execution) needsOpenCall() bool {
	for c := range e.open.all {
		if c.accepted && !c.deferred && !e.abandoned(c) {
			return true
		}
	}
	return false
}
