package main

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

type payment struct {
	To    string `json:"to" jsonschema:"minLength=1"`
	Cents int64  `json:"cents" jsonschema:"minimum=1"`
}

type question struct {
	Text string `json:"text"`
}

// newTools stands in for a host's own. Like many a real API, its payments cannot tell a repeat,
// but each has its call's key as a reference, so that a person can look it up.
func newTools(ctx context.Context, db *pgxpool.Pool) (catalog.Member, error) {
	// The lock is for workers that start together.
	_, err := db.Exec(ctx, `SELECT pg_advisory_xact_lock(1);
		CREATE TABLE IF NOT EXISTS payments (id bigint GENERATED ALWAYS AS IDENTITY, reference text, payee text, cents bigint)`)
	send := func(ctx context.Context, p payment) (id int64, err error) {
		row := db.QueryRow(ctx, `INSERT INTO payments (reference, payee, cents) VALUES ($1, $2, $3) RETURNING id`, codemode.CallKey(ctx), p.To, p.Cents)
		err = row.Scan(&id)
		return id, err
	}
	total := func(ctx context.Context, _ struct{}) (cents int64, err error) {
		err = db.QueryRow(ctx, `SELECT coalesce(sum(cents), 0) FROM payments`).Scan(&cents)
		return cents, err
	}
	ask := func(context.Context, question) (string, error) { return "", catalog.Defer(nil) }
	return catalog.Join(
		catalog.Namespace("payments", "Money that is sent",
			catalog.Func("send", "Send a payment, and give its number", catalog.NeedsApproval, send),
			catalog.Func("total", "Add up all payments, in cents", catalog.ReadOnly, total)),
		catalog.Namespace("user", "The person whom you work for",
			catalog.Func("ask", "Ask the user a question, and wait for the answer", catalog.ReadOnly, ask))), err
}
