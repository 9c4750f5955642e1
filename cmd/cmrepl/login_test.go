package main

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/codemode/codemode/internal/testkit/oauthtest"
)

// signIn runs cmrepl login, and plays the browser. One on another machine cannot follow the redirect.
func signIn(t *testing.T, config string, elsewhere bool) {
	t.Helper()
	var out strings.Builder
	cmd := program(t, "login", "vault", "--mcp-config", config, "--no-browser")
	cmd.Stdout = &out
	keyboard, _ := cmd.StdinPipe()
	prompts, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var browser http.Client
	if elsewhere {
		browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	for lines := bufio.NewScanner(prompts); lines.Scan(); {
		if !strings.HasPrefix(lines.Text(), "http://127.0.0.1") {
			continue
		}
		page, err := browser.Get(lines.Text())
		if err != nil {
			t.Fatal(err)
		}
		page.Body.Close()
		if elsewhere {
			fmt.Fprintf(keyboard, "a mistake\n %s\r\n", page.Header.Get("Location"))
		}
	}
	if err := cmd.Wait(); err != nil || out.String() != "Signed in to vault.\n" {
		t.Fatal(err, out.String())
	}
}

func TestLoginAndLogout(t *testing.T) {
	vault := oauthtest.Start(t)
	dir := writeFiles(t, map[string]string{"mcp.json": fmt.Sprintf(`{"mcpServers": {"vault": {"url": %q}}}`, vault.URL)})
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, dir)
	}
	config := filepath.Join(dir, "mcp.json")
	run := func(tool string) []string {
		return args("run", "--mcp-config", "mcp.json", "--allow", "vault.pay", "-e", "tools.vault."+tool+"()")
	}
	hint := "the user must run `cmrepl login vault --mcp-config " + config + "`"

	invocation{args: append(run("token"), "--json"), code: 1, stdout: hint, stderr: hint}.check(t, dir)
	signIn(t, config, false)
	invocation{args: run("pay"), code: 1, stderr: hint}.check(t, dir)
	signIn(t, config, true)

	vault.Expire()
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { invocation{args: run("pay"), stdout: "Bearer [redacted] [read write]"}.check(t, dir) })
	}
	runs.Wait()
	settings, _ := os.UserConfigDir()
	files, _ := filepath.Glob(filepath.Join(settings, "cmrepl", "tokens", "*.json"))
	if len(files) != 1 || vault.Refreshes() != 1 {
		t.Fatalf("%d refreshes, and the files %v", vault.Refreshes(), files)
	}
	if info, _ := os.Stat(files[0]); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Error(info.Mode())
	}

	invocation{args: args("logout", vault.URL), stdout: "Signed out"}.check(t, dir)
	invocation{args: args("logout", "vault", "--mcp-config", config), stdout: "no sign-in"}.check(t, dir)
	invocation{args: run("token"), code: 1, stderr: hint}.check(t, dir)
	invocation{args: args("login", "vault"), code: 2, stderr: "--mcp-config"}.check(t, dir)
	invocation{args: args("login", "valut", "--mcp-config", config), code: 2, stderr: "only vault"}.check(t, dir)
}
