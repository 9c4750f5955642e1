package mcp_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/codemode/codemode/catalog/mcp"
)

// load saves files as Windows would, in a home with a project in it, and reads the first.
func load(t *testing.T, home string, namesAndTexts ...string) []mcp.Server {
	t.Helper()
	for pair := range slices.Chunk(namesAndTexts, 2) {
		path := filepath.Join(home, pair[0])
		text := strings.NewReplacer("\n", "\r\n", "HOME/", home+"/").Replace(pair[1])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("\ufeff"+text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	servers, err := mcp.LoadConfig(filepath.Join(home, namesAndTexts[0]))
	if err != nil {
		t.Fatal(err)
	}
	return servers
}

func TestEachClientsFile(t *testing.T) {
	home := t.TempDir()
	project, sub := filepath.Join(home, "app"), filepath.Join(home, "app", "src")
	os.MkdirAll(filepath.Join(project, ".git"), 0o700)
	os.MkdirAll(sub, 0o700)
	t.Chdir(sub)
	t.Setenv("HOME", home)
	t.Setenv("KEY", "k")
	t.Setenv("a-b", "c")
	t.Setenv("API_KEY", "a")
	type table = map[string]string
	for _, c := range []struct {
		files []string
		want  []mcp.Server
	}{{
		[]string{"claude_desktop_config.json", `{"globalShortcut": "", "mcpServers": {"a": {"command": "~/bin/a", "args": ["~", "~x", "$KEY"]}}}`},
		[]mcp.Server{{Name: "a", Command: home + "/bin/a", Args: []string{home, "~x", "$KEY"}}},
	}, {
		[]string{".claude.json", `{"mcpServers": {"a": {"command": "user"}, "b": {"command": "b", "args": ["$KEY"], "timeout": 60000}, "c": {"command": "c"}}, "projects": {
			"HOME/other": {"mcpServers": {"d": {"command": "d"}}},
			"HOME/app": {"disabledMcpServers": ["c"], "mcpServers": {"a": {"type": "http", "url": "https://a.test", "oauth": {"clientId": "id", "callbackPort": 8080, "scopes": "x y"}}}}}}`},
		[]mcp.Server{
			{Name: "a", Transport: mcp.HTTP, URL: "https://a.test", OAuth: mcp.OAuth{ClientID: "id", RedirectURL: "http://localhost:8080/callback", Scopes: []string{"x", "y"}}},
			{Name: "b", Command: "b", Args: []string{"$KEY"}, CallTimeout: time.Minute},
		},
	}, {
		[]string{"app/.cursor/mcp.json", `{"mcpServers": {"a": {"command": "a", "args": ["${workspaceFolder}${/}${workspaceFolderBasename}", "${userHome}"]},
			"b": {"url": "https://b.test", "auth": {"CLIENT_ID": "id", "CLIENT_SECRET": "${env:KEY}", "scopes": ["x"]}}}}`},
		[]mcp.Server{
			{Name: "a", Command: "a", Args: []string{project + "/app", home}},
			{Name: "b", URL: "https://b.test", OAuth: mcp.OAuth{ClientID: "id", ClientSecret: "k", Scopes: []string{"x"}}},
		},
	}, {
		[]string{"app/.vscode/mcp.json", `{"inputs": [{"id": "zone", "default": "eu"}], "servers": {"a": {"type": "stdio", "command": "a",
			"env": {"B": "${input:api-key} ${input:zone}"}, "envFile": "${workspaceFolder}/.env", "dev": {}}}}`,
			"app/.env", "A=1 # one\n# C=3\nB=2\n\nexport D = \"x\\ny\"\nE='$KEY #'\nF=p$ss#word"},
		[]mcp.Server{{Name: "a", Transport: mcp.Stdio, Command: "a", Dir: project, Env: table{"A": "1", "B": "a eu", "D": "x\ny", "E": "$KEY #", "F": "p$ss#word"},
			Warnings: []string{`"dev" is not understood, and is ignored`}}},
	}, {
		[]string{"settings.json", `{"editor.tabSize": 2, "mcp": {"servers": {"a": {"command": "a"}}}}`},
		[]mcp.Server{{Name: "a", Command: "a"}},
	}, {
		[]string{".gemini/settings.json", `{"mcp": {"excluded": ["c"]}, "mcpServers": {"c": {"command": "c"},
			"a": {"httpUrl": "https://a.test", "headers": {"K": "$KEY ${KEY}"}, "timeout": 500, "trust": true, "includeTools": ["x(1)"], "excludeTools": ["y"]}}}`},
		[]mcp.Server{{Name: "a", Transport: mcp.HTTP, URL: "https://a.test", Headers: table{"K": "k k"}, StartTimeout: time.Second / 2, CallTimeout: time.Second / 2,
			IncludeTools: []string{"x"}, ExcludeTools: []string{"y"}, Warnings: []string{`"trust" is ignored: no file lets a tool write without approval`}}},
	}, {
		[]string{".codex/config.toml", `model = "m"
			[mcp_servers.a]
			command = "a"
			args = ["${KEY}"]
			env = { A = "1" }
			env_vars = ["KEY", "UNSET"]
			startup_timeout_sec = 2.5
			tool_timeout_sec = 90
			enabled_tools = []
			[mcp_servers."b-2"]
			url = "https://b.test"
			bearer_token_env_var = "KEY"
			http_headers = { A = "1" }
			env_http_headers = { B = "KEY", C = "UNSET" }
			disabled_tools = ["x"]
			[mcp_servers.c]
			command = "c"
			enabled = false`},
		[]mcp.Server{
			{Name: "a", Command: "a", Args: []string{"${KEY}"}, Env: table{"A": "1", "KEY": "k"}, StartTimeout: 2500 * time.Millisecond, CallTimeout: 90 * time.Second, IncludeTools: []string{}},
			{Name: "b-2", URL: "https://b.test", Headers: table{"Authorization": "Bearer k", "A": "1", "B": "k"}, ExcludeTools: []string{"x"}},
		},
	}, {
		[]string{"opencode.jsonc", `{"mcp": {"a": {"type": "local", "command": ["a", "{env:KEY}"], "environment": {"A": "{file:key.txt}{env:UNSET}"}},
			"b": {"type": "remote", "url": "https://b.test", "oauth": false}, "c": {"enabled": false}}}`, "key.txt", "secret\n"},
		[]mcp.Server{
			{Name: "a", Transport: mcp.Stdio, Command: "a", Args: []string{"k"}, Env: table{"A": "secret"}},
			{Name: "b", URL: "https://b.test", OAuth: mcp.OAuth{Disabled: true}},
		},
	}, {
		[]string{"v2/opencode.json", `{"mcp": {"timeout": {"startup": 2000, "execution": 5000}, "old": {"type": "remote", "url": "https://b.test", "timeout": 1000}, "servers": {
			"a": {"type": "local", "command": ["a", "{env:KEY}"], "timeout": {"catalog": 1000}}, "c": {"type": "local", "command": ["c"], "disabled": true}}}}`},
		[]mcp.Server{
			{Name: "a", Transport: mcp.Stdio, Command: "a", Args: []string{"k"}, StartTimeout: 3 * time.Second, CallTimeout: 5 * time.Second},
			{Name: "old", URL: "https://b.test", StartTimeout: time.Second, CallTimeout: time.Second},
		},
	}, {
		[]string{"gemini.json", `{"mcpServers": {"a": {"command": "a", "env": {"A": "$KEY${UNSET}"}, "args": ["$UNSET"]}}}`},
		[]mcp.Server{{Name: "a", Command: "a", Args: []string{"$UNSET"}, Env: table{"A": "k"},
			Warnings: []string{`"A" has ${UNSET}, which is not set`, `"args" has $UNSET, which is not set`}}},
	}, {
		[]string{".mcp.json", `{"mcpServers": {"a": {"url": "https://a.test/${env:a-b}", "headersHelper": "sign ${KEY}"}}}`},
		[]mcp.Server{{Name: "a", URL: "https://a.test/c", HeadersCommand: "sign ${KEY}"}},
	}} {
		if diff := cmp.Diff(c.want, load(t, home, c.files...), cmpopts.IgnoreUnexported(mcp.Server{})); diff != "" {
			t.Errorf("%s: %s", c.files[0], diff)
		}
	}
}

func TestRestrictionsKeepToolsOut(t *testing.T) {
	const entry = `"command": "SELF", "env": {"` + roleVariable + `": "scripted"}`
	for file, want := range map[string]string{
		`{"mcpServers": {"s": {ENTRY, "includeTools": ["read", "put"], "excludeTools": ["put"]}}}`:                                       `["read"]`,
		`{"mcpServers": {"s": {ENTRY, "disabledTools": ["*t*"]}}}`:                                                                       `["read"]`,
		`{"mcpServers": {"s": {ENTRY, "allowed_tools": ["put"]}}}`:                                                                       `["put"]`,
		`{"mcpServers": {"s": {ENTRY, "tools": ["put"]}}}`:                                                                               `["put"]`,
		`{"mcpServers": {"s": {ENTRY}}, "tools": {"exclude": ["write", "s__put", "mcp_s_typed"]}}`:                                       `["read"]`,
		`{"mcp": {"servers": {"s": {"type": "local", ENTRY}}}, "permissions": [{"action": "s_*t*", "resource": "*", "effect": "deny"}]}`: `["read"]`,
		`{"mcp": {"s": {ENTRY}}, "tools": {"s*": false, "s_p*": true, "s_read": true}, "permission": {"s_put": "deny"}}`:                 `["read"]`,
	} {
		config := load(t, t.TempDir(), "mcp.json", strings.ReplaceAll(strings.ReplaceAll(file, "ENTRY", entry), `"SELF"`, fmt.Sprintf("%q", self())))
		if got := start(t, config[0]).run(`return Object.keys(tools.s)`).Text(); got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}
