package boundary

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/codemode/codemode/interp/value"
)

// execution is one script on a Machine, from its start to its Result. Only the
// goroutine that called Execute touches it.
type execution struct {
	*Machine
	recorder
	dispatcher
	ctx      context.Context
	script   Script
	limits   Limits
	deadline time.Time
	alarm    *time.Timer
	alarmAt  time.Time
	key      string
	// journal is nil for a run without one.
	journal *durable

	main *value.Promise
	// returned says that the value has been copied out, and ended that no more script code runs.
	returned, ended bool
	// returnedEarly says that the result was taken while the script's code still waited, and has a warning for that.
	returnedEarly bool
	timers        timers
	state         draft
	logs          logBuffer
	// failedWrites holds the errors that calls that write were rejected with.
	failedWrites map[*value.ErrorObject]bool
	retained     int
	warnings     int
}

// errExit ends a run that has called exit.
var errExit = errors.New("exit")

func (e *execution) run() {
	e.r.Renew(value.Limits{Steps: e.Limits.Steps, Memory: e.memoryAllowance()})
	err := e.setLimits()
	if err == nil {
		err = e.protect(e.drive)
	}
	e.ended = true
	if err == nil || errors.Is(err, errExit) {
		err = e.protect(e.reportUnhandled)
	}
	if err != nil {
		e.Error = e.diagnose(err)
		e.full = e.full || e.Error.Kind == MemoryLimitExceeded
	}
	e.reportSlips()
	if e.journal != nil {
		e.journal.windDown(err)
	} else {
		e.windDown()
	}
	e.Usage.Steps, e.Usage.PeakMemory = e.r.StepsUsed(), e.r.PeakMemory()
	e.r.Retain(-e.retained)
	e.conclude()
}

// setLimits applies the script's options line, and starts the clock.
func (e *execution) setLimits() error {
	if err := e.Limits.Validate(); err != nil {
		e.limits = DefaultLimits()
		return &Diagnostic{Kind: InternalError, Message: conceal(e.Logger, "The run was set up", err)}
	}
	var invalid *Diagnostic
	e.limits, invalid = e.Limits.loweredBy(e.script.Source())
	if invalid != nil {
		return invalid
	}
	e.deadline = time.Now().Add(e.limits.Timeout)
	return nil
}

// drive is the event loop. After the script has returned, it goes on while a write
// is outstanding or the script's own code waits for a call or a timer.
func (e *execution) drive() {
	r := e.r
	e.rejectOrphans()
	if refusal := e.script.Prepare(r); refusal != nil {
		r.Abort(refusal)
	}
	if e.journal != nil {
		e.journal.begin()
	}
	e.main = e.script.Start(r)
	r.Subscribe(e.main, (*completion)(e))
	for r.RunJobs(); !e.returned || e.hasUnfinishedWork(); r.RunJobs() {
		if e.inFlight == 0 && len(e.timers.queue) == 0 {
			r.Abort(&Diagnostic{Kind: ExecutionFailure,
				Message:     "Error: the script waits for a promise that can never settle, as no tool call or timer is pending",
				Suggestions: []string{"Make sure that every `new Promise` calls resolve or reject."}})
		}
		switch next := e.nextEvent(); {
		case next.timer != nil:
			e.fire(next.timer)
		case next.call.interrupted:
			e.shelve(next.call)
		default:
			e.deliver(next.call)
		}
	}
}

func (e *execution) hasUnfinishedWork() bool {
	return e.writes > 0 || e.awaitsCall() || e.timers.anyAwaited(e.r)
}

func (e *execution) awaitsCall() bool {
	for c := range e.open.all {
		if e.r.Awaited(c.promise) {
			return true
		}
	}
	return false
}

// completion waits for the script's result and copies it out.
type completion execution

func (c *completion) React(r *value.Run, v value.Value, rejected bool) {
	switch e := (*execution)(c); {
	case e.ended: // a session's later input has woken this one
	case rejected:
		r.Throw(v)
	default:
		e.export(e.script.Present(r, v), destination{name: "result", lenient: true}, c)
	}
}

func (c *completion) Waiter() (bool, *value.Promise) { return true, nil }
func (c *completion) Trace(*value.Walker)            {}

func (c *completion) receive(r *value.Run, v value.Value, failed bool) {
	if failed {
		r.Throw(v)
	}
	c.Value = encode(r, v, JSON)
	c.valueJSON = c.Value.Bytes
	if c.ValueFormat != JSON {
		c.Value = encode(r, v, c.ValueFormat)
	}
	// Typically: ids.map(async (id) => rows.push(await …)); return rows;
	if e := (*execution)(c); v.IsObject() && e.awaitsCall() {
		e.returnedEarly = true
		e.warn("The script returned while its own code still waited for a tool call, so the result lacks whatever that code adds. " +
			"If that matters, await it: use for…of or Promise.all in place of forEach(async …).")
	}
	if v.IsUndefined() && c.logs.size+len(c.Images)+len(c.state.changes) == 0 && c.script.LacksResult() {
		(*execution)(c).warn("The script has no `return` and logged nothing, so it gave no result. " +
			"Return what you need to see. If its work is in a function, end with `return await main()`.")
	}
	c.returned = true
}

// interruption says why the run must end now, if it must.
func (e *execution) interruption() error {
	switch err := e.ctx.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		return &Diagnostic{Kind: TimeoutExceeded, Message: "The host's deadline passed before the script ended"}
	case err != nil:
		return &Diagnostic{Kind: Cancelled, Message: "The run was cancelled"}
	case time.Until(e.deadline) <= 0:
		return &Diagnostic{Kind: TimeoutExceeded, Message: fmt.Sprintf("The script did not end within %v", e.limits.Timeout),
			Suggestions: []string{"Do less in one script, or run independent calls together with Promise.all."}}
	case e.journal != nil:
		return e.journal.interruption()
	}
	return nil
}

func (e *execution) poll() {
	if err := e.interruption(); err != nil {
		e.r.Abort(err)
	}
}

// sleep returns when a tool has replied, when done is closed, or at the given time.
func (e *execution) sleep(until time.Time, done <-chan struct{}) {
	if e.alarm == nil {
		e.alarm = time.NewTimer(time.Until(until))
	} else if !until.Equal(e.alarmAt) {
		e.alarm.Reset(time.Until(until))
	}
	e.alarmAt = until
	select {
	case <-e.inbox.arrived:
	case <-done:
	case <-e.alarm.C:
		e.alarmAt = time.Time{}
	}
}

// retain counts memory outside the heap as live until it is released or the run ends.
func (e *execution) retain(bytes int) {
	e.r.Retain(bytes)
	e.retained += bytes
}

func (e *execution) log(line string) {
	e.r.Step(4 + len(line)/16)
	e.countOutput()
	e.logs.add(line)
	if e.Observer.Log != nil {
		e.callHook(func() { e.Observer.Log(strings.Clone(line)) })
	}
}

// countOutput comes before each log line and image.
func (e *execution) countOutput() {
	if e.journal != nil {
		e.journal.checkStop()
		e.journal.outputs++
	}
}

const maxWarnings = 20

func (e *execution) warn(text string) {
	e.warnings++
	if e.warnings <= maxWarnings {
		e.Warnings = append(e.Warnings, text)
	}
}

func (e *execution) allWarnings() []string {
	if e.warnings > maxWarnings {
		return append(e.Warnings, fmt.Sprintf("%d more warnings were left out.", e.warnings-maxWarnings))
	}
	return e.Warnings
}

// conclude commits what a successful script stored, and fits the output to its limit.
func (e *execution) conclude() {
	if e.alarm != nil {
		e.alarm.Stop()
	}
	if !e.Paused() {
		e.Pending = nil
	}
	// Replaying a finished run changes nothing.
	keepsState := e.State != nil && (e.journal == nil || e.journal.live)
	if e.Error != nil {
		e.Value, e.valueJSON = Data{}, nil
	} else if keepsState && len(e.state.changes) > 0 && !e.State.commit(e.state.changes) {
		e.warn("Nothing was stored, as another script has used up the room meanwhile.")
	} else if e.State == nil && len(e.state.changes) > 0 {
		e.warn("What the script stored is not kept, as this run has no session. Return what a later script needs.")
	}
	e.Warnings = e.allWarnings()
	e.fit(&e.logs, e.limits.Output)
	if e.Truncated && keepsState {
		e.readOn = true
		e.State.setLastOutput(e.whole)
	}
}

// detach lets go of the heap and the output, since a tool that is still blocked, or a
// session's heap, may go on referring to e.
func (e *execution) detach() {
	e.Machine, e.Result, e.script, e.main, e.failedWrites = nil, nil, nil, nil, nil
	e.logs, e.state, e.queued, e.shelved, e.turns = logBuffer{}, draft{}, nil, nil, nil
}

func (e *execution) trace(w *value.Walker) {
	if e.main != nil {
		w.Object(&e.main.Object)
	}
	for c := range e.open.all {
		w.Bytes(callSize)
		w.Object(&c.promise.Object)
	}
	for failure := range e.failedWrites {
		w.Object(&failure.Object)
	}
	w.Bytes(e.state.size + len(e.state.changes)*storeEntrySize)
	e.timers.trace(w)
}
