package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/codemode/codemode/cmd/cmrepl/internal/card"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/repl"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// replCommand is cmrepl with no command.
func replCommand(args []string, streams cli.Streams) int {
	command := cli.NewCommand("", help)
	var flags host.Flags
	flags.Register(command.FlagSet)
	operands, err := command.Operands(args)
	switch {
	case err != nil:
	case len(operands) > 0 && commands[operands[0]] != nil:
		err = cli.Usagef("the command comes first, as in `cmrepl %s --root .`", operands[0])
	case len(operands) > 0:
		err = unknownCommand(operands[0])
	default:
		err = runREPL(&flags, streams)
	}
	if errors.Is(err, repl.ErrFailed) {
		return cli.ExitFailed
	}
	if err != nil {
		return command.Exit(streams, err)
	}
	return cli.ExitOK
}

func runREPL(flags *host.Flags, streams cli.Streams) error {
	ending := []os.Signal{syscall.SIGTERM, syscall.SIGHUP}
	if terminal.File(streams.In) == nil {
		ending = append(ending, os.Interrupt) // nobody is typing, so Ctrl-C is for all the input
	}
	ctx, stop := signal.NotifyContext(context.Background(), ending...)
	defer stop()
	context.AfterFunc(ctx, stop)
	calls := card.New(streams)
	ctx, flags.Elicitation = calls.AnswerServers(ctx)
	h, err := flags.Open(ctx, calls.Above(streams.Err))
	if err != nil {
		return err
	}
	defer h.Close()
	return repl.Run(ctx, h, calls, streams)
}
