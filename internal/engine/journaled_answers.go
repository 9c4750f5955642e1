package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/codemode/codemode/boundary"
)

func badAnswer(message string) *boundary.Diagnostic {
	return &boundary.Diagnostic{Kind: boundary.JournalFailure, Message: message, Cause: boundary.ErrBadAnswer,
		Suggestions: []string{"The journal is unchanged. Replace that answer. A resume with none, given or stored, shows what each pending call needs."}}
}

func (j *journaled) refuseAnswer(format string, args ...any) {
	j.e.r.Abort(badAnswer(fmt.Sprintf(format, args...)))
}

const notInDoubt = "A recovery was given for %s, but that call to %s is not a write whose outcome is unknown"

// matchAnswers lets a host repeat the answers that it has given before, but not mistype one,
// or give one of a kind that the call has never needed.
func (j *journaled) matchAnswers(c *call) {
	answers, misfits := &j.resumed.answers, j.resumed.misfits
	for attempts := j.history.Attempts(c.index); attempts >= 0 && len(misfits) > 0; attempts-- {
		j.e.r.Step(recordSteps + len(c.inputJSON)/4)
		id := pendingID(callKey(j.key, c.index), attempts, c.tool.Path(), c.inputJSON)
		_, hasRecovery := answers.Recoveries[id]
		_, hasReply := answers.Replies[id]
		switch {
		case hasRecovery && attempts == 0:
			misfits[id] = fmt.Sprintf(notInDoubt, id, c.tool.Path())
		case hasReply && !(j.history.WasDeferred(c.index) && attempts == j.history.Attempts(c.index)):
			misfits[id] = fmt.Sprintf("A reply was given for %s, but that call to %s has not deferred its reply", id, c.tool.Path())
		default:
			delete(misfits, id)
		}
	}
}

// firstMisfit is asked once all the calls have been replayed. It is nil if every answer has been matched.
func (j *journaled) firstMisfit() *boundary.Diagnostic {
	misfits := j.resumed.misfits
	if len(misfits) == 0 {
		return nil
	}
	id := slices.Min(slices.Collect(maps.Keys(misfits)))
	return badAnswer(cmp.Or(misfits[id], fmt.Sprintf("The run has no call with the ID %q", id)))
}

// checkAnswers refuses an answer that is for no call, or that does not fit its call.
func (j *journaled) checkAnswers(unfinished []*call) {
	answers := &j.resumed.answers
	if misfit := j.firstMisfit(); misfit != nil {
		j.e.r.Abort(misfit)
	}
	for _, c := range unfinished {
		id := j.pendingID(c)
		need, _ := j.history.Need(c.index)
		recovery, hasRecovery := answers.Recoveries[id]
		reply, hasReply := answers.Replies[id]
		decision, hasDecision := answers.Decisions[id]
		switch {
		case hasRecovery && need != boundary.NeedsRecovery:
			j.refuseAnswer(notInDoubt, id, c.tool.Path())
		case hasDecision && decision.Verdict == boundary.VerdictDeny && need == boundary.NeedsReply && !hasReply:
			j.refuseAnswer("The call %s to %s has been made, so it cannot be denied: give it a failure as its reply", id, c.tool.Path())
		case recovery.Reply != nil && !json.Valid(recovery.Reply):
			j.refuseAnswer("The reply that was given for %s is not JSON", id)
		case hasReply && reply.Err == nil:
			j.requireTool(c)
			if err := c.tool.ValidateDeferredReply(j.e.r, boundary.Data{Bytes: reply.Data}); err != nil {
				j.refuseAnswer("The reply that was given for %s does not fit its tool: %v", id, err)
			}
		}
	}
}

// givenOutcome is the outcome that the host has given a call, if any.
func (j *journaled) givenOutcome(c *call) *outcome {
	id := j.pendingID(c)
	o := &outcome{source: fromHost}
	if reply, given := j.resumed.answers.Replies[id]; given {
		o.reply.Data.Bytes = reply.Data
		if reply.Err != nil {
			o.failure = c.failureFor(j.e.ctx, j.e.settings.Logger, reply.Err)
		}
		if o.failure != nil && o.failure.kind == boundary.OutcomeUnknown {
			j.refuseAnswer("The reply that was given for %s does not say whether the write happened", id)
		}
		return o
	}
	switch recovery, given := j.resumed.answers.Recoveries[id]; {
	case !given || recovery.Action == boundary.RecoverByRetry:
		return nil
	case recovery.Action == boundary.RecoverAsDone:
		o.reply.Data.Bytes = recovery.Reply
	default:
		o.failure = &failure{kind: boundary.ToolFailure,
			message: cmp.Or(recovery.Reason, "The call to "+c.tool.Path()+" was interrupted, and is taken to have failed")}
	}
	return o
}
