package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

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
