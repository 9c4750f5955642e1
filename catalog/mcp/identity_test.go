package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/mcp"
)

type userKey struct{}

func as(user string) context.Context { return context.WithValue(context.Background(), userKey{}, user) }

// whoamiServer is a stock bearer-token server, which refuses a session to any user but its first.
func whoamiServer() (*sdk.Server, *httptest.Server) {
	server := sdk.NewServer(&sdk.Implementation{Name: "crm"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "whoami"}, func(_ context.Context, r *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, any, error) {
		return text(r.Extra.TokenInfo.UserID), nil, nil
	})
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		user, _, _ := strings.Cut(token, ".")
		return &auth.TokenInfo{UserID: user, Expiration: time.Now().Add(time.Hour)}, nil
	}
	return server, httptest.NewServer(auth.RequireBearerToken(verify, nil)(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)))
}

func ExampleOptions_identity() {
	_, crm := whoamiServer()
	defer crm.Close()
	servers := mcp.Start(as("service"), []mcp.Server{{Name: "crm", URL: crm.URL}}, mcp.Options{
		Identity: func(ctx context.Context, server string) (mcp.Identity, error) {
			user := ctx.Value(userKey{}).(string)
			return mcp.Identity{Key: user, Headers: map[string]string{"Authorization": "Bearer " + user + ".token"}}, nil
		},
	})
	defer servers.Close()
	for _, user := range []string{"ada", "alan"} {
		fmt.Println(runOn(as(user), servers, `return await tools.crm.whoami()`).Text())
	}
	// Output:
	// ada
	// alan
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestEachIdentityHasASessionInABoundedPool(t *testing.T) {
	server, crm := whoamiServer()
	defer crm.Close()
	var rotations atomic.Int64
	servers := mcp.Start(t.Context(), []mcp.Server{{Name: "s", URL: crm.URL}}, mcp.Options{
		MaxSessions: 3,
		Identity: func(ctx context.Context, _ string) (mcp.Identity, error) {
			user, known := ctx.Value(userKey{}).(string)
			if !known {
				return mcp.Identity{}, catalog.Failf("connect your account first")
			}
			return mcp.Identity{Key: user, Headers: map[string]string{"Authorization": fmt.Sprint("Bearer ", user, ".", rotations.Add(1))}}, nil
		},
		HTTPTransport: roundTripFunc(func(r *http.Request) (*http.Response, error) {
			if r.Method == http.MethodPost && r.Context().Value(userKey{}) == nil {
				t.Error("a request lacks its caller's context")
			}
			return http.DefaultTransport.RoundTrip(r)
		}),
	})
	defer servers.Close()
	const script = `return await tools.s.whoami()`
	contains(t, runOn(t.Context(), servers, script).Text(), "the host has no credentials for it")

	var users sync.WaitGroup
	for i := range 40 {
		users.Go(func() {
			user := fmt.Sprint("user", i%10)
			if got := runOn(as(user), servers, script).Text(); got != user {
				t.Errorf("%s got %s", user, got)
			}
		})
	}
	users.Wait()
	eventually(t, "only three sessions are left", func() bool { return len(slices.Collect(server.Sessions())) == 3 })
	contains(t, runOn(t.Context(), servers, script).Text(), "connect your account first")
}

func TestAServerThatRefusesOneUserIsNotSaidToBeDown(t *testing.T) {
	_, crm := whoamiServer()
	defer crm.Close()
	servers := mcp.Start(as("service"), []mcp.Server{{Name: "s", URL: crm.URL}}, mcp.Options{Identity: func(ctx context.Context, _ string) (mcp.Identity, error) {
		user := ctx.Value(userKey{}).(string)
		tokens := map[string]string{"service": "Bearer service.1", "stranger": "Basic none"}
		return mcp.Identity{Key: user, Headers: map[string]string{"Authorization": tokens[user]}}, nil
	}})
	defer servers.Close()
	const script = `return await tools.s.whoami().catch((e) => e.status + " " + e.message)`
	contains(t, runOn(as("stranger"), servers, script).Text(), `401 the call was not made, since the MCP server "s" refused access`)
	contains(t, runOn(as("service"), servers, script).Text(), "service")
}

func TestEachIdentityHasAChildOfItsOwn(t *testing.T) {
	servers := mcp.Start(as("service"), []mcp.Server{child("server")}, mcp.Options{Identity: func(ctx context.Context, _ string) (mcp.Identity, error) {
		user := ctx.Value(userKey{}).(string)
		return mcp.Identity{Key: user, Env: map[string]string{"TENANT": "of " + user}}, nil
	}})
	defer servers.Close()
	contains(t, runOn(as("ada"), servers, `return await tools.s.env()`).Text(), "TENANT=of ada")
	contains(t, runOn(as(""), servers, `return await tools.s.env()`).Text(), "failed")
}
