package engine_test

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// everything touches all that runs share: built-ins and their shapes, lazy tables, the
// catalog's index and schemas. It makes enough garbage to have its heap walked.
const everything = `
const id = %d, seen = [];
await lab.wait({ms: 1});
class Late extends RangeError { #id = id; get id() { return this.#id } }
for (const attempt of [() => Array.prototype.id = id, () => Object.freeze(Math).id = id, () => Object.setPrototypeOf(JSON, null), () => [].lenght(), () => { throw new Late("late") }]) {
	try { attempt() } catch (e) { seen.push(e.name, e.stack, e.id) }
}
seen.push(globalThis.mine, load("mine"));
globalThis.mine = id; store("mine", id);
const weak = new WeakMap([[Object.prototype, id], [Symbol.iterator, id]]), roots = [Object, Math, Intl, tools, Symbol.for("id"), /a/, [].values()];
for (let i = 0; i < 40; i++) weak.set(roots, {["k" + i]: "garbage".repeat(2000) + i});
seen.push(weak.get(Object.prototype), ("Σ" + id).replace(/(?<c>\p{Script=Greek})/giu, "$<c>é").toUpperCase().normalize("NFD"),
	["b", "Ä", "a10"].sort(new Intl.Collator("en", {numeric: true}).compare), "é".localeCompare("f"),
	id.toLocaleString("en-US", {style: "currency", currency: "EUR", currencyDisplay: "name"}),
	new Date(id * 864e5).toLocaleString("en-US", {timeZone: "Europe/Paris", timeZoneName: "long"}), Date.parse("Jan 5 2001 10:00 GMT"),
	new URL("http://é.example/?id=" + id).href, BigInt(id) ** 30n, JSON.parse('[{"a": 1}, {"a": 2}]'), structuredClone(new Set([id])),
	await Array.fromAsync((async function* () { yield id })()), search("order").items[0].signature, describe("lab").path,
	await lab.echo_cbor({id}), await lab.get_order({id: String(id)}).catch((e) => e.message));
console.log(roots, new Map([[id, seen]]));
if (id %% 10 === 0) for (const kept = [];;) kept.push("kept".repeat(999) + id);
return seen`

// liveHeap collects twice, because a sync.Pool keeps its contents through one collection.
func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// The fake clock stands still until all the runs are waiting, so they truly overlap, and
// the test fails if a goroutine is left when it ends.
func TestAThousandRunsAtOnce(t *testing.T) {
	const runs = 1000
	inLab(t, "share nothing and leave nothing", func(t *testing.T, l *lab) {
		run := func(id int) *codemode.Result {
			return l.run(fmt.Sprintf(everything, id), limits(codemode.Limits{Memory: 400 << 10}), codemode.WithoutCheck())
		}
		wave := func() []*codemode.Result {
			results := make([]*codemode.Result, runs)
			var group sync.WaitGroup
			for id := range results {
				group.Go(func() { results[id] = run(id) })
			}
			group.Wait()
			return results
		}
		// The first wave races to build the lazy tables.
		results := wave()
		for id := 0; id < runs; id += 37 {
			if alone := run(id); results[id].Text() != alone.Text() || results[id].Usage != alone.Usage {
				t.Fatalf("among others: %+v %s\nalone: %+v %s", results[id].Usage, results[id].Text(), alone.Usage, alone.Text())
			}
		}
		for id, result := range results {
			if runaway := id%10 == 0; result.OK() == runaway || runaway && result.Error.Kind != boundary.MemoryLimitExceeded {
				t.Fatalf("run %d: %s", id, result.Text())
			}
		}
		before := liveHeap()
		wave()
		// One run's heap is more than this. The slack is for Go's own list of spare goroutines.
		if retained := liveHeap() - before; retained > runs*300 {
			t.Errorf("%d runs retain %d bytes", runs, retained)
		}
		runtime.KeepAlive(l)
		if l.peak != runs {
			t.Errorf("only %d runs overlapped", l.peak)
		}
	})
}

func badTools() catalog.Member {
	tool := func(name string, effect boundary.Effect, handler boundary.Handler) catalog.Member {
		return catalog.Raw(catalog.Spec{Name: name, Effect: effect, Handler: handler}, catalog.Sequential)
	}
	deaf := func(context.Context, boundary.Data) (boundary.Data, error) {
		time.Sleep(time.Hour)
		return boundary.Data{Bytes: []byte(`"late"`)}, nil
	}
	return catalog.Namespace("bad", "",
		tool("misbehave", catalog.ReadOnly, misbehave),
		tool("deaf", catalog.ReadOnly, deaf),
		tool("deafWrite", catalog.Writes, deaf),
		tool("latePanic", catalog.ReadOnly, func(context.Context, boundary.Data) (boundary.Data, error) {
			time.Sleep(time.Hour)
			panic("late")
		}),
		catalog.Func("healthy", "", catalog.ReadOnly, func(_ context.Context, p pause) (string, error) {
			time.Sleep(time.Second)
			return p.Text, nil
		}))
}

func TestABadToolCostsOnlyItsOwnRun(t *testing.T) {
	for script, want := range map[string]string{
		`bad.misbehave("panic")`:                    "ToolFailure failed",
		`bad.misbehave("goexit")`:                   "ToolFailure failed",
		`bad.misbehave("huge")`:                     "MemoryLimitExceeded ok",
		`bad.deaf()`:                                "TimeoutExceeded cancelled",
		`bad.deafWrite()`:                           "TimeoutExceeded unknown",
		`bad.latePanic()`:                           "TimeoutExceeded cancelled",
		`Promise.race([bad.deaf(), bad.healthy()])`: `"" cancelled ok`,
	} {
		t.Run(script, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				rt, err := codemode.New(codemode.Config{Tools: badTools(), Logger: slog.New(slog.DiscardHandler),
					Limits: codemode.Limits{Timeout: time.Minute, Memory: 1 << 20}})
				if err != nil {
					t.Fatal(err)
				}
				neighbour := func() { expect(t, rt.Run(t.Context(), `bad.healthy({text: "fine"})`), `"fine" ok`) }
				var group sync.WaitGroup
				group.Go(neighbour)
				start := time.Now()
				result := rt.Run(t.Context(), script)
				if took := time.Since(start); took > time.Minute {
					t.Errorf("the run took %v", took)
				}
				group.Wait()
				neighbour()
				time.Sleep(2 * time.Hour) // what comes late must change nothing
				expect(t, result, want)
				neighbour()
			})
		})
	}
}

// A clock that panics stands in for a bug deep inside a built-in.
func TestABugIsAnInternalErrorWhereverItStrikes(t *testing.T) {
	var log strings.Builder
	rt, err := codemode.New(codemode.Config{Timers: true, Logger: slog.New(slog.NewTextHandler(&log, nil)),
		Environment: codemode.Environment{Now: func() time.Time { panic("secret") }}})
	if err != nil {
		t.Fatal(err)
	}
	session := rt.NewSession()
	for _, script := range []string{
		`try { Date.now() } catch { "caught" } finally { console.log("ran on") }`,
		`[2, 1].sort(() => "a".replace(/a/, Date.now))`,
		`(function* () { yield Date.now() })().next()`,
		`await Promise.resolve().then(Date.now).catch(() => "caught")`,
		`await new Promise(() => setTimeout(Date.now))`,
		`({toJSON: Date.now})`,
	} {
		log.Reset()
		for _, result := range []*codemode.Result{rt.Run(t.Context(), script), session.Run(t.Context(), script)} {
			expect(t, result, "InternalError")
			if strings.Contains(result.Text(), "secret") || len(result.Logs) > 0 || !strings.Contains(log.String(), "secret") {
				t.Errorf("%s\nresult %s\nlog %s", script, result.Text(), &log)
			}
		}
		expect(t, session.Run(t.Context(), `[1, 2].map((n) => n * 2)`), "[2,4]")
	}
}
