package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/codemode/codemode/catalog/mcp"
)

func lookup(name string) (string, bool) {
	value, set := map[string]string{"TOKEN": `t"${EMPTY}`, "EMPTY": ""}[name]
	return value, set
}

func TestParseConfig(t *testing.T) {
	got, err := mcp.ParseConfig([]byte("\ufeff"+`{"mcpServers": {
		"local": {"command": "${BIN:-node}", "args": ["$1", "${EMPTY}", "${EMPTY:-x}", 8], "env": {"T": "${env:TOKEN}"}, "cwd": null},
		"off": {"command": "${UNSET}", "disabled": true},
		"web": {"type": "streamable-http", "url": "https://example.com", "headers": {"Authorization": "Bearer ${TOKEN}"}, "other": 1}
	}}`+"\r\n"), lookup)
	want := []mcp.Server{
		{Name: "local", Command: "node", Args: []string{"$1", "", "x", "8"}, Env: map[string]string{"T": `t"${EMPTY}`}},
		{Name: "web", Transport: mcp.HTTP, URL: "https://example.com", Headers: map[string]string{"Authorization": `Bearer t"${EMPTY}`},
			Warnings: []string{`"other" is not understood, and is ignored`}},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(mcp.Server{})); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestParseConfigAsAnEditorSavesIt(t *testing.T) {
	text := "\ufeff// mine\r\n{\"servers\": { /* one */\r\n\"web\": {\"url\": \"http://a//b/*c*/,}\",}, // last\r\n},}\r\n// end"
	if got, err := mcp.ParseConfig([]byte(text), lookup); err != nil || len(got) != 1 || got[0].URL != "http://a//b/*c*/,}" {
		t.Error(got, err)
	}
}

func TestABadFileIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		``:                                   "invalid JSON at line 1",
		"/* a\n*/ {\n?":                      "line 3, column 1",
		`{} /*`:                              "invalid JSON",
		`{"a": {}}`:                          "mcpServers",
		`{"mcpServers": {"a": {}, "a": {}}}`: "two servers",
		"[mcp_servers.a]\ncommand = x":       "invalid TOML at line 2",
	} {
		if _, err := mcp.ParseConfig([]byte(text), lookup); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestABadEntryFailsOnlyItsServer(t *testing.T) {
	for entry, want := range map[string]string{
		`{"command": "x", "env": {"K": "${UNSET}"}}`:   "UNSET, which is not set",
		`{"command": "x", "args": "-v"}`:               `"args": expected array, found string`,
		`{"command": "x", "args": ["${input:key}"]}`:   "only an editor",
		`{"command": {}}`:                              `"command": expected string, found object`,
		`{"command": "x", "enabled": "no"}`:            `"enabled": expected boolean, found string`,
		`{"command": "x", "excludeTools": "rm"}`:       `"excludeTools": expected array, found string`,
		`{"command": "x", "sandboxEnabled": true}`:     "asks for a sandbox",
		`{"command": "x", "envFile": "/no/such/.env"}`: `"envFile": open /no/such/.env`,
		`{"command": "x", "cwd": "/no/such/folder"}`:   `its "cwd", /no/such/folder, does not exist`,
		`{"command": "x", "timeout": "soon"}`:          `"timeout": expected a number`,
		`"x"`:                                          `"s": expected object, found string`,
		`{"command": "x", "type": "sse"}`:              "its type is sse",
		`{"url": "x", "type": "ws"}`:                   `its type is "ws"`,
	} {
		config, err := mcp.ParseConfig([]byte(`{"mcpServers": {"s": `+entry+`}}`), lookup)
		servers, _ := open(mcp.Options{}, config...)
		if got := fmt.Sprint(servers.Failures()); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s: got %s, %v", entry, got, err)
		}
		servers.Close()
	}
}
