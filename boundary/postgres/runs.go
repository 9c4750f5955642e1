package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	// stateSQL is a run's state as a host sees it.
	stateSQL   = `CASE WHEN held_until > now() THEN 'running' ELSE state END`
	selectRuns = `SELECT owner, id, ` + stateSQL + `, pending, answers, updated FROM codemode_runs`
)

func scanRun(row pgx.CollectableRow) (run boundary.StoredRun, err error) {
	var pending, answers []byte
	if err := row.Scan(&run.Owner, &run.ID, &run.State, &pending, &answers, &run.Updated); err != nil {
		return run, err
	}
	return run, errors.Join(decodeColumn(pending, &run.Pending), decodeColumn(answers, &run.Answers))
}

func decodeColumn[T any](column []byte, into *T) error {
	if column == nil {
		return nil
	}
	if err := json.Unmarshal(column, into); err != nil {
		return permanent{err}
	}
	return nil
}

// Runs lists runs, oldest first.
func (s *Store) Runs(ctx context.Context, filter boundary.RunFilter) (runs []boundary.StoredRun, err error) {
	// The plain condition on the column lets the index find the few paused runs among many finished ones.
	columnStates := filter.States
	if slices.Contains(columnStates, boundary.RunRunning) {
		columnStates = nil
	}
	err = s.persist(ctx, func(ctx context.Context) error {
		rows, _ := s.pool.Query(ctx, selectRuns+`
			WHERE ($1::text IS NULL OR owner = $1) AND ($2 = '' OR id = $2) AND ($3::text[] IS NULL OR state = ANY($3))
				AND ($4::text[] IS NULL OR `+stateSQL+` = ANY($4))
			ORDER BY key DESC LIMIT NULLIF($5, 0)`,
			pgx.QueryExecModeExec, filter.Owner, filter.Run, stateNames(columnStates), stateNames(filter.States), filter.Latest)
		runs, err = pgx.CollectRows(rows, scanRun)
		return err
	})
	slices.Reverse(runs)
	return runs, err
}

func stateNames(states []boundary.RunState) (names []string) {
	for _, state := range states {
		names = append(names, string(state))
	}
	return names
}

// Answer keeps answers for the next resume of a paused run.
func (s *Store) Answer(ctx context.Context, owner, run string, answers ...boundary.Answer) error {
	return s.transact(ctx, func(ctx context.Context, tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, selectRuns+` WHERE id = $1 AND owner = $2 FOR UPDATE`, run, owner)
		found, err := pgx.CollectOneRow(rows, scanRun)
		if errors.Is(err, pgx.ErrNoRows) {
			return permanent{boundary.ErrNoRun}
		} else if err != nil {
			return err
		}
		if err := found.Add(answers...); err != nil {
			return permanent{err}
		}
		encoded, err := plain.Marshal(found.Answers)
		if err != nil {
			return permanent{err}
		}
		_, err = tx.Exec(ctx, `UPDATE codemode_runs SET answers = $3, updated = now() WHERE id = $1 AND owner = $2`, run, owner, encoded)
		return err
	})
}

// DeleteRuns deletes old runs that are in one of the states, or with none given, finished.
func (s *Store) DeleteRuns(ctx context.Context, before time.Time, states ...boundary.RunState) (deleted int, err error) {
	const batchSize = 500 // so that no statement outlasts the store's patience
	if len(states) == 0 {
		states = []boundary.RunState{boundary.RunFinished}
	}
	for last := batchSize; last == batchSize && err == nil; deleted += last {
		err = s.persist(ctx, func(ctx context.Context) error {
			tag, err := s.pool.Exec(ctx, `DELETE FROM codemode_runs WHERE key IN (
				SELECT key FROM codemode_runs WHERE state = ANY($1) AND updated < $2 AND held_until <= now() LIMIT $3 FOR UPDATE SKIP LOCKED)`,
				stateNames(states), before, batchSize)
			last = int(tag.RowsAffected())
			return err
		})
	}
	return deleted, err
}
