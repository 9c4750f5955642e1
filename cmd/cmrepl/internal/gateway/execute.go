package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

// execute is the handler of the one tool.
func (g *gateway) execute(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var input struct {
		Code *string `json:"code"`
	}
	if json.Unmarshal(request.Params.Arguments, &input) != nil || input.Code == nil {
		return reply(failure(boundary.InvalidToolInput, `execute takes {"code": "…"}, with the script as a string`)), nil
	}
	c, scripts := g.clients.checkOut(request.Session)
	if c == nil {
		return nil, errors.New("the session has ended")
	}
	defer g.clients.checkIn(c)

	trail := g.audit.begin(c, *input.Code)
	leave, err := g.queue.admit(len(request.Params.Arguments))
	if err == nil {
		// The SDK ends a request's context once it has sent the answer, and draining must wait for that.
		defer func() { context.AfterFunc(ctx, leave) }()
		if scripts > maxClientScripts {
			err = errBusy
		}
	}
	var result *codemode.Result
	if err == nil {
		result, err = g.run(ctx, request, c, trail)
	}
	if err != nil {
		result = failure(boundary.Cancelled, "The script was not run: "+err.Error())
	}
	trail.end(result)
	return reply(result), nil
}

func (g *gateway) run(ctx context.Context, request *mcp.CallToolRequest, c *client, trail *trail) (result *codemode.Result, err error) {
	if err := g.audit.failure(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	defer context.AfterFunc(g.postOf(request), cancel)()

	approvals := &approvals{session: c.session, timeout: g.ApprovalTimeout}
	options := slices.Concat(g.Options, trail.options(), []codemode.Option{codemode.WithState(&c.state), codemode.WithApprover(approvals.ask)})
	if token := request.Params.GetProgressToken(); token != nil {
		progress := startProgress(ctx, c.session, token)
		defer progress.finish()
		options = append(options, codemode.WithObserver(progress.observer()))
	}
	err = g.queue.inTurn(ctx, c, func() { result = g.Runtime.Run(ctx, trail.code, options...) })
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
