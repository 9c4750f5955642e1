package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// patience is how long a test waits for what must happen, on a busy machine.
const patience = 60 * time.Second

// shop is an upstream MCP server, for the tests of the REPL and the gateway.
type shop struct {
	config string
	// holding gets a value when a call to hold or slow_order begins. The call ends when
	// it is sent one on release, or else is cancelled and reports that on cancelled.
	holding, release, cancelled chan struct{}
	// orders gets the input of each call to order.
	orders chan string
}

func startShop(t *testing.T) *shop {
	s := &shop{holding: make(chan struct{}, 600), release: make(chan struct{}), cancelled: make(chan struct{}, 600), orders: make(chan string, 600)}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1"}, &mcp.ServerOptions{SupportedProtocolVersions: []string{"2025-11-25"}})
	add := func(name string, readOnly bool, run func(ctx context.Context, input string) string) {
		tool := &mcp.Tool{Name: name, Description: "Does " + name + ".", InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}}
		server.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text := run(ctx, string(request.Params.Arguments))
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: name == "refuse"}, nil
		})
	}
	echo := func(_ context.Context, input string) string { return input }
	hold := func(ctx context.Context, _ string) string {
		s.holding <- struct{}{}
		select {
		case <-s.release:
		case <-ctx.Done():
			s.cancelled <- struct{}{}
		case <-t.Context().Done():
		}
		return "released"
	}
	add("echo", true, echo)
	add("refuse", true, func(context.Context, string) string { return "sold \x1b[2Jout" })
	add("hold", true, hold)
	add("slow_order", false, hold)
	add("order", false, func(_ context.Context, input string) string { s.orders <- input; return "ordered" })
	add("expand", true, func(context.Context, string) string { add("novelty", true, echo); return "expanded" })
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(web.Close)
	s.config = filepath.Join(writeFiles(t, map[string]string{"mcp.json": fmt.Sprintf(`{"mcpServers":{"shop":{"url":%q}}}`, web.URL)}), "mcp.json")
	return s
}

func (s *shop) flags(more ...string) []string { return append(args("--mcp-config", s.config), more...) }

// ordered returns the inputs of the calls to order since it was last called.
func (s *shop) ordered() (inputs []string) {
	for len(s.orders) > 0 {
		inputs = append(inputs, <-s.orders)
	}
	return inputs
}

func receive[T any](t *testing.T, from <-chan T, what string) T {
	t.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
		panic("unreachable")
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
