// Package study is the "cmrepl study" command: it reads an agent's traces and
// reports how much of the work lies in chains of reads that one script could
// replace. It is not API.
package study

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

const usage = `Usage: cmrepl study [flags] FILE...

Measure, from an agent's traces, whether code mode would pay. Each FILE is one
session in JSON Lines; "-" is standard input.

A read chain is three or more model requests in a row, within one user turn,
that each call tools, and only read-only ones. One script could replace it.

Flags:
  --json             print the report as JSON
  --read-only NAMES  the read-only tools, separated by commas; * matches any text
                     (default ` + defaultReadOnly + `)
  --shell NAME       the tool whose calls count only when input.command is plainly
                     read-only, as "git log | head" is (default ` + defaultShell + `)

Examples:
  cmrepl study traces/*.jsonl
  cmrepl study --json --read-only 'Read,Grep,Glob,Bash,mcp__*__get_*' traces/*.jsonl
`

type options struct {
	files  []string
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
	for _, name := range opts.files {
		if err := study.addFile(name); err != nil {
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
	readOnly := command.String("read-only", defaultReadOnly, "")
	shell := command.String("shell", defaultShell, "")
	names, err := command.Operands(args)
	if err != nil {
		return opts, err
	}
	// Overlapping globs must not count a session twice.
	seen := map[string]bool{}
	for _, name := range names {
		if name := filepath.Clean(name); !seen[name] {
			seen[name] = true
			opts.files = append(opts.files, name)
		}
	}
	if len(opts.files) == 0 {
		return opts, cli.Usagef("name at least one trace file")
	}
	opts.tools, err = parseToolSet(*readOnly, *shell)
	return opts, err
}

func (s *study) addFile(name string) error {
	if name == "-" {
		return s.addSession("standard input", os.Stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.addSession(name, file)
}

func (s *study) nothingFound() error {
	if s.unreadable.count == 0 {
		return errors.New("the input holds no model_request event")
	}
	return fmt.Errorf("the input holds no model_request event and is probably not UTF-8 JSON Lines: %s",
		describeUnreadable(s.unreadable.count, s.unreadable.examples))
}
