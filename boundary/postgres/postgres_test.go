package postgres

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/internal/testkit/pgtest"
	"github.com/codemode/codemode/internal/testkit/storetest"
)

func open(t testing.TB, url string, options Options) *Store {
	options.Logger = slog.New(slog.DiscardHandler)
	store, err := Open(t.Context(), url, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(store.Close)
	return store
}

func TestPostgres(t *testing.T) {
	server := pgtest.Start(t)
	t.Run("processes that start together make the tables once", func(t *testing.T) {
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() { open(t, server.URL, Options{}) })
		}
		group.Wait()
	})
	t.Run("contract", func(t *testing.T) { storetest.Store(t, open(t, server.URL, Options{})) })
	t.Run("a holder that was cut off is fenced", func(t *testing.T) { testFencing(t, server) })
	t.Run("a lease is renewed", func(t *testing.T) { testRenewal(t, server) })
	t.Run("a write takes two round trips", func(t *testing.T) { testRoundTrips(t, server) })
	t.Run("a cancelled request is no outage", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := open(t, server.URL, Options{}).State(ctx, ""); err != context.Canceled {
			t.Errorf("got %v", err)
		}
	})
	t.Run("a lease that is too short is refused", func(t *testing.T) {
		if _, err := Open(t.Context(), server.URL, Options{Lease: time.Millisecond}); err == nil {
			t.Error("it was taken")
		}
	})
	t.Run("an outage", func(t *testing.T) { testOutage(t, server) })
	t.Run("newer tables are refused", func(t *testing.T) {
		if _, err := open(t, server.URL, Options{}).pool.Exec(t.Context(), `UPDATE codemode_schema SET version = 99`); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(t.Context(), server.URL, Options{}); err == nil || !strings.Contains(err.Error(), "newer release") {
			t.Errorf("got %v", err)
		}
	})
}

// atLog runs fn, and holds the script up meanwhile, whenever the script logs.
func atLog(fn func()) codemode.Option {
	return codemode.WithObserver(codemode.Observer{Log: func(string) { fn() }})
}

func testFencing(t *testing.T, server *pgtest.Server) {
	bank, first, second := storetest.NewBank(t), open(t, server.URL, Options{Lease: time.Hour}), open(t, server.URL, Options{})
	takeOver := atLog(func() {
		storetest.Expect(t, bank.Resume(t.Context(), second.Journal("", "fenced")), "JournalFailure")
		if _, err := second.pool.Exec(t.Context(), `UPDATE codemode_runs SET held_until = now() WHERE id = 'fenced'`); err != nil {
			t.Fatal(err)
		}
		storetest.Expect(t, bank.Resume(t.Context(), second.Journal("", "fenced")), "2")
	})
	late := bank.Run(t.Context(), `await tools.pay(); console.log(); tools.pay()`, codemode.WithJournal(first.Journal("", "fenced")), takeOver)
	storetest.Expect(t, late, "JournalFailure")
	if !strings.Contains(late.Text(), "taken the run over") || bank.Payments.Load() != 2 {
		t.Errorf("%d payments: %s", bank.Payments.Load(), late.Text())
	}
	storetest.Expect(t, bank.Resume(t.Context(), first.Journal("", "fenced")), "2")
}

func testRenewal(t *testing.T, server *pgtest.Server) {
	store := open(t, server.URL, Options{Lease: 600 * time.Millisecond})
	medium, err := store.Journal("", "renewed").Create()
	if err != nil {
		t.Fatal(err)
	}
	defer medium.Close()
	heldUntil := func() (until time.Time) {
		if err := store.pool.QueryRow(t.Context(), `SELECT held_until FROM codemode_runs WHERE id = 'renewed'`).Scan(&until); err != nil {
			t.Fatal(err)
		}
		return until
	}
	for first, began := heldUntil(), time.Now(); !heldUntil().After(first); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatal("the lease was not renewed")
		}
	}
}

type statementCounter struct{ count atomic.Int64 }

func (c *statementCounter) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	c.count.Add(1)
	return ctx
}

func (*statementCounter) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

func testRoundTrips(t *testing.T, server *pgtest.Server) {
	config, _ := pgxpool.ParseConfig(server.URL)
	counter := new(statementCounter)
	config.ConnConfig.Tracer = counter
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	store, err := New(t.Context(), pool, Options{Lease: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	const writes, startAndEnd = 32, 2
	for script, most := range map[string]int64{
		`for (let i = 0; i < 32; i++) await tools.pay(); tools.wire()`:                 2*writes + startAndEnd,
		`await Promise.all(Array.from({length: 32}, () => tools.pay())); tools.wire()`: writes,
	} {
		counter.count.Store(0)
		storetest.Expect(t, storetest.NewBank(t).Run(t.Context(), script, codemode.WithJournal(store.Journal("", script))), "Paused")
		if count, held := counter.count.Load(), pool.Stat().AcquiredConns(); count > most || held > 0 {
			t.Errorf("%s took %d statements, and holds %d connections", script, count, held)
		}
	}
}

func testOutage(t *testing.T, server *pgtest.Server) {
	const script = `await tools.pay(); console.log(); tools.pay()`
	bank, impatient := storetest.NewBank(t), open(t, server.URL, Options{Lease: time.Second, Patience: time.Second})
	stopped := bank.Run(t.Context(), script, codemode.WithJournal(impatient.Journal("", "long")), atLog(server.Crash))
	if !strings.Contains(stopped.Text(), "the database cannot be reached") || strings.Contains(stopped.Text(), "127.0.0.1") || bank.Payments.Load() != 1 {
		t.Errorf("%d payments: %s", bank.Payments.Load(), stopped.Text())
	}
	server.Resume()
	patient := open(t, server.URL, Options{Patience: time.Minute})
	storetest.Expect(t, bank.Resume(t.Context(), patient.Journal("", "long")), "2")

	var restart sync.WaitGroup
	defer restart.Wait()
	storetest.Expect(t, bank.Run(t.Context(), script, codemode.WithJournal(patient.Journal("", "short")), atLog(func() {
		server.Crash()
		restart.Go(server.Resume)
	})), "4")
}

func BenchmarkStore(b *testing.B) { storetest.Benchmark(b, open(b, pgtest.Start(b).URL, Options{})) }
