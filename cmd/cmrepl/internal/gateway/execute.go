package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

// script is one use of the tool. It can outlast the request that started it, since
// from sessionlessVersion on, a question ends one request and its answer starts the next.
type script struct {
	client *client
	code   string
	cancel context.CancelFunc

	progress  *progress
	questions chan *question
	done      chan *codemode.Result
	// request is the context of the latest request that has followed the script.
	request atomic.Pointer[context.Context]
}

// execute is the handler of the one tool.
func (g *gateway) execute(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var input struct {
		Code *string `json:"code"`
	}
	if json.Unmarshal(request.Params.Arguments, &input) != nil || input.Code == nil {
		return reply(failure(boundary.InvalidToolInput, `execute takes {"code": "…"}, with the script as a string`)), nil
	}
	if request.Params.RequestState != "" {
		return g.resume(ctx, request, *input.Code), nil
	}
	c, scripts := g.clients.checkOut(request.Session)
	if c == nil {
		return nil, errors.New("the session has ended")
	}
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	s := &script{client: c, code: *input.Code, cancel: cancel,
		progress: newProgress(request), questions: make(chan *question), done: make(chan *codemode.Result, 1)}
	s.request.Store(&ctx)
	go func() {
		defer cancel()
		result := g.admit(running, request, s, scripts)
		g.clients.checkIn(c)
		s.done <- result
	}()
	return g.follow(ctx, request, s), nil
}

// follow answers a request with the script's result or its next question. If the
// request is given up before that, so is the script.
func (g *gateway) follow(ctx context.Context, request *mcp.CallToolRequest, s *script) *mcp.CallToolResult {
	defer context.AfterFunc(ctx, s.cancel)()
	defer context.AfterFunc(g.postOf(request), s.cancel)()
	defer s.progress.flush(ctx, request) // no progress may follow the answer
	for {
		select {
		case step := <-s.progress.steps:
			step.send(ctx, request)
		case q := <-s.questions:
			return q.reply()
		case result := <-s.done:
			return reply(result)
		}
	}
}

// admit runs a script, one of so many that its client has, if there is room for it.
func (g *gateway) admit(ctx context.Context, request *mcp.CallToolRequest, s *script, scripts int) (result *codemode.Result) {
	trail := g.audit.begin(s.client, request.ClientInfo(), s.code)
	leave, err := g.queue.admit(len(request.Params.Arguments))
	if err == nil {
		// The SDK ends a request's context once it has sent the answer, and draining must wait for that.
		defer func() { context.AfterFunc(*s.request.Load(), leave) }()
		if scripts > maxClientScripts {
			err = errBusy
		}
	}
	if err == nil {
		result, err = g.run(ctx, request, s, trail)
	}
	if err != nil {
		result = failure(boundary.Cancelled, "The script was not run: "+err.Error())
	}
	trail.end(result)
	return result
}

func (g *gateway) run(ctx context.Context, request *mcp.CallToolRequest, s *script, trail *trail) (result *codemode.Result, err error) {
	if err := g.audit.failure(); err != nil {
		return nil, err
	}
	defer context.AfterFunc(s.client.ctx, s.cancel)()
	options := slices.Concat(g.Options, trail.options(), s.progress.options(),
		[]codemode.Option{codemode.WithState(s.client.state), codemode.WithApprover(g.newApprovals(request, s).ask)})
	err = g.queue.inTurn(ctx, s.client, func() { result = g.Runtime.Run(ctx, s.code, options...) })
	g.publish() // a call may have changed the tools
	return result, err
}

func failure(kind boundary.Kind, message string) *codemode.Result {
	return &codemode.Result{Error: &codemode.Diagnostic{Kind: kind, Message: message}}
}

func reply(result *codemode.Result) *mcp.CallToolResult {
	content := []mcp.Content{&mcp.TextContent{Text: result.Text()}}
	for _, image := range result.Images {
		content = append(content, &mcp.ImageContent{MIMEType: image.MIMEType, Data: image.Bytes})
	}
	return &mcp.CallToolResult{Content: content, IsError: !result.OK()}
}
