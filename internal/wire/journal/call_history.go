package journal

import (
	"maps"
	"slices"

	"github.com/codemode/codemode/boundary"
)

// callHistory is what became of a call that was not refused.
type callHistory struct {
	// call and outcome are records.
	call, outcome []byte
	attempts      int
	// wait is the latest, unless the call has been started again since.
	wait *Wait
	// waitedCost is the sum of what its waits cost.
	waitedCost float64
}

var noCall callHistory

func (h *History) call(index int) *callHistory {
	if c := h.calls[index]; c != nil {
		return c
	}
	return &noCall
}

// Attempts counts the times that a call that writes was started.
func (h *History) Attempts(index int) int { return h.call(index).attempts }

// WaitedCost returns the cost of the attempts at a call that ended without an outcome.
func (h *History) WaitedCost(index int) float64 { return h.call(index).waitedCost }

// WasDeferred reports whether the latest attempt at a call deferred its reply, which may have come since.
func (h *History) WasDeferred(index int) bool {
	wait := h.call(index).wait
	return wait != nil && wait.For == boundary.NeedsReply
}

// HasOutcome reports whether a call has ended.
func (h *History) HasOutcome(index int) bool { return h.call(index).outcome != nil }

// Outcome returns how a call ended, or nil.
func (h *History) Outcome(index int) *Outcome {
	if !h.HasOutcome(index) {
		return nil
	}
	record, _ := decodeRecord(h.call(index).outcome) // Open has decoded it once
	return record.Outcome
}

// Need returns what a call waits for, if anything, and the details of a deferred reply.
func (h *History) Need(index int) (need boundary.Need, details []byte) {
	switch c := h.call(index); {
	case c.outcome != nil:
	case h.WasDeferred(index):
		return boundary.NeedsReply, c.wait.Details
	case c.attempts > 0:
		return boundary.NeedsRecovery, nil
	case c.wait != nil:
		return boundary.NeedsDecision, nil
	}
	return "", nil
}

// Unfinished lists the calls that were not refused and have no outcome, in order.
func (h *History) Unfinished() (calls []*Call) {
	for _, index := range slices.Sorted(maps.Keys(h.calls)) {
		if !h.HasOutcome(index) {
			record, _ := decodeRecord(h.calls[index].call) // Open has decoded it once
			calls = append(calls, record.Call)
		}
	}
	return calls
}
