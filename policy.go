package codemode

import (
	"context"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// Allow lets a call go on. From a [Policy], it does not spare a tool that needs approval the question.
func Allow() Decision { return boundary.Allow() }

// Ask, from a [Policy], sends a call to the [Approver].
func Ask() Decision { return boundary.Ask() }

// Later, from an [Approver], pauses a run that has a journal, and denies the call in any other.
func Later() Decision { return boundary.Later() }

// AskLater is an [Approver] that answers [Later] to every call.
func AskLater(context.Context, Call) Decision { return Later() }

// Deny refuses a call. The script gets a ToolDenied error with the reason.
func Deny(reason string) Decision { return boundary.Deny(reason) }

// PlanMode is a [Policy] that lets a script read but not write:
//
//	rt.Run(ctx, script, codemode.WithPolicy(codemode.PlanMode))
func PlanMode(_ context.Context, call Call) Decision {
	if call.Tool.Effect() != catalog.ReadOnly {
		return Deny("only read-only tools may run in plan mode")
	}
	return Allow()
}
