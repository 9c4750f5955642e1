//go:build unix

package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
)

func TestAFileWithTheGatewayItselfAndServersThatAreDown(t *testing.T) {
	self, _ := os.Executable()
	dir := writeFiles(t, map[string]string{
		"start.sh": self + " serve --mcp-config mcp.json",
		"mcp.json": fmt.Sprintf(`{"mcpServers": {
			"direct": {"command": "cmrepl", "args": ["serve", "--mcp-config=./mcp.json"]},
			"wrapped": {"command": "sh", "args": ["start.sh"], "env": {%q: "1"}},
			"down": {"command": "false", "autoApprove": ["pay"], "colour": "red"}}}`, beProgram),
	})
	run := func(more ...string) []string { return append(args("run", "--mcp-config", "mcp.json"), more...) }
	for _, c := range []invocation{
		{args: run("-e", "1"), stderr: `"direct" is skipped: it is this same gateway`},
		{args: run("-e", "1"), stderr: "\"autoApprove\" is ignored: no file lets a tool write without approval\ncmrepl: MCP server \"down\": \"colour\" is not understood"},
		{args: run("-e", "tools.wrapped.execute()"), code: 1, stderr: "remove this gateway's own entry"},
		{args: run("--allow", "down.pay", "--deny", "*.drop", "-e", "1"), stdout: "1"},
		{args: run("--deny", "dawn.*", "-e", "1"), code: 2, stderr: "matches no tool"},
	} {
		c.check(t, dir)
	}
}

func TestADenialThatTurnsOutWrongClosesItsServer(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "db"}, nil)
	for _, name := range []string{"drop", "count"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "ran"}}}, nil
		})
	}
	for glob, want := range map[string]string{"db.dorp": `denied "db.dorp", which matches no tool`, "db.drop": "ran"} {
		var up atomic.Bool
		handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if up.Load() {
				handler.ServeHTTP(w, r)
			}
		}))
		defer web.Close()
		var flags host.Flags
		set := flag.NewFlagSet("", flag.PanicOnError)
		flags.Register(set)
		dir := writeFiles(t, map[string]string{"mcp.json": fmt.Sprintf(`{"mcpServers": {"db": {"url": %q}}}`, web.URL)})
		set.Parse([]string{"--mcp-config", filepath.Join(dir, "mcp.json"), "--allow", "*", "--deny", glob})
		h, err := flags.Open(t.Context(), io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		defer h.Close()
		up.Store(true)
		for h.Tools().Find("db.count") == nil {
			<-h.ToolsChanged()
		}
		if got := h.Run(t.Context(), "return await tools.db.count()").Text(); !strings.Contains(got, want) {
			t.Errorf("with --deny %s: %s", glob, got)
		}
	}
}

func TestAServersProgressAndQuestionOnATerminal(t *testing.T) {
	server, proceed := mcp.NewServer(&mcp.Implementation{Name: "travel"}, nil), make(chan struct{})
	server.AddTool(&mcp.Tool{Name: "book", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Total: 4, Message: "searching"})
		select {
		case <-proceed:
		case <-t.Context().Done():
		}
		answer, err := r.Session.Elicit(ctx, &mcp.ElicitParams{Message: "Who \x1b[2Jflies?", RequestedSchema: json.RawMessage(`{"type": "object", "required": ["name", "bags"], "properties": {
			"name": {"type": "string"}, "bags": {"type": "integer", "maximum": 3},
			"seat": {"type": "string", "oneOf": [{"const": "w", "title": "Window"}, {"const": "a", "title": "Aisle"}]},
			"meal": {"type": "boolean", "default": true}}}`)})
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(answer.Content)}}}, err
	})
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(web.Close)
	config := filepath.Join(writeFiles(t, map[string]string{"mcp.json": fmt.Sprintf(`{"mcpServers": {"travel": {"url": %q}}}`, web.URL)}), "mcp.json")

	c := onConsole(t, 40, program(t, "run", "--mcp-config", config, "--allow", "*", "-e", "tools.travel.book()"))
	c.await(`travel\.book \{\} → 25% searching`)
	close(proceed)
	c.await(`The MCP server travel asks:\n  Who \\u001b\[2Jflies\?\nAnswer it\? \[y\]es, \[n\]o:$`)
	c.press("y\r", "name\n  (string):")
	c.press("\r", "this one is required\n  (string):")
	c.press("Ada\r", "bags\n  (integer):")
	c.pty.WriteString("9\r")
	c.await(`\(integer\): 9\n.*3.*\n  \(integer\):$`)
	c.press("2\r", "2. Aisle\n  (number, or Enter for none):")
	c.press("2\r", "(y or n, or Enter for true):")
	c.pty.WriteString("\r")
	c.await(`map\[bags:2 meal:true name:Ada seat:a\]`)
}
