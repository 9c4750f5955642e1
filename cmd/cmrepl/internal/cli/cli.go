// Package cli holds what the commands of cmrepl have in common: streams, exit codes
// and the reading of arguments. It is not API.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
)

// The exit codes.
const (
	ExitOK     = 0
	ExitFailed = 1 // the script failed
	ExitUsage  = 2 // bad usage or set-up
	ExitPaused = 3 // the run waits to be resumed
)

// Streams are the standard streams of a command.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Command is the flags and the help of one command.
type Command struct {
	*flag.FlagSet
	help string
}

// NewCommand returns a command with no flags yet. The flags are described in help alone.
func NewCommand(name, help string) Command {
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return Command{flags, help}
}

// UsageError is a mistake on the command line.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// Usagef returns a formatted [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Operands parses flags wherever they stand, up to a "--", and returns the other arguments.
func (c Command) Operands(args []string) (operands []string, err error) {
	for {
		if err := c.Parse(args); err != nil {
			return nil, UsageError{err}
		}
		if used := len(args) - c.NArg(); c.NArg() == 0 || used > 0 && args[used-1] == "--" {
			return append(operands, c.Args()...), nil
		}
		operands, args = append(operands, c.Arg(0)), c.Args()[1:]
	}
}

// OnlyFlags parses the arguments of a command that takes no operands.
func (c Command) OnlyFlags(args []string) error {
	operands, err := c.Operands(args)
	if err == nil && len(operands) > 0 {
		return Usagef("%q is not a flag", operands[0])
	}
	return err
}

// Exit shows the help if err asks for it, or else reports err, and returns the exit code.
func (c Command) Exit(streams Streams, err error) int {
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(streams.Out, c.help)
		return ExitOK
	}
	name, message := strings.TrimSpace("cmrepl "+c.Name()), err.Error()
	if errors.As(err, new(UsageError)) {
		// Package flag writes a long flag with one dash.
		message = strings.NewReplacer("flag -", "flag --", "defined: -", "defined: --", "argument: -", "argument: --").Replace(message)
		message = strings.Replace(message, "argument: --e", "argument: -e", 1) + "; see " + name + " --help"
	}
	fmt.Fprintf(streams.Err, "%s: %s\n", name, message)
	return ExitUsage
}
