package engine_test

import (
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

func savedScripts() (members []catalog.Member) {
	ids, _ := catalog.ParseSchema([]byte(`{"type": "object", "required": ["ids"], "properties": {"ids": {"type": "array"}}}`))
	for name, source := range map[string]string{
		"outer":   "return [input, await tools.scripts.total({ids: [2]}), input]",
		"buy":     "await shop.pay();\nreturn shop.guarded({id: input.id})",
		"pays":    "await shop.get();\nawait shop.pay()",
		"throws":  "const f = () => null.x;\nf()",
		"typo":    "await shop.pay();\nawait shop.gte()",
		"broken":  "\n(",
		"forever": "return tools.scripts.forever()",
		"spin":    "for (;;);",
		"exits":   "exit()",
		"stuck":   "await new Promise(() => {})",
	} {
		members = append(members, catalog.Script(catalog.ScriptSpec{Name: name, Source: source}))
	}
	return append(members, catalog.Script(catalog.ScriptSpec{Name: "total", Description: "Add up rows", Input: ids,
		Source: "let sum = 0;\nfor (const id of input.ids) sum += (await shop.get({id})).n;\nreturn sum"}))
}

func TestSavedScripts(t *testing.T) {
	for _, c := range []struct{ script, want, mention string }{
		{`[search("add up rows").items[0].path, await scripts.total({ids: [4, 5]}), input]`, `["tools.scripts.total",9,"main"] ok ok ok`, ""},
		{`scripts.outer({a: 1})`, `[{"a":1},2,{"a":1}] ok ok ok`, ""},
		{`scripts.total.raw({ids: []})`, `{"data":0} ok`, ""},
		{`scripts.total({id: 1})`, "InvalidToolInput", "ids"},
		{`scripts.total({ids: [], dryRun: true})`, "InvalidToolInput", "dryRun"},
		{`scripts.throws(); return 1`, "ExecutionFailure failed", "Nothing handled"},
		{`scripts.throws().catch((e) => e.stack.includes("f (throws.js:1:22)"))`, "true failed", ""},
		{`scripts.throws()`, "ExecutionFailure failed", "line 1, column 22 of throws.js"},
		{`scripts.typo()`, "ToolFailure failed", "line 2, column 12 of typo.js"},
		{`await scripts.buy(); if (input) nope`, "ExecutionFailure", "nope is not defined"},
		{`scripts.broken()`, "ToolFailure failed", "broken.js"},
		{`scripts.exits()`, "ExecutionFailure failed", "return"},
		{`scripts.forever()`, "ToolCallLimitExceeded cancelled cancelled cancelled cancelled", "forever.js"},
		{`scripts.spin()`, "StepLimitExceeded cancelled", "spin.js"},
		{`scripts.stuck()`, "ExecutionFailure cancelled", "never settle"},
	} {
		inShop(t, c.script, func(t *testing.T, s *shop) {
			journal, result := s.record(c.script, codemode.WithInput("main"), limits(codemode.Limits{Calls: 4, Steps: 1e6}))
			expect(t, result, c.want, c.mention)
			s.expectEffects(0)
			expectReproduced(t, journal, result)
		}, savedScripts()...)
	}
	inShop(t, "gains no authority", func(t *testing.T, s *shop) {
		expect(t, s.run(`scripts.buy()`, askLater, codemode.WithPolicy(codemode.PlanMode)), "ToolDenied failed denied", "line 1, column 12 of buy.js")
		expect(t, s.run(`scripts.total({ids: [1]})`, codemode.WithTools("scripts.*")), "ExecutionFailure failed", "shop is not defined")
	}, savedScripts()...)
	inShop(t, "runs even if nothing awaits it", func(t *testing.T, s *shop) {
		journal, result := s.record(`scripts.pays(); return "done"`)
		expect(t, result, `"done" ok ok ok`)
		s.expectEffects(1)
		expectReproduced(t, journal, result)
	}, savedScripts()...)
	inShop(t, "pauses and goes on", func(t *testing.T, s *shop) {
		journal, paused := s.record(`scripts.buy(input)`, codemode.WithInput(request{ID: 7}))
		expect(t, paused, "Paused pending ok pending")
		expect(t, s.resume(journal, approve(paused.Pending...)...), `{"n":7} ok ok ok`)
		s.expectEffects(2)
	}, savedScripts()...)
	inShop(t, "the check lists what it calls", func(t *testing.T, s *shop) {
		var paths string
		for _, tool := range s.Check(t.Context(), `scripts.outer()`).Tools {
			paths += tool.Path() + " "
		}
		if paths != "scripts.outer scripts.total shop.get " {
			t.Errorf("got %s", paths)
		}
	}, savedScripts()...)
}
