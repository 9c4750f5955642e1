package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/wire/callscope"
)

const methodElicit = "elicitation/create"

// An Asker puts a server's question to a person, and must tell them which server asks.
// The question's RequestedSchema is a json.RawMessage, with the fields in the server's
// order. An error counts as the answer "cancel".
type Asker func(ctx context.Context, server string, question *sdk.ElicitParams) (*sdk.ElicitResult, error)

type askerKey struct{}

// WithAsker returns a context for a run, whose calls send their servers' questions to
// ask. Servers have questions only with [Options].Elicitation.
func WithAsker(ctx context.Context, ask Asker) context.Context {
	return context.WithValue(ctx, askerKey{}, &ask)
}

func (c *call) asker() *Asker {
	ask, _ := c.ctx.Value(askerKey{}).(*Asker)
	return ask
}

// converse makes a request, and repeats it with the answers for as long as the server
// replies with questions, which is how the newest protocol asks.
func (c *call) converse(round func(answers sdk.InputResponseMap, state string) request) (*result, error) {
	const maxRounds, pause = 32, 50 * time.Millisecond
	next := round(nil, "")
	for n := range maxRounds {
		text, err := c.send(next)
		if err != nil {
			return nil, err
		}
		r, err := parseResult(text, c.session.secrets.redactor())
		if err != nil || r.ResultType != "input_required" {
			return r, err
		}
		answers := sdk.InputResponseMap{}
		for _, key := range slices.Sorted(maps.Keys(r.InputRequests)) {
			asked := r.InputRequests[key]
			if asked.Method != methodElicit || !c.session.client.options.Elicitation {
				return nil, catalog.Failf("the tool needs its client to answer %s, which is not offered here", asked.Method)
			}
			answers[key] = c.ask(c.ctx, asked.Params)
		}
		if len(answers) == 0 {
			sleep(c.ctx, time.Duration(n)*pause) // the server is busy
		}
		next = round(answers, r.RequestState)
	}
	return nil, &boundary.Failure{Kind: boundary.OutcomeUnknown, Message: "the tool kept asking for more input, and never gave a result"}
}

// ask gets the answer to a question from the person behind the call.
func (c *call) ask(ctx context.Context, params json.RawMessage) *sdk.ElicitResult {
	var schema json.RawMessage
	question := &sdk.ElicitParams{RequestedSchema: &schema}
	err := json.Unmarshal(c.session.secrets.redactor().JSON(params), question)
	question.Meta, question.RequestedSchema = nil, nil
	if isPresent(schema) {
		question.RequestedSchema = schema
	}
	var answer *sdk.ElicitResult
	if ask := c.asker(); ask != nil && err == nil {
		defer c.hold()()
		defer callscope.Of(c.ctx).StopClock()()
		answer, err = (*ask)(ctx, c.session.client.server.Name, question)
	}
	if answer == nil || err != nil {
		return c.unanswered(question.Message)
	}
	if answer.Action != "accept" || question.Mode == "url" {
		return &sdk.ElicitResult{Action: answer.Action}
	}
	return &sdk.ElicitResult{Action: answer.Action, Content: withDefaults(answer.Content, schema)}
}

func (c *call) unanswered(message string) *sdk.ElicitResult {
	const maxQuoted = 200
	boundary.Warn(c.ctx, fmt.Sprintf("the server asked the user %q, and was told that nobody answered", clip.Shorten(message, maxQuoted)))
	return &sdk.ElicitResult{Action: "cancel"}
}

func withDefaults(content map[string]any, schema json.RawMessage) map[string]any {
	var form struct {
		Properties map[string]struct{ Default json.RawMessage }
	}
	json.Unmarshal(schema, &form) // a field that cannot be read has no default
	filled := map[string]any{}
	for name, field := range form.Properties {
		if isPresent(field.Default) {
			filled[name] = field.Default
		}
	}
	maps.Copy(filled, content)
	return filled
}

// A question is a request that an older server sends in the middle of a call.
type question struct {
	params json.RawMessage
	// suspects are the calls that it may be about. On a shared stream the protocol does not say which.
	suspects []*exchange
}

func (t *tap) receiveQuestion(request *jsonrpc.Request, carrier *exchange) {
	q := question{request.Params, []*exchange{carrier}}
	if carrier == nil || carrier.call == nil {
		q.suspects = t.callsInFlight()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	// Over SSE a message passes the tap twice, and its first suspects are the right ones.
	if _, known := t.questions[idText(request.ID)]; !known {
		t.questions[idText(request.ID)] = q
	}
	request.Params = json.RawMessage("{}") // the SDK would refuse forms that a person can fill in
}

// answerQuestions takes the place of the SDK's handler, which has no way to the call that a question is about.
func (l *link) answerQuestions(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method != methodElicit {
			return next(ctx, method, request)
		}
		l.tap.mu.Lock()
		q := l.tap.questions[idText(request.GetID())]
		delete(l.tap.questions, idText(request.GetID()))
		l.tap.mu.Unlock()
		if !l.session.client.options.Elicitation {
			return next(ctx, method, request)
		}
		about := q.narrow(ctx)
		if len(about) == 0 {
			l.session.log("a question was cancelled", errors.New("it cannot be told whose call it is about"))
			return &sdk.ElicitResult{Action: "cancel"}, nil
		}
		return askAbout(ctx, about, q.params), nil
	}
}

// narrow waits until the suspects that are still in flight all have one asker, so that nobody
// sees another person's question. The call that asks cannot end, and the others soon do.
func (q question) narrow(ctx context.Context) []*exchange {
	const patience, interval = 30 * time.Second, 20 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for suspects := q.suspects; ; {
		suspects = slices.DeleteFunc(suspects, func(e *exchange) bool { return e.ctx.Err() != nil })
		if !slices.ContainsFunc(suspects, func(e *exchange) bool { return e.call.asker() != suspects[0].call.asker() }) {
			return suspects
		}
		if !sleep(ctx, interval) {
			return nil
		}
	}
}

// askAbout keeps a question open until the server withdraws it, or every call that it may be about has ended.
func askAbout(request context.Context, calls []*exchange, params json.RawMessage) *sdk.ElicitResult {
	ctx, cancel := context.WithCancel(withValuesOf(request, calls[0].ctx))
	defer cancel()
	for _, other := range calls[1:] {
		defer other.call.hold()()
	}
	go func() {
		defer cancel()
		for _, e := range calls {
			select {
			case <-e.ctx.Done():
			case <-ctx.Done():
			}
		}
	}()
	return calls[0].call.ask(ctx, params)
}
