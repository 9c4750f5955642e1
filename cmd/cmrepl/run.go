package main

import (
	"fmt"
	"io"
	"os"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/card"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

const runHelp = `Usage: cmrepl run [flags] FILE | - | -e CODE

Run a script, the body of an async function. Its value goes to standard output:
a string as it is, and anything else as JSON. Logs and diagnostics go to standard
error. The exit code is 0 if it succeeds, 1 if it fails and 2 for bad usage.

Output:
  --json                     print the whole result as JSON, clipped as for a model
  --output-file FILE         also write the output there, unclipped up to 16 MiB
`

func runCommand(args []string, streams cli.Streams) int {
	c := newScriptCommand("run", runHelp)
	outputFile := c.String("output-file", "", "")
	source, err := c.script(args, streams.In)
	var result *codemode.Result
	if err == nil {
		result, err = c.run(source, *outputFile, streams)
	}
	switch {
	case err != nil:
		return c.Exit(streams, err)
	case !result.OK():
		return cli.ExitFailed
	}
	return cli.ExitOK
}

func (c *scriptCommand) run(source, outputFile string, streams cli.Streams) (*codemode.Result, error) {
	ctx, stop := interruptible()
	defer stop()
	calls := card.New(streams)
	streams.Err = calls.Above(streams.Err)
	h, err := c.host.Open(ctx, streams.Err)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	// A path that cannot be written is found out before the script has had any effect.
	if err := writeOutput(outputFile, ""); err != nil {
		return nil, err
	}
	options := h.Options(calls.Options()...)
	if !c.asJSON {
		options = append(options, codemode.WithObserver(codemode.Observer{Log: func(line string) { fmt.Fprintln(streams.Err, line) }}))
	}
	result := h.Run(ctx, source, options...)
	calls.Finish()
	if c.asJSON {
		err = printJSON(streams.Out, result)
	} else {
		err = printResult(result, streams)
	}
	if err == nil && outputFile != "" {
		err = writeOutput(outputFile, result.FullText())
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
	if result.Usage.ToolCalls > 0 {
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
