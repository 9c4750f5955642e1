package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

const approvalsHelp = `Usage: cmrepl approvals --store DIR|URL [flags]

List the calls that wait in a store, or answer them. Nothing is run: an answer is kept
until the run is resumed, by the gateway's resume tool or by cmrepl resume.

Each call has an ID. ` + answerHelp + `

Other flags:
  --json                     list the calls that wait as a JSON array
  --delete-finished AGE      delete the finished runs that are older, such as 720h
  --delete-all AGE           delete paused and interrupted ones too
`

type approvalsFlags struct {
	store                     string
	answers                   answers
	asJSON                    bool
	deleteFinished, deleteAll time.Duration
}

func approvalsCommand(args []string, streams cli.Streams) int {
	var f approvalsFlags
	command := cli.NewCommand("approvals", approvalsHelp)
	command.Func("store", "", cli.Into(&f.store, cli.ParseText))
	command.BoolVar(&f.asJSON, "json", false, "")
	command.Func("delete-finished", "", cli.Into(&f.deleteFinished, cli.ParseDuration))
	command.Func("delete-all", "", cli.Into(&f.deleteAll, cli.ParseDuration))
	f.answers.register(command)
	err := command.OnlyFlags(args)
	if err == nil {
		err = f.perform(streams)
	}
	if err != nil {
		return command.Exit(streams, err)
	}
	return cli.ExitOK
}

func (f *approvalsFlags) perform(streams cli.Streams) error {
	deletes := f.deleteFinished > 0 || f.deleteAll > 0
	switch {
	case f.store == "":
		return cli.Usagef("give --store")
	case deletes && (len(f.answers) > 0 || f.asJSON):
		return cli.Usagef("delete runs in a command of its own")
	}
	ctx, stop := interruptible()
	defer stop()
	store, err := storage.Open(ctx, f.store, storage.Options{Logger: slog.New(slog.NewTextHandler(streams.Err, nil))})
	if err != nil {
		return err
	}
	defer store.Close()
	if deletes {
		return f.deleteRuns(ctx, store, streams.Out)
	}
	runs, err := unfinishedRuns(ctx, store, streams.Err)
	switch {
	case err != nil:
		return err
	case len(f.answers) > 0 && f.asJSON:
		return errors.Join(keepAnswers(ctx, store, runs, f.answers, streams.Err), printJSON(streams.Out, waitingCalls(runs)))
	case len(f.answers) > 0:
		return keepAnswers(ctx, store, runs, f.answers, streams.Out)
	case f.asJSON:
		return printJSON(streams.Out, waitingCalls(runs))
	}
	printRuns(streams.Out, runs)
	return nil
}

func (f *approvalsFlags) deleteRuns(ctx context.Context, store *storage.Store, w io.Writer) (err error) {
	var finished, others int
	if f.deleteAll > 0 {
		others, err = store.DeleteRuns(ctx, time.Now().Add(-f.deleteAll), boundary.RunFinished, boundary.RunPaused, boundary.RunInterrupted)
	}
	if f.deleteFinished > 0 && err == nil {
		finished, err = store.DeleteRuns(ctx, time.Now().Add(-f.deleteFinished))
	}
	fmt.Fprintf(w, "Deleted %s.\n", cli.Count(finished+others, "run"))
	return err
}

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

// keepAnswers keeps none unless each fits a call. It adds them to the runs too.
func keepAnswers(ctx context.Context, store *storage.Store, runs []codemode.StoredRun, given answers, w io.Writer) error {
	type place struct {
		run  *codemode.StoredRun
		call codemode.PendingCall
	}
	places := map[string]place{}
	for i := range runs {
		for _, call := range runs[i].Pending {
			places[call.ID] = place{&runs[i], call}
		}
	}
	for _, answer := range given {
		switch p, found := places[answer.ID]; {
		case !found:
			return fmt.Errorf("no call with the ID %q waits, so nothing was changed. Its run may have gone on or finished; `cmrepl approvals %s` lists what waits", answer.ID, store.Flag)
		case p.call.Needs != answer.Meets():
			return fmt.Errorf("nothing was changed, as the call %s %s", answer.ID, wants[p.call.Needs])
		}
	}
	for _, answer := range given {
		p := places[answer.ID]
		if err := storage.WhenFree(ctx, func() error { return store.Answer(ctx, p.run.Owner, p.run.ID, answer) }); err != nil {
			return fmt.Errorf("the answer to %s, and any after it, was not kept: %w", answer.ID, err)
		}
		p.run.Answers = append(p.run.Answers, answer)
		fmt.Fprintf(w, "%s in run %s: ", describeAnswer(answer), terminal.EscapeLine(p.run.ID))
		printCall(w, p.call)
	}
	fmt.Fprintf(w, "A run goes on when it is resumed: tell the model to, or run `cmrepl resume %s RUN` with the same tools.\n", store.Flag)
	return nil
}

func describeAnswer(answer codemode.Answer) string {
	switch {
	case answer.Recovery != nil:
		return [...]string{boundary.RecoverAsFailed: "Taken as failed", boundary.RecoverAsDone: "Taken as done", boundary.RecoverByRetry: "To be retried"}[answer.Recovery.Action]
	case answer.Decision.Verdict == boundary.VerdictAllow:
		return "Approved"
	}
	return "Rejected"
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
