package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/parser"
)

// scriptCommand is a command that takes one script: a file, "-" or -e CODE.
type scriptCommand struct {
	cli.Command
	host   host.Flags
	asJSON bool
	inline []string
}

func newScriptCommand(name, help string) *scriptCommand {
	c := &scriptCommand{Command: cli.NewCommand(name, help+host.ToolHelp+host.LimitHelp)}
	c.host.Register(c.FlagSet)
	c.BoolVar(&c.asJSON, "json", false, "")
	c.Func("e", "", func(code string) error {
		c.inline = append(c.inline, code)
		return nil
	})
	return c
}

// script parses the arguments and reads the script that they name.
func (c *scriptCommand) script(args []string, stdin io.Reader) (string, error) {
	files, err := c.Operands(args)
	switch {
	case err != nil:
		return "", err
	case len(files)+len(c.inline) != 1:
		return "", cli.Usagef("give one script: a file, - for standard input, or -e CODE")
	case len(c.inline) == 1:
		return c.inline[0], nil
	case files[0] == "-":
		return readScript(stdin)
	}
	file, err := os.Open(files[0])
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readScript(file)
}

// readScript reads just enough of an oversized script for the parser to refuse it.
func readScript(from io.Reader) (string, error) {
	source, err := io.ReadAll(io.LimitReader(from, parser.MaxSourceBytes+1))
	return string(source), err
}

func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}
