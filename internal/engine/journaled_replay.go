package engine

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/wire/journal"
)

// errStopReached ends the replay of a run that was stopped, where nothing more is known of it.
var errStopReached = errors.New("the replay has reached the place where the run was stopped")

// hasHistory reports whether what the script asks for next is in the history.
func (j *journaled) hasHistory() bool {
	if !j.history.Exhausted() {
		return true
	}
	switch end := j.history.End; {
	case end != nil && end.Stop != nil:
		j.e.r.Abort(errStopReached)
	case end != nil:
		j.e.r.Abort(divergence("the script went on", "it ended"))
	}
	return false
}

func (j *journaled) reachedStop() bool {
	end := j.history.End
	return end != nil && end.Stop != nil && j.history.Exhausted() && j.outputs >= end.Stop.Outputs && j.e.result.Usage.ToolCalls >= end.Stop.Calls
}

// checkStop keeps a replay from doing what the run did not live to do.
func (j *journaled) checkStop() {
	if j.reachedStop() {
		j.e.r.Abort(errStopReached)
	}
}

func (j *journaled) replayAnswer(q journal.Question) *journal.Answer {
	answer := j.history.Peek().Answer
	if answer == nil || answer.Topic != q.Topic || string(answer.Subject) != q.Subject {
		j.diverge(describeQuestion(q.Topic, q.Subject))
	}
	j.history.Advance()
	return answer
}

// replayCall gives a call the verdict that it had. One that was accepted does not start: it
// waits for its recorded reply, or for the end of the replay.
func (j *journaled) replayCall(c *call) {
	recorded := j.history.Peek().Call
	if recorded == nil || recorded.Index != c.index || recorded.Tool != c.tool.Path() || recorded.Raw != c.raw || !bytes.Equal(recorded.Input, c.inputJSON) {
		j.diverge(describeCall(c.index, c.tool.Path(), c.inputJSON))
	}
	j.history.Advance()
	c.writes, c.history = recorded.Writes, &callHistory{cost: j.history.WaitedCost(c.index)}
	j.e.warnOfTool(c, recorded.Warnings...)
	if recorded.Failure != nil {
		j.e.fail(c, failureFrom(recorded.Failure))
		return
	}
	j.matchAnswers(c)
	c.moveTo(callReplayed)
	j.resumed.replayed[c.index] = c
}

func (j *journaled) replayEvent() (next event) {
	switch record, replayed := j.history.Peek(), j.resumed.replayed; {
	case record.Reply != nil && replayed[record.Reply.Index] != nil:
		c := replayed[record.Reply.Index]
		delete(replayed, c.index)
		c.outcome, c.history.check = j.recordedOutcome(c), replyCheck{failureFrom(record.Reply.Failure), record.Reply.Warning}
		next.call, j.elapsed = c, record.Reply.At
	case record.Timer != nil && j.e.timers.byID[record.Timer.ID] != nil:
		next.timer, j.elapsed = j.e.timers.byID[record.Timer.ID], record.Timer.At
	default:
		j.diverge("waited")
	}
	j.history.Advance()
	return next
}

func (j *journaled) diverge(did string) {
	j.e.r.Abort(divergence("the script "+did, "it "+describeRecord(j.history.Peek())))
}

func divergence(now, recorded string) *boundary.Diagnostic {
	return &boundary.Diagnostic{Kind: boundary.ReplayDiverged, Message: fmt.Sprintf("The replay differs from the journal, and was stopped before any effect: %s where %s", now, recorded+" before"),
		Suggestions: []string{"Resume with the release that wrote the journal."}}
}

func describeRecord(record journal.Record) string {
	switch {
	case record.Answer != nil:
		return describeQuestion(record.Answer.Topic, string(record.Answer.Subject))
	case record.Call != nil:
		return describeCall(record.Call.Index, record.Call.Tool, record.Call.Input)
	case record.Reply != nil:
		return fmt.Sprintf("got the reply to call %d", record.Reply.Index+1)
	case record.Timer != nil:
		return fmt.Sprintf("was woken by timer %d", record.Timer.ID)
	}
	return "read the clock"
}

const maxQuoted = 200

func describeQuestion(topic, subject string) string {
	return fmt.Sprintf("asked for %s(%q)", clip.Shorten(topic, maxQuoted), clip.Shorten(subject, maxQuoted))
}

func describeCall(index int, path string, input []byte) string {
	return fmt.Sprintf("made call %d as %s(%s)", index+1, clip.Shorten(path, maxQuoted), clip.Shorten(string(input), maxQuoted))
}
