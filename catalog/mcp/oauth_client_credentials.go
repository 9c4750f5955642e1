package mcp

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/auth/extauth"
)

// clientTokens come from the client credentials grant, and are kept only in memory.
type clientTokens struct {
	client *client

	mu      sync.Mutex
	handler *extauth.ClientCredentialsHandler
}

func (t *clientTokens) current(ctx context.Context) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.token(ctx)
}

func (t *clientTokens) token(ctx context.Context) (string, error) {
	if t.handler == nil {
		return "", nil
	}
	source, err := t.handler.TokenSource(ctx)
	if source == nil {
		return "", err
	}
	token, err := source.Token()
	if err != nil {
		return "", withoutBody(err)
	}
	return token.AccessToken, nil
}

func (t *clientTokens) replace(ctx context.Context, rejected string, asked challenge) (_ string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if token, err := t.token(ctx); err == nil && token != rejected && token != "" {
		return token, nil // another call has replaced it
	}
	settings := t.client.server.OAuth
	if t.handler == nil {
		t.handler, err = extauth.NewClientCredentialsHandler(&extauth.ClientCredentialsHandlerConfig{
			Credentials: settings.registeredClient(), HTTPClient: t.client.oauthClient(),
		})
		if err != nil {
			return "", err
		}
	}
	if settings.Scopes != nil && !asked.lacksScope {
		asked.Scopes = settings.Scopes
	}
	request, response := t.client.refusedRequest(ctx, asked)
	if err := t.handler.Authorize(ctx, request, response); err != nil {
		return "", withoutBody(err)
	}
	return t.token(ctx)
}
