package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/codemode/codemode/boundary"
)

// persist runs an operation that is safe to repeat, until the database has answered it or the
// store's patience is used up.
func (s *Store) persist(ctx context.Context, operation func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.options.Patience)
	defer cancel()
	for pause := time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		err := operation(ctx)
		if !isOutage(err) {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.Canceled) {
				return ctx.Err()
			}
			s.options.Logger.ErrorContext(ctx, "codemode: the database cannot be reached", "cause", err)
			return &boundary.Failure{Message: "the database cannot be reached", Cause: err}
		}
	}
}

// permanent marks an error of our own, which trying again would not mend.
type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// isOutage reports whether err came from losing the database, and not from what it was asked.
func isOutage(err error) bool {
	if _, ours := errors.AsType[permanent](err); ours || err == nil {
		return false
	}
	refusal, fromServer := errors.AsType[*pgconn.PgError](err)
	if !fromServer {
		return true
	}
	const (
		connectionException, transactionRollback, operatorIntervention = "08", "40", "57"
		readOnlyTransaction, idleTransaction, tooManyConnections       = "25006", "25P03", "53300"
	)
	return slices.Contains([]string{connectionException, transactionRollback, operatorIntervention}, refusal.Code[:2]) ||
		slices.Contains([]string{readOnlyTransaction, idleTransaction, tooManyConnections}, refusal.Code)
}

// transact is [Store.persist] for a transaction.
func (s *Store) transact(ctx context.Context, body func(context.Context, pgx.Tx) error) error {
	return s.persist(ctx, func(ctx context.Context) error {
		return s.inTransaction(ctx, func(tx pgx.Tx) error { return body(ctx, tx) })
	})
}

// inTransaction has the server end a transaction whose process has stalled, so that its locks last no longer than a lease.
func (s *Store) inTransaction(ctx context.Context, body func(pgx.Tx) error) error {
	begin := fmt.Sprintf("BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = %d", s.options.Lease.Milliseconds())
	return pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{BeginQuery: begin}, body)
}
