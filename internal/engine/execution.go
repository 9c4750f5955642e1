package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/engine/output"
	"github.com/codemode/codemode/internal/wire/stored"
	"github.com/codemode/codemode/interp/value"
)

// execution is one script on a machine, from its start to its result. Only the goroutine
// that runs the script touches it.
type execution struct {
	machine  *machine
	r        *value.Run
	settings *Settings
	ctx      context.Context
	timeline timeline
	script   *script
	phase    phase

	limits          boundary.Limits
	began, deadline time.Time
	alarm           alarm
	// schedule is nil unless the host has a scheduler.
	schedule *schedule
	// retained is the memory outside the heap that the run is charged for.
	retained int

	calls      openCalls
	dispatcher dispatcher
	notes      callNotes
	timers     timers
	draft      stored.Draft

	result   *boundary.Result
	record   output.Record
	logs     output.Log
	warnings output.Warnings
	// valueJSON is what the script returned, whatever format the host wants.
	valueJSON []byte
	// returnedEarly says that the value was taken while the script's code still waited, and has a warning for that.
	returnedEarly bool
}

type phase uint8

const (
	scriptRunning phase = iota
	// scriptReturned follows once the value has been copied out.
	scriptReturned
	// scriptEnded follows once no more of its code may run.
	scriptEnded
)

// errExit ends a run that has called exit.
var errExit = errors.New("exit")

// newExecution returns a live execution whose time counts from began.
func (m *machine) newExecution(ctx context.Context, source string, began time.Time) *execution {
	e := &execution{
		machine: m, r: m.r, settings: m.settings, ctx: ctx, script: &script{source: source},
		limits: m.settings.LimitsInForce(), began: began, result: new(boundary.Result), schedule: newSchedule(m.settings.Scheduler),
	}
	e.timeline, e.record.Result, e.draft.Before = live{e}, e.result, e.state().Snapshot()
	return e
}

// state is nil if the run has none.
func (e *execution) state() *stored.State { return (*stored.State)(e.settings.State) }

func (e *execution) run() *boundary.Result {
	err := e.enter()
	if err == nil {
		err = e.protect(e.drive)
	}
	e.phase = scriptEnded
	if err == nil || errors.Is(err, errExit) {
		err = e.protect(e.reportUnhandled)
	}
	if err != nil {
		e.result.Error = e.diagnose(err)
		e.machine.full = e.machine.full || e.result.Error.Kind == boundary.MemoryLimitExceeded
	}
	e.reportLikelyMistakes()
	e.timeline.windDown(err)
	e.result.Usage.Steps, e.result.Usage.PeakMemory = e.r.StepsUsed(), e.r.PeakMemory()
	e.r.Retain(-e.retained)
	e.conclude()
	return e.leave()
}

// enter takes the machine, applies the script's options line, and sets the deadline.
func (e *execution) enter() error {
	e.machine.current = e
	e.machine.renewBudget(e.limits)
	e.deadline = e.began.Add(e.limits.Timeout)
	if err := e.limits.Validate(); err != nil {
		e.limits = boundary.DefaultLimits()
		return &boundary.Diagnostic{Kind: boundary.InternalError, Message: "The run cannot start, as " + err.Error()}
	}
	limits, invalid := lowerLimits(e.limits, e.script.source)
	if invalid != nil {
		return invalid
	}
	e.limits, e.deadline = limits, e.began.Add(limits.Timeout)
	return nil
}

// leave lets go of the heap and the output, since a tool that is still blocked, or a
// session's heap, may go on referring to e.
func (e *execution) leave() *boundary.Result {
	result := e.result
	e.endTurn()
	e.alarm.stop()
	e.machine.current = nil
	*e = execution{phase: scriptEnded}
	return result
}

func (e *execution) protect(fn func()) error { return e.machine.protect(e.ctx, fn) }

// drive is the event loop. After the script has returned, it goes on while a write
// or a saved script is outstanding, or the script's own code waits for a call or a timer.
func (e *execution) drive() {
	r := e.r
	e.takeTurn()
	e.machine.rejectOrphans()
	if refusal := e.prepare(); refusal != nil {
		r.Abort(refusal)
	}
	e.timeline.begin()
	r.Subscribe(e.start(), (*completion)(e))
	for r.RunJobs(); e.phase == scriptRunning || e.hasUnfinishedWork(); r.RunJobs() {
		if e.calls.accepted == 0 && len(e.timers.queue) == 0 {
			r.Abort(&boundary.Diagnostic{Kind: boundary.ExecutionFailure,
				Message:     "Error: the script waits for a promise that can never settle, as no tool call or timer is pending",
				Suggestions: []string{"Make sure that every `new Promise` calls resolve or reject."}})
		}
		if next := e.timeline.nextEvent(); next.timer != nil {
			e.fire(next.timer)
		} else {
			e.deliver(next.call)
		}
	}
}

func (e *execution) hasUnfinishedWork() bool {
	return e.calls.mustRun > 0 || e.awaitsCall() || e.timers.anyAwaited(e.r)
}

func (e *execution) awaitsCall() bool {
	return e.calls.any(func(c *call) bool { return e.r.Awaited(c.promise) })
}

// awaitEvent waits for the world to give the next reply or timer.
func (e *execution) awaitEvent() event {
	e.reclaimPlaces()
	for {
		e.collectReplies()
		e.poll()
		wake, t := e.deadline, e.timers.earliest()
		if c := e.dispatcher.replied.first(); c != nil && (t == nil || c.outcome.finished.Before(t.due)) {
			return event{call: e.dispatcher.replied.pop()}
		}
		if t != nil && !time.Now().Before(t.due) {
			return event{timer: t}
		}
		if t != nil && t.due.Before(wake) {
			wake = t.due
		}
		e.sleep(wake)
	}
}

// interruption says why the run must end now, if it must. Otherwise it returns in the run's turn.
func (e *execution) interruption() error {
	e.extendDeadline()
	if stop := pastDeadline(e.ctx, e.deadline, e.limits.Timeout); stop != nil {
		return stop
	}
	if err := e.timeline.interruption(); err != nil {
		return err
	}
	return e.awaitTurn()
}

func pastDeadline(ctx context.Context, deadline time.Time, timeout time.Duration) *boundary.Diagnostic {
	switch err := ctx.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		return &boundary.Diagnostic{Kind: boundary.TimeoutExceeded, Message: "The host's deadline passed before the script ended"}
	case err != nil:
		return &boundary.Diagnostic{Kind: boundary.Cancelled, Message: "The run was cancelled"}
	case time.Until(deadline) <= 0:
		return &boundary.Diagnostic{Kind: boundary.TimeoutExceeded, Message: fmt.Sprintf("The script did not end within %v", timeout),
			Suggestions: []string{"Do less in one script, or run independent calls together with Promise.all."}}
	}
	return nil
}

func (e *execution) poll() {
	if err := e.interruption(); err != nil {
		e.r.Abort(err)
	}
}

// sleep returns when a tool has replied or made progress, when the run's context ends, or at the
// given time. It may return sooner, so the caller looks at all of these before each sleep.
func (e *execution) sleep(until time.Time) {
	e.beginWait()
	e.alarm.wait(e.ctx, until)
	e.takeTurn()
}

// retain counts memory outside the heap as live until it is released or the run ends.
func (e *execution) retain(bytes int) {
	e.r.Retain(bytes)
	e.retained += bytes
}

func (e *execution) log(line string) {
	e.r.Step(4 + len(line)/16)
	e.timeline.beforeOutput()
	e.logs.Add(line)
	if observe := e.settings.Observer.Log; observe != nil {
		e.callHook(func() { observe(strings.Clone(line)) })
	}
}

func (e *execution) trace(w *value.Walker) {
	if running := e.script.running; running != nil {
		w.Object(&running.Promise().Object)
	}
	for c := range e.calls.all {
		w.Bytes(callSize)
		w.Object(&c.promise.Object)
	}
	for failure := range e.notes.failedWrites {
		w.Object(&failure.Object)
	}
	w.Bytes(e.draft.Size + len(e.draft.Changes)*stored.EntrySize)
	e.timers.trace(w)
}
