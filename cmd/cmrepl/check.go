package main

import (
	"fmt"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
)

const checkHelp = `Usage: cmrepl check [flags] FILE | - | -e CODE

Without running a script, find its syntax errors, unknown names, unknown tools and
literal inputs that break a schema, and list the tools that it may call. The exit
code is 0 if the script would start, 1 if not and 2 for bad usage.

Output:
  --json                     print {ok, error, problems, tools}
`

type checkOutput struct {
	OK bool `json:"ok"`
	// Error is the first problem, as a run would report it.
	Error    *codemode.Diagnostic   `json:"error"`
	Problems []*codemode.Diagnostic `json:"problems"`
	Tools    []checkedTool          `json:"tools"`
}

type checkedTool struct {
	Name          string `json:"name"`
	Effect        string `json:"effect"`
	NeedsApproval bool   `json:"needsApproval"`
}

func checkCommand(args []string, streams cli.Streams) int {
	c := newScriptCommand("check", checkHelp)
	source, err := c.script(args, streams.In)
	if err != nil {
		return c.Exit(streams, err)
	}
	ctx, stop := interruptible()
	defer stop()
	h, err := c.host.Open(ctx, streams.Err)
	if err != nil {
		return c.Exit(streams, err)
	}
	defer h.Close()

	output := newCheckOutput(h, h.Check(ctx, source, c.options...))
	if !c.asJSON {
		output.print(streams)
	} else if err := printJSON(streams.Out, output); err != nil {
		return c.Exit(streams, err)
	}
	if !output.OK {
		return cli.ExitFailed
	}
	return cli.ExitOK
}

func newCheckOutput(h *host.Host, report codemode.Report) checkOutput {
	output := checkOutput{OK: len(report.Problems) == 0, Problems: []*codemode.Diagnostic{}, Tools: []checkedTool{}}
	if !output.OK {
		output.Error, output.Problems = report.Problems[0], report.Problems
	}
	for _, tool := range report.Tools {
		output.Tools = append(output.Tools, checkedTool{tool.Path(), tool.Effect().String(), h.NeedsApproval(tool)})
	}
	return output
}

func (output checkOutput) print(streams cli.Streams) {
	for _, problem := range output.Problems {
		fmt.Fprintln(streams.Err, problem.Text())
	}
	if output.OK {
		fmt.Fprintln(streams.Out, "No problems found.")
	}
	if len(output.Tools) > 0 {
		fmt.Fprintln(streams.Out, "The script may call:")
	}
	for _, tool := range output.Tools {
		note := tool.Effect
		if tool.NeedsApproval {
			note += "; needs approval or --allow"
		}
		fmt.Fprintf(streams.Out, "  %s (%s)\n", tool.Name, note)
	}
}
