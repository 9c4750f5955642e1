package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// bind replaces a resumed call's tool, which is only a name from the journal, with the mounted one.
func (j *journaled) bind(named *catalog.Tool) *catalog.Tool {
	j.checkStop()
	if j.resumed == nil {
		return named
	}
	if tool := j.resumed.mounted[named]; tool != nil {
		return tool
	}
	j.resumed.unmounted[named] = true
	return named
}

// requireTool ends the run, but not for good, at a call whose tool is not mounted.
func (j *journaled) requireTool(c *call) {
	if j.resumed == nil || !j.resumed.unmounted[c.tool] {
		return
	}
	j.resumed.lacksTool = true
	missing := &boundary.Diagnostic{Kind: boundary.UnknownTool,
		Message:     fmt.Sprintf("The run cannot go on without the tool %s, which is not mounted", c.tool.Path()),
		Suggestions: []string{"Resume it again, with the tools that it began with."}}
	j.e.place(missing, c.site)
	j.e.r.Abort(missing)
}

// plan is what is to become of a call that the replay has left without an outcome: it gets
// one now, or else it starts.
type plan struct {
	call    *call
	outcome *outcome
}

// catchUp ends the replay, and takes up the calls that it has left open. Nothing is recorded
// until all are decided, and none starts while a write is in doubt.
func (j *journaled) catchUp() {
	if j.stage != replaying {
		return
	}
	e := j.e
	unfinished := j.unfinishedCalls()
	j.checkAnswers(unfinished)
	inDoubt := slices.ContainsFunc(unfinished, j.lacksRecovery)
	var plans []plan
	for _, c := range unfinished {
		need, details := j.history.Need(c.index)
		switch answer := j.givenOutcome(c); {
		case answer != nil:
			plans = append(plans, plan{c, answer})
		case need == boundary.NeedsReply || need != "" && inDoubt:
			c.waitFor(need, details)
		case !inDoubt:
			plans = j.reconsider(c, plans)
		}
	}
	j.goLive()
	for _, p := range plans {
		p.call.history.madeAgain = true
		if p.outcome != nil {
			p.outcome.started, p.outcome.finished = time.Now(), time.Now()
			e.answerWithoutTool(p.call, p.outcome)
		} else {
			e.enqueue(p.call)
		}
	}
	if inDoubt {
		e.r.Abort(j.pause())
	}
	e.startQueued()
}

func (j *journaled) unfinishedCalls() (unfinished []*call) {
	for c := range j.e.calls.all {
		switch {
		case c.state != callReplayed:
		case j.history.HasOutcome(c.index):
			j.requireTool(c) // its reply has yet to be validated
		default:
			unfinished = append(unfinished, c)
		}
	}
	return unfinished
}

func (j *journaled) lacksRecovery(c *call) bool {
	need, _ := j.history.Need(c.index)
	_, given := j.resumed.answers.Recoveries[j.pendingID(c)]
	return need == boundary.NeedsRecovery && !given
}

// reconsider puts a call through the pipeline again, since a journal must not be able to grant
// what the host would not.
func (j *journaled) reconsider(c *call, plans []plan) []plan {
	if writes := c.tool.Effect() != boundary.ReadOnly; writes != c.writes {
		j.e.r.Abort(&boundary.Diagnostic{Kind: boundary.ReplayDiverged,
			Message: fmt.Sprintf("The effect of %s has changed since the script called it, and is now: %v", c.tool.Path(), c.tool.Effect())})
	}
	need, _ := j.history.Need(c.index)
	switch verdict := j.e.vet(c); {
	case verdict.refusal != nil && need == boundary.NeedsRecovery:
		// To record it as refused would hide that the earlier attempt may have had its effect.
		j.refuseAnswer("The write %s cannot be retried, so say whether it happened: %s", j.pendingID(c), verdict.refusal.message)
	case verdict.refusal != nil:
		return append(plans, plan{c, immediateOutcome(verdict.refusal)})
	case verdict.later:
		c.waitFor(cmp.Or(need, boundary.NeedsDecision), nil)
		return plans
	}
	return append(plans, plan{call: c})
}

// goLive restarts the run's time from where the journal leaves it, so that timers keep their
// order and the rest of their delay, and queues the outcomes that the script has not had.
func (j *journaled) goLive() {
	e, epoch := j.e, time.Now().Add(-j.history.Elapsed)
	e.timers.postpone(epoch.Sub(j.epoch))
	j.epoch, j.stage = epoch, recording
	for c := range e.calls.all {
		switch need, _ := j.history.Need(c.index); {
		case c.state == callReplayed && j.history.HasOutcome(c.index):
			e.queueOutcome(c, j.recordedOutcome(c))
		case c.state == callWaiting && need == "":
			j.recordWaitForDecision(c)
		}
	}
	slices.SortStableFunc(e.dispatcher.replied, func(a, b *call) int { return a.outcome.finished.Compare(b.outcome.finished) })
}
