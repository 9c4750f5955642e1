package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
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

func (a *approvals) ask(ctx context.Context, call codemode.Call) codemode.Decision {
	path, client := call.Tool.Path(), a.script.client
	_, allowedInSession := client.allowed.Load(path)
	switch {
	case a.allowed[path] || allowedInSession:
		return codemode.Allow()
	case !a.user.hasForms():
		return host.DenyUnasked(call, "this MCP client cannot ask for approval, as it lacks elicitation")
	case len(call.Input) > maxShownInput:
		return host.DenyUnasked(call, "its input is too long to show for approval")
	}
	answer, err := a.user.ask(ctx, a.question(call))
	switch {
	case errors.Is(err, errTooManyQuestions):
		return host.DenyUnasked(call, err.Error()+", so leave the call to another script")
	case err != nil:
		return host.DenyUnasked(call, fmt.Sprintf("the request for approval got no answer (%v)", err))
	case answer.Action != "accept":
		return codemode.Deny("the user did not approve it")
	}
	a.allowed[path] = answer.Content["always"] == true
	if answer.Content["session"] == true && client.isKnown() {
		client.allowed.Store(path, true)
	}
	return codemode.Allow()
}

func (a *approvals) question(call codemode.Call) *mcp.ElicitParams {
	caller, boxes := "a script", scriptBox
	if a.script.client.isKnown() {
		boxes += "," + sessionBox
	}
	if a.script.isDirect() {
		caller = "the model"
	}
	return &mcp.ElicitParams{
		Message:         fmt.Sprintf("Allow %s to call %s with this input?\n\n%s", caller, terminal.EscapeLine(call.Tool.Path()), host.ShowInput(call)),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{` + boxes + `}}`),
	}
}
