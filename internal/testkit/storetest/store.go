package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

// Store tests an empty store.
func Store(t *testing.T, store boundary.Store) {
	Journal(t, func() boundary.Journal { return store.Journal("", rand.Text()) })
	for name, test := range map[string]func(owner){
		"lists what waits, and keeps the answers": keepsAnswers,
		"commits the end with the state":          commitsState,
		"keeps owners apart":                      keepsOwnersApart,
		"finds the writes of a run that crashed":  findsUnknownWrites,
		"keeps no run that wrote nothing":         dropsEmptyRuns,
		"lists the latest, and dates changes":     listsLatest,
		"deletes only what it is asked to":        deletesOldRuns,
	} {
		t.Run(name, func(t *testing.T) { test(owner{t, store, NewBank(t), "../" + name}) })
	}
}

// owner is one test's part of a store.
type owner struct {
	t     *testing.T
	store boundary.Store
	bank  *Bank
	name  string
}

func (o owner) run(id, script string, options ...codemode.Option) *codemode.Result {
	return o.bank.Run(o.t.Context(), script, append(options, codemode.WithJournal(o.store.Journal(o.name, id)))...)
}

func (o owner) resume(id string) *codemode.Result {
	return o.bank.Resume(o.t.Context(), o.store.Journal(o.name, id))
}

func (o owner) runs(states ...boundary.RunState) []boundary.StoredRun {
	runs, err := o.store.Runs(o.t.Context(), boundary.RunFilter{Owner: &o.name, States: states})
	must(o.t, err)
	return runs
}

func (o owner) expectRuns(want string, states ...boundary.RunState) {
	o.t.Helper()
	var got []string
	for _, run := range o.runs(states...) {
		got = append(got, run.ID+" "+string(run.State))
	}
	if strings.Join(got, ", ") != want {
		o.t.Fatalf("the runs are %q, want %s", got, want)
	}
}

func (o owner) answer(run string, answer boundary.Answer) error {
	return o.store.Answer(o.t.Context(), o.name, run, answer)
}

func (o owner) state() *boundary.State {
	state, err := o.store.State(o.t.Context(), o.name)
	must(o.t, err)
	return state
}

func keepsAnswers(o owner) {
	t := o.t
	paused := o.run("a", `Promise.all([tools.wire({note: "\0<é>"}), tools.pay({later: true}), tools.pay({lost: true})])`)
	o.run("b", `1`)
	o.expectRuns("a paused, b finished")
	if diff := cmp.Diff(paused.Pending, o.runs(boundary.RunPaused)[0].Pending); diff != "" {
		t.Error(diff)
	}
	allow := boundary.Answer{ID: paused.Pending[0].ID, Decision: new(boundary.Allow())}
	if o.answer("b", allow) == nil || o.answer("a", boundary.Answer{ID: allow.ID, Recovery: new(boundary.Retry())}) == nil {
		t.Error("an answer that does not fit was kept")
	}
	if o.store.Answer(t.Context(), o.name, "a", allow, boundary.Answer{ID: "typo"}) == nil || len(o.runs()[0].Answers) > 0 {
		t.Error("some of several answers were kept")
	}
	must(t, o.answer("a", boundary.Answer{ID: allow.ID, Decision: new(boundary.Deny("not yet"))}))
	must(t, o.answer("a", allow))
	Expect(t, o.resume("a"), "Paused")
	must(t, o.answer("a", boundary.Answer{ID: paused.Pending[2].ID, Recovery: new(boundary.AssumeDone([]byte("20")))}))
	Expect(t, o.resume("a"), "Paused")
	must(t, o.answer("a", boundary.Answer{ID: paused.Pending[1].ID, Reply: []byte("10")}))
	Expect(t, o.resume("a"), "[3,10,20]")
	Expect(t, o.resume("a"), "[3,10,20]")
	o.expectRuns("", boundary.RunPaused)
}

func commitsState(o owner) {
	t := o.t
	var group sync.WaitGroup
	for i := range 6 {
		group.Go(func() { o.run(fmt.Sprint(i), fmt.Sprintf(`store("k%d", 1)`, i)) })
	}
	group.Wait()
	o.run("throws", `store("no", 1); throw 1`)
	o.run("pauses", `store("no", 1); tools.wire()`)
	must(t, o.store.UpdateState(t.Context(), o.name, func(state *boundary.State) error { return state.Set("k0", nil) }))
	o.resume("0")
	refusal := errors.New("no")
	err := o.store.UpdateState(t.Context(), o.name, func(state *boundary.State) error { return errors.Join(state.Set("no", 1), refusal) })
	if keys := strings.Join(o.state().Keys(), " "); keys != "k1 k2 k3 k4 k5" || !errors.Is(err, refusal) {
		t.Errorf("the keys are %s; the refused update gave %v", keys, err)
	}
	const fill = `for (const key of "%s") store(key, "x".repeat(2e5)); 1`
	o.run("fills", fmt.Sprintf(fill, "abcd"))
	if late := o.run("late", fmt.Sprintf(fill, "efgh"), codemode.WithState(new(boundary.State))); !strings.Contains(late.Text(), "Nothing was stored") {
		t.Errorf("got %s", late.Text())
	}
	Expect(t, o.resume("late"), "1")
}

func keepsOwnersApart(o owner) {
	paused := o.run("a", `tools.wire()`)
	o.run("b", `store("k", 1)`)
	other := owner{o.t, o.store, o.bank, strings.ToUpper(o.name)}
	Expect(o.t, other.resume("a"), "JournalFailure")
	other.expectRuns("")
	err := other.answer("a", boundary.Answer{ID: paused.Pending[0].ID, Decision: new(boundary.Allow())})
	if !errors.Is(err, boundary.ErrNoRun) || len(other.state().Keys()) > 0 {
		o.t.Errorf("answering gave %v, and the keys are %q", err, other.state().Keys())
	}
	Expect(o.t, other.run("a", `2`), "2")
}

// crashingJournal takes nothing more once it has crashed, as if its process had died.
type crashingJournal struct {
	boundary.Journal
	boundary.JournalMedium
	crashed *atomic.Bool
}

func (c *crashingJournal) WriteAt(data []byte, offset int64) (int, error) {
	if c.crashed.Load() {
		return 0, boundary.Failf("the process has died")
	}
	return c.JournalMedium.WriteAt(data, offset)
}

func (c *crashingJournal) Create() (_ boundary.JournalMedium, err error) {
	c.JournalMedium, err = c.Journal.Create()
	return c, err
}

func findsUnknownWrites(o owner) {
	t, crashed := o.t, new(atomic.Bool)
	crash := codemode.WithMiddleware(func(ctx context.Context, _ codemode.Call, next codemode.Next) (codemode.Reply, error) {
		if running := o.runs(boundary.RunRunning); len(running) != 1 {
			t.Errorf("the running runs are %v", running)
		}
		crashed.Store(true)
		return next(ctx)
	})
	o.bank.Run(t.Context(), `tools.pay()`, crash, codemode.WithJournal(&crashingJournal{Journal: o.store.Journal(o.name, "a"), crashed: crashed}))
	o.expectRuns("a interrupted")
	_, err := codemode.InspectJournal(o.store.Journal(o.name, "a"))
	must(t, err)
	o.expectRuns("a paused")
	call := o.runs()[0].Pending[0]
	must(t, o.answer("a", boundary.Answer{ID: call.ID, Recovery: new(boundary.AssumeDone([]byte("7")))}))
	Expect(t, o.resume("a"), "7")
}

func dropsEmptyRuns(o owner) {
	medium, err := o.store.Journal(o.name, "a").Create()
	must(o.t, err)
	must(o.t, medium.Close())
	o.expectRuns("")
	if _, err := codemode.InspectJournal(o.store.Journal(o.name, "a")); !errors.Is(err, boundary.ErrNoRun) {
		o.t.Errorf("inspecting it gave %v", err)
	}
	Expect(o.t, o.run("a", `1`), "1")
}

func listsLatest(o owner) {
	o.run("a", `1`)
	o.run("b", `2`)
	o.run("c", `tools.wire()`)
	before := o.runs()
	for _, run := range before {
		_, err := codemode.InspectJournal(o.store.Journal(o.name, run.ID))
		must(o.t, err)
	}
	latest, err := o.store.Runs(o.t.Context(), boundary.RunFilter{Owner: &o.name, Latest: 2})
	must(o.t, err)
	if diff := cmp.Diff(before[1:], latest); diff != "" {
		o.t.Error(diff)
	}
}

func deletesOldRuns(o owner) {
	o.run("finished", `1`)
	o.run("paused", `tools.wire()`)
	remove := func(before time.Time, states ...boundary.RunState) {
		_, err := o.store.DeleteRuns(o.t.Context(), before, states...)
		must(o.t, err)
	}
	remove(time.Now().Add(-time.Hour))
	o.expectRuns("finished finished, paused paused")
	remove(time.Now().Add(time.Hour))
	o.expectRuns("paused paused")
	_, held, err := o.store.Journal(o.name, "paused").Open()
	must(o.t, err)
	remove(time.Now().Add(time.Hour), boundary.RunPaused)
	must(o.t, held.Close())
	o.expectRuns("paused paused")
	remove(time.Now().Add(time.Hour), boundary.RunPaused)
	o.expectRuns("")
	Expect(o.t, o.run("paused", `2`), "2")
}
