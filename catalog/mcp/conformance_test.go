package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/mcp"
	"github.com/codemode/codemode/internal/testkit/npmtest"
)

// TestConformance runs the protocol's own suite, which starts this binary as the client of each scenario.
func TestConformance(t *testing.T) {
	suite := npmtest.Path(t, "@modelcontextprotocol/conformance/dist/index.js")
	for _, selection := range []string{"--suite all", "--requirements 2026-07-28"} {
		t.Run(selection, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), npmtest.Node(t), slices.Concat([]string{"--import", keepToLoopback, suite, "client",
				"--command", self(), "--timeout", "120000", "--expected-failures", "testdata/conformance_baseline.yml"}, strings.Fields(selection))...)
			cmd.Env = append(os.Environ(), roleVariable+"=conformance", "GORACE=atexit_sleep_ms=0", "NO_COLOR=1")
			output, err := cmd.CombinedOutput()
			_, summary, _ := strings.Cut(string(output), "SUMMARY")
			if err != nil || !strings.Contains(summary, "auth/scope-step-up") {
				t.Fatalf("%v\n%s", err, output)
			}
			t.Log(summary)
		})
	}
}

// keepToLoopback makes the suite's servers, which would listen on every interface, take only that one.
// A bound handle, unlike an address, gives a server its port at once, as the suite expects.
const keepToLoopback = `data:text/javascript,
import net from "node:net";
const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, ...rest) {
	return listen.call(this, net._createServerHandle("127.0.0.1", port, 4), rest.find((r) => typeof r === "function"));
};
`

// A scenario is what the suite tells its client.
type scenario struct {
	name         string
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	ToolCalls    []toolCall
}

type toolCall struct {
	Name      string
	Arguments json.RawMessage
}

// playScenario uses a server as a person with cmrepl would: it calls the tools, and signs in when told to.
func playScenario(address string) error {
	const maxSignIns = 3
	s := scenario{name: os.Getenv("MCP_CONFORMANCE_SCENARIO")}
	json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &s)
	server := mcp.Server{Name: "s", URL: address, OAuth: mcp.OAuth{
		ClientID: s.ClientID, ClientSecret: s.ClientSecret, ClientCredentials: strings.Contains(s.name, "client-credentials"),
		ClientMetadataURL: "https://conformance-test.local/client-metadata.json", RedirectURL: "http://localhost:3000/callback",
	}}
	options := mcp.Options{Tokens: new(memoryTokens), Elicitation: true, HTTPTransport: loopbackOnly}
	err := s.useTools(server, options)
	for i := 0; i < maxSignIns && errors.Is(err, mcp.ErrSignIn); i++ {
		if err := mcp.Login(context.Background(), server, options, consent); err != nil {
			return err
		}
		err = s.useTools(server, options)
	}
	return err
}

var loopbackOnly = &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, _ := net.SplitHostPort(address)
	if host != "localhost" && host != "127.0.0.1" {
		return nil, fmt.Errorf("the test does not reach %s", host)
	}
	return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+port)
}}

// consent is a browser whose user agrees at once.
func consent(ctx context.Context, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := loopbackOnly.RoundTrip(request)
	if err != nil {
		return "", err
	}
	response.Body.Close()
	return response.Header.Get("Location"), nil
}

func (s scenario) useTools(server mcp.Server, options mcp.Options) error {
	servers, tools := open(options, server)
	defer servers.Close()
	if err := errors.Join(servers.Failures()...); err != nil {
		return err
	}
	ctx := mcp.WithAsker(context.Background(), func(context.Context, string, *sdk.ElicitParams) (*sdk.ElicitResult, error) {
		return &sdk.ElicitResult{Action: "accept"}, nil
	})
	for _, call := range s.calls(tools.Snapshot()) {
		if _, err := invoke(ctx, tools, call.Name, string(call.Arguments)); err != nil {
			return fmt.Errorf("%s: %w", call.Name, err)
		}
	}
	return nil
}

func (s scenario) calls(tools catalog.View) []toolCall {
	if s.ToolCalls != nil {
		return s.ToolCalls
	}
	var calls []toolCall
	for tool := range tools.Tools() {
		name, input := strings.TrimPrefix(tool.Path(), "s."), "{}"
		switch {
		case name == "add_numbers":
			input = `{"a": 5, "b": 3}`
		case name == "$readResource":
			input = `{"uri": "file:///path/to/file%20name.txt"}`
		case name == "json_schema_echo":
			input = fmt.Sprintf(`{"schema": %s}`, tools.Find("s.json_schema_2020_12_tool").InputSchema())
		case s.name == "http-invalid-tool-headers":
			input = `{"region": "us-west1"}`
		}
		calls = append(calls, toolCall{name, json.RawMessage(input)})
	}
	return calls
}
