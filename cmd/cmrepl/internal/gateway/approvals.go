package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// maxShownInput is the most that a person is asked to approve. An input is never shown in part.
const maxShownInput = 1 << 20

// The checkboxes of the approval form.
const (
	scriptBox  = `"always":{"type":"boolean","default":false,"title":"Also allow this script's other calls to this tool"}`
	sessionBox = `"session":{"type":"boolean","default":false,"title":"Allow this tool for the rest of this session"}`
)

// approvals puts the calls of one run to the user.
type approvals struct {
	user   *user
	script *script
	// allowed holds the paths of the tools that the user has allowed for this script.
	allowed map[string]bool
}

func newApprovals(u *user, s *script) *approvals {
	return &approvals{user: u, script: s, allowed: map[string]bool{}}
}

// isAllowed reports whether a tool needs no asking, though the flags do not allow it.
func (a *approvals) isAllowed(tool codemode.Tool) bool {
	_, allowedInSession := a.script.client.allowed.Load(tool.Path())
	return a.allowed[tool.Path()] || allowedInSession || a.script.client.identity.allows(tool)
}

// ask is the approver of a run that cannot pause.
func (a *approvals) ask(ctx context.Context, call codemode.Call) codemode.Decision {
	switch {
	case a.isAllowed(call.Tool):
		return codemode.Allow()
	case !a.user.hasForms():
		return host.DenyUnasked(call, "this MCP client cannot ask for approval, as it lacks elicitation")
	case len(call.Input) > maxShownInput:
		return host.DenyUnasked(call, "its input is too long to show for approval")
	}
	answer, err := a.user.ask(ctx, a.question(call.Tool.Path(), call.Input))
	switch {
	case errors.Is(err, errTooManyQuestions):
		return host.DenyUnasked(call, err.Error()+", so leave the call to another script")
	case err != nil:
		return host.DenyUnasked(call, fmt.Sprintf("the request for approval got no answer (%v)", err))
	}
	return a.take(call.Tool.Path(), answer)
}

// putOff is the approver of a [storedRun].
func (a *approvals) putOff(_ context.Context, call codemode.Call) codemode.Decision {
	if a.isAllowed(call.Tool) {
		return codemode.Allow()
	}
	return codemode.Later()
}

// firstToAsk finds a call of a paused run that the user can approve. While a write is in doubt, none could start.
func (a *approvals) firstToAsk(pending []codemode.PendingCall) (call codemode.PendingCall, found bool) {
	i := slices.IndexFunc(pending, func(call codemode.PendingCall) bool {
		return call.Needs == boundary.NeedsDecision && len(call.Input) <= maxShownInput
	})
	inDoubt := slices.ContainsFunc(pending, func(call codemode.PendingCall) bool { return call.Needs == boundary.NeedsRecovery })
	if i < 0 || inDoubt || !a.user.hasForms() {
		return call, false
	}
	return pending[i], true
}

// take turns the user's answer into a decision, and notes the boxes that they have ticked.
func (a *approvals) take(path string, answer *mcp.ElicitResult) codemode.Decision {
	if answer.Action != "accept" {
		return codemode.Deny("the user did not approve it")
	}
	if answer.Content["always"] == true {
		a.allowed[path] = true
	}
	if client := a.script.client; answer.Content["session"] == true && client.isOneConversation() {
		client.allowed.Store(path, true)
	}
	return codemode.Allow()
}

func (a *approvals) question(path string, input json.RawMessage) *mcp.ElicitParams {
	caller, boxes := "a script", scriptBox
	if a.script.client.isOneConversation() {
		boxes += "," + sessionBox
	}
	if a.script.isDirect() {
		caller = "the model"
	}
	return &mcp.ElicitParams{
		Message:         fmt.Sprintf("Allow %s to call %s with this input?\n\n%s", caller, terminal.EscapeLine(path), host.ShowInput(codemode.Call{Input: input})),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{` + boxes + `}}`),
	}
}
