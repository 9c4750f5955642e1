package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/codemode/codemode/catalog/internal/remote"
)

// OAuth says how to sign in to a server. The zero value discovers all that it needs, and
// registers a client. It is not used if an Authorization header is given.
type OAuth struct {
	// Disabled makes a refusal for want of a token an ordinary failure.
	Disabled bool
	// ClientID and ClientSecret are those of a client that is registered already.
	ClientID, ClientSecret string
	// Issuer, if set, is the only authorization server that may be shown that client.
	Issuer string
	// ClientMetadataURL is the https address of a client ID metadata document. It is
	// used where the authorization server takes one, and there is no ClientID.
	ClientMetadataURL string
	// ClientCredentials signs in as the client itself, with no person and no [Login].
	ClientCredentials bool
	// Scopes are asked for in place of those that the server suggests at first.
	Scopes []string
	// RedirectURL is where the browser is sent back to.
	RedirectURL string
}

// ErrSignIn is in the failure of a server or a call that needs a [Login].
var ErrSignIn = errors.New("it needs a sign-in")

// oauthTimeout bounds each request to an authorization server.
const oauthTimeout = 30 * time.Second

// A tokenSource gives a session's access tokens. An empty one means that there is none.
type tokenSource interface {
	current(ctx context.Context) (string, error)
	// replace is called when the server has turned a token down.
	replace(ctx context.Context, rejected string, c challenge) (string, error)
}

func (s *session) usesOAuth() bool {
	server := &s.client.server
	for _, headers := range []map[string]string{server.Headers, s.identity.Load().Headers} {
		for name := range headers {
			if strings.EqualFold(name, "Authorization") {
				return false
			}
		}
	}
	return server.URL != "" && server.HeadersCommand == "" && !server.OAuth.Disabled
}

func (s *session) newTokenSource() tokenSource {
	switch c := s.client; {
	case !s.usesOAuth():
		return nil
	case c.server.OAuth.ClientCredentials:
		return &clientTokens{client: c}
	case c.options.Tokens != nil:
		return &storedTokens{client: c, key: tokenKey(&c.server, s.key)}
	}
	return nil
}

// signInError says what to do about a response, if a person's sign-in would help.
func (s *session) signInError(response *http.Response, e *exchange) error {
	c, asked := s.client, challengeOf(response)
	duringCall := e != nil && e.call != nil
	if !asked.wantsToken() || !s.usesOAuth() || c.server.OAuth.ClientCredentials {
		return nil
	}
	// A 401 that asks for no bearer token is more likely about a lost session, or a key in a header.
	if !asked.bearer && (duringCall || headerSecrets(c.server.Headers) != nil) {
		return nil
	}
	// Signing in only connects and lists, so it would not meet this challenge by itself.
	if stored, ok := s.tokens.(*storedTokens); ok && (duringCall || asked.status == http.StatusForbidden) {
		if err := stored.remember(response.Request.Context(), asked); err != nil {
			s.log("the scopes that it wants could not be saved", err)
		}
	}
	err := fmt.Errorf("%w (HTTP %d)", ErrSignIn, asked.status)
	if asked.status == http.StatusForbidden {
		err = fmt.Errorf("%w with more permissions (HTTP %d)", ErrSignIn, asked.status)
	}
	if c.options.SignInHint != nil {
		err = fmt.Errorf("%w: %s", err, c.options.SignInHint(c.server.Name))
	}
	return &signInError{err, asked}
}

// A signInError carries the challenge to [Login].
type signInError struct {
	error
	challenge challenge
}

func (e *signInError) Unwrap() error { return e.error }

// A challenge is what a response's WWW-Authenticate header asks for.
type challenge struct {
	status             int
	bearer, lacksScope bool
	MetadataURL        string   `json:"metadataUrl,omitempty"`
	Scopes             []string `json:"scopes,omitempty"`
}

func challengeOf(response *http.Response) challenge {
	c := challenge{status: response.StatusCode}
	parsed, _ := oauthex.ParseWWWAuthenticate(response.Header.Values("WWW-Authenticate"))
	for _, each := range parsed {
		if each.Scheme == "bearer" {
			c.bearer, c.lacksScope = true, each.Params["error"] == "insufficient_scope"
			c.MetadataURL, c.Scopes = each.Params["resource_metadata"], strings.Fields(each.Params["scope"])
		}
	}
	return c
}

func (c challenge) wantsToken() bool {
	return c.status == http.StatusUnauthorized || c.status == http.StatusForbidden && c.lacksScope
}

// oauthClient is for discovery, registration and tokens. It has none of the server's headers.
func (c *client) oauthClient() *http.Client {
	return &http.Client{Transport: c.options.HTTPTransport, Timeout: oauthTimeout}
}

// refusedRequest puts a challenge in the form that the SDK's handlers start from.
func (c *client) refusedRequest(ctx context.Context, asked challenge) (*http.Request, *http.Response) {
	request := &http.Request{URL: c.resource(ctx, asked)}
	header := fmt.Sprintf("Bearer scope=%q", strings.Join(asked.Scopes, " "))
	if asked.MetadataURL != "" {
		header += fmt.Sprintf(", resource_metadata=%q", asked.MetadataURL)
	}
	if len(asked.Scopes) == 0 {
		header = strings.Replace(header, `scope=""`, `realm="mcp"`, 1)
	}
	return request, &http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{"Www-Authenticate": {header}}, Body: http.NoBody}
}

// resource returns the identifier that tokens are asked for. The SDK accepts metadata only for
// that exact text, but servers also name themselves with a slash more or less, or by their origin.
func (c *client) resource(ctx context.Context, asked challenge) *url.URL {
	address, _ := remote.ParseURL(c.server.URL)
	bare := &url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawPath: address.RawPath}
	if asked.MetadataURL == "" {
		return bare
	}
	origin := bare.Scheme + "://" + bare.Host
	trimmed := strings.TrimSuffix(bare.String(), "/")
	for _, spelling := range slices.Compact([]string{bare.String(), trimmed, trimmed + "/", origin, origin + "/", c.server.URL}) {
		if found, err := oauthex.GetProtectedResourceMetadata(ctx, asked.MetadataURL, spelling, c.oauthClient()); err == nil && found != nil {
			named, _ := url.Parse(spelling)
			return named
		}
	}
	return bare
}

func (o OAuth) registeredClient() *oauthex.ClientCredentials {
	registered := &oauthex.ClientCredentials{ClientID: o.ClientID, Issuer: o.Issuer}
	if o.ClientSecret != "" {
		registered.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: o.ClientSecret}
	}
	return registered
}

// withoutBody keeps a token endpoint's answer, which may echo what it was sent, out of an error.
func withoutBody(err error) error {
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return fmt.Errorf("the authorization server refused a token (HTTP %d %.40s)", refused.Response.StatusCode, refused.ErrorCode)
	}
	return err
}
