package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/codemode/codemode/catalog/mcp"
	"github.com/codemode/codemode/internal/testkit/oauthtest"
)

type memoryTokens struct {
	mu      sync.Mutex
	entries sync.Map
}

func (m *memoryTokens) Load(_ context.Context, key string) ([]byte, error) {
	entry, _ := m.entries.Load(key)
	bytes, _ := entry.([]byte)
	return bytes, nil
}

func (m *memoryTokens) Update(ctx context.Context, key string, change func([]byte) ([]byte, error)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	old, _ := m.Load(ctx, key)
	entry, err := change(old)
	if err == nil {
		m.entries.Store(key, entry)
	}
	return err
}

type vault struct {
	*oauthtest.Server
	server  mcp.Server
	options mcp.Options
}

func newVault(t *testing.T) vault {
	web := oauthtest.Start(t)
	return vault{web, mcp.Server{Name: "s", URL: web.URL, OAuth: mcp.OAuth{RedirectURL: "http://127.0.0.1:1/back"}}, mcp.Options{
		Tokens: mcp.TokenDir(filepath.Join(t.TempDir(), "tokens")), SignInHint: func(server string) string { return "run login " + server },
	}}
}

func (v vault) login(t *testing.T) {
	t.Helper()
	if err := mcp.Login(t.Context(), v.server, v.options, consent); err != nil {
		t.Fatal(err)
	}
}

const (
	showToken = `return await tools.s.token()`
	pay       = `return await tools.s.pay()`
)

func TestSigningInAndOut(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	servers := mcp.Start(t.Context(), []mcp.Server{v.server}, v.options)
	defer servers.Close()
	says := func(script, words string) func() bool {
		return func() bool { return strings.Contains(runOn(t.Context(), servers, script).Text(), words) }
	}
	if !errors.Is(servers.Failures()[0], mcp.ErrSignIn) || !says(showToken, "it needs a sign-in (HTTP 401): run login s")() {
		t.Fatal(servers.Failures())
	}
	v.login(t)
	eventually(t, "the open server finds the token", says(showToken, "Bearer [redacted] [read]"))

	refused := runOn(t.Context(), servers, pay)
	contains(t, fmt.Sprint(refused.ToolCalls[0].Status, " ", refused.Text()), "failed ", "with more permissions", "run login s")
	v.login(t)
	contains(t, runOn(t.Context(), servers, pay).Text(), "[read write]")

	if forgotten, err := mcp.Logout(t.Context(), v.server, v.options); !forgotten || err != nil {
		t.Error(forgotten, err)
	}
	eventually(t, "the token is dropped", says(showToken, "run login s"))
}

func TestATokenIsOnlyForItsOwnAddressAndIdentity(t *testing.T) {
	v := newVault(t)
	v.login(t)
	other, stranger := v.server, v.options
	other.URL += "?tenant=2"
	stranger.Identity = func(context.Context, string) (mcp.Identity, error) { return mcp.Identity{Key: "stranger"}, nil }
	for _, servers := range []*mcp.Servers{mcp.Start(t.Context(), []mcp.Server{other}, v.options), mcp.Start(t.Context(), []mcp.Server{v.server}, stranger)} {
		contains(t, fmt.Sprint(servers.Failures()), "it needs a sign-in")
		servers.Close()
	}
}

func TestManyHostsRefreshATokenOnce(t *testing.T) {
	v := newVault(t)
	v.login(t)
	var hosts []fixture
	for range 6 {
		hosts = append(hosts, startWith(t, v.options, v.server))
	}
	v.Expire()
	var calls sync.WaitGroup
	for _, host := range slices.Repeat(hosts, 3) {
		calls.Go(func() { contains(t, host.run(showToken).Text(), "Bearer [redacted] [read]") })
	}
	calls.Wait()
	if v.Refreshes() != 1 {
		t.Errorf("%d refreshes", v.Refreshes())
	}
}

func TestATokenIsRefreshedBeforeItExpires(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	v.SetLifetime(time.Second)
	v.login(t)
	f := startWith(t, v.options, v.server)
	eventually(t, "a refresh", func() bool { return f.run(showToken).OK() && v.Refreshes() > 0 })
}

func TestOnlyARefusedRefreshEndsASignIn(t *testing.T) {
	v := newVault(t)
	v.login(t)
	f := startWith(t, v.options, v.server)
	v.Expire()
	v.SetDown(true)
	outage := f.run(pay)
	contains(t, fmt.Sprint(outage.ToolCalls[0].Status, " ", outage.Text()), "failed ", "could not be refreshed")
	if strings.Contains(outage.Text(), "refresh-") {
		t.Error(outage.Text())
	}
	v.SetDown(false)
	eventually(t, "the sign-in works again", func() bool { return f.run(showToken).OK() })
	v.Revoke()
	contains(t, f.run(showToken).Text(), "run login s")
}

func TestClientCredentialsNeedNoPerson(t *testing.T) {
	v := newVault(t)
	v.server.OAuth = mcp.OAuth{ClientID: "robot", ClientSecret: "sesame", ClientCredentials: true}
	f := startWith(t, mcp.Options{}, v.server)
	contains(t, f.run(showToken).Text(), "Bearer [redacted] [read]")
	contains(t, f.run(pay).Text(), "[read write]")
	v.Expire()
	contains(t, f.run(showToken).Text(), "[read write]")
}

func TestARedirectOfAnotherSignInIsRefused(t *testing.T) {
	v := newVault(t)
	err := mcp.Login(t.Context(), v.server, v.options, func(ctx context.Context, address string) (string, error) {
		redirected, err := consent(ctx, address)
		return redirected + "x", err
	})
	contains(t, fmt.Sprint(err), "does not belong to this sign-in")
}
