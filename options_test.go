package codemode_test

import (
	"strings"
	"testing"

	"github.com/codemode/codemode"
)

func TestAnOptionThatCannotBeHonouredIsAnError(t *testing.T) {
	rt, ctx, journal := newOrders(), t.Context(), new(codemode.MemoryJournal)
	rt.Run(ctx, `1`, codemode.WithJournal(journal))
	decision := codemode.WithDecision("id", codemode.Allow())
	for option, result := range map[string]*codemode.Result{
		"WithDecision": rt.Run(ctx, `1`, decision),
		"WithRecovery": rt.NewSession(codemode.WithRecovery("id", codemode.Retry())).Run(ctx, `1`),
		"WithReply":    {Error: rt.Check(ctx, `1`, codemode.WithReply("id", 1)).Problems[0]},
		"WithInput":    rt.Resume(ctx, journal, codemode.WithInput(1)),
		"WithJournal":  rt.Resume(ctx, journal, codemode.WithJournal(new(codemode.MemoryJournal))),
		"chan int":     rt.Run(ctx, `1`, codemode.WithInput(make(chan int))),
	} {
		if result.OK() || result.Error.Kind != codemode.InternalError || !strings.Contains(result.Text(), option) {
			t.Errorf("%s: %s", option, result.Text())
		}
	}
	if _, err := rt.Describe("orders", decision); err == nil {
		t.Error("Describe took a decision")
	}
	if result := rt.Resume(ctx, journal, codemode.WithJournal(journal)); !result.OK() {
		t.Errorf("the options of a run do not serve its resume: %s", result.Text())
	}
}
