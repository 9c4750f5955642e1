package sdk

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
)

// AddToMCPServer makes the runtime one of a server's tools.
func AddToMCPServer(server *mcp.Server, rt *codemode.Runtime) {
	d := rt.Definition()
	server.AddTool(&mcp.Tool{Name: d.Name, Description: d.Description, InputSchema: d.InputSchema},
		func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result := Execute(ctx, rt, request.Params.Arguments)
			content := []mcp.Content{&mcp.TextContent{Text: result.Text()}}
			for _, image := range result.Images {
				content = append(content, &mcp.ImageContent{MIMEType: image.MIMEType, Data: image.Bytes})
			}
			return &mcp.CallToolResult{Content: content, IsError: !result.OK()}, nil
		})
}
