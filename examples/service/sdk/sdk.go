// Package sdk holds the lines that offer a runtime through the Anthropic, OpenAI, Gemini and
// MCP Go SDKs. They are there to be copied, and docs/embedding.md quotes them.
package sdk

import (
	"context"
	"encoding/json"

	"github.com/codemode/codemode"
)

// Execute runs a model's call. Arguments that hold no script are a failure for the model to read.
func Execute(ctx context.Context, rt *codemode.Runtime, arguments []byte) *codemode.Result {
	var input struct{ Code string }
	if err := json.Unmarshal(arguments, &input); err != nil || input.Code == "" {
		return &codemode.Result{Error: &codemode.Diagnostic{Kind: codemode.ParseError, Message: `Send {"code": "the script"}`}}
	}
	return rt.Run(ctx, input.Code)
}
