package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog/mcp"
)

const (
	roleVariable = "CODEMODE_TEST_ROLE"
	orderedJSON  = `{"zeta":1,"id":9007199254740993,"alpha":{"b":1,"a":2}}`
)

// TestMain lets the test binary play the processes that the tests start.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		os.Exit(m.Run())
	case "server":
		fmt.Println("a banner that is no message")
		newServer().Run(context.Background(), &sdk.StdioTransport{})
	case "stubborn": // outlasts its input and SIGTERM
		signal.Ignore(syscall.SIGTERM, syscall.SIGPIPE)
		newServer().Run(context.Background(), &sdk.StdioTransport{})
		time.Sleep(time.Minute)
	case "launcher": // like npx
		cmd := exec.Command(self())
		cmd.Env, cmd.Stdin, cmd.Stdout = []string{roleVariable + "=stubborn"}, os.Stdin, os.Stdout
		cmd.Run()
	case "host":
		_, view := open(mcp.Options{}, child("launcher"))
		pid, _ := invoke(context.Background(), view, "pid", "{}")
		fmt.Println(pid)
		time.Sleep(time.Minute)
	case "broken":
		fmt.Fprintln(os.Stderr, "missing API key")
		os.Exit(7)
	case "silent":
		time.Sleep(time.Minute)
	case "canned":
		serveCanned(os.Args[1])
	}
}

func self() string {
	path, _ := os.Executable()
	return path
}

func child(role string, args ...string) mcp.Server {
	return mcp.Server{Name: "s", Command: self(), Args: args, Env: map[string]string{roleVariable: role, "GORACE": "atexit_sleep_ms=0"}}
}

// serveCanned gives one result to every request after the handshake, with the id last.
func serveCanned(result string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		json.Unmarshal(lines.Bytes(), &request)
		reply := result
		switch request.Method {
		case "initialize":
			reply = `{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"canned"}}`
		case "tools/call":
			reply = strings.ReplaceAll(result, "BULK", strings.Repeat("x", 200_000))
		}
		if request.ID != nil {
			fmt.Printf(`{"result":%s,"jsonrpc":"2.0","id":%s}`+"\r\n", reply, request.ID)
		}
	}
}

func text(s ...string) *sdk.CallToolResult {
	result := &sdk.CallToolResult{}
	for _, block := range s {
		result.Content = append(result.Content, &sdk.TextContent{Text: block})
	}
	return result
}

func newServer() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "test", Title: "A test server"}, &sdk.ServerOptions{PageSize: 3})
	type handler func(ctx context.Context, arguments json.RawMessage) *sdk.CallToolResult
	add := func(name string, handle handler) {
		server.AddTool(&sdk.Tool{
			Name:        name,
			InputSchema: json.RawMessage(`{"type":"object","properties":{"zeta":{"type":"integer"},"alpha":{"type":"object"}}}`),
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: name != "grow"},
		}, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return handle(ctx, r.Params.Arguments), nil
		})
	}
	simple := func(name string, result func() *sdk.CallToolResult) {
		add(name, func(context.Context, json.RawMessage) *sdk.CallToolResult { return result() })
	}
	var waiting atomic.Int64
	add("echo", func(_ context.Context, arguments json.RawMessage) *sdk.CallToolResult {
		return &sdk.CallToolResult{StructuredContent: arguments}
	})
	add("wait", func(ctx context.Context, _ json.RawMessage) *sdk.CallToolResult {
		waiting.Add(1)
		defer waiting.Add(-1)
		select {
		case <-ctx.Done():
		case <-time.After(10 * time.Second):
		}
		return text("done")
	})
	simple("waiting", func() *sdk.CallToolResult { return text(fmt.Sprint(waiting.Load())) })
	simple("lines", func() *sdk.CallToolResult { return text(`{"a":1}`, "b") })
	simple("huge", func() *sdk.CallToolResult { return text(strings.Repeat("x", 300_000)) })
	simple("pid", func() *sdk.CallToolResult { return text(strconv.Itoa(os.Getpid())) })
	simple("env", func() *sdk.CallToolResult { return text(os.Environ()...) })
	simple("crash", func() *sdk.CallToolResult { os.Exit(3); return nil })
	simple("refuse", func() *sdk.CallToolResult {
		return &sdk.CallToolResult{IsError: true, Content: text("100% of quota").Content}
	})
	simple("picture", func() *sdk.CallToolResult {
		return &sdk.CallToolResult{Content: append(text("a dot").Content, &sdk.ImageContent{MIMEType: "image/png", Data: []byte("png")})}
	})
	simple("grow", func() *sdk.CallToolResult {
		simple("grown", func() *sdk.CallToolResult { return text("new") })
		server.RemoveTools("lines")
		return text("ok")
	})
	return server
}
