package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
	"github.com/codemode/codemode/internal/wire/plain"
)

// record is where a job is recorded: in a file, in a store or nowhere.
type record struct {
	journal codemode.Journal // nil for nowhere
	// operands are what cmrepl resume needs to find it.
	operands string

	// The rest is set for a store.
	store      *storage.Store
	owner, run string
	state      *storage.State
}

func (j *job) openRecord(ctx context.Context, stderr io.Writer) (*record, error) {
	switch {
	case j.journal != "" && j.store != "":
		return nil, cli.Usagef("give --journal or --store, not both")
	case j.outputWouldReplaceJournal():
		return nil, cli.Usagef("--output-file names the journal")
	case j.journal != "":
		return &record{journal: codemode.JournalFile(j.journal), operands: cli.ShellWord(j.journal)}, nil
	case j.store == "":
		return new(record), nil
	}
	store, err := storage.Open(ctx, j.store, storage.Options{Create: j.storedRun == "", Logger: slog.New(slog.NewTextHandler(stderr, nil))})
	if err != nil {
		return nil, err
	}
	r := &record{store: store, owner: storage.LocalOwner, run: j.storedRun}
	if r.run == "" {
		r.run = storage.NewID()
		fmt.Fprintln(stderr, "Run:", r.run)
	} else {
		r.owner, err = ownerOf(ctx, store, r.run)
	}
	if err == nil {
		r.state, err = store.Load(ctx, r.owner, nil, storage.Reads{Values: true, Output: true})
	}
	if err != nil {
		store.Close()
		return nil, err
	}
	r.journal, r.operands = store.Journal(r.owner, r.run), store.Flag+" "+cli.ShellWord(r.run)
	return r, nil
}

func ownerOf(ctx context.Context, store *storage.Store, id string) (string, error) {
	switch runs, err := store.Runs(ctx, codemode.RunFilter{Run: id}); {
	case err != nil:
		return "", err
	case len(runs) == 0:
		return "", fmt.Errorf("the store has no run %q; `cmrepl approvals %s` lists those that are not finished", id, store.Flag)
	case len(runs) > 1:
		return "", fmt.Errorf("%d owners have a run %q", len(runs), id)
	default:
		return runs[0].Owner, nil
	}
}

func (r *record) options() []codemode.Option {
	switch {
	case r.store != nil:
		return []codemode.Option{codemode.WithApprover(codemode.AskLater), codemode.WithOwner(r.owner), codemode.WithState(r.state.Copy)}
	case r.journal != nil:
		return []codemode.Option{codemode.WithApprover(codemode.AskLater)}
	}
	return nil
}

func (r *record) saveOutput(ctx context.Context, result *codemode.Result) {
	if r.store != nil {
		r.state.SaveOutput(ctx, result)
	}
}

// printJSON adds the id of a stored run to its result.
func (r *record) printJSON(w io.Writer, result *codemode.Result) error {
	if r.store == nil {
		return printJSON(w, result)
	}
	fields, err := result.MarshalJSON()
	if err != nil {
		return err
	}
	return printJSON(w, json.RawMessage(fmt.Appendf(nil, `{"run":%s,%s`, plain.AppendQuoted(nil, r.run), fields[1:])))
}

func (r *record) close() {
	if r.store != nil {
		r.store.Close()
	}
}

func (j *job) outputWouldReplaceJournal() bool {
	if j.journal == "" || j.outputFile == "" {
		return false
	}
	journal, _ := os.Stat(j.journal) // os.SameFile is false for a file that is not there
	output, _ := os.Stat(j.outputFile)
	return os.SameFile(journal, output) || filepath.Clean(j.journal) == filepath.Clean(j.outputFile)
}
