package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/codemode/codemode/boundary"
)

// Journal returns the place of one run.
func (s *Store) Journal(owner, run string) boundary.Journal { return place{s, owner, run} }

type place struct {
	store      *Store
	owner, run string
}

func (p place) newMedium() *medium { return &medium{place: p, token: rand.Text()} }

func (p place) Create() (boundary.JournalMedium, error) {
	s, m := p.store, p.newMedium()
	err := s.persist(s.closing, func(ctx context.Context) error {
		// A row that has our token is from an earlier try whose answer was lost. One with
		// no journal is from a holder that died before its script began.
		err := s.pool.QueryRow(ctx, `
			INSERT INTO codemode_runs AS r (id, owner, state, holder, held_until) VALUES ($1, $2, 'interrupted', $3, now() + $4)
			ON CONFLICT (id, owner) DO UPDATE SET holder = $3, held_until = now() + $4
			WHERE r.holder = $3 OR r.size = 0 AND r.held_until <= now()
			RETURNING key`, p.run, p.owner, m.token, s.options.Lease).Scan(&m.key)
		if errors.Is(err, pgx.ErrNoRows) {
			return permanent{boundary.ErrExists}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s.hold(m.token)
	return m, nil
}

func (p place) Open() ([]byte, boundary.JournalMedium, error) {
	s, m := p.store, p.newMedium()
	var data []byte
	err := s.persist(s.closing, func(ctx context.Context) (err error) {
		data, err = m.takeOver(ctx)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if len(data) == 0 { // its holder died before any write
		return nil, nil, errors.Join(boundary.ErrNoRun, m.Close())
	}
	s.hold(m.token)
	return data, m, nil
}

// takeOver takes the lease and reads the journal, in one round trip. The later statements see
// all that the last holder appended, since the first has waited for its lock on the row.
func (m *medium) takeOver(ctx context.Context) (data []byte, err error) {
	var batch pgx.Batch
	var holder string
	var answers []byte
	batch.Queue(`UPDATE codemode_runs SET holder = $3, held_until = now() + $4 WHERE id = $1 AND owner = $2 AND (held_until <= now() OR holder = $3)`,
		m.run, m.owner, m.token, m.store.options.Lease)
	batch.Queue(`
		SELECT key, holder, answers, (SELECT string_agg(data, '' ORDER BY position) FROM codemode_journals WHERE run = key AND holder = $3)
		FROM codemode_runs WHERE id = $1 AND owner = $2`, m.run, m.owner, m.token).
		QueryRow(func(row pgx.Row) error { return row.Scan(&m.key, &holder, &answers, &data) })
	switch err := m.store.pool.SendBatch(ctx, &batch).Close(); {
	case errors.Is(err, pgx.ErrNoRows):
		return nil, permanent{boundary.ErrNoRun}
	case err != nil:
		return nil, err
	case holder != m.token:
		return nil, permanent{boundary.ErrInUse}
	}
	m.size = int64(len(data))
	return data, decodeColumn(answers, &m.answers)
}

func (s *Store) hold(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held[token] = true
}

func (s *Store) letGo(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.held, token)
}

// renewLeases renews all of this store's leases with one statement. One that has been released stays so.
func (s *Store) renewLeases() {
	const renewalsPerLease = 3
	period := s.options.Lease / renewalsPerLease
	for {
		select {
		case <-time.After(period):
		case <-s.closing.Done():
			return
		}
		s.mu.Lock()
		tokens := slices.Collect(maps.Keys(s.held))
		s.mu.Unlock()
		if len(tokens) > 0 {
			ctx, cancel := context.WithTimeout(s.closing, period)
			// If this fails, the leases may lapse, which the next append finds out.
			_ = s.persist(ctx, func(ctx context.Context) error {
				_, err := s.pool.Exec(ctx, `UPDATE codemode_runs SET held_until = now() + $2 WHERE key IN (
					SELECT key FROM codemode_runs WHERE holder = ANY($1) AND held_until > 'epoch' FOR NO KEY UPDATE SKIP LOCKED)`, tokens, s.options.Lease)
				return err
			})
			cancel()
		}
	}
}
