package boundary

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/codemode/codemode/interp/value"
)

// call is a tool call on its way through the pipeline: limit, copy, validate,
// policy and approval, run, validate, copy, record.
type call struct {
	Call
	e       *execution
	promise *value.Promise
	site    value.Site
	input   Data
	// retained is the memory of its input and reply that the run is charged for.
	retained int
	// older and newer link the calls that have not ended.
	older, newer *call
	// accepted says that it has passed the policy, so it is queued or has started.
	accepted bool
	// returned says that its tool has, and that the reply is being read.
	returned bool
	worker   *worker
	ctx      context.Context
	started  time.Time

	// The worker sets these before it posts the call.
	reply    Reply
	err      error
	finished time.Time
}

const (
	callSize  = 512
	callSteps = 400
	// maxFailureMessage bounds what a tool, a validator or a hook may say to a script.
	maxFailureMessage = 16 << 10
)

func (c *call) writes() bool { return c.Tool.Effect() != ReadOnly }

// callTool is the body of a tool's function.
func (e *execution) callTool(tool Tool, input value.Value) value.Value {
	r := e.r
	if e.ended || e.main != nil && e.main.State == value.Rejected {
		return r.NewPromise().Value() // the run is over, so no new call starts
	}
	if limit := max(e.limits.Calls, 0); e.Usage.ToolCalls >= limit {
		r.Abort(&Diagnostic{Kind: ToolCallLimitExceeded, Message: fmt.Sprintf("The script tried to make more than %d tool calls", limit),
			Suggestions: []string{"Ask for more in each call, or split the work over several scripts."}})
	}
	r.Step(callSteps)
	r.Alloc(callSize)
	promise := r.NewPromise()
	c := &call{e: e, promise: promise, site: r.Site()}
	c.Call = Call{Index: e.recorder.begin(tool), Tool: tool, Status: StatusPending}
	e.open.add(c)
	e.export(input, destination{name: "input", tool: tool}, c)
	return promise.Value()
}

// receive takes the call from its copied input to the queue.
func (c *call) receive(r *value.Run, input value.Value, failed bool) {
	e := c.e
	if !failed {
		var thrown value.Value
		if thrown, failed = r.Try(func() { c.encodeInput(r, input) }); failed {
			input = thrown
		}
	}
	if failed {
		if err := input.ErrorObject(); err != nil {
			p, _ := r.GetOwn(&err.Object, value.KeyMessage)
			if p.Value.IsString() {
				c.Error = strings.Clone(shorten(r.UTF8(p.Value.Str()), maxFailureMessage))
			}
		}
		e.reject(c, StatusFailed, input)
		return
	}
	if err := c.Tool.ValidateInput(r, c.input); err != nil {
		e.fail(c, StatusFailed, InvalidToolInput, err.Error())
	} else if decision := e.decide(c); decision.denies() {
		e.fail(c, StatusDenied, ToolDenied, strings.TrimSuffix(fmt.Sprintf("The call to %s was denied: %s", c.Tool.Path(), decision.reason), ": "))
	} else {
		e.accept(c)
	}
}

func (c *call) encodeInput(r *value.Run, input value.Value) {
	if input.IsUndefined() {
		input = r.NewShaped(value.ObjectShape, 0).Value()
	}
	c.input = encode(r, input, JSON)
	c.Input = c.input.Bytes
	c.retain(len(c.Input))
	if format := c.Tool.InputFormat(); format != JSON {
		c.input = encode(r, input, format)
		c.retain(len(c.input.Bytes))
	}
	c.e.recorder.input(&c.Call)
}

func (c *call) retain(bytes int) {
	c.e.retain(bytes)
	c.retained += bytes
}

// decide asks the policy and, if need be, the approver.
func (e *execution) decide(c *call) Decision {
	decision := Allow()
	if e.Policy != nil {
		decision = Deny("the host's policy failed")
		e.callHook(func() { decision = e.Policy(e.ctx, c.Call) })
	}
	switch {
	case decision.denies() || decision.verdict == allowed && c.Tool.Effect() != NeedsApproval:
		return decision
	case e.Approver == nil:
		return Deny("it needs approval, and there is nobody to ask")
	}
	if decision = e.askApprover(c.Call); decision.verdict == asked {
		return Deny("it was not approved")
	}
	return decision
}

// askApprover waits for an answer with the run's clock stopped.
func (e *execution) askApprover(call Call) Decision {
	answer, began := make(chan Decision, 1), time.Now()
	go func(m *Machine, ctx context.Context, approve Approver) {
		decision := Deny("the host's approver failed")
		defer func() { answer <- decision }()
		m.callHook(func() { decision = approve(ctx, call) })
	}(e.Machine, e.ctx, e.Approver)
	var decision Decision
	select {
	case decision = <-answer:
	case <-e.ctx.Done():
	}
	e.deadline = e.deadline.Add(time.Since(began))
	if err := e.interruption(); err != nil {
		e.r.Abort(err)
	}
	return decision
}

// deliver hands the script the outcome of a call whose tool has returned.
func (e *execution) deliver(c *call) {
	r := e.r
	c.returned = true
	e.release(c)
	c.noteReply()
	e.addImages(c.reply.Images)
	if c.err != nil {
		e.fail(c, StatusFailed, ToolFailure, e.failureMessage(c))
	} else if v, kind, err := c.readReply(r); err != nil {
		e.fail(c, StatusFailed, kind, err.Error())
	} else {
		r.Settle(c.promise, v, false)
		e.end(c, StatusOK)
	}
	e.startQueued()
}

func (c *call) noteReply() {
	c.Duration, c.OutputBytes, c.Cost = c.finished.Sub(c.started), len(c.reply.Data.Bytes), c.reply.Cost
}

func (c *call) readReply(r *value.Run) (value.Value, Kind, error) {
	if err := c.Tool.ValidateOutput(r, c.reply.Data); err != nil {
		return value.Undefined, InvalidToolOutput, err
	}
	v, err := decode(r, c.reply.Data)
	if err != nil {
		return v, InvalidToolOutput, fmt.Errorf("%s gave a reply that cannot be read as %v: %w", c.Tool.Path(), c.reply.Data.Format, err)
	}
	return v, "", nil
}

func (e *execution) failureMessage(c *call) string {
	if failure, declared := errors.AsType[*Failure](c.err); declared && failure != nil {
		return failure.Message
	}
	return e.conceal("The tool "+c.Tool.Path()+" failed", c.err)
}

// fail rejects a call with an error that points at where the script made it.
func (e *execution) fail(c *call, status Status, kind Kind, message string) {
	c.Error = clip(message, maxFailureMessage, " ")
	err := newError(e.r, kind, c.Error)
	if len(err.Sites) == 0 && c.site.Code != nil {
		err.Sites = []value.Site{c.site}
	}
	e.reject(c, status, err.Value())
}

func (e *execution) reject(c *call, status Status, reason value.Value) {
	if err := reason.ErrorObject(); err != nil && c.writes() {
		if e.failedWrites == nil {
			e.failedWrites = map[*value.ErrorObject]bool{}
		}
		e.failedWrites[err] = true
	}
	e.r.Reject(c.promise, reason)
	e.end(c, status)
}

// end records a call and lets go of it. It pays for nothing, so it works after a limit is passed.
func (e *execution) end(c *call, status Status) {
	c.Status, c.promise, c.site = status, nil, value.Site{} // a blocked tool must not pin the heap
	e.open.remove(c)
	if c.accepted {
		if e.inFlight--; c.writes() {
			e.writes--
		}
	}
	c.retain(-c.retained)
	e.recorder.close(&c.Call)
	if e.Observer.CallEnded != nil {
		e.callHook(func() { e.Observer.CallEnded(c.Call) })
	}
}

// callList holds the calls that have not ended, oldest first.
type callList struct{ oldest, newest *call }

func (l *callList) add(c *call) {
	if c.older = l.newest; c.older != nil {
		c.older.newer = c
	} else {
		l.oldest = c
	}
	l.newest = c
}

func (l *callList) remove(c *call) {
	if c.older != nil {
		c.older.newer = c.newer
	} else {
		l.oldest = c.newer
	}
	if c.newer != nil {
		c.newer.older = c.older
	} else {
		l.newest = c.older
	}
	c.older, c.newer = nil, nil
}

// all yields each call, which the loop may remove.
func (l *callList) all(yield func(*call) bool) {
	for c := l.oldest; c != nil; {
		next := c.newer
		if !yield(c) {
			return
		}
		c = next
	}
}
