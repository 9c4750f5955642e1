package sdk

import (
	"context"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/codemode/codemode"
)

// AnthropicTool goes in the Tools of a request to the Messages API.
func AnthropicTool(d codemode.Definition) anthropic.ToolUnionParam {
	schema := param.Override[anthropic.ToolInputSchemaParam](d.InputSchema)
	return anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{Name: d.Name, Description: anthropic.String(d.Description), InputSchema: schema}}
}

// AnthropicReply goes in the next user message.
func AnthropicReply(ctx context.Context, rt *codemode.Runtime, call anthropic.ToolUseBlock) anthropic.ContentBlockParamUnion {
	result := Execute(ctx, rt, call.Input)
	return anthropic.NewToolResultBlock(call.ID, result.Text(), !result.OK())
}
