package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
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
	capabilities  *mcp.ClientCapabilities
	send          func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error)
	questionsLeft int
	timeout       time.Duration
	always        []boundary.Tool
	// unanswered is why a question got no answer. No more are asked after that, or a
	// script that nobody attends would keep its place for one timeout after another.
	unanswered error
}

func (g *gateway) newApprovals(request *mcp.CallToolRequest, s *script) *approvals {
	a := &approvals{capabilities: request.ClientCapabilities(), send: request.Session.Elicit, questionsLeft: math.MaxInt, timeout: g.ApprovalTimeout}
	if request.ProtocolVersion() >= sessionlessVersion {
		a.questionsLeft = maxRoundTrips
		a.send = func(ctx context.Context, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			return g.roundTrip(ctx, s, params)
		}
	}
	return a
}

func (a *approvals) ask(ctx context.Context, call codemode.Call) codemode.Decision {
	switch {
	case slices.Contains(a.always, call.Tool):
		return codemode.Allow()
	case !a.hasForms():
		return host.DenyUnasked(call, "this MCP client cannot ask for approval, as it lacks elicitation")
	case len(call.Input) > maxShownInput:
		return host.DenyUnasked(call, "its input is too long to show for approval")
	case a.questionsLeft == 0:
		return host.DenyUnasked(call, fmt.Sprintf("one script may ask this MCP client only %d times, so leave the call to another script", maxRoundTrips))
	}
	a.questionsLeft--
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
	if a.capabilities == nil || a.capabilities.Elicitation == nil {
		return false
	}
	// A client that names no mode has forms.
	return a.capabilities.Elicitation.Form != nil || a.capabilities.Elicitation.URL == nil
}

func (a *approvals) elicit(ctx context.Context, call codemode.Call) (*mcp.ElicitResult, error) {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	return a.send(ctx, &mcp.ElicitParams{
		Message:         fmt.Sprintf("Allow a script to call %s with this input?\n\n%s", terminal.EscapeLine(call.Tool.Path()), host.ShowInput(call)),
		RequestedSchema: json.RawMessage(approvalForm),
	})
}
