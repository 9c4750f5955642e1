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
)

const approvalsHelp = `Usage: cmrepl approvals --store DIR|URL [flags]

List the calls that wait in a store, or answer them. Nothing is run: an answer is kept
until the run is resumed, by the gateway's resume tool or by cmrepl resume.

Each call has an ID. ` + answerHelp + `

Other flags:
  --approve-all RUN          approve each call of that run that still needs approval
  --reject-all RUN           deny each of them
  --json                     list the calls that wait as a JSON array
  --delete-finished AGE      delete the finished runs that are older, such as 720h
  --delete-all AGE           delete paused and interrupted ones too
`

type approvalsFlags struct {
	store   string
	answers answers
	// wholeRuns holds the decisions for all of a run's calls, by its id.
	wholeRuns                 map[string]codemode.Decision
	asJSON                    bool
	deleteFinished, deleteAll time.Duration
}

func approvalsCommand(args []string, streams cli.Streams) int {
	f := approvalsFlags{wholeRuns: map[string]codemode.Decision{}}
	command := cli.NewCommand("approvals", approvalsHelp)
	command.Func("store", "", cli.Into(&f.store, cli.ParseText))
	command.BoolVar(&f.asJSON, "json", false, "")
	command.Func("delete-finished", "", cli.Into(&f.deleteFinished, cli.ParseDuration))
	command.Func("delete-all", "", cli.Into(&f.deleteAll, cli.ParseDuration))
	f.answers.register(command)
	for name, decision := range decisions {
		command.Func(name+"-all", "", func(run string) error {
			if _, given := f.wholeRuns[run]; given {
				return errors.New("that run has a decision already")
			}
			f.wholeRuns[run] = decision
			return nil
		})
	}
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
	deletes, decides := f.deleteFinished > 0 || f.deleteAll > 0, len(f.answers)+len(f.wholeRuns) > 0
	switch {
	case f.store == "":
		return cli.Usagef("give --store")
	case deletes && (decides || f.asJSON):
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
	if err == nil && decides {
		report := streams.Out
		if f.asJSON {
			report = streams.Err
		}
		err = f.keepAnswers(ctx, store, runs, report)
	}
	switch {
	case err != nil:
		return err
	case f.asJSON:
		return printJSON(streams.Out, waitingCalls(runs))
	case !decides:
		printRuns(streams.Out, runs)
	}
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

// keepAnswers keeps none unless each fits a call. It adds them to the runs too.
func (f *approvalsFlags) keepAnswers(ctx context.Context, store *storage.Store, runs []codemode.StoredRun, w io.Writer) error {
	byRun, err := f.answersFor(runs)
	if err != nil {
		return fmt.Errorf("nothing was changed, as %w; `cmrepl approvals %s` lists what waits", err, store.Flag)
	}
	for i, given := range byRun {
		run := &runs[i]
		if len(given) == 0 {
			continue
		}
		if err := storage.WhenFree(ctx, func() error { return store.Answer(ctx, run.Owner, run.ID, given...) }); err != nil {
			return fmt.Errorf("the answers for run %s, and for any after it, were not kept: %w", run.ID, err)
		}
		run.Answers = append(run.Answers, given...)
		for _, call := range run.Pending {
			if answer, found := given.to(call.ID); found {
				fmt.Fprintf(w, "%s: ", describeAnswer(answer))
				printCall(w, call)
			}
		}
		fmt.Fprintf(w, "The run goes on when it is resumed: tell the model to, or run `cmrepl resume %s %s` with the same tools.\n", store.Flag, cli.ShellWord(run.ID))
	}
	return nil
}

// answersFor sorts the answers by the index of their run.
func (f *approvalsFlags) answersFor(runs []codemode.StoredRun) ([]answers, error) {
	byRun := make([]answers, len(runs))
	for _, answer := range f.answers {
		isAnswered := func(call codemode.PendingCall) bool { return call.ID == answer.ID }
		i := slices.IndexFunc(runs, func(run codemode.StoredRun) bool { return slices.ContainsFunc(run.Pending, isAnswered) })
		if i < 0 {
			return nil, fmt.Errorf("no call with the ID %q waits (its run may have gone on or finished)", answer.ID)
		}
		if call := runs[i].Pending[slices.IndexFunc(runs[i].Pending, isAnswered)]; call.Needs != answer.Meets() {
			return nil, fmt.Errorf("the call %s %s", call.ID, wants[call.Needs])
		}
		byRun[i] = append(byRun[i], answer)
	}
	for id, decision := range f.wholeRuns {
		i := slices.IndexFunc(runs, func(run codemode.StoredRun) bool { return run.ID == id })
		if i < 0 {
			return nil, fmt.Errorf("no run %q waits", id)
		}
		for _, call := range unanswered(runs[i]) {
			if _, named := f.answers.to(call.ID); !named && call.Needs == boundary.NeedsDecision {
				byRun[i] = append(byRun[i], codemode.Answer{ID: call.ID, Decision: &decision})
			}
		}
		if len(byRun[i]) == 0 {
			return nil, fmt.Errorf("no call of the run %s needs approval", id)
		}
	}
	return byRun, nil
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
