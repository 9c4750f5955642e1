package engine

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/wire/journal"
)

// saveGrace is how long past its deadline a run waits for its journal to take its end.
const saveGrace = 250 * time.Millisecond

// report is the part of a result that a replay takes from the journal.
type report struct {
	Error    *boundary.Diagnostic `json:"error"`
	Warnings []string             `json:"warnings"`
	Summary  string               `json:"summary,omitempty"`
}

func (j *journaled) windDown(cause error) {
	usage := &j.e.result.Usage
	usage.Replayed.ToolCalls = min(usage.ToolCalls, j.history.Calls)
	if j.history.End != nil {
		usage.Replayed.ToolCalls = usage.ToolCalls
		j.reproduceEnd(cause)
	} else {
		j.recordEnd(cause)
	}
	j.history, j.answers = nil, nil // a tool that is still blocked refers to j
}

func (j *journaled) recordEnd(cause error) {
	e := j.e
	if j.endedItself(cause) {
		j.takeUpCalls()
	}
	final, end := j.isFinal(), j.describeEnd(cause)
	if !j.history.Exhausted() {
		j.explainShortReplay(cause)
	}
	j.endReplayedCalls()
	for c := range e.calls.all {
		if c.state == callWaiting && !final {
			e.endWaiting(c, true)
		}
	}
	e.endCalls()
	e.summarize()
	j.save(final, end)
}

// endedItself reports whether the script returned, threw or exited, as it would in any replay.
func (j *journaled) endedItself(cause error) bool {
	failure := j.e.result.Error
	switch {
	case j.stage == beforeScript:
		return false
	case failure == nil:
		return true
	}
	_, imposed := errors.AsType[*boundary.Diagnostic](cause)
	return !isLimit(failure.Kind) && (!imposed || failure.Kind == boundary.ExecutionFailure || failure.Kind == boundary.InternalError)
}

func isLimit(kind boundary.Kind) bool {
	switch kind {
	case boundary.StepLimitExceeded, boundary.MemoryLimitExceeded, boundary.TimeoutExceeded, boundary.ToolCallLimitExceeded, boundary.CostLimitExceeded:
		return true
	}
	return false
}

// takeUpCalls keeps a script that ends without waiting from dropping the calls that it made.
func (j *journaled) takeUpCalls() {
	e := j.e
	if !j.history.Exhausted() || !e.result.OK() && e.result.Error.Kind == boundary.InternalError {
		return
	}
	if err := e.protect(j.catchUp); err != nil {
		e.result.Error = e.diagnose(err)
		return
	}
	e.awaitWrites()
	if e.calls.any(func(c *call) bool { return blocksRun(c) || c.state == callWaiting && c.writes }) {
		e.result.Error = j.pause()
	}
}

// isFinal reports whether the run is over for good. One that its host has interrupted is not,
// and nor is one whose replay stopped short.
func (j *journaled) isFinal() bool {
	failure := j.e.result.Error
	switch {
	case !j.isLive():
		return false
	case failure == nil:
		return true
	case j.resumed != nil && j.resumed.lacksTool:
		return false
	}
	hostsDeadline := failure.Kind == boundary.TimeoutExceeded && j.e.ctx.Err() != nil
	return !hostsDeadline && !slices.Contains([]boundary.Kind{boundary.Paused, boundary.Cancelled, boundary.JournalFailure}, failure.Kind)
}

func (j *journaled) describeEnd(cause error) *journal.End {
	result := j.e.result
	switch {
	case !j.endedItself(cause):
		return &journal.End{Stop: &journal.Progress{Calls: result.Usage.ToolCalls, Outputs: j.outputs}}
	case cause != nil:
		return &journal.End{Thrown: string(result.Error.Kind)}
	}
	digest := sha256.Sum256(j.e.valueJSON)
	return &journal.End{Digest: digest[:]}
}

// explainShortReplay deals with a script that has ended before its history has.
func (j *journaled) explainShortReplay(cause error) {
	switch failure := j.e.result.Error; {
	case failure != nil && isLimit(failure.Kind):
		failure.Suggestions = []string{"This happened in the replay, and the journal is unchanged. Resume it with the limits that the run began with, or higher ones."}
	case j.endedItself(cause) || failure.Kind == boundary.ParseError || failure.Kind == boundary.UnsupportedSyntax:
		ending, recorded := "the script ended", "it ended otherwise"
		if failure != nil {
			ending += " with " + clip.Shorten(failure.Error(), maxQuoted)
		}
		if !j.history.Exhausted() {
			recorded = "it " + describeRecord(j.history.Peek())
		}
		j.e.result.Error = divergence(ending, recorded)
	}
}

// endReplayedCalls ends those that were not taken up, with what the journal knows of them.
func (j *journaled) endReplayedCalls() {
	e := j.e
	for c := range e.calls.all {
		switch need, _ := j.history.Need(c.index); {
		case c.state != callReplayed:
		case j.history.HasOutcome(c.index):
			c.outcome = j.recordedOutcome(c)
			e.endUnseen(c)
		case need == boundary.NeedsRecovery:
			e.end(c, boundary.StatusUnknown)
		default:
			e.end(c, boundary.StatusPending)
		}
	}
}

// callEnded notes each call that ends after the script has.
func (j *journaled) callEnded(view boundary.Call) {
	if j.e.phase == scriptEnded {
		j.left = append(j.left, journal.Leftover{Index: view.Index, Status: string(view.Status), Duration: view.Duration, Cost: view.Cost})
	}
}

// save makes what has been recorded last, with the end if the run is over, and lets go of the journal.
func (j *journaled) save(final bool, end *journal.End) {
	e := j.e
	e.beginWait()
	limit := time.NewTimer(max(time.Until(e.lastMoment()), saveGrace))
	defer limit.Stop()
	switch {
	case final:
		end.Report, _ = json.Marshal(report{e.result.Error, e.warnings.All(), e.result.Display.Summary}) // texts and integers cannot fail
		end.Left = j.left
	case j.stage == recording:
		end = nil
	default:
		awaitStore(j.writer.Close(), limit)
		return
	}
	if !awaitStore(j.writer.Stop(end, j.describeStop(final)), limit) {
		j.writer.Close()
		j.reportUnsaved(final, &boundary.Diagnostic{Kind: boundary.JournalFailure, Message: "The journal cannot be written: its store did not answer by the deadline"})
		return
	}
	if problem := j.writeFailure(); problem != nil {
		j.reportUnsaved(final, problem)
	} else {
		e.result.Finished = final
	}
	if j.writer.HadNoRoom() {
		e.dropStored()
	}
	awaitStore(j.writer.Close(), limit)
}

func (j *journaled) describeStop(final bool) boundary.RunStop {
	switch result := j.e.result; {
	case final:
		return boundary.RunStop{State: boundary.RunFinished, Changes: j.e.storedChanges()}
	case result.Paused():
		return boundary.RunStop{State: boundary.RunPaused, Pending: result.Pending}
	}
	return boundary.RunStop{State: boundary.RunInterrupted}
}

func awaitStore(done <-chan struct{}, limit *time.Timer) (inTime bool) {
	select {
	case <-done:
		return true
	case <-limit.C:
		return false
	}
}

func (j *journaled) reportUnsaved(final bool, problem *boundary.Diagnostic) {
	if j.e.result.Paused() {
		j.e.result.Error = problem
	} else if final {
		j.e.warnings.Add("The run's end may not be in its journal. " + problem.Message + ".")
	}
}

// reproduceEnd checks that the replay of a finished run has ended as that did, and gives it the same report.
func (j *journaled) reproduceEnd(cause error) {
	e := j.e
	var recorded report
	reproduced := false
	switch err := json.Unmarshal(j.history.End.Report, &recorded); {
	case err != nil:
		e.result.Error = &boundary.Diagnostic{Kind: boundary.JournalFailure, Message: "The journal's last record is damaged: " + err.Error()}
	case !j.endsAsRecorded(cause, recorded.Error):
		j.explainShortReplay(cause)
	case j.firstMisfit() != nil:
		e.result.Error = j.firstMisfit()
	default:
		reproduced = true
		j.endLeftovers()
	}
	j.endReplayedCalls()
	e.endCalls()
	if reproduced {
		e.result.Error, e.result.Finished = recorded.Error, true
		e.warnings.Replace(recorded.Warnings)
	}
	e.summarize()
	if reproduced {
		e.result.Display.Summary = cmp.Or(recorded.Summary, e.result.Display.Summary)
	}
	j.save(false, nil)
}

func (j *journaled) endsAsRecorded(cause error, recorded *boundary.Diagnostic) bool {
	end, now, failure := j.history.End, j.describeEnd(cause), j.e.result.Error
	if end.Stop == nil {
		return j.history.Exhausted() && now.Stop == nil && now.Thrown == end.Thrown && bytes.Equal(now.Digest, end.Digest)
	}
	sameLimit := failure != nil && recorded != nil && failure.Kind == recorded.Kind && j.history.Exhausted()
	return j.reachedStop() || sameLimit || errors.Is(cause, errStopReached)
}

var finalStatuses = []boundary.Status{boundary.StatusOK, boundary.StatusFailed, boundary.StatusDenied, boundary.StatusCancelled, boundary.StatusUnknown}

func (j *journaled) endLeftovers() {
	open := map[int]*call{}
	for c := range j.e.calls.all {
		open[c.index] = c
	}
	for _, left := range j.history.End.Left {
		c, status := open[left.Index], boundary.Status(left.Status)
		if c == nil || !slices.Contains(finalStatuses, status) {
			continue
		}
		c.outcome = new(outcome)
		if j.history.HasOutcome(c.index) && status != boundary.StatusCancelled {
			c.outcome = j.recordedOutcome(c)
		}
		delete(open, c.index)
		c.outcome.finished, c.outcome.reply.Cost = c.outcome.started.Add(left.Duration), left.Cost
		c.history = new(callHistory) // the cost is all of it
		j.e.end(c, status)
	}
}
