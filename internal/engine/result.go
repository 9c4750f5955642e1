package engine

import (
	"slices"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/engine/output"
	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

// completion waits for the script's result and copies it out.
type completion execution

func (c *completion) React(r *value.Run, v value.Value, rejected bool) {
	switch e := (*execution)(c); {
	case e.phase == scriptEnded: // a session's later input has woken this one
	case rejected:
		r.Throw(v)
	default:
		e.export(e.present(v), destination{name: "result", lenient: true}, c)
	}
}

func (c *completion) Waiter() (bool, *value.Promise) { return true, nil }
func (c *completion) Trace(*value.Walker)            {}

func (c *completion) receive(r *value.Run, v value.Value, failed bool) {
	if failed {
		r.Throw(v)
	}
	(*execution)(c).takeValue(v)
}

// present turns what the script returned into what the host gets.
func (e *execution) present(v value.Value) value.Value {
	if bindings := e.machine.bindings; bindings != nil && !v.IsUndefined() {
		bindings.Set(e.r, lastValueName, v)
	}
	if terminal := e.settings.Pretty; terminal != nil {
		return e.r.NewString(inspect.Pretty(e.r, v, *terminal)).Value()
	}
	return v
}

// takeValue makes plain data the value of the result.
func (e *execution) takeValue(plain value.Value) {
	e.result.Value = encode(e.r, plain, boundary.JSON)
	e.valueJSON = e.result.Value.Bytes
	e.result.Display.Value, _ = e.showTools(e.valueJSON)
	e.showImages(plain)
	if format := e.settings.ValueFormat; format != boundary.JSON {
		e.result.Value = encode(e.r, plain, format)
	}
	// Typically: ids.map(async (id) => rows.push(await …)); return rows;
	if plain.IsObject() && e.awaitsCall() {
		e.returnedEarly = true
		e.warnings.Add("The script returned while its own code still waited for a tool call, so the result lacks whatever that code adds. " +
			"If that matters, await it: use for…of or Promise.all in place of forEach(async …).")
	}
	if plain.IsUndefined() && e.gaveNothing() {
		e.warnings.Add("The script has no `return` and logged nothing, so it gave no result. " +
			"Return what you need to see. If its work is in a function, end with `return await main()`.")
	}
	e.phase = scriptReturned
}

// gaveNothing reports whether the script should give a value, and has neither code that does nor other output.
func (e *execution) gaveNothing() bool {
	return e.logs.Empty() && len(e.result.Images) == 0 && len(e.draft.Changes) == 0 &&
		e.machine.bindings == nil && !e.script.tree.Returns()
}

// keepsOutput reports whether the next script can get this one's output and calls. That holds for
// the replay of a finished run too, whose reader may not have had the result before.
func (e *execution) keepsOutput() bool { return e.settings.State != nil }

// conclude leaves in the state what the next script may want, and fits the output to its limit.
func (e *execution) conclude() {
	result := e.result
	if !result.Paused() {
		result.Pending = nil
	}
	if result.OK() {
		e.commitStored()
	} else {
		result.Value, result.Display.Value = boundary.Data{}, ""
	}
	if e.leavesLastCalls() {
		e.state().SetLastCalls(e.notes.lastCalls.Marshal())
	}
	result.Warnings = e.warnings.All()
	output.Fit(result, &e.logs, e.limits.Output, e.keepsOutput())
	if result.Truncated && e.keepsOutput() {
		e.state().SetLastOutput(result.Display.Unclipped)
	}
}

// storedChanges is a copy of what the script has stored, if it has succeeded.
func (e *execution) storedChanges() boundary.StateChanges {
	if !e.result.OK() || len(e.draft.Changes) == 0 {
		return nil
	}
	changes := boundary.StateChanges{}
	for key, data := range e.draft.Changes {
		changes[key] = slices.Clone(data)
	}
	return changes
}

func (e *execution) commitStored() {
	switch {
	case len(e.draft.Changes) == 0:
	case e.settings.State == nil:
		e.warnings.Add("What the script stored is not kept, as this run has no session. Return what a later script needs.")
	case e.timeline.isLive() && e.state().Commit(e.draft.Changes) != nil:
		e.dropStored()
	}
	e.result.Stored = e.storedChanges()
}

func (e *execution) dropStored() {
	e.draft.Changes = nil
	e.warnings.Add("Nothing was stored, as another script has used up the room meanwhile.")
}
