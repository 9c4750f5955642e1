package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// maxShownInput is the most that a person is asked to approve. An input is never shown in part.
const maxShownInput = 1 << 20

const approvalForm = `{"type":"object","properties":{"always":{"type":"boolean","default":false,` +
	`"title":"Also allow this script's other calls to this tool"}}}`

// approvals puts the calls of one run to the person behind a client. A run asks one
// question at a time.
type approvals struct {
	session *mcp.ServerSession
	timeout time.Duration
	always  []boundary.Tool
	// unanswered is why a question got no answer. No more are asked after that, or a
	// script that nobody attends would keep its place for one timeout after another.
	unanswered error
}

func (a *approvals) ask(ctx context.Context, call codemode.Call) codemode.Decision {
	switch {
	case slices.Contains(a.always, call.Tool):
		return codemode.Allow()
	case !a.hasForms():
		return host.DenyUnasked(call, "this MCP client cannot ask for approval, as it lacks elicitation")
	case len(call.Input) > maxShownInput:
		return host.DenyUnasked(call, "its input is too long to show for approval")
	}
	var answer *mcp.ElicitResult
	if a.unanswered == nil {
		answer, a.unanswered = a.elicit(ctx, call)
	}
	switch {
	case a.unanswered != nil:
		return host.DenyUnasked(call, fmt.Sprintf("the request for approval got no answer (%v)", a.unanswered))
	case answer.Action != "accept":
		return codemode.Deny("the user did not approve it")
	case answer.Content["always"] == true:
		a.always = append(a.always, call.Tool)
	}
	return codemode.Allow()
}

func (a *approvals) hasForms() bool {
	capabilities := a.session.InitializeParams().Capabilities
	if capabilities == nil || capabilities.Elicitation == nil {
		return false
	}
	// A client that names no mode has forms.
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}

func (a *approvals) elicit(ctx context.Context, call codemode.Call) (*mcp.ElicitResult, error) {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	return a.session.Elicit(ctx, &mcp.ElicitParams{
		Message:         fmt.Sprintf("Allow a script to call %s with this input?\n\n%s", terminal.EscapeLine(call.Tool.Path()), host.ShowInput(call)),
		RequestedSchema: json.RawMessage(approvalForm),
	})
}
