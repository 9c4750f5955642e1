package engine_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

// recordingScheduler grants everything up to its room, after its delay.
type recordingScheduler struct {
	room  int
	delay time.Duration

	mu        sync.Mutex
	computing bool
	waits     []int
	most      int
}

func (s *recordingScheduler) Compute(ctx context.Context, memory int) error {
	if !s.isComputing() {
		time.Sleep(s.delay)
	}
	err := s.Hold(ctx, memory)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.computing = err == nil
	return err
}

func (s *recordingScheduler) Wait(memory int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.computing = false
	s.waits = append(s.waits, memory)
}

func (s *recordingScheduler) Hold(_ context.Context, memory int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.most = max(s.most, memory)
	if s.room > 0 && memory > s.room {
		return errors.New("no room")
	}
	return nil
}

func (s *recordingScheduler) isComputing() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.computing
}

func runScheduled(t *testing.T, s *recordingScheduler, script string, options ...codemode.Option) *codemode.Result {
	t.Helper()
	computes := func(context.Context, struct{}) (bool, error) {
		time.Sleep(time.Second)
		return s.isComputing(), nil
	}
	large := func(context.Context, struct{}) (string, error) { return strings.Repeat("x", 8<<20), nil }
	rt, err := codemode.New(codemode.Config{
		Timers: true,
		Tools: catalog.Join(catalog.Func("computes", "", catalog.ReadOnly, computes), catalog.Func("guarded", "", catalog.NeedsApproval, computes),
			catalog.Func("large", "", catalog.Writes, large)),
		Approver: func(context.Context, codemode.Call) codemode.Decision {
			time.Sleep(time.Second)
			if s.isComputing() {
				return codemode.Deny("the run has kept its turn")
			}
			return codemode.Allow()
		},
		Observer: codemode.Observer{Log: func(line string) {
			if s.most > 0 && !s.isComputing() {
				t.Errorf("logged %q out of turn", line)
			}
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return rt.Run(t.Context(), script, append([]codemode.Option{codemode.WithScheduler(s)}, options...)...)
}

func TestARunComputesOnlyInItsTurnAndItsClockStopsMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &recordingScheduler{delay: time.Hour}
		result := runScheduled(t, s, `text(await tools.computes()); text(await tools.guarded()); await new Promise((wake) => setTimeout(wake, 5)); text("end")`)
		if got := result.Text(); got != "false\nfalse\nend" || s.computing {
			t.Errorf("computing: %v; got %s", s.computing, got)
		}
	})
}

func TestAWaitingRunReportsWhatItHolds(t *testing.T) {
	const mib = 1 << 20
	for script, want := range map[string]struct{ least, most int }{
		`const kept = 1`:               {0, mib / 4},
		`const kept = "x".repeat(2e7)`: {2e7, 3e7},
		`const kept = 1; for (let i = 0; i < 50; i++) "x".repeat(1e6 + i)`: {0, 2 * mib},
		`const kept = 1; text("x".repeat(6e6))`:                            {6e6, 2e7},
		// Only the interpreter's caches keep these.
		`const kept = (() => { const rows = []; for (let i = 0; i < 2e3; i++) rows.push("x".repeat(1e4)); return rows.length })()`: {2e7, 3e7},
		`const kept = Object.create({big: "x".repeat(2e7)}).big.length`:                                                            {2e7, 3e7},
		// Each survivor pins a page.
		`const kept = Array.from({length: 2e5}, (_, i) => ({i})).filter((o) => o.i % 50 == 0)`: {8 * mib, 32 * mib},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := new(recordingScheduler)
			result := runScheduled(t, s, script+`; await tools.computes(); return typeof kept`)
			if !result.OK() || s.waits[0] < want.least || s.waits[0] > want.most {
				t.Errorf("%s: waited with %v bytes: %v", script, s.waits, result.Error)
			}
		})
	}
}

func TestASchedulerChangesNoSteps(t *testing.T) {
	const script = `let n = 0; const seen = new WeakMap()
		for (let i = 0; i < 20; i++) {
			const rows = Array.from({length: 2e4}, (_, j) => ({id: "r" + j}))
			seen.set(rows, i)
			n += rows.filter((row) => new RegExp("7$").test(row.id)).length
			await tools.computes()
		}
		return n`
	synctest.Test(t, func(t *testing.T) {
		small := codemode.WithLimits(codemode.Limits{Memory: 16 << 20})
		with, without := runScheduled(t, new(recordingScheduler), script, small), runScheduled(t, new(recordingScheduler), script, small, codemode.WithScheduler(nil))
		if !with.OK() || with.Usage != without.Usage {
			t.Errorf("%v: used %+v, and without %+v", with.Error, with.Usage, without.Usage)
		}
	})
}

func TestASchedulerCanRefuseMemory(t *testing.T) {
	result := runScheduled(t, &recordingScheduler{room: 4 << 20}, `"x".repeat(8e6).length`)
	if result.OK() || result.Error.Kind != codemode.Cancelled {
		t.Errorf("an allocation: %s", result.Text())
	}
	result = runScheduled(t, &recordingScheduler{room: 4 << 20}, `await tools.large().catch((e) => e.kind)`)
	if result.ValueText() != "InvalidToolOutput" || result.ToolCalls[0].Status != codemode.StatusOK {
		t.Errorf("the reply to a write: %s, %+v", result.Text(), result.ToolCalls)
	}
}
