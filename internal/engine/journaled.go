package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/wire/journal"
)

// journaled is the [timeline] of a run with a journal.
type journaled struct {
	e       *execution
	history *journal.History
	stage   replayStage
	// resumed is nil unless the run is being resumed.
	resumed *resumption

	// The workers read these, which do not change while the run is live.
	writer *journal.Writer
	key    string
	// epoch is where the run's time is counted from. That leaves out pauses.
	epoch time.Time

	// elapsed is the run's time during the replay.
	elapsed time.Duration
	answers map[journal.Question]*journal.Answer
	outputs int
	left    []journal.Leftover
	// stoppedByWriter is the diagnostic for the writer's failure, once that has been logged.
	stoppedByWriter *boundary.Diagnostic
}

type replayStage uint8

const (
	// beforeScript lasts until the script has passed its check.
	beforeScript replayStage = iota
	// replaying takes all that the script sees from the history, and starts no call.
	replaying
	recording
)

// Record is [Run] with a journal.
func Record(ctx context.Context, settings *Settings, source string, store boundary.Journal) *boundary.Result {
	began := settings.awaitTools(ctx, source)
	m, limits := newMachine(settings), settings.LimitsInForce()
	limits.Calls = settings.Limits.Calls
	start := &journal.Start{
		Script: []byte(source), Key: rand.Text(), Seed: m.world.seed(), Zone: journal.ZoneOf(m.world.zone()), Timers: settings.Timers,
		Limits: journal.Limits(limits), Tools: journalMembers(m.root), Owner: settings.Owner, Input: settings.Input,
	}
	opened, refusal := openInTime(ctx, settings, "The journal cannot be created", func() (openJournal, error) {
		writer, err := journal.Create(store, start)
		return openJournal{&journal.History{Version: journal.Version, Start: start}, writer}, err
	})
	if refusal != nil {
		return &boundary.Result{Error: refusal}
	}
	return runJournaled(m.newExecution(ctx, source, began), opened, nil)
}

func journalMembers(ns *catalog.Branch) (members []journal.Member) {
	for _, name := range ns.Names() {
		if tool, inner := ns.Lookup(name); tool != nil {
			members = append(members, journal.Member{Name: name, Effect: uint8(tool.Effect()), Cheap: tool.Cheap(), Script: tool.Script() != nil})
		} else {
			members = append(members, journal.Member{Name: name, Members: journalMembers(inner)})
		}
	}
	return members
}

func runJournaled(e *execution, opened openJournal, resumed *resumption) *boundary.Result {
	start := opened.history.Start
	j := &journaled{e: e, history: opened.history, writer: opened.writer, resumed: resumed, key: start.Key,
		epoch: time.Now(), answers: map[journal.Question]*journal.Answer{}}
	e.timeline, e.dispatcher.spent = j, opened.history.Cost
	e.machine.world.reseed(start.Seed)
	defer e.script.release()
	return e.run()
}

type openJournal struct {
	history *journal.History
	writer  *journal.Writer
}

// openInTime keeps a store that is slow to open from holding a run past its deadline.
func openInTime(ctx context.Context, settings *Settings, what string, open func() (openJournal, error)) (openJournal, *boundary.Diagnostic) {
	type answer struct {
		openJournal
		err error
	}
	answers, abandoned := make(chan answer), make(chan struct{})
	defer close(abandoned)
	go func() {
		a := answer{err: errors.New("the store panicked")}
		callHook(ctx, settings.Logger, func() { a.openJournal, a.err = open() })
		select {
		case answers <- a:
		case <-abandoned:
			if a.err == nil {
				a.writer.Close()
			}
		}
	}()
	timeout := settings.LimitsInForce().Timeout
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	select {
	case a := <-answers:
		if a.err != nil {
			return openJournal{}, journalFailure(ctx, settings.Logger, what, a.err)
		}
		return a.openJournal, nil
	case <-ctx.Done():
		return openJournal{}, pastDeadline(ctx, time.Now(), timeout)
	case <-timer.C:
		return openJournal{}, &boundary.Diagnostic{Kind: boundary.JournalFailure, Message: fmt.Sprintf("%s: its store did not answer within %v", what, timeout)}
	}
}

// journalFailure shows a store's error only if that is declared, as a tool's must be.
func journalFailure(ctx context.Context, logger *slog.Logger, what string, err error) *boundary.Diagnostic {
	if declared, _ := errors.AsType[*boundary.Failure](err); declared != nil {
		return &boundary.Diagnostic{Kind: boundary.JournalFailure, Message: what + ": " + declared.Message, Cause: err}
	}
	return &boundary.Diagnostic{Kind: boundary.JournalFailure, Message: what + ": " + conceal(ctx, logger, "its store failed", err), Cause: err}
}

// begin is where a new journal is first written to, so that no resume runs a script that was not checked.
func (j *journaled) begin() {
	j.stage = replaying
	if j.resumed == nil {
		j.stage = recording
		j.writer.Flush()
	}
	j.e.poll()
}

func (j *journaled) runKey() string { return j.key }
func (j *journaled) isLive() bool   { return j.resumed == nil || j.stage == recording }

func (j *journaled) interruption() error {
	if j.reachedStop() {
		return errStopReached
	}
	if stop := j.writeFailure(); stop != nil {
		return stop
	}
	return nil
}

// writeFailure is nil as long as the journal can be written.
func (j *journaled) writeFailure() *boundary.Diagnostic {
	if err := j.writer.Err(); err != nil && j.stoppedByWriter == nil {
		j.stoppedByWriter = journalFailure(j.e.ctx, j.e.settings.Logger, "The journal cannot be written", err)
	}
	return j.stoppedByWriter
}

func (j *journaled) timerTime() time.Time {
	if j.stage == replaying {
		return j.epoch.Add(j.elapsed)
	}
	return time.Now()
}

func (j *journaled) nextEvent() event {
	if j.hasHistory() {
		return j.replayEvent()
	}
	j.catchUp()
	if j.mustPause() {
		j.finishCalls()
		j.e.r.Abort(j.pause())
	}
	return j.e.awaitEvent()
}
