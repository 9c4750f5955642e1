package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

// randomScript makes concurrent calls whose inputs depend on the clock, on random numbers and on
// the order of all that has happened before.
func randomScript(random *rand.Rand) string {
	var task func(depth int) string
	task = func(depth int) string {
		choice := random.IntN(4)
		if depth > 0 {
			choice = 2 + random.IntN(7)
		}
		inner := func() string { return task(depth - 1) }
		switch choice {
		case 0, 2:
			return `call("write")`
		case 1:
			return `call("read")`
		case 3:
			return fmt.Sprintf(`sleep(%d)`, 1+random.IntN(30))
		case 4, 5:
			return fmt.Sprintf(`(async () => { const a = await %s.catch(note); note(a); return note(await %s) })()`, inner(), inner())
		}
		return fmt.Sprintf(`Promise.%s([%s, %s, %s]).then(note, note)`, []string{"all", "race", "allSettled", "any"}[random.IntN(4)], inner(), inner(), inner())
	}
	return prelude + `await Promise.allSettled([` + task(3) + `, ` + task(2) + `]); return seen`
}

// prelude logs the order in which calls and timers settle. Given a schedule, which is such an
// order, it sets each timer to fire at its place in that, at one place a second.
const prelude = `const seen = [], schedule = load("schedule");
	let calls = 0, timers = 0, settled = 0;
	const note = (v) => seen.push(v instanceof Error ? v.message : v);
	const mark = () => [seen.length, Math.random(), Date.now(), crypto.randomUUID()].join();
	const track = (name, promise) => promise.finally(() => { settled++; console.log(name) });
	const call = (tool) => track("call " + calls++, tools[tool]({mark: mark()}));
	const sleep = (ms, name = "timer " + timers++) =>
		track(name, new Promise((done) => setTimeout(() => done(mark()), schedule ? (schedule.indexOf(name) + 1 - settled) * 1000 : ms)));
`

// ledger is a world in which a call's reply depends only on the call's place in the run.
type ledger struct {
	seed uint64
	// schedule, if there is one, has the order of the replies.
	schedule []string
	began    time.Time
	ticks    int64

	mu    sync.Mutex
	calls []string
}

type marked struct {
	Mark string `json:"mark"`
}

func (w *ledger) call(ctx context.Context, input marked) (int, error) {
	_, index, _ := strings.Cut(boundary.CallKey(ctx), "-")
	w.mu.Lock()
	w.calls = append(w.calls, index+" "+input.Mark)
	w.mu.Unlock()
	n, _ := strconv.ParseUint(index, 10, 64)
	luck := rand.New(rand.NewPCG(w.seed, n))
	delay := time.Duration(luck.Int64N(int64(20 * time.Millisecond)))
	if w.schedule != nil {
		delay = time.Duration(slices.Index(w.schedule, "call "+index)+1)*time.Second - time.Since(w.began)
	}
	time.Sleep(delay)
	if luck.IntN(6) == 0 {
		return 0, catalog.Failf("call %d failed", n)
	}
	return luck.IntN(100), nil
}

func (w *ledger) now() time.Time {
	w.ticks++
	return time.UnixMilli(w.ticks * 7 / 10)
}

func (w *ledger) runtime(t *testing.T) *codemode.Runtime {
	rt, err := codemode.New(codemode.Config{Timers: true, Limits: codemode.Limits{Concurrency: 1000, Timeout: time.Hour},
		Tools:       catalog.Join(catalog.Func("read", "", catalog.ReadOnly, w.call), catalog.Func("write", "", catalog.Writes, w.call)),
		Environment: codemode.Environment{Seed: func() uint64 { return w.seed }, Now: w.now}})
	if err != nil {
		t.Fatal(err)
	}
	return rt
}

// runPausing pauses at every call, and resumes from the journal's bytes on a new runtime.
func (w *ledger) runPausing(t *testing.T, script string, random *rand.Rand) *codemode.Result {
	journal := new(codemode.MemoryJournal)
	askAlways := codemode.WithPolicy(func(context.Context, codemode.Call) codemode.Decision { return codemode.Ask() })
	result := w.runtime(t).Run(t.Context(), script, codemode.WithJournal(journal), askAlways, askLater, limits(codemode.Limits{Concurrency: 1 + random.IntN(4)}))
	for result.Paused() {
		time.Sleep(time.Hour)
		pending := result.Pending
		random.Shuffle(len(pending), func(i, j int) { pending[i], pending[j] = pending[j], pending[i] })
		journal = codemode.LoadJournal(journal.Bytes())
		result = w.runtime(t).Resume(t.Context(), journal, append(approve(pending[:1+random.IntN(len(pending))]...), askAlways)...)
	}
	expectReproduced(t, journal, result)
	return result
}

func (w *ledger) runStraight(t *testing.T, script string) *codemode.Result {
	rt, state := w.runtime(t), codemode.WithState(new(codemode.State))
	schedule, _ := json.Marshal(w.schedule)
	rt.Run(t.Context(), fmt.Sprintf(`store("schedule", %s)`, schedule), state)
	w.began = time.Now()
	return rt.Run(t.Context(), script, state)
}

func TestPausingAtEveryCallChangesNothing(t *testing.T) {
	for seed := range uint64(60) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			script, paused := randomScript(random), &ledger{seed: seed}
			got := paused.runPausing(t, script, random)
			straight := &ledger{seed: seed, schedule: got.Logs}
			want := straight.runStraight(t, script)
			slices.Sort(paused.calls)
			slices.Sort(straight.calls)
			if diff := cmp.Diff(want.Text(), got.Text()) + cmp.Diff(straight.calls, paused.calls); diff != "" || !want.OK() {
				t.Fatalf("seed %d: %s\n%v\n%s", seed, script, want.Error, diff)
			}
		})
	}
}
