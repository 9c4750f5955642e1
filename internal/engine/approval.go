package engine

import (
	"time"

	"github.com/codemode/codemode/boundary"
)

// decide asks the policy and, if need be, the approver. What the host has decided during a
// pause stands for the approver.
func (e *execution) decide(c *call) boundary.Decision {
	decision := boundary.Allow()
	if policy := e.settings.Policy; policy != nil {
		decision = boundary.Deny("the host's policy failed")
		e.callHook(func() { decision = policy(e.ctx, c.view()) })
	}
	if decision.Verdict == boundary.VerdictDeny {
		return decision
	}
	if earlier, settled := e.timeline.earlierDecision(c); settled {
		return earlier
	}
	switch {
	case decision.Verdict == boundary.VerdictAllow && c.tool.Effect() != boundary.NeedsApproval:
		return decision
	case e.settings.Approver == nil:
		return boundary.Deny("it needs approval, and there is nobody to ask")
	}
	decision = e.askApprover(c.view())
	if decision.Verdict == boundary.VerdictAsk {
		return boundary.Deny("it was not approved")
	}
	return decision
}

// askApprover waits for an answer with the run's clock stopped.
func (e *execution) askApprover(call boundary.Call) boundary.Decision {
	e.poll()
	ctx, approve, logger := e.ctx, e.settings.Approver, e.settings.Logger
	answer, began := make(chan boundary.Decision, 1), time.Now()
	go func() {
		decision := boundary.Deny("the host's approver failed")
		defer func() { answer <- decision }()
		callHook(ctx, logger, func() { decision = approve(ctx, call) })
	}()
	e.beginWait()
	var decision boundary.Decision
	select {
	case decision = <-answer:
	case <-ctx.Done():
	}
	e.deadline = e.deadline.Add(time.Since(began))
	e.poll()
	return decision
}
