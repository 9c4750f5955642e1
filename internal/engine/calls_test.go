package engine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

// inLab runs a test on a fake clock. It fails if a goroutine outlives the test.
func inLab(t *testing.T, name string, test func(*testing.T, *lab)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, newLab(t)) }) })
}

func TestCalls(t *testing.T) {
	for _, c := range []struct{ name, script, want, mention string }{
		{"spellings", `[await tools.lab["get-order"]({id: 1}), await lab.get_order({id: 1})].length + +(lab === tools.lab)`, "3 ok ok", ""},
		{"no argument", `lab.echo()`, "{} ok", ""},
		{"input is copied at the call", `const o = {n: 1}, p = lab.echo(o); o.n = 2; return p`, `{"n":1} ok`, ""},
		{"promises in input", `const o = {n: [1], p: lab.wait({ms: 5})}, p = lab.echo(o); o.n[0] = 2; return p`, `{"n":[1],"p":5} ok ok`, ""},
		{"a rejection in input", `lab.echo({p: lab.get_order({id: 9})})`, "ToolFailure failed failed", "no order 9"},
		{"NaN in input", `lab.echo({a: [0 / 0]})`, "InvalidDataValue failed", "input.a[0] is NaN"},
		{"a rounded id", `lab.get_order({id: 2 ** 60})`, "InvalidToolInput failed", "BigInt"},
		{"a large Number elsewhere", `(await lab.echo({n: 1e300})).n`, "1e+300 ok", ""},
		{"CBOR", `const r = await lab.echo_cbor({z: new Uint8Array([1, 2]), a: [-1.5, -300, null, true, "é", 2n ** 70n, -(2n ** 60n)], u: undefined, m: new Map([["k", [{x: 1}, {x: 2}, {y: 3}]]])});
			return [r.z instanceof Uint8Array, r]`,
			`[true,{"z":"AQI=","a":[-1.5,-300,null,true,"é",1180591620717411303424,-1152921504606846976],"m":{"k":[{"x":1},{"x":2},{"y":3}]}}] ok`, ""},
		{"a computed unknown tool", `const name = "ech"; await tools.lab[name]()`, "UnknownTool", "tools.lab.echo"},
		{"a caught unknown namespace", `try { await tools.lob.echo() } catch (e) { return e.kind }`, `"UnknownTool"`, ""},
		{"probing", `[typeof tools.lab.nope, "echo" in lab, tools.nope?.x ?? 0, Object.keys(await tools)]`, `["undefined",true,0,["lab"]]`, ""},
		{"an unreadable reply", `lab.misbehave("garbage")`, "InvalidToolOutput failed", "JSON"},
		{"a deep reply", `lab.misbehave("deep")`, "InvalidToolOutput failed", "256"},
		{"a tool that ends its goroutine", `await lab.misbehave("goexit").catch(() => {}); return lab.echo()`, "{} failed ok", ""},
		{"search and describe", `[search("order").items[0].path, describe(lab.get_order).path, search({limit: 1}).next.offset]`,
			`["tools.lab.get_order","tools.lab.get_order",1]`, ""},
	} {
		inLab(t, c.name, func(t *testing.T, l *lab) { expect(t, l.run(c.script), c.want, c.mention) })
	}
}

func TestEndings(t *testing.T) {
	const sleep = `const sleep = (ms) => new Promise((done) => setTimeout(() => done(), ms));`
	for _, c := range []struct{ name, script, want, written, mention string }{
		{"a parked function goes on", `(async () => { await lab.wait({ms: 9}); await lab.write({text: "a"}) })(); return 1`, "1 ok ok", "a", ""},
		{"but the value is taken at the return", `const rows = []; [1].forEach(async (ms) => rows.push(await lab.wait({ms}))); return rows`, "[] ok", "", "forEach"},
		{"a function parked on a timer goes on", sleep + `sleep(9).then(() => lab.write({text: "a"})); return 1`, "1 ok", "a", ""},
		{"queued writes are made", `for (const text of "abc") lab.write({text, ms: text.charCodeAt(0)}); return 1`, "1 ok ok ok", "abc", ""},
		{"the loser of a race is cancelled", `Promise.race([lab.wait({ms: 1}), lab.wait({ms: 9e6})])`, "1 ok cancelled", "", ""},
		{"unless it writes", `Promise.race([lab.wait({ms: 1}), lab.write({ms: 50, text: "a"})])`, "1 ok ok", "a", ""},
		{"so is a timer", sleep + `return Promise.race([lab.wait({ms: 1}), sleep(9e6)])`, "1 ok", "", "timer"},
		{"an interval that nothing awaits", `setInterval(() => lab.write(), 5); return 1`, "1", "", "timer"},
		{"an unhandled read", `lab.get_order({id: 9}); await lab.wait({ms: 1}); return 1`, "1 failed ok", "", "Unhandled rejection"},
		{"an unhandled write", `(async () => { await lab.write({text: "refuse"}) })(); return 1`, "ToolFailure failed", "", "refused"},
		{"a throw lets writes finish but starts none", `for (const text of "abc") lab.write({text, ms: text.charCodeAt(0)}); throw 1`,
			"ExecutionFailure ok ok cancelled", "ab", "lab.write 2 ok"},
		{"no call after a throw", `Promise.resolve().then(() => lab.write()); throw 1`, "ExecutionFailure", "", ""},
		{"exit", `lab.write({text: "a", ms: 5}); try { exit() } finally { lab.write({text: "b"}) }`, "ok", "a", ""},
		{"exit hides no failed write", `lab.write({text: "refuse", ms: 5}); exit()`, "ToolFailure failed", "", ""},
		{"the deadline", `await Promise.all([lab.wait({ms: 9e6}), lab.write({ms: 9e6})])`, "TimeoutExceeded cancelled unknown", "", ""},
		{"a throw in a timer", `setTimeout(() => null.x, 1); await lab.wait({ms: 9})`, "ExecutionFailure cancelled", "", "TypeError"},
		{"timers in order", `const seen = []; clearTimeout(setTimeout(() => seen.push("no"), 2)); setTimeout((x) => seen.push(x), 15, "late");
			await new Promise((done) => { const id = setInterval(() => seen.push(0) > 2 && done(clearInterval(id)), 10) }); return seen`, `[0,"late",0]`, "", ""},
		{"the call limit", `for (;;) try { await lab.echo() } catch {}`, "ToolCallLimitExceeded ok ok ok", "", ""},
		{"the options line lowers", "// @options: {\"timeout_ms\": 5}\nlab.wait({ms: 9})", "TimeoutExceeded cancelled", "", "5ms"},
		{"and cannot raise", "// @options: {\"timeout_ms\": 1e12}\nlab.wait({ms: 9e6})", "TimeoutExceeded cancelled", "", "1s"},
		{"an option of the wrong type", "// @options: {\"timeout_ms\": \"5\"}\n1", "ParseError", "", "timeout_ms is a number"},
		{"a mistyped option", "// @options: {\"timeout\": 5}\n1", "ParseError", "", "timeout_ms"},
	} {
		inLab(t, c.name, func(t *testing.T, l *lab) {
			began := time.Now()
			expect(t, l.run(c.script, limits(codemode.Limits{Concurrency: 2, Calls: 3, Timeout: time.Second})), c.want, c.mention)
			synctest.Wait()
			if written := strings.Join(l.written, ""); written != c.written || time.Since(began) > time.Second {
				t.Errorf("wrote %q in %v, want %q", written, time.Since(began), c.written)
			}
		})
	}
}

func TestPipeline(t *testing.T) {
	inLab(t, "concurrency", func(t *testing.T, l *lab) {
		result := l.run(`await Promise.all(Array.from({length: 9}, () => lab.wait({ms: 5})))`, limits(codemode.Limits{Concurrency: 4}))
		if l.peak != 4 || result.Usage.Cost != 4.5 || result.Usage.ToolOutputBytes != 9 || result.ToolCalls[8].DurationMS != 5 {
			t.Errorf("peak %d, %+v", l.peak, result)
		}
	})
	inLab(t, "sequential", func(t *testing.T, l *lab) {
		expect(t, l.run(`Promise.all([3, 2, 1].map((ms) => lab.single({ms})))`), "[3,2,1] ok ok ok")
		if l.peak != 1 {
			t.Errorf("%d calls overlapped", l.peak)
		}
	})
	for _, tool := range []string{"wait", "single"} {
		inLab(t, "the loser of a race gives up its place to "+tool, func(t *testing.T, l *lab) {
			script := fmt.Sprintf(`const lose = (ms) => Promise.race([lab.%s({ms}), new Promise((r) => setTimeout(r, 5))]); await lose(9e6); await lose(9e6); lab.%[1]s({ms: 1})`, tool)
			expect(t, l.run(script, limits(codemode.Limits{Concurrency: 2})), "1 cancelled cancelled ok")
			if l.peak > 2 {
				t.Errorf("%d calls overlapped", l.peak)
			}
		})
	}
	inLab(t, "and is made again if the script comes back for it", func(t *testing.T, l *lab) {
		const script = `const slow = lab.wait({ms: 50}); await Promise.race([slow, 0]); [await lab.wait({ms: 1}), await slow]`
		journal, result := l.record(script, limits(codemode.Limits{Concurrency: 1}))
		expect(t, result, "[1,50] ok ok")
		expectReproduced(t, journal, result)
	})
	inLab(t, "secrets go to the log", func(t *testing.T, l *lab) {
		for _, how := range []string{"panic", "error"} {
			l.log.Reset()
			result := l.run(fmt.Sprintf("lab.misbehave(%q)", how))
			expect(t, result, "ToolFailure failed", "reference")
			_, reference, _ := strings.Cut(strings.TrimSuffix(result.Error.Message, ")"), "reference ")
			if log := l.log.String(); strings.Contains(result.Text(), "secret") || !strings.Contains(log, "secret") || !strings.Contains(log, reference) {
				t.Errorf("result %s\nlog %s", result.Text(), log)
			}
		}
	})
	inLab(t, "queued inputs and replies are memory", func(t *testing.T, l *lab) {
		small := limits(codemode.Limits{Memory: 2 << 20, Concurrency: 1})
		queued := l.run(`const text = "x".repeat(2e5); for (let i = 0; i < 50; i++) lab.wait({ms: 9, text})`, small)
		if queued.OK() || queued.Error.Kind != boundary.MemoryLimitExceeded {
			t.Errorf("got %s", queued.Text())
		}
		expect(t, l.run(`lab.misbehave("huge")`, small), "MemoryLimitExceeded ok")
	})
	inLab(t, "cancellation", func(t *testing.T, l *lab) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		expect(t, l.Run(ctx, `Promise.all([lab.wait({ms: 9e3}), lab.write({ms: 2e3})])`), "Cancelled cancelled ok")
	})
	inLab(t, "the record is capped and the observer is not", func(t *testing.T, l *lab) {
		started, ended := 0, 0
		result := l.run(`await lab.echo("x".repeat(9000)); for (let i = 0; i < 299; i++) await lab.echo("y".repeat(998))`,
			codemode.WithObserver(codemode.Observer{CallStarted: func(codemode.Call) { started++ }, CallEnded: func(codemode.Call) { ended++ }}))
		calls := result.ToolCalls
		if len(calls) != 256 || result.OmittedCalls != 44 || started != 300 || ended != 300 ||
			calls[0].OmittedInputBytes != 9002 || len(calls[32].Input) != 1000 || calls[33].Input != nil {
			t.Errorf("%d records, %d omitted, %d started, %d ended", len(calls), result.OmittedCalls, started, ended)
		}
	})
	inLab(t, "narrowing", func(t *testing.T, l *lab) {
		only := codemode.WithTools("lab.echo*")
		expect(t, l.run(`Object.keys(lab)`, only), `["echo","echo-cbor"]`)
		expect(t, l.run(`lab.echo_cbor; tools.$codemode; [Object.keys(tools), Object.keys(lab)]`, only), `[["lab"],["echo","echo-cbor"]]`)
		expect(t, l.run(`lab.write()`, only), "UnknownTool")
	})
}

func TestApproval(t *testing.T) {
	inLab(t, "no approver", func(t *testing.T, l *lab) {
		expect(t, l.run(`lab.guarded()`), "UnknownTool")
		expect(t, l.run(`lab.echo()`, codemode.WithPolicy(func(context.Context, codemode.Call) codemode.Decision { return codemode.Ask() })), "ToolDenied denied")
	})
	inLab(t, "the wait is not run time", func(t *testing.T, l *lab) {
		approver := codemode.WithApprover(func(_ context.Context, call codemode.Call) codemode.Decision {
			time.Sleep(time.Hour)
			if string(call.Input) == `{"text":"b"}` {
				return codemode.Deny("not b")
			}
			return codemode.Allow()
		})
		result := l.run(`Promise.allSettled([..."ab"].map((text) => lab.guarded({text}))).then((all) => all.map((r) => r.value ?? r.reason.message))`, approver)
		expect(t, result, `["done","The call to lab.guarded was denied: not b"] ok denied`)
	})
	inLab(t, "a later policy cannot loosen an earlier one", func(t *testing.T, l *lab) {
		allow := codemode.WithPolicy(func(context.Context, codemode.Call) codemode.Decision { return codemode.Allow() })
		expect(t, l.run(`lab.write()`, codemode.WithPolicy(codemode.PlanMode), allow), "ToolDenied denied")
	})
	inLab(t, "a hook that panics denies", func(t *testing.T, l *lab) {
		broken := func(context.Context, codemode.Call) codemode.Decision { panic("secret") }
		expect(t, l.run(`lab.echo()`, codemode.WithPolicy(broken)), "ToolDenied denied")
		expect(t, l.run(`lab.guarded()`, codemode.WithApprover(broken)), "ToolDenied denied")
	})
}
