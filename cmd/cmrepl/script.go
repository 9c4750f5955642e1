package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
)

// hostCommand is a command that takes the tool and limit flags, and --json.
type hostCommand struct {
	cli.Command
	host   host.Flags
	asJSON bool
	// options are those that its own flags give a run.
	options []codemode.Option
}

func newHostCommand(name, help string) *hostCommand {
	c := &hostCommand{Command: cli.NewCommand(name, help+host.ToolHelp+host.LimitHelp)}
	c.host.Register(c.FlagSet)
	c.BoolVar(&c.asJSON, "json", false, "")
	return c
}

// scriptCommand is a command that takes one script: a file, "-" or -e CODE.
type scriptCommand struct {
	*hostCommand
	inline []string
}

func newScriptCommand(name, help string) *scriptCommand {
	c := &scriptCommand{hostCommand: newHostCommand(name, help+inputHelp)}
	c.Func("input", "", c.setInput)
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
		return cli.ReadScript(stdin)
	}
	return cli.ReadScriptFile(files[0])
}

func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}
