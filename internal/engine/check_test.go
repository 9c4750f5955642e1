package engine_test

import (
	"strings"
	"testing"

	"github.com/codemode/codemode/boundary"
)

func TestCheckFinds(t *testing.T) {
	l := newLab(t)
	for script, want := range map[string]boundary.Kind{
		`let a = ;`:                      boundary.ParseError,
		`return resuls`:                  boundary.ExecutionFailure,
		`total = 1`:                      boundary.ExecutionFailure,
		`[1].map((n) => n + nope)`:       boundary.ExecutionFailure,
		`typeof fetch; nope()`:           boundary.ExecutionFailure,
		`try {} catch { nope }`:          boundary.ExecutionFailure,
		`await tools.lob.echo()`:         boundary.UnknownTool,
		`await lab["ech"]()`:             boundary.UnknownTool,
		`await tools.lab()`:              boundary.UnknownTool,
		`if (1) await lab.ech()`:         boundary.UnknownTool,
		`lab.ech().catch(() => 0)`:       boundary.UnknownTool,
		`await lab.get_order()`:          boundary.InvalidToolInput,
		"lab.get_order({id: `1`})":       boundary.InvalidToolInput,
		`lab.get_order({id: -1.5})`:      boundary.InvalidToolInput,
		`lab.get_order({di: 1 + 1})`:     boundary.InvalidToolInput,
		`lab.wait({ms: 1 + 1, text: 5})`: boundary.InvalidToolInput,
		`lab.get_order({id: [1 + 1]})`:   boundary.InvalidToolInput,
		`async () => { lab.ech() }`:      boundary.UnknownTool,
		`Promise.race([lab.x()])`:        boundary.UnknownTool,

		`try { await lab.echo() } catch {}; [1].map(() => lab.ech())`: boundary.UnknownTool,
	} {
		result := l.run("await lab.write();\n" + script)
		if result.OK() || result.Error.Kind != want || len(result.ToolCalls) > 0 || result.Error.Location.Line != 2 {
			t.Errorf("%s: want %s before any call, got %s", script, want, result.Text())
		}
	}
}

func TestUnknownNameThatMayNeverRun(t *testing.T) {
	l := newLab(t)
	const unreached = "\nfunction title() { return document.title }\nif (Date.now() < 0) window.close()"
	for script, stops := range map[string]bool{
		"1" + unreached:                                         false,
		"await lab.echo()" + unreached:                          false,
		"await lab.write()" + unreached:                         true,
		`await lab["ec" + "ho"]()` + unreached:                  true,
		"await lab.echo(); document.title":                      true,
		"async () => { await lab.echo(); document.title }":      true,
		"await lab.echo(); if (Date.now() < 0) await lab.ech()": true,
	} {
		if result := l.run(script); result.OK() == stops || stops && len(result.ToolCalls) > 0 {
			t.Errorf("%s: stopping is %v, but got %s", script, stops, result.Text())
		}
	}
}

func TestUnknownToolInAllSettledIsOneRejection(t *testing.T) {
	l := newLab(t)
	const script = `(await Promise.allSettled([lab.ech(), tools.lob.echo(), lab.echo()])).map((r) => r.reason?.kind ?? r.status).join()`
	expect(t, l.run(script), `"UnknownTool,UnknownTool,fulfilled" ok`, "does not exist", "tools.lab.echo")
	expect(t, l.run(`await Promise.allSettled([JSON.parse("{")])`), "ExecutionFailure", "SyntaxError")
	expect(t, l.run(`await Promise.allSettled([lab.write(), lab.echo(nope)])`), "ExecutionFailure", "nope")
}

func TestSignalForAToolIsNotIgnoredInSilence(t *testing.T) {
	expect(t, newLab(t).run(`await lab.echo({}, { signal: AbortSignal.abort() }); 1`), "1 ok", "cannot stop the call")
}

func TestCheckRaisesNoFalseAlarm(t *testing.T) {
	l := newLab(t)
	for _, script := range []string{
		`typeof nope === "undefined" || nope()`,
		`if (typeof window === "undefined") return; document.title`,
		`if ("nope" in lab) await lab.nope()`,
		`if (tools.other) await tools.other.x()`,
		`tools.other?.a.b(); lab.nope?.(nope)`,
		`const { nope } = lab, other = lab.other`,
		`try { nope; await lab.nope() } catch {}`,
		`const f = () => lab.nope(); try { f() } catch {}`,
		`const f = async () => nope; await f().catch(() => {})`,
		`await lab.get_order({}).catch(() => {})`,
		`await lab.get_order({}).then(null, () => {})`,
		`await Promise.allSettled([lab.get_order({})])`,
		`const p = lab.get_order({}); try { await p } catch {}`,
		`const o = { get x() { return nope } }; try { o.x } catch {}`,
		`const id = 1; await lab.get_order({ id, ...{} })`,
		`await lab.get_order({ id: "a", id: 1 })`,
		`await lab.get_order({ id: 0 + 1, extra: undefined })`,
		`await lab.get_order({ ["i" + "d"]: 1 })`,
		`await lab.get_order({ id: "a", toJSON: () => ({ id: 1 }) })`,
		`const tools = { x() {} }, lab = tools; lab.x(); tools.x()`,
		`globalThis.made = 1; made`,
		`await lab.echo.call(null, 1); tools.$codemode.search("x")`,
		`class A { #x = 1; m() { return [this.#x, #x in this, new.target, arguments] } }; new A().m().length`,
	} {
		if result := l.run(script); !result.OK() {
			t.Errorf("%s: %s", script, result.Text())
		}
	}
}

func TestOtherSpellingsLeadToTheTool(t *testing.T) {
	l := newLab(t)
	for script, want := range map[string]string{
		`get_order({id: 1})`:                      "Did you mean tools.lab.get_order?",
		`getOrder({id: 1})`:                       "Did you mean tools.lab.get_order?",
		`tools.lab.get-order({id: 1})`:            "Did you mean tools.lab.get_order?",
		`lab_get_order({id: 1})`:                  "Did you mean tools.lab.get_order?",
		`mcp__lab__get_order({id: 1})`:            "Did you mean tools.lab.get_order?",
		`describe('tools.lab["get-order"]').path`: "tools.lab.get_order",
		`describe("lab['get_order']").path`:       "tools.lab.get_order",
		`return tools.lab`:                        "tools.lab has: echo",
	} {
		if got := l.run(script); !strings.Contains(got.Text(), want) || strings.HasPrefix(script, "describe") && !got.OK() {
			t.Errorf("%s: %s", script, got.Text())
		}
	}
}

func TestCheckListsTools(t *testing.T) {
	l := newLab(t)
	for script, want := range map[string]string{
		`1`:                                   "",
		`lab.write(); lab.get_order; lab.x()`: "lab.get-order lab.write",
		`const name = "x"; lab[name]()`:       "lab.echo lab.echo-cbor lab.get-order lab.misbehave lab.single lab.wait lab.write",
	} {
		var paths []string
		for _, tool := range l.Check(t.Context(), script).Tools {
			paths = append(paths, tool.Path())
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%s: got %q", script, got)
		}
	}
	if problems := l.Check(t.Context(), "a;\nlab.b();\nc").Problems; len(problems) != 3 || len(l.written) > 0 {
		t.Errorf("got %v", problems)
	}
}

func TestALogicalAssignmentMayNeverRun(t *testing.T) {
	l := newLab(t)
	expect(t, l.run(`let root = 1; root ??= window; root`), "1")
	expect(t, l.run(`await lab.write(); let root = 1; root ??= window`), "ExecutionFailure")
}
