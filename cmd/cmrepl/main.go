// Command cmrepl runs code-mode scripts against files, MCP servers and HTTP APIs.
package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/study"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
	"github.com/codemode/codemode/internal/base/spell"
)

const help = `cmrepl runs code-mode scripts: JavaScript that calls tools, confined and on a budget.

Usage: cmrepl [flags]           explore in the REPL; .help there says more
       cmrepl COMMAND [flags]

Commands:
  run      run a script
  resume   go on with a paused or interrupted run, or replay a finished one
  approvals
           list the calls that wait in a store, answer them, or delete old runs
  check    find a script's mistakes, and list the tools that it may call
  tools    show what a model is told of the tools, or search them
  serve    offer the tools to MCP clients as one tool that runs scripts
  token    make a token for one of the gateway's clients
  login    sign in to an MCP server that uses OAuth
  logout   forget such a sign-in
  study    measure from an agent's traces whether code mode would pay
  version  print the version

Examples:
  cmrepl --root .
  cmrepl run -e '[1, 2, 3].map((n) => n * n)'
  cmrepl run --root . -e '(await tools.files.glob({pattern: "**/*.go"})).paths.length'
  cmrepl tools --mcp-config mcp.json "create an issue"

Run "cmrepl COMMAND --help" for a command's flags. These are the REPL's:
` + host.ToolHelp + host.LimitHelp

var commands = map[string]func(args []string, streams cli.Streams) int{
	"run":       runCommand,
	"resume":    resumeCommand,
	"approvals": approvalsCommand,
	"token":     tokenCommand,
	"check":     checkCommand,
	"tools":     toolsCommand,
	"serve":     serveCommand,
	"login":     loginCommand,
	"logout":    logoutCommand,
	"study":     study.Main,
	"version":   versionCommand,
}

func main() {
	os.Exit(dispatch(os.Args[1:], cli.Streams{In: os.Stdin, Out: terminal.Guard(os.Stdout), Err: terminal.Guard(os.Stderr)}))
}

func dispatch(args []string, streams cli.Streams) int {
	if len(args) == 0 {
		return replCommand(args, streams)
	}
	name := args[0]
	switch name {
	case "help", "-h", "-help", "--help":
		if len(args) > 1 && commands[args[1]] != nil {
			return commands[args[1]]([]string{"--help"}, streams)
		}
		fmt.Fprint(streams.Out, help)
		return cli.ExitOK
	case "-version", "--version":
		name = "version"
	}
	if command := commands[name]; command != nil {
		return command(args[1:], streams)
	}
	return replCommand(args, streams)
}

func unknownCommand(name string) error {
	if near := spell.Closest(name, slices.Sorted(maps.Keys(commands))); len(near) > 0 {
		return cli.Usagef("there is no command %q. %s", name, spell.DidYouMean(near[0]))
	}
	return cli.Usagef("there is no command %q (a script is run with `cmrepl run FILE`)", name)
}

func versionCommand(args []string, streams cli.Streams) int {
	command := cli.NewCommand("version", "Usage: cmrepl version\n\nPrint the version of cmrepl, and of the Go that built it.\n")
	if _, err := command.Operands(args); err != nil {
		return command.Exit(streams, err)
	}
	fmt.Fprintln(streams.Out, "cmrepl", version(), runtime.Version())
	return cli.ExitOK
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}

// interruptible returns a context that the first interrupt cancels. A second one,
// as when a write will not finish, ends the process.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
