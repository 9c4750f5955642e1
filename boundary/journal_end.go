package boundary

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/wire/journal"
)

// report is the part of a result that a replay takes from the journal.
type report struct {
	Error    *Diagnostic `json:"error"`
	Warnings []string    `json:"warnings"`
}

// windDown is [execution.windDown] for a run with a journal. Cause is what ended the script.
func (d *durable) windDown(cause error) {
	if d.history.End != nil {
		d.reproduceEnd(cause)
		return
	}
	e := d.e
	if d.endedItself(cause) {
		d.takeUpCalls()
	}
	final, end := d.isFinal(), d.describeEnd(cause)
	if !d.history.Exhausted() {
		d.explainShortReplay(cause)
	}
	d.endRestored()
	e.windDown()
	d.save(final, end)
}

// endedItself reports whether the script returned, threw or exited, as it would in any replay.
func (d *durable) endedItself(cause error) bool {
	e := d.e
	switch {
	case !d.begun:
		return false
	case e.Error == nil:
		return true
	}
	_, imposed := errors.AsType[*Diagnostic](cause)
	return !e.Error.Kind.isLimit() && (!imposed || e.Error.Kind == ExecutionFailure || e.Error.Kind == InternalError)
}

func (k Kind) isLimit() bool {
	return k == StepLimitExceeded || k == MemoryLimitExceeded || k == TimeoutExceeded || k == ToolCallLimitExceeded
}

// takeUpCalls keeps a script that ends without waiting from dropping the calls that it made.
func (d *durable) takeUpCalls() {
	e := d.e
	if !d.history.Exhausted() || e.Error != nil && e.Error.Kind == InternalError {
		return
	}
	if err := e.protect(d.catchUp); err != nil {
		e.Error = e.diagnose(err)
	} else if len(d.deferred) > 0 {
		e.Error = d.pause(d.deferred)
	}
}

// isFinal reports whether the run is over for good. One that its host has interrupted is not,
// and nor is one whose replay stopped short.
func (d *durable) isFinal() bool {
	e := d.e
	switch {
	case !d.live:
		return false
	case e.Error == nil:
		return true
	}
	hostsDeadline := e.Error.Kind == TimeoutExceeded && e.ctx.Err() != nil
	return !hostsDeadline && !d.lacksTool && !slices.Contains([]Kind{Paused, Cancelled, JournalFailure}, e.Error.Kind)
}

func (d *durable) describeEnd(cause error) *journal.End {
	e := d.e
	switch {
	case !d.endedItself(cause):
		return &journal.End{Stop: &journal.Progress{Calls: e.Usage.ToolCalls, Outputs: d.outputs}}
	case e.Error != nil:
		return &journal.End{Thrown: string(e.Error.Kind)}
	}
	digest := sha256.Sum256(e.valueJSON)
	return &journal.End{Digest: digest[:]}
}

// explainShortReplay deals with a script that has ended before its history has.
func (d *durable) explainShortReplay(cause error) {
	switch e := d.e; {
	case e.Error != nil && e.Error.Kind.isLimit():
		e.Error.Suggestions = []string{"This happened in the replay, and the journal is unchanged. Resume it with the limits that the run began with, or higher ones."}
	case d.endedItself(cause) || e.Error.Kind == ParseError || e.Error.Kind == UnsupportedSyntax:
		ending, recorded := "the script ended", "it ended otherwise"
		if e.Error != nil {
			ending += " with " + clip.Shorten(e.Error.Error(), maxQuoted)
		}
		if !d.history.Exhausted() {
			recorded = "it " + describeRecord(d.history.Peek())
		}
		e.Error = divergence(ending, recorded)
	}
}

// endRestored ends the replayed calls that were not taken up, with what the journal knows of them.
func (d *durable) endRestored() {
	e := d.e
	for c := range e.open.all {
		if d.restored[c.Index] == nil {
			continue
		}
		if outcome := d.history.Outcome(c.Index); outcome != nil {
			d.restoreOutcome(c, outcome)
			e.endUnseen(c)
		} else if d.history.Attempts(c.Index) > 0 {
			e.end(c, StatusUnknown)
		} else {
			e.end(c, StatusPending)
		}
	}
}

// noteLeftover is told of each call that ends after the script has.
func (d *durable) noteLeftover(c *call) {
	d.left = append(d.left, journal.Leftover{Index: c.Index, Status: string(c.Status), Duration: c.Duration, Cost: c.Cost})
}

// save makes what has been recorded last, with the end if the run is over.
func (d *durable) save(final bool, end *journal.End) {
	e := d.e
	switch {
	case final:
		end.Report, _ = json.Marshal(report{e.Error, e.allWarnings()}) // texts and integers cannot fail
		end.Left = d.left
		d.writer.Observe(journal.Record{End: end})
	case d.begun && d.live:
		d.writer.AddReadings()
	default:
		return
	}
	d.writer.Sync()
	switch err := d.writer.Err(); {
	case err == nil:
	case e.Paused():
		e.Error = writeFailure(err)
	case final:
		e.warn("The run's end is not in the journal: " + err.Error() + ".")
	}
}

// reproduceEnd checks that the replay of a finished run has ended as that did, and gives it the same report.
func (d *durable) reproduceEnd(cause error) {
	e, end := d.e, d.history.End
	var recorded report
	switch err := json.Unmarshal(end.Report, &recorded); {
	case err != nil:
		e.Error = &Diagnostic{Kind: JournalFailure, Message: "The journal's last record is damaged: " + err.Error()}
	case d.endsAsRecorded(cause, recorded.Error):
		d.endLeftovers()
		defer func() { e.Error, e.Warnings, e.warnings = recorded.Error, recorded.Warnings, 0 }()
	default:
		d.explainShortReplay(cause)
	}
	d.endRestored()
	e.windDown()
}

func (d *durable) endsAsRecorded(cause error, recorded *Diagnostic) bool {
	end, now := d.history.End, d.describeEnd(cause)
	if end.Stop == nil {
		return d.history.Exhausted() && now.Stop == nil && now.Thrown == end.Thrown && bytes.Equal(now.Digest, end.Digest)
	}
	sameLimit := d.e.Error != nil && recorded != nil && d.e.Error.Kind == recorded.Kind && d.history.Exhausted()
	return d.reachedStop() || sameLimit || errors.Is(cause, errStopReached)
}

func (d *durable) endLeftovers() {
	open := map[int]*call{}
	for c := range d.e.open.all {
		open[c.Index] = c
	}
	for _, left := range d.history.End.Left {
		c, status := open[left.Index], Status(left.Status)
		if c == nil || !slices.Contains([]Status{StatusOK, StatusFailed, StatusDenied, StatusCancelled, StatusUnknown}, status) {
			continue
		}
		if outcome := d.history.Outcome(c.Index); outcome != nil && status != StatusCancelled {
			d.restoreOutcome(c, outcome)
			c.noteReply()
		}
		delete(open, c.Index)
		c.Duration, c.Cost = left.Duration, left.Cost
		d.e.end(c, status)
	}
}
