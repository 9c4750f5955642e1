package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
)

const toolsHelp = `Usage: cmrepl tools [flags] [QUERY]

Show the definition that a model is offered, and what could not be made a tool.
With a QUERY, show what a script's search(QUERY) finds; "*" lists every tool.

Output:
  --json                     print JSON
  --limit N                  results on a page (default 10, at most 100)
  --offset N                 results to skip
` + host.ToolHelp

func toolsCommand(args []string, streams cli.Streams) int {
	command := cli.NewCommand("tools", toolsHelp)
	if err := showTools(command, args, streams); err != nil {
		return command.Exit(streams, err)
	}
	return cli.ExitOK
}

func showTools(command cli.Command, args []string, streams cli.Streams) error {
	var flags host.Flags
	var query catalog.Query
	flags.Register(command.FlagSet)
	asJSON := command.Bool("json", false, "")
	command.IntVar(&query.Limit, "limit", 0, "")
	command.IntVar(&query.Offset, "offset", 0, "")
	words, err := command.Operands(args)
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	h, err := flags.Open(ctx, streams.Err)
	if err != nil {
		return err
	}
	defer h.Close()
	h.AwaitServers(ctx)

	if len(words) == 0 {
		return showDefinition(h, *asJSON, streams.Out)
	}
	query.Query = strings.Join(words, " ")
	page, err := h.Search(query)
	switch {
	case err != nil:
		return err
	case *asJSON:
		return printJSON(streams.Out, page)
	}
	return printPage(page, streams.Out)
}

func showDefinition(h *host.Host, asJSON bool, w io.Writer) error {
	definition, skipped := h.Definition(), h.Tools().Skipped()
	if asJSON {
		return printJSON(w, struct {
			codemode.Definition
			Complete bool              `json:"complete"`
			Skipped  []catalog.Skipped `json:"skipped"`
		}{definition, definition.Complete, append([]catalog.Skipped{}, skipped...)})
	}
	fmt.Fprintln(w, strings.TrimSpace(definition.Description))
	if len(skipped) > 0 {
		fmt.Fprintln(w, "\nSkipped:")
	}
	for _, s := range skipped {
		fmt.Fprintf(w, "  %s: %s\n", s.Path, s.Reason)
	}
	return nil
}

// printPage shows the page as a model reads it, but for the way to the next one.
func printPage(page catalog.Page, w io.Writer) error {
	next := page.Next
	page.Next = nil
	encoded, err := json.Marshal(page)
	if err != nil {
		return err
	}
	text, _ := catalog.Show(encoded, false)
	fmt.Fprintln(w, text)
	if next != nil {
		fmt.Fprintf(w, "%d more: use --offset %d\n", page.Remaining, next.Offset)
	}
	return nil
}
