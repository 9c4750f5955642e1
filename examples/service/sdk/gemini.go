package sdk

import (
	"context"
	"encoding/json"

	"google.golang.org/genai"

	"github.com/codemode/codemode"
)

// GeminiTool goes in the Tools of a GenerateContentConfig.
func GeminiTool(d codemode.Definition) *genai.Tool {
	function := genai.FunctionDeclaration{Name: d.Name, Description: d.Description, ParametersJsonSchema: d.InputSchema}
	return &genai.Tool{FunctionDeclarations: []*genai.FunctionDeclaration{&function}}
}

// GeminiReply goes in the next message of the chat.
func GeminiReply(ctx context.Context, rt *codemode.Runtime, call *genai.FunctionCall) *genai.Part {
	arguments, _ := json.Marshal(call.Args) // they were read from JSON
	output := map[string]any{"output": Execute(ctx, rt, arguments).Text()}
	return &genai.Part{FunctionResponse: &genai.FunctionResponse{ID: call.ID, Name: call.Name, Response: output}}
}
