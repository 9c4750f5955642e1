package gateway

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

var errTooManyQuestions = fmt.Errorf("one script may ask this MCP client only %d times", maxRoundTrips)

// user is the person behind a client, as one script can ask them: one question at a time.
type user struct {
	capabilities *mcp.ClientCapabilities // may be nil
	send         func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error)
	timeout      time.Duration
	claim        *claim
	// sessionless says that a question ends the request, and that its answer comes with another.
	sessionless bool

	// asking is full while a question is open, and guards the rest.
	asking        chan struct{}
	questionsLeft int
	// unanswered is why a question got no answer. No more are asked after that, or a
	// script that nobody attends would wait for one timeout after another.
	unanswered error
}

func (g *gateway) newUser(request *mcp.CallToolRequest, s *script) *user {
	u := &user{capabilities: request.ClientCapabilities(), send: request.Session.Elicit, timeout: g.ApprovalTimeout,
		claim: s.claim, asking: make(chan struct{}, 1), questionsLeft: math.MaxInt}
	if request.ProtocolVersion() >= sessionlessVersion {
		u.sessionless, u.questionsLeft = true, maxRoundTrips
		u.send = func(ctx context.Context, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			return g.roundTrip(ctx, s, params)
		}
	}
	return u
}

func (u *user) hasForms() bool {
	if u.capabilities == nil || u.capabilities.Elicitation == nil {
		return false
	}
	// A client that names no mode has forms.
	return u.capabilities.Elicitation.Form != nil || u.capabilities.Elicitation.URL == nil
}

func (u *user) opensLinks() bool {
	return u.capabilities != nil && u.capabilities.Elicitation != nil && u.capabilities.Elicitation.URL != nil
}

// remainingQuestions is for when the run has ended, which withdraws any question that is open.
func (u *user) remainingQuestions() int {
	u.asking <- struct{}{}
	defer func() { <-u.asking }()
	return u.questionsLeft
}

func (u *user) ask(ctx context.Context, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	select {
	case u.asking <- struct{}{}:
		defer func() { <-u.asking }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if u.unanswered != nil {
		return nil, u.unanswered
	}
	if u.questionsLeft == 0 {
		return nil, errTooManyQuestions
	}
	u.questionsLeft--
	if err := u.claim.holdMore(ctx, messageCopies*len(params.Message)); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, u.timeout)
	defer cancel()
	answer, err := u.send(waiting, params)
	if ctx.Err() == nil { // a question that was withdrawn says nothing about the user
		u.unanswered = err
	}
	return answer, err
}

// relay passes on the question of an upstream server. It names the server first, so that
// no server can pass for the gateway or for another.
func (u *user) relay(ctx context.Context, server string, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	if isLink := question.URL != ""; isLink && !u.opensLinks() || !isLink && !u.hasForms() {
		return nil, errors.New("the gateway's client cannot put this question to its user")
	}
	relayed := *question
	relayed.Meta = nil
	relayed.Message = fmt.Sprintf("The MCP server %q asks:\n\n%s", server, terminal.Escape(question.Message))
	return u.ask(ctx, &relayed)
}
