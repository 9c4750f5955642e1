package engine_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

var askLater = codemode.WithApprover(codemode.AskLater)

func (l *lab) record(script string, options ...codemode.Option) (*codemode.MemoryJournal, *codemode.Result) {
	journal := new(codemode.MemoryJournal)
	return journal, l.run(script, append([]codemode.Option{codemode.WithJournal(journal), askLater}, options...)...)
}

func (l *lab) resume(journal codemode.Journal, options ...codemode.Option) *codemode.Result {
	return l.Resume(l.t.Context(), journal, options...)
}

func (l *lab) expectWritten(want string) {
	l.t.Helper()
	if written := strings.Join(l.written, ""); written != want {
		l.t.Errorf("wrote %q, want %q", written, want)
	}
}

func approve(pending ...codemode.PendingCall) (options []codemode.Option) {
	for _, call := range pending {
		options = append(options, codemode.WithDecision(call.ID, codemode.Allow()))
	}
	return options
}

func resumeWithoutTools(t *testing.T, journal codemode.Journal) *codemode.Result {
	rt, err := codemode.New(codemode.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return rt.Resume(t.Context(), journal)
}

// expectReproduced checks that a finished journal gives the same result with no tools, and stays as it is.
func expectReproduced(t *testing.T, journal *codemode.MemoryJournal, want *codemode.Result) {
	t.Helper()
	before := journal.Bytes()
	got := resumeWithoutTools(t, journal)
	if own := got.Usage.Own(); own != (boundary.ToolUsage{}) {
		t.Errorf("a replay has spent %+v", own)
	}
	got.Usage.Steps, got.Usage.PeakMemory, got.Usage.Replayed = want.Usage.Steps, want.Usage.PeakMemory, want.Usage.Replayed
	wantJSON, _ := json.MarshalIndent(want, "", " ")
	gotJSON, _ := json.MarshalIndent(got, "", " ")
	if diff := cmp.Diff(string(wantJSON), string(gotJSON)); diff != "" || string(before) != string(journal.Bytes()) {
		t.Errorf("the replay differs, or has changed the journal:\n%.3000s", diff)
	}
}

func TestFinishedJournalsReproduceTheResult(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{"the world", `console.log(Math.random(), crypto.randomUUID(), Date.now(), Object.keys(lab)); await new Promise((r) => setTimeout(r, 7)); text(new Date())`, ""},
		{"the web's clock and chance", `const signal = AbortSignal.timeout(3); text(crypto.getRandomValues(new Int32Array(3))); text(performance.now())
			await new Promise(setImmediate); await new Promise((r) => signal.onabort = r); text(performance.now()); signal.aborted`, "true"},
		{"binary data", `const r = await lab.echo_cbor([Buffer.from("a"), new ArrayBuffer(1), Int8Array.of(-1)]); r.map((x) => x.constructor.name).join()`, `"Uint8Array,Uint8Array,Array" ok`},
		{"helpers", `text(search("order")); text(describe("lab.echo")); try { describe("nope") } catch (e) { text(e.message) } store("k", 1); load("k") + (load("x") ?? lastOutput() ?? 1)`, "2"},
		{"failures", `for (const r of await Promise.allSettled([lab.misbehave("panic"), lab.get_order({id: "" + 1}), lab.get_order({id: 2 ** 60}), lab.misbehave("garbage"), lab.echo(() => 1)])) text(r.reason)`,
			"failed failed failed failed failed"},
		{"CBOR", `(await lab.echo_cbor(new Uint8Array(2))) instanceof Uint8Array`, "true ok"},
		{"a race", `Promise.race([lab.wait({ms: 9e3}), lab.wait({ms: 2}), lab.write({ms: 9})])`, "2 cancelled ok ok"},
		{"a throw", `lab.write({ms: 5}); null.x`, "ExecutionFailure ok"},
		{"exit", `lab.write({ms: 5, text: "refuse"}); exit()`, "ToolFailure failed"},
		{"a promise that never settles", `await new Promise(() => {})`, "ExecutionFailure"},
		{"a syntax error", `(`, "ParseError"},
		{"the options line", "// @options: nope\n1", "ParseError"},
		{"the check", `console.log(1); lab.get_order({id: "x"})`, "InvalidToolInput"},
		{"steps", `await lab.echo(); lab.write({ms: 5}); for (let i = 0; ; i++) if (i % 1000 == 0) console.log(i, Date.now())`, "StepLimitExceeded ok ok"},
		{"memory", `const kept = []; for (;;) kept.push("x".repeat(1e5)), console.log(kept.length)`, "MemoryLimitExceeded"},
		{"calls", `for (;;) console.log(await lab.echo())`, "ToolCallLimitExceeded ok ok ok ok ok"},
		{"time", `console.log("a"); await Promise.all([lab.wait({ms: 9e6}), lab.write({ms: 9e6})])`, "TimeoutExceeded cancelled unknown"},
		{"a limit with a call pending", `lab.guarded(); for (;;);`, "StepLimitExceeded cancelled"},
	} {
		inLab(t, c.name, func(t *testing.T, l *lab) {
			journal, result := l.record(c.script, limits(codemode.Limits{Steps: 1e6, Memory: 1 << 20, Calls: 5, Output: 500}))
			expect(t, result, c.want)
			time.Sleep(time.Hour)
			expectReproduced(t, journal, result)
		})
	}
}

func TestPausing(t *testing.T) {
	const three = `(await Promise.allSettled([lab.write({text: "w", ms: 5}), ...[..."ab"].map((text) => lab.guarded({text}))])).map((r) => r.value ?? r.reason.message)`
	inLab(t, "calls in flight finish and all pending ones are listed", func(t *testing.T, l *lab) {
		journal, paused := l.record(three)
		expect(t, paused, "Paused ok pending pending", "approved: lab.guarded (2 calls)\n")
		if len(paused.Pending) != 2 || string(paused.Pending[1].Input) != `{"text":"b"}` {
			t.Fatalf("pending: %+v", paused.Pending)
		}
		expect(t, l.resume(journal), "Paused ok pending pending")
		expect(t, l.resume(journal, approve(paused.Pending[1])...), "Paused ok pending ok")
		result := l.resume(journal, append(approve(paused.Pending[1]), codemode.WithDecision(paused.Pending[0].ID, codemode.Deny("no")))...)
		expect(t, result, `["done","The call to lab.guarded was denied: no","done"] ok denied ok`)
		l.expectWritten("wb")
		expectReproduced(t, journal, result)
	})
	inLab(t, "an approval is for one call with one input", func(t *testing.T, l *lab) {
		_, other := l.record(three)
		journal, _ := l.record(three)
		expect(t, l.resume(journal, approve(other.Pending...)...), "JournalFailure ok pending pending", "no call with the ID")
		l.expectWritten("ww")
	})
	inLab(t, "the policy has the last word", func(t *testing.T, l *lab) {
		journal, paused := l.record(`lab.guarded()`)
		expect(t, l.resume(journal, append(approve(paused.Pending...), codemode.WithPolicy(codemode.PlanMode))...), "ToolDenied denied")
	})
	for _, ending := range []string{"return 1", "exit()", "throw 1"} {
		inLab(t, ending+" drops no pending call", func(t *testing.T, l *lab) {
			journal, paused := l.record(`lab.guarded({text: "a"}); ` + ending)
			expect(t, paused, "Paused pending")
			expectReproduced(t, journal, l.resume(journal, approve(paused.Pending...)...))
			l.expectWritten("a")
		})
	}
	inLab(t, "a sequential tool keeps its order", func(t *testing.T, l *lab) {
		askFirst := codemode.WithPolicy(func(_ context.Context, call codemode.Call) codemode.Decision {
			if call.Index == 0 {
				return codemode.Ask()
			}
			return codemode.Allow()
		})
		journal, paused := l.record(`const seen = []; await Promise.all([5, 1].map(async (ms) => seen.push(await lab.single({ms})))); seen`, askFirst)
		expect(t, paused, "Paused pending pending")
		expect(t, l.resume(journal, append(approve(paused.Pending[0]), askFirst)...), "[5,1] ok ok")
	})
	inLab(t, "timers stand still", func(t *testing.T, l *lab) {
		journal, paused := l.record(`const seen = []; setTimeout(() => seen.push("first"), 100); await lab.wait({ms: 90}); setTimeout(() => seen.push("second"), 50);
			await lab.guarded(); seen.push("approved"); await lab.wait({ms: 60}); seen`)
		time.Sleep(time.Hour)
		expect(t, l.resume(journal, approve(paused.Pending...)...), `["approved","first","second"] ok ok ok`)
	})
	inLab(t, "state is read as it was and committed once", func(t *testing.T, l *lab) {
		state := codemode.WithState(new(codemode.State))
		l.run(`store("n", 1)`, state)
		journal, paused := l.record(`store("n", load("n") + 1); await lab.guarded(); load("n")`, state)
		l.run(`store("n", 10)`, state)
		expect(t, l.resume(journal, append(approve(paused.Pending...), state)...), "2 ok")
		expect(t, l.run(`store("n", load("n") + 1); load("n")`, state), "3")
		l.resume(journal, state)
		expect(t, l.run(`load("n")`, state), "3")
	})
	inLab(t, "a missing tool leaves the run resumable", func(t *testing.T, l *lab) {
		journal, paused := l.record(`await lab.guarded(); lab.echo()`)
		expect(t, resumeWithoutTools(t, journal), "UnknownTool pending", "not mounted")
		expect(t, l.resume(journal, append(approve(paused.Pending...), codemode.WithTools("lab.guarded"))...), "UnknownTool ok cancelled", "lab.echo")
		expect(t, l.resume(journal), "{} ok ok")
	})
	inLab(t, "so does a limit in the replay", func(t *testing.T, l *lab) {
		journal, paused := l.record(`for (let i = 0; i < 1e5; i++); lab.guarded()`)
		expect(t, l.resume(journal, limits(codemode.Limits{Steps: 1e4})), "StepLimitExceeded", "replay")
		expect(t, l.resume(journal, approve(paused.Pending...)...), `"done" ok`)
	})
	inLab(t, "and cancellation", func(t *testing.T, l *lab) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		journal := new(codemode.MemoryJournal)
		expect(t, l.Run(ctx, `Promise.all([lab.wait({ms: 9e3}), lab.write({ms: 2e3, text: "a"})])`, codemode.WithJournal(journal)), "Cancelled cancelled ok")
		expect(t, l.resume(journal), `[9000,"done"] ok ok`)
		l.expectWritten("a")
	})
	inLab(t, "only a run with a journal can wait", func(t *testing.T, l *lab) {
		expect(t, l.run(`lab.guarded()`, askLater), "ToolDenied denied", "journal")
		expect(t, l.NewSession(codemode.WithJournal(new(codemode.MemoryJournal))).Run(t.Context(), "1"), "JournalFailure")
	})
}

// brittleJournal keeps only what was synced, and fails once it has synced so many times.
type brittleJournal struct {
	codemode.MemoryJournal
	boundary.JournalMedium
	syncsLeft int
	synced    []byte
}

func (j *brittleJournal) Create() (_ boundary.JournalMedium, err error) {
	j.JournalMedium, err = j.MemoryJournal.Create()
	return j, err
}

func (j *brittleJournal) Sync() error {
	j.syncsLeft--
	if j.syncsLeft < 0 {
		return catalog.Failf("the disk is full")
	}
	j.synced = j.Bytes()
	return nil
}

func TestWritesWithNoOutcome(t *testing.T) {
	const script = `await lab.write({text: "a"}).catch((e) => e.message)`
	inLab(t, "a write that cannot be journaled does not start", func(t *testing.T, l *lab) {
		expect(t, l.run(script, codemode.WithJournal(new(brittleJournal))), "JournalFailure cancelled", "the disk is full")
		l.expectWritten("")
	})
	for _, c := range []struct {
		name          string
		recovery      codemode.Recovery
		want, written string
	}{
		{"retry", codemode.Retry(), `"done" ok`, "aa"},
		{"done", codemode.AssumeDone(json.RawMessage(`"so I hear"`)), `"so I hear" ok`, "a"},
		{"failed", codemode.AssumeFailed("lost"), `"lost" failed`, "a"},
	} {
		inLab(t, c.name, func(t *testing.T, l *lab) {
			disk := &brittleJournal{syncsLeft: 1}
			expect(t, l.run(script, codemode.WithJournal(disk)), "JournalFailure ok")
			journal := codemode.LoadJournal(disk.synced)
			paused := l.resume(journal)
			expect(t, paused, "Paused unknown", "may have had")
			expect(t, l.resume(journal, approve(paused.Pending...)...), "Paused unknown")
			result := l.resume(journal, codemode.WithRecovery(paused.Pending[0].ID, c.recovery))
			expect(t, result, c.want)
			l.expectWritten(c.written)
			expectReproduced(t, journal, result)
		})
	}
}

func TestJournalFile(t *testing.T) {
	path, l := filepath.Join(t.TempDir(), "run.cbor"), newLab(t)
	journal := codemode.JournalFile(path)
	expect(t, l.resume(journal), "JournalFailure", "run.cbor")
	expect(t, l.run(`lab.guarded({text: "a"})`, codemode.WithJournal(journal), askLater), "Paused pending")
	expect(t, l.run(`1`, codemode.WithJournal(journal)), "JournalFailure", "never overwritten")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
		t.Errorf("the file is %v, %v", info, err)
	}
	expect(t, l.resume(journal, codemode.WithApprover(func(context.Context, codemode.Call) codemode.Decision {
		expect(t, l.resume(journal), "JournalFailure", "another run")
		return codemode.Allow()
	})), `"done" ok`)
	l.expectWritten("a")
}

func TestJournalKeepsTheZone(t *testing.T) {
	tokyo, _ := time.LoadLocation("Asia/Tokyo")
	for _, zone := range []*time.Location{tokyo, time.FixedZone("ship", 5400)} {
		rt, _ := codemode.New(codemode.Config{Environment: codemode.Environment{Zone: zone}})
		journal := new(codemode.MemoryJournal)
		expectReproduced(t, journal, rt.Run(t.Context(), `new Date(0).toString()`, codemode.WithJournal(journal)))
	}
}

func TestRepetitionTakesNoRoomInAJournal(t *testing.T) {
	inLab(t, "clock and helpers", func(t *testing.T, l *lab) {
		journal, result := l.record(`for (let i = 0; i < 1e5; i++) Date.now(), Math.random(), load("k"), lastOutput()`)
		expectReproduced(t, journal, result)
		if len(journal.Bytes()) > 1000 {
			t.Errorf("the journal takes %d bytes", len(journal.Bytes()))
		}
	})
}
