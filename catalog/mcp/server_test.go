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
	case "conformance":
		if err := playScenario(os.Args[len(os.Args)-1]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	case "broken":
		fmt.Fprintln(os.Stderr, "missing API key")
		os.Exit(7)
	case "silent":
		time.Sleep(time.Minute)
	case "late": // fails until its file is there, and then takes a moment
		appendLine(os.Args[1]+".starts", "")
		if _, err := os.Stat(os.Args[1]); err != nil {
			fmt.Fprintln(os.Stderr, "the licence has expired, for key", os.Getenv("API_KEY"), "at postgres://app:hunter@db/x")
			os.Exit(1)
		}
		time.Sleep(200 * time.Millisecond)
		newServer().Run(context.Background(), &sdk.StdioTransport{})
	case "scripted":
		serveScripted(os.Args[1:])
	case "fragile":
		serveFragile(os.Args[1], os.Args[2], os.Args[3])
	case "canned":
		serveCanned(os.Args[1])
	}
}

func self() string {
	path, _ := os.Executable()
	return path
}

func child(role string, args ...string) mcp.Server {
	// Under -cover, a child that has nowhere to write its counts complains of that on standard error.
	env := map[string]string{roleVariable: role, "GORACE": "atexit_sleep_ms=0", "GOCOVERDIR": os.Getenv("GOCOVERDIR")}
	return mcp.Server{Name: "s", Command: self(), Args: args, Env: env}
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
	server := sdk.NewServer(&sdk.Implementation{Name: "test", Title: "A test server"}, &sdk.ServerOptions{PageSize: 3, Instructions: "# Usage\n\nAmounts are in tenths of a cent."})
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
	anything := json.RawMessage(`{"type":"object"}`)
	server.AddTool(&sdk.Tool{Name: "build", InputSchema: anything}, build)
	server.AddTool(&sdk.Tool{Name: "greet", InputSchema: anything}, greet)
	for i := range 4 {
		server.AddResource(&sdk.Resource{Name: "note", URI: fmt.Sprint("note://", i)}, readNote)
	}
	server.AddResourceTemplate(&sdk.ResourceTemplate{Name: "any", URITemplate: "note://any/{id}"}, readNote)
	return server
}

func readNote(_ context.Context, r *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: r.Params.URI, Text: "text of " + r.Params.URI}}}, nil
}

func build(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Total: 2, Message: "linking"})
	time.Sleep(50 * time.Millisecond) // a JSON reply would overtake it
	return text("built"), nil
}

// greet asks for a name, in whichever way the protocol's version has.
func greet(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	if answer, ok := r.Params.InputResponses["name"].(*sdk.ElicitResult); ok {
		return text(fmt.Sprint(answer.Action, " ", answer.Content["greeting"], " ", answer.Content["name"])), nil
	}
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{"name": &sdk.ElicitParams{
		Message:         "Who is " + string(r.Params.Arguments),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"},"greeting":{"type":"string","default":"hello"}}}`),
	}}}, nil
}

func appendLine(path, line string) {
	file, _ := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	defer file.Close()
	fmt.Fprintln(file, line)
}

func countLines(path string) int {
	content, _ := os.ReadFile(path)
	return strings.Count(string(content), "\n")
}
