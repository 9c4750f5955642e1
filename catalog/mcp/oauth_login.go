package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/codemode/codemode/catalog/internal/remote"
)

// A Browser sends a person to an address, and returns the address that the authorization
// server then redirected them to.
type Browser func(ctx context.Context, address string) (redirected string, err error)

// Login signs the identity in ctx in to a server, and keeps the tokens in [Options].Tokens,
// where open servers find them. The server's [OAuth].RedirectURL must be set. It asks again
// for the scopes of an earlier sign-in, and for those that calls have been refused for since.
func Login(ctx context.Context, server Server, options Options, browse Browser) error {
	s, err := signInSession(ctx, server, options)
	if err != nil {
		return err
	}
	defer s.close()
	stored, ok := s.tokens.(*storedTokens)
	if !ok {
		return errors.New("it takes no sign-in: it has an Authorization header, a command for its headers or client credentials, or OAuth is off for it")
	}
	if err := stored.load(ctx); err != nil {
		return err
	}
	flow := login{client: s.client, earlier: stored.grant, browse: browse}
	// Without a token the server says where its metadata is, and which scopes it wants.
	s.tokens = nil
	_, err = s.connected(ctx)
	if needed, ok := errors.AsType[*signInError](err); ok {
		flow.asked = needed.challenge
	} else if err != nil {
		return err
	}
	unasked := err == nil
	if err := flow.run(ctx); err != nil && unasked && flow.grant.Resource == "" {
		return fmt.Errorf("it answers without a sign-in, and offers none that can be used: %w", err)
	} else if err != nil {
		return err
	}
	return stored.update(ctx, func(g *grant) error {
		*g = flow.grant
		return nil
	})
}

// Logout forgets the sign-in of the identity in ctx, and reports whether there was one.
func Logout(ctx context.Context, server Server, options Options) (forgotten bool, err error) {
	s, err := signInSession(ctx, server, options)
	if err != nil {
		return false, err
	}
	defer s.close()
	err = options.Tokens.Update(ctx, tokenKey(&server, s.key), func(entry []byte) ([]byte, error) {
		forgotten = parseGrant(entry).AccessToken != ""
		return nil, nil
	})
	return forgotten, err
}

// signInSession returns a session whose tools are mounted nowhere.
func signInSession(ctx context.Context, server Server, options Options) (*session, error) {
	if err := server.check(); err != nil {
		return nil, err
	}
	if server.URL == "" {
		return nil, errors.New(`only a server with a "url" takes a sign-in`)
	}
	if options.Tokens == nil {
		return nil, errors.New("mcp: Options.Tokens is not set")
	}
	options.OnChange = nil
	c := newClient(server, options.withDefaults())
	identity, err := c.identityOf(ctx)
	if err != nil {
		return nil, err
	}
	return newSession(c, identity), nil
}

// A login is one authorization code flow.
type login struct {
	client  *client
	browse  Browser
	asked   challenge
	earlier grant
	grant   grant // as it is learnt
}

func (l *login) run(ctx context.Context) error {
	settings := l.client.server.OAuth
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: settings.RedirectURL, AuthorizationCodeFetcher: l.fetchCode, ScopeFilter: l.scopes, NewTokenSource: l.keep,
		RequestRefreshToken: true, AcceptUnadvertisedIss: true, Client: l.client.oauthClient(),
	}
	if settings.ClientID != "" {
		config.PreregisteredClient = settings.registeredClient()
	} else {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "codemode", RedirectURIs: []string{settings.RedirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
	}
	if settings.ClientID == "" && settings.ClientMetadataURL != "" {
		config.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: settings.ClientMetadataURL}
	}
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return err
	}
	l.asked.MetadataURL = cmp.Or(l.asked.MetadataURL, l.earlier.Wanted.MetadataURL)
	request, response := l.client.refusedRequest(ctx, l.asked)
	return withoutBody(handler.Authorize(ctx, request, response))
}

func (l *login) scopes(suggested []string) []string {
	if configured := l.client.server.OAuth.Scopes; configured != nil {
		suggested = configured
	}
	return union(l.earlier.Scopes, suggested, l.earlier.Wanted.Scopes)
}

func (l *login) fetchCode(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	address, err := remote.ParseURL(args.URL)
	if err != nil {
		return nil, fmt.Errorf("the address to sign in at is %w", err)
	}
	// A registered client's secret is for the authorization server that it was first used with.
	if before, err := url.Parse(l.earlier.AuthURL); err == nil && l.client.server.OAuth.ClientID != "" &&
		l.earlier.ClientID == l.client.server.OAuth.ClientID && !remote.SameOrigin(before, address) {
		return nil, fmt.Errorf("its client is registered with %s, but it now sends people to %s; sign out first if that is right", before.Host, address.Host)
	}
	l.grant.Resource = address.Query().Get("resource")
	redirected, err := l.browse(ctx, args.URL)
	if err != nil {
		return nil, err
	}
	back, err := url.Parse(strings.TrimSpace(redirected))
	if err != nil {
		return nil, errors.New("the redirect is not an address")
	}
	switch answer := back.Query(); {
	case answer.Get("state") != address.Query().Get("state"):
		return nil, errors.New("the redirect does not belong to this sign-in")
	case answer.Get("code") != "":
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case answer.Get("error") == "access_denied":
		return nil, errors.New("access was denied")
	}
	// The protocol forbids showing the error of a redirect whose issuer has not been checked.
	return nil, errors.New("the authorization server gave no code")
}

func (l *login) keep(_ context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
	g := &l.grant
	g.AuthURL, g.TokenURL, g.AuthStyle = config.Endpoint.AuthURL, config.Endpoint.TokenURL, config.Endpoint.AuthStyle
	g.ClientID, g.ClientSecret, g.Scopes = config.ClientID, config.ClientSecret, config.Scopes
	g.setToken(token)
	return oauth2.StaticTokenSource(token), nil
}
