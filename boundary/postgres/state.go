package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/codemode/codemode/boundary"
)

// State returns a copy of an owner's state.
func (s *Store) State(ctx context.Context, owner string) (state *boundary.State, err error) {
	err = s.persist(ctx, func(ctx context.Context) error {
		state, err = scanState(s.pool.QueryRow(ctx, `SELECT state FROM codemode_states WHERE owner = $1`, owner))
		return err
	})
	return state, err
}

// UpdateState changes an owner's state. If the connection is lost on the way, update is called
// again on the state as it then is, which may already have its changes.
func (s *Store) UpdateState(ctx context.Context, owner string, update func(*boundary.State) error) error {
	return s.transact(ctx, func(ctx context.Context, tx pgx.Tx) error { return updateState(ctx, tx, owner, update) })
}

func updateState(ctx context.Context, tx pgx.Tx, owner string, update func(*boundary.State) error) error {
	// The upsert locks the row, even one that it has to make.
	state, err := scanState(tx.QueryRow(ctx, `INSERT INTO codemode_states (owner) VALUES ($1) ON CONFLICT (owner) DO UPDATE SET owner = $1 RETURNING state`, owner))
	if err != nil {
		return err
	}
	if err := update(state); err != nil {
		return permanent{err}
	}
	saved, err := state.MarshalBinary()
	if err != nil {
		return permanent{err}
	}
	_, err = tx.Exec(ctx, `UPDATE codemode_states SET state = $2 WHERE owner = $1`, owner, saved)
	return err
}

func scanState(row pgx.Row) (*boundary.State, error) {
	var saved []byte
	if err := row.Scan(&saved); err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return nil, err
	}
	state := new(boundary.State)
	if saved != nil {
		if err := state.UnmarshalBinary(saved); err != nil {
			return nil, permanent{err}
		}
	}
	return state, nil
}
