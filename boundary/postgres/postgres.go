// Package postgres keeps journals and state in PostgreSQL, so that a run can go on in any
// process that reaches the database. docs/durable.md says how to deploy it.
//
// A run has one holder at a time. Its lease lets another take over when the holder stops
// renewing it, and every append is fenced by the holder's token. A run holds a connection
// only while a statement is under way.
package postgres

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/codemode/codemode/boundary"
)

// Options tune a [Store]. The zero value gives the defaults.
type Options struct {
	// Lease is how long a run stays with a holder that has gone silent. The default is 10 s.
	Lease time.Duration
	// Patience is how long a run waits for a database that is down, before it stops and has to
	// be resumed. The default is 10 s.
	Patience time.Duration
	// Logger gets the causes that a run's result leaves out. The default is [slog.Default].
	Logger *slog.Logger
}

// Store is a [boundary.Store] in the tables whose names start with codemode_.
type Store struct {
	pool    *pgxpool.Pool
	options Options
	// closing ends when the store is closed.
	closing context.Context
	close   func()
	renewer sync.WaitGroup

	mu sync.Mutex
	// held has the tokens of the leases that this store renews.
	held map[string]bool
}

var _ boundary.Store = (*Store)(nil)

// Open connects to the database at a URL, in any form that pgx takes, and is then as [New].
func Open(ctx context.Context, url string, options Options) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("postgres: %w", err)
	}
	// A statement on a dead connection is tried again, so a ping would only add a round trip.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("postgres: %w", err)
	}
	s, err := New(ctx, pool, options)
	if err != nil {
		pool.Close()
		return nil, err
	}
	stopRenewing := s.close
	s.close = func() {
		stopRenewing()
		pool.Close()
	}
	return s, nil
}

// New returns a store on the host's own pool. It creates or migrates its tables.
func New(ctx context.Context, pool *pgxpool.Pool, options Options) (*Store, error) {
	// A lease that lapses within a round trip would never let a write start.
	const byDefault, shortestLease = 10 * time.Second, 500 * time.Millisecond
	options.Lease, options.Patience = cmp.Or(options.Lease, byDefault), cmp.Or(options.Patience, byDefault)
	if options.Lease < shortestLease || options.Patience < 0 {
		return nil, fmt.Errorf("postgres: the lease must be at least %v, and the patience not negative", shortestLease)
	}
	options.Logger = cmp.Or(options.Logger, slog.Default())
	if err := migrate(ctx, pool); err != nil {
		return nil, fmt.Errorf("postgres: setting up the tables: %w", err)
	}
	s := &Store{pool: pool, options: options, held: map[string]bool{}}
	s.closing, s.close = context.WithCancel(context.Background())
	s.renewer.Go(s.renewLeases)
	return s, nil
}

// Close stops renewing leases, and closes the pool if [Open] made it.
func (s *Store) Close() {
	s.close()
	s.renewer.Wait()
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.pool.Ping(ctx) }
