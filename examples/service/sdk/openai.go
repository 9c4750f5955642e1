package sdk

import (
	"context"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/codemode/codemode"
)

// OpenAITool goes in the Tools of a request to the Responses API.
func OpenAITool(d codemode.Definition) responses.ToolUnionParam {
	tool := responses.FunctionToolParam{Name: d.Name, Description: param.NewOpt(d.Description), Strict: param.NewOpt(true)}
	tool.SetExtraFields(map[string]any{"parameters": d.InputSchema})
	return responses.ToolUnionParam{OfFunction: &tool}
}

// OpenAIReply goes in the Input of the next request.
func OpenAIReply(ctx context.Context, rt *codemode.Runtime, call responses.ResponseFunctionToolCall) responses.ResponseInputItemUnionParam {
	reply := responses.ResponseInputItemParamOfFunctionCallOutput(Execute(ctx, rt, []byte(call.Arguments)).Text())
	reply.OfFunctionCallOutput.CallID = param.NewOpt(call.CallID)
	return reply
}
