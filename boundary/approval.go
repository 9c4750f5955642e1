package boundary

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// vet validates a call's input and has it decided on. A call that is not refused may be deferred.
func (e *execution) vet(c *call) *callFailure {
	if err := c.Tool.ValidateInput(e.r, c.input); err != nil {
		return &callFailure{InvalidToolInput, err.Error()}
	}
	decision := e.decide(c)
	if decision.verdict == postponed && e.journal == nil {
		decision = Deny("its approval was put off, and a run without a journal cannot wait")
	}
	if decision.denies() {
		return &callFailure{ToolDenied, strings.TrimSuffix(fmt.Sprintf("The call to %s was denied: %s", c.Tool.Path(), decision.reason), ": ")}
	}
	c.deferred = decision.verdict == postponed
	return nil
}

// decide asks the policy and, if need be, the approver. What the host has decided during a pause stands for the approver.
func (e *execution) decide(c *call) Decision {
	decision := Allow()
	if e.Policy != nil {
		decision = Deny("the host's policy failed")
		e.callHook(func() { decision = e.Policy(e.ctx, c.Call) })
	}
	if decision.denies() {
		return decision
	}
	if e.journal != nil {
		if earlier, settled := e.journal.decide(c); settled {
			return earlier
		}
	}
	switch {
	case decision.verdict == allowed && c.Tool.Effect() != NeedsApproval:
		return decision
	case e.Approver == nil:
		return Deny("it needs approval, and there is nobody to ask")
	}
	decision = e.askApprover(c.Call)
	if decision.verdict == asked {
		return Deny("it was not approved")
	}
	return decision
}

// askApprover waits for an answer with the run's clock stopped.
func (e *execution) askApprover(call Call) Decision {
	e.poll()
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
	e.poll()
	return decision
}
