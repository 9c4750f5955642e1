package codemode_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary/folder"
	"github.com/codemode/codemode/catalog"
)

func TestAHostCanTellHowARunStands(t *testing.T) {
	ask := func(context.Context, struct{}) (string, error) { return "", catalog.Defer(nil) }
	rt, _ := codemode.New(codemode.Config{Tools: catalog.Func("ask", "Ask the user", catalog.ReadOnly, ask)})
	store, err := folder.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	ctx := t.Context()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	const script = `throw new Error(await tools.ask())`

	for name, journal := range map[string]codemode.Journal{
		"memory": new(codemode.MemoryJournal),
		"file":   codemode.JournalFile(filepath.Join(t.TempDir(), "run")),
		"store":  store.Journal("owner", "run"),
	} {
		expect := func(step string, result *codemode.Result, finished bool, cause error) *codemode.Result {
			t.Helper()
			if result.Finished != finished || cause != nil && !errors.Is(result.Error, cause) {
				t.Fatalf("%s, %s: Finished is %v with %s", name, step, result.Finished, result.Text())
			}
			return result
		}
		expect("before its start", rt.Resume(ctx, journal), false, codemode.ErrNoRun)
		id := expect("paused", rt.Run(ctx, script, codemode.WithJournal(journal)), false, nil).Pending[0].ID
		expect("begun twice", rt.Run(ctx, script, codemode.WithJournal(journal)), false, codemode.ErrExists)
		expect("another owner", rt.Resume(ctx, journal, codemode.WithOwner("other")), false, codemode.ErrNoRun)
		expect("a bad reply", rt.Resume(ctx, journal, codemode.WithReply(id, 7)), false, codemode.ErrBadAnswer)

		_, held, err := journal.Open()
		if err != nil {
			t.Fatal(err)
		}
		expect("held", rt.Resume(ctx, journal), false, codemode.ErrInUse)
		held.Close()

		expect("thrown", rt.Resume(ctx, journal, codemode.WithReply(id, "no")), true, nil)
		expect("replayed", rt.Resume(ctx, journal), true, nil)
		expect("replayed too little", rt.Resume(ctx, journal, codemode.WithLimits(codemode.Limits{Steps: 1})), false, nil)
	}

	if result := rt.Run(cancelled, script, codemode.WithJournal(new(codemode.MemoryJournal))); result.Finished {
		t.Errorf("a cancelled run is finished: %s", result.Text())
	}
	if result := rt.Run(ctx, `1`); errors.Is(result.Error, codemode.ErrNoRun) {
		t.Error("a success has a cause")
	}
}
