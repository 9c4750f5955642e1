package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

const resumeHelp = `Usage: cmrepl resume [flags] JOURNAL

Go on with a run that "cmrepl run --journal" recorded, without repeating any call.
Mount the same tools again. A finished run needs none, and gives its result again.
Output and exit codes are those of cmrepl run.

A paused run lists its pending calls, each with an ID. For one that needs approval:
  --approve ID               let that call run, with the input that was shown
  --reject ID                deny it
For a write that was interrupted, and may have had its effect:
  --retry ID                 make the call again
  --assume-done ID[=JSON]    it happened; the script gets JSON as the reply
  --assume-failed ID         it did not; the script gets an error
These can be repeated. A pending call that none names goes by --allow and --deny.
` + outputHelp

func resumeCommand(args []string, streams cli.Streams) int {
	var j job
	c := newHostCommand("resume", resumeHelp)
	c.StringVar(&j.outputFile, "output-file", "", "")
	decided := decisions{}
	decided.register(c.Command)
	files, err := c.Operands(args)
	if err == nil && (len(files) != 1 || j.setJournal(files[0]) != nil) {
		err = cli.Usagef("give one journal")
	}
	if err != nil {
		return c.Exit(streams, err)
	}
	j.execute = func(ctx context.Context, h *host.Host, options []codemode.Option) *codemode.Result {
		for _, decision := range decided {
			options = append(options, decision)
		}
		return h.Resume(ctx, codemode.JournalFile(j.journal), append(options, codemode.WithLimits(c.host.Limits))...)
	}
	return c.perform(j, streams)
}

// decisions are those of the command line, by the ID of their call.
type decisions map[string]codemode.Option

func (d decisions) register(c cli.Command) {
	for name, decision := range map[string]codemode.Decision{"approve": codemode.Allow(), "reject": codemode.Deny("the user did not approve it")} {
		c.Func(name, "", func(id string) error { return d.add(id, codemode.WithDecision(id, decision)) })
	}
	for name, recovery := range map[string]codemode.Recovery{"retry": codemode.Retry(), "assume-failed": codemode.AssumeFailed("")} {
		c.Func(name, "", func(id string) error { return d.add(id, codemode.WithRecovery(id, recovery)) })
	}
	c.Func("assume-done", "", func(text string) error {
		var reply json.RawMessage
		id, value, given := strings.Cut(text, "=")
		if given {
			if err := json.Unmarshal([]byte(value), &reply); err != nil {
				return fmt.Errorf("the reply is not JSON: %w", err)
			}
		}
		return d.add(id, codemode.WithRecovery(id, codemode.AssumeDone(reply)))
	})
}

func (d decisions) add(id string, decision codemode.Option) error {
	if d[id] != nil {
		return errors.New("that call has a decision already")
	}
	d[id] = decision
	return nil
}

func (j *job) setJournal(path string) error {
	j.journal = path
	if path == "" {
		return errors.New("want a file")
	}
	return nil
}

func (j *job) outputWouldReplaceJournal() bool {
	if j.journal == "" || j.outputFile == "" {
		return false
	}
	journal, _ := os.Stat(j.journal) // os.SameFile is false for a file that is not there
	output, _ := os.Stat(j.outputFile)
	return os.SameFile(journal, output) || filepath.Clean(j.journal) == filepath.Clean(j.outputFile)
}

func printPending(pending []codemode.PendingCall, journal string, w io.Writer) {
	if len(pending) == 0 {
		return
	}
	choices := "--approve ID, --reject ID or --allow GLOB"
	for _, call := range pending {
		input := host.ShowInput(codemode.Call{Input: call.Input})
		fmt.Fprintf(w, "%s  %s %s\n", call.ID, terminal.EscapeLine(call.Name), strings.ReplaceAll(input, "\n", "\n  "))
		if call.Status == boundary.StatusUnknown {
			choices = "--retry ID, --assume-done ID[=JSON] or --assume-failed ID for each call"
		}
	}
	fmt.Fprintf(w, "To go on, run `cmrepl resume %s` with the same tools, and %s.\n", journal, choices)
}
