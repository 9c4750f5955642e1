//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestGatewayRefusesWhatItDoesNotDeclare(t *testing.T) {
	c := serveHTTP(t).connect(t, nil)
	_, prompts := c.ListPrompts(t.Context(), nil)
	_, resources := c.ListResources(t.Context(), nil)
	if prompts == nil || resources == nil {
		t.Errorf("prompts: %v; resources: %v", prompts, resources)
	}
}

func TestDirectToolsPassThePipeline(t *testing.T) {
	overEachTransport(t, func(t *testing.T, shop *shop, serve func(...string) *served) {
		audit, questions := filepath.Join(t.TempDir(), "audit.jsonl"), make(chan string, 10)
		c := serve("--direct", "shop.echo", "--direct", "shop.ord*", "--audit", audit).connect(t,
			person(t, questions, &mcp.ElicitResult{Action: "decline"}, &mcp.ElicitResult{Action: "accept"}))
		list, err := c.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		var offered []string
		for _, tool := range list.Tools {
			offered = append(offered, fmt.Sprint(tool.Name, " ", tool.Annotations.ReadOnlyHint))
		}
		if diff := cmp.Diff(args("execute false", "shop_echo true", "shop_order false"), offered); diff != "" {
			t.Error(diff)
		}
		const awkward = `{"__proto__":"\"); throw 1 // ` + "`${" + `","id":9007199254740993}`
		for _, call := range []struct{ name, input, want string }{
			{"shop_echo", awkward, awkward},
			{"shop_echo", "null", "{}"},
			{"shop_order", `{"n":1}`, "error: ToolDenied"},
			{"shop_order", `{"n":2}`, "ordered"},
		} {
			got := c.call(t.Context(), &mcp.CallToolParams{Name: call.name, Arguments: json.RawMessage(call.input)})
			if !strings.HasPrefix(got, call.want) || strings.Contains(got, "(input)") {
				t.Errorf("%+v: got %s", call, got)
			}
		}
		lines, _ := os.ReadFile(audit)
		if orders := shop.ordered(); !cmp.Equal(orders, args(`{"n":2}`)) || strings.Count(string(lines), `"type":"call"`) != 4 {
			t.Errorf("ordered %v, and audited\n%s", orders, lines)
		}
	})
}

func TestACallByNameGetsTheScriptToWrite(t *testing.T) {
	shop := startShop(t)
	c := serveHTTP(t, shop.flags("--allow", "shop.*", "--deny", "shop.refuse")...).connect(t, nil)
	for name, want := range map[string]string{
		"shop.order":       "return await tools.shop.order({\"n\":1})",
		"tools.shop.order": "return await tools.shop.order({\"n\":1})",
		"mcp__shop__order": "return await tools.shop.order({\"n\":1})",
		"slow-order":       "return await tools.shop.slow_order({\"n\":1})",
		"shop.refuse":      `return search("shop.refuse")`,
	} {
		got := c.call(t.Context(), &mcp.CallToolParams{Name: name, Arguments: map[string]int{"n": 1}})
		var advised struct{ Code string }
		_, arguments, _ := strings.Cut(got, "all execute with ")
		if json.Unmarshal([]byte(arguments), &advised) != nil || advised.Code != want || !strings.HasPrefix(got, "error: UnknownTool") {
			t.Errorf("%s: %s", name, got)
		}
	}
	if orders := shop.ordered(); len(orders) > 0 {
		t.Errorf("ordered %v", orders)
	}
}

func TestAToolCanBeAllowedForASession(t *testing.T) {
	s, questions := serveHTTP(t, startShop(t).flags()...), make(chan string, 10)
	forSession, decline := &mcp.ElicitResult{Action: "accept", Content: map[string]any{"session": true}}, &mcp.ElicitResult{Action: "decline"}
	c := s.connect(t, person(t, questions, forSession, decline))
	c.expect(`await shop.order()`, "ordered")
	c.expect(`await shop.order()`, "ordered")
	c.expect(`await shop.slow_order()`, "error: ToolDenied")
	s.connect(t, person(t, questions, decline)).expect(`await shop.order()`, "error: ToolDenied")

	s.version = sessionless // whose clients cannot be told apart
	c = s.connect(t, person(t, questions, forSession, decline))
	c.expect(`await shop.order()`, "ordered")
	c.expect(`await shop.order()`, "error: ToolDenied")
}
