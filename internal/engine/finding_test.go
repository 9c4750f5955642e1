package engine_test

import (
	"strings"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

func TestSearchIsReadAsTypeScript(t *testing.T) {
	l := newLab(t)
	const signature = "/** Look up an order */\ntools.lab.get_order(input: {\n"
	for _, script := range []string{
		`return search("order")`,
		`return { hits: search("order").items.map((item) => item.signature), n: 1 }`,
		`return describe(lab.get_order)`,
		`console.log("found", search("order"))`,
		`text(search("order").items[0])`,
	} {
		if text := l.run(script).Text(); !strings.Contains(text, signature) {
			t.Errorf("%s shows:\n%s", script, text)
		}
	}
	var page catalog.Page
	if err := l.run(`return search("order")`).Decode(&page); err != nil || page.Items[0].Path != "tools.lab.get_order" {
		t.Errorf("the value is %v: %v", page, err)
	}
	expect(t, l.run(`let n = 0; console.log({ page: search("order"), get x() { n++ } }, { toJSON() { n++ } }); return n`), "0")
}

func TestWrongRootLeadsToTheTool(t *testing.T) {
	l := newLab(t)
	for _, call := range []string{
		"functions.get_order", "functions.lab.get_order", "functions.mcp__lab__get_order", "default_api.lab_get_order",
		"mcp.lab.get-order", "client.tools.lab.get_order", "functions.getOrders",
	} {
		expect(t, l.run("await "+call+"({id: 1})"), "ExecutionFailure", "tools.lab.get_order")
		expect(t, l.run("await "+call+"({id: 1})", codemode.WithoutCheck()), "ExecutionFailure", "tools.lab.get_order")
	}
}

func TestMissingToolIsExplained(t *testing.T) {
	rt := newRuntime(t, codemode.Config{Tools: catalog.Join(catalog.Skip("crm", "its licence has expired"),
		catalog.Namespace("shop", "", catalog.Func("get", "", catalog.ReadOnly, lookup), catalog.Skip("up-load", "it takes a stream")))})
	for script, want := range map[string]string{
		"await tools.crm.get()":      "tools.crm is not available: its licence has expired",
		"await crm.get()":            "its licence has expired",
		"await tools.shop.up_load()": "tools.shop.up_load is not available: it takes a stream",
	} {
		expect(t, rt.Run(t.Context(), script), "UnknownTool", want)
		expect(t, rt.Run(t.Context(), script, codemode.WithoutCheck()), "UnknownTool", want)
	}
}
