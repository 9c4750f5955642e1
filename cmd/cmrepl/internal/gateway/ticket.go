package gateway

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
)

// ticketPrefix tells a ticket from the id of a question that waits in memory.
const ticketPrefix = "run:"

// A ticket is the request state of an approval in sessionlessVersion, when there is a store.
// It has all that any replica needs to go on. It is not signed, as a client that changed it
// would gain nothing: the run is looked up among its own, and it gives the answers anyway.
type ticket struct {
	Run  string `json:"run"`
	Call string `json:"call"`
	Tool string `json:"tool"`
	// Allowed holds the tools that the user has allowed for the script.
	Allowed       []string `json:"allowed,omitempty"`
	QuestionsLeft int      `json:"questionsLeft"`

	answer *mcp.ElicitResult // may be nil
}

func newTicket(runID string, call codemode.PendingCall, a *approvals) *ticket {
	return &ticket{Run: runID, Call: call.ID, Tool: call.Name, Allowed: slices.Sorted(maps.Keys(a.allowed)), QuestionsLeft: a.user.remainingQuestions() - 1}
}

func (t *ticket) ask(question *mcp.ElicitParams) *mcp.CallToolResult {
	state, _ := json.Marshal(t) // texts and a number cannot fail
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionKey: question}, RequestState: ticketPrefix + string(state)}
}

// ticketOf gives nil for a request that does not answer one.
func ticketOf(request *mcp.CallToolRequest) *ticket {
	t := new(ticket)
	state, found := strings.CutPrefix(request.Params.RequestState, ticketPrefix)
	if !found || request.ProtocolVersion() < sessionlessVersion || json.Unmarshal([]byte(state), t) != nil || !isRunID(t.Run) {
		return nil
	}
	t.answer, _ = request.Params.InputResponses[questionKey].(*mcp.ElicitResult)
	return t
}

// restore carries over what the earlier requests have settled.
func (t *ticket) restore(a *approvals) {
	for _, path := range t.Allowed {
		a.allowed[path] = true
	}
	a.user.questionsLeft = max(t.QuestionsLeft, 0)
}
