package engine

import (
	"fmt"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/engine/output"
	"github.com/codemode/codemode/interp/value"
)

// Every call passes one pipeline:
//
//	limit → copy once → validate → policy, approval → middleware → tool → validate → copy → record
//
// This file takes it as far as the queue. dispatch.go and attempt.go run it, and reply.go ends it.

// callTool is the body of a tool's function.
func (e *execution) callTool(named *catalog.Tool, input value.Value, raw bool) value.Value {
	r := e.r
	if running := e.script.running; e.phase == scriptEnded || running != nil && running.Promise().State == value.Rejected {
		return r.NewPromise().Value() // the run is over, so no new call starts
	}
	tool := e.timeline.bind(named)
	e.countCall(tool)
	r.Step(callSteps)
	r.Alloc(callSize)
	promise := r.NewPromise()
	c := &call{
		e: e, index: e.record.Begin(tool.Path()), tool: tool, promise: promise, site: r.Site(),
		writes: tool.Effect() != boundary.ReadOnly, raw: raw, isScript: named.Script() != nil,
	}
	e.calls.add(c)
	e.export(input, destination{name: "input", call: c}, c)
	return promise.Value()
}

// countCall applies the limit on calls. The default protects services, so it leaves out cheap tools.
func (e *execution) countCall(tool *catalog.Tool) {
	if tool.Cheap() && e.settings.Limits.Calls == 0 {
		return
	}
	if limit := max(e.limits.Calls, 0); e.notes.counted >= limit {
		e.r.Abort(&boundary.Diagnostic{Kind: boundary.ToolCallLimitExceeded,
			Message:     fmt.Sprintf("The script tried to make more than %d tool calls", limit),
			Suggestions: []string{"Ask for more in each call, or split the work over several scripts."}})
	}
	e.notes.counted++
}

// checkCost ends the run if no more calls may start.
func (e *execution) checkCost() {
	if spent := e.dispatcher.spent; e.limits.Cost > 0 && spent >= e.limits.Cost {
		e.r.Abort(&boundary.Diagnostic{Kind: boundary.CostLimitExceeded,
			Message:     fmt.Sprintf("The script's tool calls have cost %g, and no more may start once they have cost %g", spent, e.limits.Cost),
			Suggestions: []string{"Make fewer or cheaper calls."}})
	}
}

// receive takes the one copy of a call's input, or what making it threw.
func (c *call) receive(r *value.Run, input value.Value, failed bool) {
	if failed {
		c.e.reject(c, boundary.StatusFailed, input)
	} else if thrown, failed := r.Try(func() { c.encodeInput(input) }); failed {
		c.e.reject(c, boundary.StatusFailed, thrown)
	} else {
		c.e.timeline.admit(c)
	}
}

func (c *call) encodeInput(input value.Value) {
	r := c.e.r
	if input.IsUndefined() {
		input = r.NewShaped(value.ObjectShape, 0).Value()
	}
	c.input = encode(r, input, boundary.JSON)
	c.inputJSON = c.input.Bytes
	c.retain(len(c.inputJSON))
	if format := c.tool.InputFormat(); format != boundary.JSON {
		c.input = encode(r, input, format)
		c.retain(len(c.input.Bytes))
	}
	c.e.record.Input(c.index, c.inputJSON)
}

func (c *call) wantsInteger(position []string) bool {
	subject := c.tool.Path() + "\x00" + strings.Join(position, "\x00")
	c.e.r.Alloc(len(subject))
	return c.e.consultNumber("integer", subject, func() int {
		c.e.timeline.requireTool(c)
		if c.tool.WantsInteger(c.e.r, position) {
			return 1
		}
		return 0
	}) == 1
}

// admission is the verdict on a call: refused, put off until later, or else allowed.
type admission struct {
	refusal  *failure
	later    bool
	warnings []string
}

// vet validates a call's input and has it decided on.
func (e *execution) vet(c *call) admission {
	e.checkCost()
	admitted, err := c.tool.Admit(e.r, c.input)
	if err != nil {
		return admission{refusal: &failure{kind: boundary.InvalidToolInput, message: err.Error()}}
	}
	c.input = admitted.Input
	if refusal := e.refuseRepeat(c); refusal != nil {
		return admission{refusal: refusal}
	}
	switch decision := e.decide(c); decision.Verdict {
	case boundary.VerdictAllow, boundary.VerdictLater:
		return admission{later: decision.Verdict == boundary.VerdictLater, warnings: admitted.Warnings}
	default:
		return admission{refusal: denial(c, decision.Reason)}
	}
}

func denial(c *call, reason string) *failure {
	message := fmt.Sprintf("The call to %s was denied: %s", c.tool.Path(), reason)
	return &failure{kind: boundary.ToolDenied, message: strings.TrimSuffix(message, ": ")}
}

// follow acts on the verdict on a call that the script has just made.
func (e *execution) follow(c *call, verdict admission) {
	e.warnOfTool(c, verdict.warnings...)
	switch {
	case verdict.refusal != nil:
		e.fail(c, verdict.refusal)
	case verdict.later:
		c.waitFor(boundary.NeedsDecision, nil)
	default:
		e.enqueue(c)
		e.startQueued()
	}
}

// waitFor has a call wait for an answer from the host, with no attempt just ended.
func (c *call) waitFor(need boundary.Need, details []byte) {
	c.outcome = &outcome{need: need, details: details}
	c.moveTo(callWaiting)
}

func (e *execution) warnOfTool(c *call, warnings ...string) {
	for _, warning := range warnings {
		e.warnings.AddOnce(output.Brief(c.tool.Path() + ": " + warning))
	}
}
