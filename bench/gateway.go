package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const upstreamFlag = "upstream"

// serveUpstream is an MCP server on stdio with one tool.
func serveUpstream() error {
	server := mcp.NewServer(&mcp.Implementation{Name: "orders"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "lookup", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
		func(ctx context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, order, error) {
			found, err := lookup(ctx, q)
			return nil, found, err
		})
	return server.Run(context.Background(), &mcp.StdioTransport{})
}

// gatewayJobs calls that tool through `cmrepl serve` and directly, all over stdio.
func gatewayJobs(ctx context.Context) (us, peer job, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir) // the gateway has started by then
	program, err := buildCmrepl(dir)
	if err != nil {
		return nil, nil, err
	}
	config := filepath.Join(dir, "mcp.json")
	command, _ := json.Marshal(self)
	servers := fmt.Appendf(nil, `{"mcpServers": {"orders": {"command": %s, "args": ["-%s"]}}}`, command, upstreamFlag)
	if err := os.WriteFile(config, servers, 0o600); err != nil {
		return nil, nil, err
	}
	us, err = mcpJob(ctx, exec.Command(program, "serve", "--mcp-config", config), "execute", `{"code": "tools.orders.lookup({id: 7})"}`)
	if err != nil {
		return nil, nil, err
	}
	peer, err = mcpJob(ctx, exec.Command(self, "-"+upstreamFlag), "lookup", `{"id": 7}`)
	return us, peer, err
}

func mcpJob(ctx context.Context, server *exec.Cmd, tool, arguments string) (job, error) {
	client, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { client.Close() })
	return func() (string, error) {
		result, err := client.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			return "", err
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return "", errors.New(text)
		}
		return text, nil
	}, nil
}
