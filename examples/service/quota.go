package main

import (
	"context"
	"errors"

	"github.com/codemode/codemode"
)

// creditsPerRun is the most that one run is given, so that a user can have several under way.
// Calls that are running when a run has spent them still finish, and are billed too.
const creditsPerRun = 10

var errQuotaSpent = errors.New("the quota is spent, or is set aside for runs that have not finished")

// chargeForCRM is a [codemode.Middleware] that makes each call to the MCP server cost one credit.
func chargeForCRM(ctx context.Context, call codemode.Call, next codemode.Next) (codemode.Reply, error) {
	reply, err := next(ctx)
	if call.Tool.Matches("crm.*") {
		reply.Cost++
	}
	return reply, err
}

// quotas keeps the users' accounts in a store of their own, which no script can load from.
type quotas struct{ store codemode.Store }

type account struct {
	Spent float64 `json:"spent"`
	// Reserved has the credits of the runs that have not finished, by run.
	Reserved map[string]float64 `json:"reserved"`
}

// reserve sets credits aside for a run, so that runs that overlap cannot spend the same ones.
func (q quotas) reserve(ctx context.Context, u *user, run string) (credits float64, err error) {
	err = q.update(ctx, u, func(a *account) error {
		left := u.Quota - a.Spent
		for _, reserved := range a.Reserved {
			left -= reserved
		}
		if left <= 0 {
			return errQuotaSpent // a limit of zero would be no limit
		}
		credits = min(left, creditsPerRun)
		a.Reserved[run] = credits
		return nil
	})
	return credits, err
}

// settle bills a finished run once, however often it is resumed.
func (q quotas) settle(ctx context.Context, u *user, run string, cost float64) error {
	return q.update(ctx, u, func(a *account) error {
		if _, open := a.Reserved[run]; open {
			delete(a.Reserved, run)
			a.Spent += cost
		}
		return nil
	})
}

func (q quotas) update(ctx context.Context, u *user, change func(*account) error) error {
	return q.store.UpdateState(ctx, u.Name, func(state *codemode.State) error {
		a := account{Reserved: map[string]float64{}}
		if _, err := state.Get("account", &a); err != nil {
			return err
		}
		if err := change(&a); err != nil {
			return err
		}
		return state.Set("account", a)
	})
}
