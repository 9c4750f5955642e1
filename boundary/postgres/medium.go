package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/plain"
)

// maxBuffered is how much of a journal may wait in memory for the next sync.
const maxBuffered = 1 << 20

var errTakenOver = permanent{&boundary.Failure{Message: "another process has taken the run over"}}

// medium is a run's journal while this process holds it.
type medium struct {
	place
	key     int64
	token   string
	answers []boundary.Answer
	// size counts the bytes that the database has, and buffer holds those that follow.
	size     int64
	buffer   []byte
	released bool
}

var _ boundary.StoreMedium = (*medium)(nil)

func (m *medium) Answers() []boundary.Answer { return m.answers }

func (m *medium) WriteAt(data []byte, _ int64) (int, error) {
	m.buffer = append(m.buffer, data...)
	if len(m.buffer) > maxBuffered {
		return len(data), m.Sync()
	}
	return len(data), nil
}

// Truncate is only for a journal that was damaged, since an append here is whole or absent.
func (m *medium) Truncate(int64) error {
	return &boundary.Failure{Message: "its last record is incomplete"}
}

// appendSQL adds to the journal if the token is still the holder's, and says whether it is.
// Repeating it after a lost answer changes nothing.
const appendSQL = `
	WITH held AS (
		UPDATE codemode_runs SET size = $3::bigint + length($4::bytea), state = $5, pending = $6,
			updated = CASE WHEN length($4) > 0 THEN now() ELSE updated END,
			held_until = CASE WHEN $8 THEN 'epoch' ELSE now() + $7 END
		WHERE key = $1 AND holder = $2 RETURNING key
	), appended AS (
		INSERT INTO codemode_journals SELECT key, $3, $4 FROM held WHERE length($4) > 0 ON CONFLICT DO NOTHING
	)
	SELECT EXISTS (SELECT FROM held)`

type querier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// send appends the buffer. With a stop it also records that, and releases the lease.
func (m *medium) send(ctx context.Context, db querier, stop *boundary.RunStop) error {
	state, pending := boundary.RunInterrupted, []byte(nil)
	if stop != nil {
		state = stop.State
		pending, _ = plain.Marshal(stop.Pending) // its JSON has been written or checked by the engine
	}
	var held bool
	data := append([]byte{}, m.buffer...) // nil would be NULL
	if err := db.QueryRow(ctx, appendSQL, m.key, m.token, m.size, data, string(state), pending, m.store.options.Lease, stop != nil).Scan(&held); err != nil {
		return err
	}
	if !held {
		return errTakenOver
	}
	return nil
}

// Sync returns only while the lease that it has renewed is still good, as a write starts on its word.
func (m *medium) Sync() error {
	for {
		var sent time.Time
		err := m.store.persist(m.store.closing, func(ctx context.Context) error {
			sent = time.Now()
			return m.send(ctx, m.store.pool, nil)
		})
		if err != nil {
			return err
		}
		m.size, m.buffer = m.size+int64(len(m.buffer)), nil
		if time.Since(sent) < m.store.options.Lease {
			return nil
		}
	}
}

func (m *medium) Commit(data []byte, _ int64, stop boundary.RunStop) (stored bool, err error) {
	s := m.store
	m.buffer, stored = append(m.buffer, data...), true
	err = s.persist(s.closing, func(ctx context.Context) error {
		if len(stop.Changes) == 0 {
			return m.send(ctx, s.pool, &stop)
		}
		return s.inTransaction(ctx, func(tx pgx.Tx) error { return m.commitChanges(ctx, tx, stop, &stored) })
	})
	if err == nil {
		m.size, m.buffer, m.released = m.size+int64(len(m.buffer)), nil, true
	}
	return stored, err
}

func (m *medium) commitChanges(ctx context.Context, tx pgx.Tx, stop boundary.RunStop, stored *bool) error {
	// After a lost answer the changes may be in already, and others may have followed them.
	var committed bool
	err := tx.QueryRow(ctx, `SELECT state = 'finished' FROM codemode_runs WHERE key = $1 AND holder = $2 FOR UPDATE`, m.key, m.token).Scan(&committed)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return errTakenOver
	case err != nil || committed:
		return err
	}
	if err := m.send(ctx, tx, &stop); err != nil {
		return err
	}
	return updateState(ctx, tx, m.owner, func(state *boundary.State) error {
		*stored = state.Apply(stop.Changes) == nil
		return nil
	})
}

// Close releases the lease, and deletes a run that has written nothing. If the database is
// down, the lease lapses by itself.
func (m *medium) Close() error {
	s := m.store
	s.letGo(m.token)
	if m.released {
		return nil
	}
	ctx, cancel := context.WithTimeout(s.closing, time.Second)
	defer cancel()
	return s.persist(ctx, func(ctx context.Context) error {
		_, err := s.pool.Exec(ctx, `
			WITH empty AS (DELETE FROM codemode_runs WHERE key = $1 AND holder = $2 AND size = 0)
			UPDATE codemode_runs SET held_until = 'epoch' WHERE key = $1 AND holder = $2 AND size > 0`, m.key, m.token)
		return err
	})
}
