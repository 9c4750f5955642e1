package engine_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

// remoteJournal is a store that is slow, and may fail with the address of its database.
type remoteJournal struct {
	codemode.MemoryJournal
	boundary.JournalMedium
	createTime, syncTime time.Duration
	failIn               string
	syncs                atomic.Int32
}

func (j *remoteJournal) fail(method string) error {
	if j.failIn == method {
		return errors.New("postgres://app:hunter2@db refused")
	}
	return nil
}

func (j *remoteJournal) Create() (_ boundary.JournalMedium, err error) {
	time.Sleep(j.createTime)
	if err := j.fail("Create"); err != nil {
		return nil, err
	}
	j.JournalMedium, err = j.MemoryJournal.Create()
	return j, err
}

func (j *remoteJournal) Open() ([]byte, boundary.JournalMedium, error) {
	return nil, nil, j.fail("Open")
}

func (j *remoteJournal) Sync() error {
	j.syncs.Add(1)
	time.Sleep(j.syncTime)
	return j.fail("Sync")
}

func TestAStoresErrorIsConcealed(t *testing.T) {
	for _, c := range []struct{ method, script string }{{"Create", "1"}, {"Sync", "1"}, {"Sync", "shop.pay()"}, {"Sync", "shop.guarded()"}, {"Open", ""}} {
		inShop(t, c.method+" "+c.script, func(t *testing.T, s *shop) {
			store := &remoteJournal{failIn: c.method}
			result := s.resume(store)
			if c.method != "Open" {
				result = s.run(c.script, codemode.WithJournal(store), askLater)
			}
			expectUnmentioned(t, result, "hunter2")
			if !strings.Contains(result.Text(), "reference") || !strings.Contains(s.log.String(), "hunter2") {
				t.Errorf("result %s\nlog %s", result.Text(), &s.log)
			}
			s.expectEffects(0)
		})
	}
}

func TestASlowStoreDoesNotHoldARun(t *testing.T) {
	for _, c := range []struct {
		name, script, want string
		store              *remoteJournal
	}{
		{"create", `1`, "JournalFailure", &remoteJournal{createTime: 2 * time.Second}},
		{"a write", `shop.pay()`, "TimeoutExceeded cancelled", &remoteJournal{syncTime: 2 * time.Second}},
		{"the end", `1`, "1", &remoteJournal{syncTime: 2 * time.Second}},
		{"a pause", `shop.guarded()`, "JournalFailure pending", &remoteJournal{syncTime: 2 * time.Second}},
	} {
		inShop(t, c.name, func(t *testing.T, s *shop) {
			began := time.Now()
			expect(t, s.run(c.script, codemode.WithJournal(c.store), askLater, limits(codemode.Limits{Timeout: 200 * time.Millisecond})), c.want)
			if took := time.Since(began); took > 500*time.Millisecond {
				t.Errorf("the run took %v", took)
			}
			time.Sleep(time.Minute)
			s.expectEffects(0)
			if _, _, err := c.store.MemoryJournal.Open(); err != nil {
				t.Errorf("the journal was not let go of: %v", err)
			}
		})
	}
}

func TestConcurrentWritesShareTheirSyncs(t *testing.T) {
	inShop(t, "sixteen", func(t *testing.T, s *shop) {
		store := &remoteJournal{syncTime: time.Millisecond}
		result := s.run(`(await Promise.all(Array.from({length: 16}, (_, id) => shop.pay({id})))).length`, codemode.WithJournal(store))
		if syncs := store.syncs.Load(); !result.OK() || syncs > 6 {
			t.Errorf("%d syncs: %s", syncs, result.Text())
		}
	})
}

type traceKey struct{}

// traceHandler notes the trace of each context that is logged with.
type traceHandler struct {
	slog.Handler
	traces chan any
}

func (traceHandler) Enabled(context.Context, slog.Level) bool { return true }

func (h traceHandler) Handle(ctx context.Context, _ slog.Record) error {
	h.traces <- ctx.Value(traceKey{})
	return nil
}

func TestLogsHaveTheRunsContext(t *testing.T) {
	handler := traceHandler{slog.DiscardHandler, make(chan any, 3)}
	rt := newRuntime(t, codemode.Config{Tools: badTools(), Logger: slog.New(handler), Observer: codemode.Observer{Log: func(string) { panic("hook") }}})
	rt.Run(context.WithValue(t.Context(), traceKey{}, "trace"), `console.log(1); bad.misbehave("error")`, codemode.WithJournal(&remoteJournal{failIn: "Sync"}))
	for range cap(handler.traces) {
		if trace := <-handler.traces; trace != "trace" {
			t.Errorf("a log has the trace %v", trace)
		}
	}
}
