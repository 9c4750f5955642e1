package gateway

import (
	"context"
	"crypto/rand"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/boundary"
)

const (
	// maxRoundTrips stays below the ten at which the SDK's client gives a request up,
	// and with it the script's result.
	maxRoundTrips = 8
	questionKey   = "approval"
)

// A question is an elicitation as sessionlessVersion has it: it is the answer to the
// client's request, which the client then repeats with the person's reply. The script
// waits in memory meanwhile, so nothing that it has done is done again.
type question struct {
	// id is the request state: a secret that only the client who was asked has, good for one reply.
	id     string
	script *script
	params *mcp.ElicitParams
	answer chan *mcp.ElicitResult
}

// roundTrip puts a question to the client that follows s.
func (g *gateway) roundTrip(ctx context.Context, s *script, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	q := &question{rand.Text(), s, params, make(chan *mcp.ElicitResult, 1)}
	g.questions.Store(q.id, q)
	defer g.questions.Delete(q.id)
	for unasked := s.questions; ; {
		select {
		case unasked <- q:
			unasked = nil
		case answer := <-q.answer:
			return answer, nil
		case <-ctx.Done():
			s.cancel() // no request is open, so nobody would learn what it went on to do
			return nil, ctx.Err()
		}
	}
}

func (q *question) reply() *mcp.CallToolResult {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionKey: q.params}, RequestState: q.id}
}

// deliverAnswer hands a reply to the script that waits for it. It never starts a script.
func (g *gateway) deliverAnswer(ctx context.Context, request *mcp.CallToolRequest, j job) *mcp.CallToolResult {
	open, _ := g.questions.LoadAndDelete(request.Params.RequestState)
	q, ok := open.(*question)
	if ok && (q.script.code != j.code || q.script.input != j.input) {
		q.script.cancel()
		ok = false
	}
	if !ok {
		message := "No script waits for this answer: it came too late, twice, or with other code. " +
			"The calls that the script made before it asked have taken effect."
		if g.Store != nil {
			message += " Call resume with {} to find its run."
		}
		return reply(failure(boundary.Cancelled, message))
	}
	answer, _ := request.Params.InputResponses[questionKey].(*mcp.ElicitResult)
	if answer == nil {
		answer = &mcp.ElicitResult{Action: "cancel"}
	}
	q.script.request.Store(&ctx)
	q.answer <- answer
	return g.follow(ctx, request, q.script)
}
