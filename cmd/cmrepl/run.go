package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/card"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
)

const runHelp = `Usage: cmrepl run [flags] FILE | - | -e CODE

Run a script, the body of an async function. Its value goes to standard output:
a string as it is, and anything else as JSON. Logs and diagnostics go to standard
error. The exit code is 0 if it succeeds, 1 if it fails, 2 for bad usage and 3 if
it is paused.

Durability:
  --journal FILE             record the run in a new file, for cmrepl resume; a call
                             that nobody is there to approve then pauses the run
  --store DIR|URL            record it in a folder or at postgres://… instead, where
                             cmrepl approvals finds it; store and load last there too
` + outputHelp

const outputHelp = `
Output:
  --json                     print the whole result as JSON, clipped as for a model
  --output-file FILE         also write the output there, unclipped up to 16 MiB
`

// job is a run or a resume.
type job struct {
	outputFile, journal, store string
	// storedRun is the id of the run in the store, if it is there already.
	storedRun string
	execute   func(context.Context, *host.Host, codemode.Journal, []codemode.Option) *codemode.Result
}

func (j *job) register(c cli.Command) {
	c.StringVar(&j.outputFile, "output-file", "", "")
	c.Func("store", "", cli.Into(&j.store, cli.ParseText))
}

func runCommand(args []string, streams cli.Streams) int {
	var j job
	c := newScriptCommand("run", runHelp)
	j.register(c.Command)
	c.Func("journal", "", cli.Into(&j.journal, cli.ParseText))
	source, err := c.script(args, streams.In)
	if err != nil {
		return c.Exit(streams, err)
	}
	j.execute = func(ctx context.Context, h *host.Host, journal codemode.Journal, options []codemode.Option) *codemode.Result {
		return h.Run(ctx, source, append(options, codemode.WithJournal(journal))...)
	}
	return c.perform(j, streams)
}

func (c *hostCommand) perform(j job, streams cli.Streams) int {
	switch result, err := c.run(j, streams); {
	case err != nil:
		return c.Exit(streams, err)
	case result.OK():
		return cli.ExitOK
	case result.Paused():
		return cli.ExitPaused
	case result.Error.Kind == boundary.JournalFailure:
		return cli.ExitUsage
	}
	return cli.ExitFailed
}

func (c *hostCommand) run(j job, streams cli.Streams) (*codemode.Result, error) {
	ctx, stop := interruptible()
	defer stop()
	calls := card.New(streams)
	streams.Err = calls.Above(streams.Err)
	record, err := j.openRecord(ctx, streams.Err)
	if err != nil {
		return nil, err
	}
	defer record.close()
	ctx, c.host.Elicitation = calls.AnswerServers(ctx)
	h, err := c.host.Open(ctx, streams.Err)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	// A path that cannot be written is found out before the script has had any effect.
	if err := writeOutput(j.outputFile, ""); err != nil {
		return nil, err
	}
	calls.OfferLater = record.journal != nil
	options := slices.Concat(h.Options(c.options...), record.options(), calls.Options())
	if !c.asJSON {
		options = append(options, codemode.WithObserver(codemode.Observer{Log: calls.Log}))
	}
	result := j.execute(ctx, h, record.journal, options)
	calls.Finish()
	record.saveOutput(ctx, result)
	if c.asJSON {
		err = record.printJSON(streams.Out, result)
	} else {
		err = printResult(result, streams)
		printPending(result.Pending, record.operands, streams.Err)
	}
	if err == nil && j.outputFile != "" {
		err = writeOutput(j.outputFile, result.FullText())
	}
	return result, err
}

func writeOutput(path, text string) error {
	if path == "" {
		return nil
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return fmt.Errorf("--output-file: %w", err)
	}
	return nil
}

func printResult(result *codemode.Result, streams cli.Streams) (err error) {
	for _, warning := range result.Warnings {
		fmt.Fprintln(streams.Err, "Warning:", warning)
	}
	for _, image := range result.Images {
		fmt.Fprintf(streams.Err, "Image: %s, %s (--json has its data)\n", image.MIMEType, cli.FormatSize(len(image.Bytes)))
	}
	if !result.OK() {
		fmt.Fprintln(streams.Err, result.Error.Text())
	} else if len(result.Value.Bytes) > 0 {
		_, err = fmt.Fprintln(streams.Out, result.ValueText())
	}
	if summary := result.Display.Summary; summary != "" && !result.Paused() {
		fmt.Fprintln(streams.Err, summary)
	}
	if result.Usage.ToolCalls > 0 && !result.Paused() {
		printSavings(result, streams.Err)
	}
	return err
}

func printSavings(result *codemode.Result, w io.Writer) {
	usage := result.Usage
	fmt.Fprintf(w, "%s returned %s; the model reads %s, so %s stayed out of its context.\n",
		cli.Count(usage.ToolCalls, "tool call"), cli.FormatSize(usage.ToolOutputBytes), cli.FormatSize(usage.OutputBytes),
		cli.FormatSize(max(usage.ToolOutputBytes-usage.OutputBytes, 0)))
}
