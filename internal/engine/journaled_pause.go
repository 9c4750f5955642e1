package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/boundary"
)

// pendingID covers the input, so that an answer cannot pass to another call, and the
// attempts, so that one decision to retry cannot repeat a write twice.
func pendingID(key string, attempts int, path string, input []byte) string {
	const size = 8
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%s\x00%s", key, attempts, path, input))
	return hex.EncodeToString(digest[:size])
}

func pendingCall(key string, attempts int, path string, input []byte, need boundary.Need, details []byte) boundary.PendingCall {
	status := boundary.StatusPending
	if need == boundary.NeedsRecovery {
		status = boundary.StatusUnknown
	}
	return boundary.PendingCall{ID: pendingID(key, attempts, path, input), Key: key, Name: path, Input: input, Status: status, Needs: need, Details: details}
}

// pendingID is the ID that a call had when the run was resumed.
func (j *journaled) pendingID(c *call) string {
	return pendingID(callKey(j.key, c.index), j.history.Attempts(c.index), c.tool.Path(), c.inputJSON)
}

// attempts counts the times that a waiting write has started. It can have done so once since the journal was read.
func (j *journaled) attempts(c *call) int {
	if c.writes && !c.outcome.started.IsZero() {
		return j.history.Attempts(c.index) + 1
	}
	return j.history.Attempts(c.index)
}

func (j *journaled) earlierDecision(c *call) (decision boundary.Decision, settled bool) {
	if j.history.Attempts(c.index) > 0 {
		decision, settled = boundary.Allow(), true // it is here to be retried
	} else if c.state == callReplayed {
		decision, settled = j.resumed.answers.Decisions[j.pendingID(c)]
	}
	if settled && decision.Verdict == boundary.VerdictDeny {
		return decision, true
	}
	j.requireTool(c)
	if j.waitsForTurn(c) {
		return boundary.Later(), true
	}
	return decision, settled && decision.Verdict != boundary.VerdictAsk
}

// waitsForTurn reports whether a call would overtake one to the same sequential tool that waits for the host.
func (j *journaled) waitsForTurn(c *call) bool {
	calls := &j.e.calls
	return c.tool.Sequential() && calls.inState[callWaiting] > 0 &&
		calls.any(func(other *call) bool { return other.state == callWaiting && other.tool == c.tool && blocksRun(other) })
}

// blocksRun reports whether a call needs a decision or a recovery. The script does not go on
// without those, whereas it gets as far as it can without a deferred reply.
func blocksRun(c *call) bool { return c.state == callWaiting && c.outcome.need != boundary.NeedsReply }

// mustPause is asked whenever the script waits.
func (j *journaled) mustPause() bool {
	e := j.e
	switch waiting := e.calls.inState[callWaiting]; {
	case waiting == 0:
		return false
	case e.calls.any(blocksRun):
		return true
	case j.needsOpenCall():
		return false
	default:
		return e.wantsCallIn(callWaiting) || e.calls.accepted == waiting && e.timers.foreground() == 0
	}
}

// finishCalls lets the accepted calls end before a pause, without telling the script.
func (j *journaled) finishCalls() {
	e := j.e
	for e.endReplied(); e.interruption() == nil && j.needsOpenCall(); e.endReplied() {
		e.reclaimPlaces()
		e.startQueued()
		if e.calls.inState[callRunning] == 0 {
			return
		}
		e.sleep(e.deadline)
	}
}

func (j *journaled) needsOpenCall() bool {
	return j.e.calls.any(func(c *call) bool { return c.state.accepted() && c.state != callWaiting && !j.e.abandoned(c) })
}

// pause lists the calls that the run needs answers for, and returns what ends it.
func (j *journaled) pause() *boundary.Diagnostic {
	paused := &boundary.Diagnostic{Kind: boundary.Paused}
	var pending []boundary.PendingCall
	for c := range j.e.calls.all {
		if c.state != callWaiting {
			continue
		}
		if pending == nil {
			j.e.place(paused, c.site)
		}
		pending = append(pending, pendingCall(callKey(j.key, c.index), j.attempts(c), c.tool.Path(), c.inputJSON, c.outcome.need, c.outcome.details))
	}
	j.e.result.Pending, paused.Message = pending, pauseMessage(pending)
	return paused
}

func pauseMessage(pending []boundary.PendingCall) string {
	var clauses []string
	for _, wait := range [...]struct {
		need  boundary.Need
		until string
	}{
		{boundary.NeedsRecovery, "the host says what became of these calls, which may have had their effect"},
		{boundary.NeedsDecision, "these calls are approved"},
		{boundary.NeedsReply, "these calls are answered"},
	} {
		calls := slices.DeleteFunc(slices.Clone(pending), func(call boundary.PendingCall) bool { return call.Needs != wait.need })
		if len(calls) > 0 {
			clauses = append(clauses, "until "+wait.until+": "+listPending(calls))
		}
	}
	return "The run is paused " + strings.Join(clauses, "; and ")
}

// listPending names each tool once: "crm.update (3 calls), mail.send".
func listPending(pending []boundary.PendingCall) string {
	const maxListed = 10
	var names []string
	counts := map[string]int{}
	for _, call := range pending {
		counts[call.Name]++
		if counts[call.Name] == 1 {
			names = append(names, call.Name)
		}
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] = fmt.Sprintf("%s (%d calls)", name, counts[name])
		}
	}
	if len(names) > maxListed {
		names = append(names[:maxListed], fmt.Sprintf("and %d more tools", len(names)-maxListed))
	}
	return strings.Join(names, ", ")
}
