package main

import (
	"context"
	"fmt"
	"io"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
)

const resumeHelp = `Usage: cmrepl resume [flags] JOURNAL
       cmrepl resume [flags] --store DIR|URL RUN

Go on with a run that is recorded in a journal or a store, without repeating any call.
Mount the same tools again. A finished run needs none, and gives its result again.
Output and exit codes are those of cmrepl run.

A paused run lists its pending calls, each with an ID. ` + answerHelp + ` A pending call that none names goes by what
"cmrepl approvals" was told, or else by --allow and --deny.
` + outputHelp

func resumeCommand(args []string, streams cli.Streams) int {
	var j job
	var given answers
	c := newHostCommand("resume", resumeHelp)
	j.register(c.Command)
	given.register(c.Command)
	operands, err := c.Operands(args)
	switch {
	case err != nil:
		return c.Exit(streams, err)
	case len(operands) != 1 || operands[0] == "":
		return c.Exit(streams, cli.Usagef("give one journal, or with --store the id of one run"))
	case j.store != "":
		j.storedRun = operands[0]
	default:
		j.journal = operands[0]
	}
	j.execute = func(ctx context.Context, h *host.Host, journal codemode.Journal, options []codemode.Option) *codemode.Result {
		options = append(append(options, given.options()...), codemode.WithLimits(c.host.Limits))
		if j.store != "" {
			return storage.Resume(ctx, h.Runtime, journal, options...)
		}
		return h.Resume(ctx, journal, options...)
	}
	return c.perform(j, streams)
}

// printPending lists a paused run's calls. Operands are those that resume it.
func printPending(pending []codemode.PendingCall, operands string, w io.Writer) {
	if len(pending) == 0 {
		return
	}
	choices := "--approve ID, --reject ID or --allow GLOB"
	for _, call := range pending {
		printCall(w, call)
		if call.Status == boundary.StatusUnknown {
			choices = "--retry ID, --assume-done ID[=JSON] or --assume-failed ID for each call"
		}
	}
	fmt.Fprintf(w, "To go on, run `cmrepl resume %s` with the same tools, and %s.\n", operands, choices)
}
