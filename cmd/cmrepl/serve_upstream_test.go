//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// startDesk starts an upstream server whose tools report progress and ask questions. It answers nothing until open is closed.
func startDesk(t *testing.T, open <-chan struct{}, finish <-chan struct{}) (flags []string) {
	server := mcp.NewServer(&mcp.Implementation{Name: "desk", Version: "1"}, &mcp.ServerOptions{SupportedProtocolVersions: args(withSessions)})
	add := func(name string, run func(context.Context, *mcp.CallToolRequest) string) {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
		server.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: run(ctx, request)}}}, nil
		})
	}
	add("build", func(ctx context.Context, request *mcp.CallToolRequest) string {
		request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken(), Progress: 1, Total: 2, Message: "linking"})
		select {
		case <-finish:
		case <-t.Context().Done():
		}
		return "built"
	})
	add("greet", func(ctx context.Context, request *mcp.CallToolRequest) string {
		answer, err := request.Session.Elicit(ctx, &mcp.ElicitParams{Message: "Your name?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}}}`)})
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(answer.Action, " ", answer.Content["name"])
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-open:
			handler.ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(web.Close)
	config := fmt.Sprintf(`{"mcpServers":{"desk":{"url":%q}}}`, web.URL)
	return args("--mcp-config", filepath.Join(writeFiles(t, map[string]string{"mcp.json": config}), "mcp.json"))
}

func closedChannel() chan struct{} {
	closed := make(chan struct{})
	close(closed)
	return closed
}

func TestASlowServerHoldsUpNeitherTheHandshakeNorTheList(t *testing.T) {
	t.Parallel()
	open, changed := make(chan struct{}), make(chan struct{}, 10)
	c := serveHTTP(t, startShop(t).flags(startDesk(t, open, closedChannel())...)...).connect(t,
		&mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} }})
	if instructions := c.InitializeResult().Instructions; !strings.Contains(instructions, "desk, formats, shop") {
		t.Errorf("instructions: %s", instructions)
	}
	c.expect(`await shop.echo({a: 1})`, `{"a":1}`)
	describes := func(name string) bool {
		list, err := c.ListTools(t.Context(), nil)
		return err == nil && strings.Contains(list.Tools[0].Description, name)
	}
	if !describes("slow_order") || describes("greet") {
		t.Error("the first list must have the tools of the server that is up, and no more")
	}
	answer := c.start(t.Context(), `await desk.build()`)
	close(open)
	for !describes("greet") {
		receive(t, changed, "tools/list_changed")
	}
	if got := receive(t, answer, "the answer"); got != "built" {
		t.Errorf("a script that names a starting server: %s", got)
	}
}

func TestProgressIsRelayedAndALongCallHasAHeartbeat(t *testing.T) {
	t.Parallel()
	finish, messages := make(chan struct{}), make(chan string, 100)
	defer close(finish)
	c := serveHTTP(t, startDesk(t, closedChannel(), finish)...).connect(t, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, n *mcp.ProgressNotificationClientRequest) { messages <- n.Params.Message },
	})
	params := execution(`await desk.build()`)
	params.SetProgressToken("p")
	go c.call(t.Context(), params)
	for _, want := range args("call 1, desk.build: linking (1 of 2)", "s; waiting for call 1, desk.build") {
		for !strings.HasSuffix(receive(t, messages, want), want) {
		}
	}
}

func TestAServersQuestionReachesTheUserUnderItsName(t *testing.T) {
	desk := startDesk(t, closedChannel(), nil)
	overEachTransport(t, func(t *testing.T, _ *shop, serve func(...string) *served) {
		questions := make(chan string, 1)
		c := serve(desk...).connect(t, person(t, questions, &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": "Ada"}}))
		c.expect(`await desk.greet()`, "accept Ada")
		if got := receive(t, questions, "the question"); got != "The MCP server \"desk\" asks:\n\nYour name?" {
			t.Errorf("asked %q", got)
		}
		serve(desk...).connect(t, nil).expect(`await desk.greet()`, "Warning: desk.greet: the server asked the user")
	})
}
