package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/codemode/codemode/catalog/internal/remote"
)

// A grant is what a [TokenStore] holds for one server and identity: all that a refresh needs.
type grant struct {
	Resource     string           `json:"resource,omitempty"`
	AuthURL      string           `json:"authUrl,omitempty"`
	TokenURL     string           `json:"tokenUrl,omitempty"`
	AuthStyle    oauth2.AuthStyle `json:"authStyle,omitempty"`
	ClientID     string           `json:"clientId,omitempty"`
	ClientSecret string           `json:"clientSecret,omitempty"`
	Scopes       []string         `json:"scopes,omitempty"`

	AccessToken  string    `json:"accessToken,omitempty"`
	RefreshToken string    `json:"refreshToken,omitempty"`
	RefreshAt    time.Time `json:"refreshAt,omitzero"`

	// Wanted is what calls have been refused for, which the next sign-in asks for too.
	Wanted challenge `json:"wanted,omitzero"`
}

// parseGrant takes an entry that is missing or damaged for no sign-in, which a new one mends.
func parseGrant(entry []byte) (g grant) {
	if json.Unmarshal(entry, &g) != nil {
		return grant{}
	}
	return g
}

func (g *grant) setToken(token *oauth2.Token) {
	const margin = 30 * time.Second
	g.AccessToken, g.RefreshToken, g.RefreshAt = token.AccessToken, token.RefreshToken, time.Time{}
	if !token.Expiry.IsZero() {
		g.RefreshAt = token.Expiry.Add(-min(margin, time.Until(token.Expiry)/2))
	}
}

func (g *grant) isDue() bool {
	return g.RefreshToken != "" && !g.RefreshAt.IsZero() && time.Now().After(g.RefreshAt)
}

// refresh gets new tokens, or drops the old ones if the authorization server is done with them.
func (g *grant) refresh(ctx context.Context, web *http.Client) error {
	// Of package oauth2's flows, only this one can name the resource, as the protocol demands.
	config := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}, "resource": {g.Resource}},
	}
	web.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, web))
	refused, _ := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case err == nil:
		g.setToken(token)
	case refused != nil && (refused.ErrorCode == "invalid_grant" || slices.Contains([]int{400, 401, 403}, refused.Response.StatusCode)):
		g.setToken(&oauth2.Token{})
	default:
		return fmt.Errorf("its token could not be refreshed: %w", withoutBody(remote.WithoutURL(err)))
	}
	return nil
}

// tokenKey ties a grant to the address that it was given for, and not to the server's name.
func tokenKey(server *Server, identity string) string {
	key, _ := json.Marshal([]string{server.URL, identity})
	return fmt.Sprintf("%x", sha256.Sum256(key))
}

// storedTokens come from a person's sign-in, which other processes may share.
type storedTokens struct {
	client *client
	key    string

	mu     sync.Mutex
	grant  grant
	loaded time.Time
}

func (t *storedTokens) current(ctx context.Context) (string, error) {
	const maxAge = time.Second // so soon does a sign-out take effect
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.loaded) > maxAge {
		if err := t.load(ctx); err != nil {
			return "", err
		}
		if t.grant.isDue() {
			// The token may still be good. If it is not, replace tries again and reports the failure.
			t.refresh(ctx, t.grant.AccessToken)
		}
	}
	return t.grant.AccessToken, nil
}

func (t *storedTokens) replace(ctx context.Context, rejected string, asked challenge) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.load(ctx)
	if err == nil && t.grant.AccessToken == rejected && t.grant.RefreshToken != "" && !asked.lacksScope {
		err = t.refresh(ctx, rejected)
	}
	return t.grant.AccessToken, err
}

func (t *storedTokens) load(ctx context.Context) error {
	entry, err := t.client.options.Tokens.Load(ctx, t.key)
	if err != nil {
		return fmt.Errorf("its tokens could not be read: %w", err)
	}
	t.grant, t.loaded = parseGrant(entry), time.Now()
	return nil
}

// refresh replaces a stale token, unless another process has. A refresh token may be good
// for one use, so this holds the store's lock, and is seen through even if the call is cancelled.
func (t *storedTokens) refresh(ctx context.Context, stale string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*oauthTimeout)
	defer cancel()
	return t.update(ctx, func(g *grant) error {
		if g.AccessToken != stale || g.RefreshToken == "" {
			return nil
		}
		return g.refresh(ctx, t.client.oauthClient())
	})
}

func (t *storedTokens) remember(ctx context.Context, asked challenge) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.update(ctx, func(g *grant) error {
		g.Wanted = challenge{MetadataURL: asked.MetadataURL, Scopes: union(g.Wanted.Scopes, asked.Scopes)}
		return nil
	})
}

func (t *storedTokens) update(ctx context.Context, change func(*grant) error) error {
	return t.client.options.Tokens.Update(ctx, t.key, func(entry []byte) ([]byte, error) {
		g := parseGrant(entry)
		if err := change(&g); err != nil {
			return nil, err
		}
		t.grant, t.loaded = g, time.Now()
		return json.Marshal(g)
	})
}

func union(lists ...[]string) (all []string) {
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
