package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/remote"
)

func (c *client) handler(name string) boundary.Handler {
	return func(ctx context.Context, input boundary.Data) (boundary.Data, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(c.life, cancel)()

		params := &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(input.Bytes)}
		result, err := c.call(ctx, params, true)
		if err != nil {
			if c.life.Err() != nil {
				err = catalog.Failf("the host has disconnected from the MCP server %q", c.server.Name)
			}
			return boundary.Data{}, err
		}
		value, err := valueOf(result)
		return boundary.Data{Bytes: value}, err
	}
}

// call returns a tool's raw result. What goes wrong on the way is told to the script
// only in outline, since the details may hold addresses and secrets.
func (c *client) call(ctx context.Context, params *sdk.CallToolParams, mayRenew bool) (json.RawMessage, error) {
	l, err := c.connected(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		c.log("restart failed", err)
		return nil, catalog.Failf("the MCP server %q is down and could not be restarted; the call was not made", c.server.Name)
	}
	reply := observe(ctx, func(ctx context.Context) error {
		_, err := l.session.CallTool(ctx, params)
		return err
	})
	switch {
	case reply.result != nil && reply.rpcError == nil:
		return reply.result, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !reply.answered():
		l.retire()
		c.log("connection lost", l.explain(ctx, reply.failure()))
		return nil, c.lost(reply.err)
	case l.session.ID() != "" && (reply.status == http.StatusNotFound || reply.status == http.StatusBadRequest):
		// The protocol's 404 says that the session had expired, so the tool did not run.
		// Many servers send 400 instead, but that proves nothing.
		l.retire()
		if reply.status == http.StatusNotFound && mayRenew {
			return c.call(ctx, params, false)
		}
	}
	return nil, catalog.Failf("%v", reply.failure())
}

func (c *client) lost(cause error) error {
	what := "stopped or lost its connection"
	if tooLarge, ok := errors.AsType[remote.TooLargeError](cause); ok {
		what = "was disconnected (" + tooLarge.Error() + ")"
	}
	return catalog.Failf("the MCP server %q %s during the call, which may or may not have taken effect and was not repeated; the next call reconnects",
		c.server.Name, what)
}

// valueOf gives what a script sees of a result: its structured content, else its
// text, else its blocks.
func valueOf(raw json.RawMessage) ([]byte, error) {
	var result struct {
		Content           json.RawMessage
		StructuredContent json.RawMessage
		IsError           bool
		ResultType        string
	}
	if json.Unmarshal(raw, &result) != nil {
		return nil, catalog.Failf("the MCP server's reply is not a tool result")
	}
	structured := isPresent(result.StructuredContent)
	if structured && !result.IsError {
		return result.StructuredContent, nil
	}
	text, onlyText := joinText(result.Content)
	switch {
	case result.IsError:
		return nil, catalog.Failf("%s", cmp.Or(text, string(result.StructuredContent), "the tool failed without saying why"))
	case result.ResultType == "input_required":
		return nil, catalog.Failf("the tool asks its client for more input, which a script cannot give")
	case onlyText:
		return json.Marshal(text)
	case !isPresent(result.Content):
		result.Content = json.RawMessage("[]")
	}
	return slices.Concat([]byte(`{"content":`), result.Content, []byte("}")), nil
}

func isPresent(field json.RawMessage) bool { return field != nil && string(field) != "null" }

// joinText returns the text blocks, a line each, and whether there is text and nothing else.
func joinText(content json.RawMessage) (text string, onlyText bool) {
	var blocks []struct{ Type, Text string }
	err := json.Unmarshal(content, &blocks)
	var texts []string
	for _, block := range blocks {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n"), err == nil && len(texts) > 0 && len(texts) == len(blocks)
}
