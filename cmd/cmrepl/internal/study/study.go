// Package study is the "cmrepl study" command: it reads an agent's traces and
// reports how much of the work lies in chains of reads that one script could
// replace. It is not API.
package study

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

const usage = `Usage: cmrepl study [flags] PATH...

Measure, from an agent's logs, whether code mode would pay. It reads the logs of
Claude Code, Codex, Pi, OpenCode and Clyde. A PATH is a file, a folder to search
for logs, or "-" for standard input.

A read chain is three or more model requests in a row, within one user turn,
that each call tools, and only read-only ones. One script could replace it.

Flags:
  --json             print the report as JSON
  --read-only NAMES  the read-only tools, separated by commas; * matches any text
                     (default: the agent's own tools that read, and its shell)
  --shell NAMES      the tools whose calls count only when their command is plainly
                     read-only, as "git log | head" is (default: the agent's shell)

Examples:
  cmrepl study ~/.claude/projects ~/.codex/sessions
  cmrepl study ~/.pi/agent/sessions ~/.local/share/opencode
  cmrepl study --json --read-only 'Read,Grep,Glob,Bash,mcp__*__get_*' traces/*.jsonl
`

type options struct {
	paths  []string
	tools  toolSet
	asJSON bool
}

// Main runs the command with the arguments that follow "study" and returns its
// exit code: 0 for a report, whatever the verdict, and 2 when there is none.
func Main(args []string, streams cli.Streams) int {
	command := cli.NewCommand("study", usage)
	opts, err := parseArgs(command, args)
	if err == nil {
		err = run(opts, streams.Out)
	}
	if err != nil {
		return command.Exit(streams, err)
	}
	return cli.ExitOK
}

func run(opts options, stdout io.Writer) error {
	study := newStudy(opts.tools)
	for _, name := range opts.paths {
		if err := study.addPath(name); err != nil {
			return err
		}
	}
	if study.overall.sessions == 0 {
		return study.nothingFound()
	}
	if opts.asJSON {
		return study.report().writeJSON(stdout)
	}
	return study.report().writeText(stdout)
}

func parseArgs(command cli.Command, args []string) (opts options, err error) {
	command.BoolVar(&opts.asJSON, "json", false, "")
	command.Func("read-only", "", cli.Into(&opts.tools.readOnly, parseNames))
	command.Func("shell", "", func(list string) error {
		opts.tools.shells = strings.Split(list, ",")
		return nil
	})
	opts.paths, err = command.Operands(args)
	if err == nil && len(opts.paths) == 0 {
		err = cli.Usagef("name at least one trace file or folder")
	}
	return opts, err
}

func (s *study) nothingFound() error {
	const nothing = "the input holds no model request from a log of Claude Code, Codex, Pi, OpenCode or Clyde"
	if s.unreadable.count == 0 {
		return errors.New(nothing)
	}
	return fmt.Errorf("%s: %s", nothing, describeUnreadable(s.unreadable.count, s.unreadable.examples))
}
