package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// unfinishedRuns reads the journal of each run whose process has died, since only that has its writes in doubt.
func unfinishedRuns(ctx context.Context, store *storage.Store, stderr io.Writer) (runs []codemode.StoredRun, err error) {
	listed, err := store.Runs(ctx, codemode.RunFilter{States: []codemode.RunState{boundary.RunPaused, boundary.RunInterrupted, boundary.RunRunning}})
	for _, run := range listed {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if run.State == boundary.RunInterrupted {
			switch info, err := codemode.InspectJournal(store.Journal(run.Owner, run.ID)); {
			case err == nil:
				run.State, run.Pending = info.State, info.Pending
			case errors.Is(err, boundary.ErrNoRun):
				continue
			case errors.Is(err, boundary.ErrInUse):
				run.State = boundary.RunRunning
			default:
				fmt.Fprintln(stderr, "cmrepl: warning:", terminal.EscapeLine(fmt.Sprintf("run %s may have writes in doubt: %v", run.ID, err)))
			}
		}
		if run.State != boundary.RunFinished {
			runs = append(runs, run)
		}
	}
	return runs, err
}

// wants ends a sentence about a pending call.
var wants = map[boundary.Need]string{
	boundary.NeedsDecision: "needs --approve or --reject",
	boundary.NeedsRecovery: "may have had its effect, and needs --retry, --assume-done or --assume-failed",
	boundary.NeedsReply:    "needs a reply from the program that began the run",
}

// waitingCall is an item of approvals --json.
type waitingCall struct {
	Run    string `json:"run"`
	Client string `json:"client,omitempty"`
	codemode.PendingCall
	Since time.Time `json:"since"`
}

func waitingCalls(runs []codemode.StoredRun) []waitingCall {
	calls := []waitingCall{}
	for _, run := range runs {
		for _, call := range unanswered(run) {
			calls = append(calls, waitingCall{run.ID, run.Owner, call, run.Updated.UTC()})
		}
	}
	return calls
}

func unanswered(run codemode.StoredRun) []codemode.PendingCall {
	return slices.DeleteFunc(slices.Clone(run.Pending), func(call codemode.PendingCall) bool {
		return slices.ContainsFunc(run.Answers, func(answer codemode.Answer) bool { return answer.ID == call.ID && answer.Meets() == call.Needs })
	})
}

func printRuns(w io.Writer, runs []codemode.StoredRun) {
	if len(waitingCalls(runs)) == 0 {
		fmt.Fprintln(w, "No call waits for an answer.")
	}
	running := 0
	for _, run := range runs {
		calls := unanswered(run)
		if len(calls) == 0 && run.State == boundary.RunRunning {
			running++
			continue
		}
		name := run.ID
		if run.Owner != storage.LocalOwner {
			name += " of " + run.Owner
		}
		fmt.Fprintf(w, "Run %s, %s since %s", terminal.EscapeLine(name), run.State, run.Updated.Local().Format(time.DateTime))
		if len(calls) == 0 {
			fmt.Fprint(w, ", only needs to be resumed")
		}
		fmt.Fprintln(w)
		for _, call := range calls {
			printCall(w, call)
			fmt.Fprintf(w, "  It %s.\n", wants[call.Needs])
		}
	}
	if running > 0 {
		fmt.Fprintf(w, "Not listed: %s in progress. One whose process has died shows here when its lease is over.\n", cli.Count(running, "run"))
	}
}
