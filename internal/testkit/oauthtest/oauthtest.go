// Package oauthtest is, for tests, an MCP server behind a strict OAuth authorization server.
// It is not API.
package oauthtest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// Server has the tool "token", which echoes the caller's token and its scopes, and the tool
// "pay", which needs the scope "write". A refresh token is good for one use, and using it
// again ends every sign-in.
type Server struct {
	// URL is that of the MCP server. Its metadata names it with a slash after that.
	URL string

	mu        sync.Mutex
	lifetime  time.Duration
	codes     map[string]url.Values
	access    map[string]string // to its scopes
	refresh   map[string]string
	refreshes int
	down      bool
}

// Start returns a server that runs until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{lifetime: time.Hour, codes: map[string]url.Values{}, access: map[string]string{}, refresh: map[string]string{}}
	routes := http.NewServeMux()
	web := httptest.NewServer(routes)
	t.Cleanup(web.Close)
	s.URL = web.URL + "/mcp"
	serve := func(path, text string) {
		routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			reply(w, http.StatusOK, strings.ReplaceAll(text, "ORIGIN", web.URL))
		})
	}
	serve("/metadata", `{"resource": "ORIGIN/mcp/", "authorization_servers": ["ORIGIN/as"], "scopes_supported": ["read"]}`)
	serve("/.well-known/oauth-authorization-server/as", `{"issuer": "ORIGIN/as", "authorization_endpoint": "ORIGIN/authorize", "token_endpoint": "ORIGIN/token",
		"registration_endpoint": "ORIGIN/register", "response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}`)
	routes.HandleFunc("/register", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusCreated, `{"client_id": "registered", "token_endpoint_auth_method": "none"}`)
	})
	routes.HandleFunc("/authorize", s.authorize)
	routes.HandleFunc("/token", s.issue)
	routes.Handle("/mcp", s.protect(web.URL+"/metadata"))
	return s
}

func reply(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, text)
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	query, code := r.URL.Query(), rand.Text()
	s.codes[code] = query
	http.Redirect(w, r, query.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {query.Get("state")}}.Encode(), http.StatusFound)
}

func (s *Server) issue(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.down {
		reply(w, http.StatusServiceUnavailable, `{"echo": "`+r.FormValue("refresh_token")+`"}`)
		return
	}
	scopes, valid := "", false
	switch r.FormValue("grant_type") {
	case "authorization_code":
		asked := s.codes[r.FormValue("code")]
		scopes, valid = asked.Get("scope"), asked.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier"))
	case "refresh_token":
		scopes, valid = s.refresh[r.FormValue("refresh_token")]
		delete(s.refresh, r.FormValue("refresh_token"))
		s.refreshes++
	case "client_credentials":
		_, secret, _ := r.BasicAuth()
		scopes, valid = r.FormValue("scope"), secret == "sesame"
	}
	if !valid || r.FormValue("resource") != s.URL+"/" {
		clear(s.refresh)
		clear(s.access)
		reply(w, http.StatusBadRequest, `{"error": "invalid_grant"}`)
		return
	}
	access, refresh := "access-"+rand.Text(), "refresh-"+rand.Text()
	s.access[access], s.refresh[refresh] = scopes, scopes
	reply(w, http.StatusOK, fmt.Sprintf(`{"token_type": "Bearer", "access_token": %q, "refresh_token": %q, "expires_in": %d}`, access, refresh, s.lifetime/time.Second))
}

func (s *Server) protect(metadata string) http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "vault"}, nil)
	for _, name := range []string{"token", "pay"} {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: name == "token"}}
		server.AddTool(tool, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			scopes := slices.Sorted(slices.Values(r.Extra.TokenInfo.Scopes))
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(r.Extra.Header.Get("Authorization"), " ", scopes)}}}, nil
		})
	}
	tools := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	return auth.RequireBearerToken(s.verify, &auth.RequireBearerTokenOptions{ResourceMetadataURL: metadata})(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Name") == "pay" && !slices.Contains(auth.TokenInfoFromContext(r.Context()).Scopes, "write") {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer error="insufficient_scope", scope="write", resource_metadata=%q`, metadata))
			w.WriteHeader(http.StatusForbidden)
			return
		}
		tools.ServeHTTP(w, r)
	}))
}

func (s *Server) verify(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	scopes, valid := s.access[token]
	if !valid {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{Scopes: strings.Fields(scopes), Expiration: time.Now().Add(time.Hour)}, nil
}

// Expire ends every access token.
func (s *Server) Expire() { s.change(func() { clear(s.access) }) }

// Revoke ends every refresh token too.
func (s *Server) Revoke() { s.change(func() { clear(s.access); clear(s.refresh) }) }

// SetLifetime sets how long new access tokens are said to last.
func (s *Server) SetLifetime(lifetime time.Duration) { s.change(func() { s.lifetime = lifetime }) }

// SetDown makes the token endpoint answer 503, or work again.
func (s *Server) SetDown(down bool) { s.change(func() { s.down = down }) }

// Refreshes counts the uses of refresh tokens.
func (s *Server) Refreshes() (count int) {
	s.change(func() { count = s.refreshes })
	return count
}

func (s *Server) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
}
