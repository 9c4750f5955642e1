package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// migrations takes the tables from each version to the next. One that has been released never changes.
var migrations = []string{`
CREATE TABLE codemode_runs (
	key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
	id text NOT NULL,
	owner text NOT NULL,
	state text NOT NULL,
	-- JSON, as bytes, since jsonb reorders keys and refuses some strings.
	pending bytea,
	answers bytea,
	-- The bytes of the journal.
	size bigint NOT NULL DEFAULT 0,
	-- The token of the latest holder, which fences appends. It holds the run until held_until.
	holder text NOT NULL,
	held_until timestamptz NOT NULL,
	updated timestamptz NOT NULL DEFAULT now(),
	UNIQUE (id, owner)
);
CREATE INDEX codemode_runs_holder ON codemode_runs (holder);
CREATE INDEX codemode_runs_owner ON codemode_runs (owner, key);
CREATE INDEX codemode_runs_state ON codemode_runs (state, owner);
CREATE TABLE codemode_journals (
	run bigint NOT NULL REFERENCES codemode_runs ON DELETE CASCADE,
	position bigint NOT NULL,
	data bytea NOT NULL,
	PRIMARY KEY (run, position)
);
CREATE TABLE codemode_states (
	owner text PRIMARY KEY,
	state bytea
)`}

// migrate brings the tables to the newest version. Processes that start together take turns.
func migrate(ctx context.Context, pool *pgxpool.Pool) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		var exists bool
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('codemode_schema'))`); err != nil {
			return err
		}
		// Tables that are up to date need no right to create any.
		if err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'codemode_schema' AND schemaname = current_schema)`).Scan(&exists); err != nil {
			return err
		}
		if !exists {
			if _, err := tx.Exec(ctx, `CREATE TABLE codemode_schema (version integer NOT NULL); INSERT INTO codemode_schema VALUES (0)`); err != nil {
				return err
			}
		}
		var version int
		if err := tx.QueryRow(ctx, `SELECT version FROM codemode_schema`).Scan(&version); err != nil {
			return err
		}
		if version > len(migrations) {
			return fmt.Errorf("they have version %d, and a newer release is needed for any beyond %d", version, len(migrations))
		}
		for _, migration := range migrations[version:] {
			if _, err := tx.Exec(ctx, migration+`; UPDATE codemode_schema SET version = version + 1`); err != nil {
				return err
			}
		}
		return nil
	})
}
