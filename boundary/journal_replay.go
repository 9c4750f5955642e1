package boundary

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/wire/journal"
)

// errStopReached ends the replay of a run that was stopped, where nothing more is known of it.
var errStopReached = errors.New("the replay has reached the place where the run was stopped")

// replaying reports whether what the script asks for next is in the history.
func (d *durable) replaying() bool {
	if !d.history.Exhausted() {
		return true
	}
	switch end := d.history.End; {
	case end != nil && end.Stop != nil:
		d.e.r.Abort(errStopReached)
	case end != nil:
		d.e.r.Abort(divergence("the script went on", "it ended"))
	}
	return false
}

func (d *durable) reachedStop() bool {
	end := d.history.End
	return end != nil && end.Stop != nil && d.history.Exhausted() && d.outputs >= end.Stop.Outputs && d.e.Usage.ToolCalls >= end.Stop.Calls
}

// checkStop keeps a replay from doing what the run did not live to do.
func (d *durable) checkStop() {
	if d.reachedStop() {
		d.e.r.Abort(errStopReached)
	}
}

func (d *durable) replayAnswer(q journal.Question) *journal.Answer {
	answer := d.history.Peek().Answer
	if answer == nil || answer.Topic != q.Topic || string(answer.Subject) != q.Subject {
		d.diverge(describeQuestion(q.Topic, q.Subject))
	}
	d.history.Advance()
	return answer
}

// replayCall gives a call the verdict that it had. One that was accepted does not start: it
// waits for its recorded reply, or for the end of the replay.
func (d *durable) replayCall(c *call) {
	recorded := d.history.Peek().Call
	if recorded == nil || recorded.Index != c.Index || recorded.Tool != c.Tool.Path() || !bytes.Equal(recorded.Input, c.Input) {
		d.diverge(describeCall(c.Index, c.Tool.Path(), c.Input))
	}
	d.history.Advance()
	c.Replayed, c.writes = true, recorded.Writes
	if recorded.Failure != nil {
		d.e.fail(c, failureFrom(recorded.Failure))
		return
	}
	d.matchVerdicts(c)
	d.e.accept(c)
	d.restored[c.Index] = c
}

func (d *durable) replayEvent() (next event) {
	switch record := d.history.Peek(); {
	case record.Reply != nil && d.restored[record.Reply.Index] != nil:
		c := d.restored[record.Reply.Index]
		delete(d.restored, c.Index)
		d.restoreOutcome(c, d.history.Outcome(c.Index))
		next.call, c.invalid, d.elapsed = c, failureFrom(record.Reply.Failure), record.Reply.At
	case record.Timer != nil && d.e.timers.byID[record.Timer.ID] != nil:
		next.timer, d.elapsed = d.e.timers.byID[record.Timer.ID], record.Timer.At
	default:
		d.diverge("waited")
	}
	d.history.Advance()
	return next
}

func (d *durable) diverge(did string) {
	d.e.r.Abort(divergence("the script "+did, "it "+describeRecord(d.history.Peek())))
}

func divergence(now, recorded string) *Diagnostic {
	return &Diagnostic{Kind: ReplayDiverged, Message: fmt.Sprintf("The replay differs from the journal, and was stopped before any effect: %s where %s", now, recorded+" before"),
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
