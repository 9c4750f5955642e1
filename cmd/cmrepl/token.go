package main

import (
	"crypto/rand"
	"fmt"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/roster"
)

const tokenHelp = `Usage: cmrepl token NAME

Make a bearer token for a client of the gateway. The first line is the token, to give
to the client; it is kept nowhere. The second is the client's entry, with the token's
hash, for the list in the file of "cmrepl serve --clients":

  {"clients": [ENTRY, ENTRY, …]}

An entry may also have "allow" and "deny", which are lists of globs, and "limits",
such as {"timeout": "30s", "max-calls": 100}.
`

func tokenCommand(args []string, streams cli.Streams) int {
	command := cli.NewCommand("token", tokenHelp)
	names, err := command.Operands(args)
	if err == nil && len(names) != 1 {
		err = cli.Usagef("give one name")
	}
	if err == nil {
		err = roster.CheckName(names[0])
	}
	if err != nil {
		return command.Exit(streams, err)
	}
	token := rand.Text()
	fmt.Fprintf(streams.Out, "%s\n{\"name\": %q, \"tokenHash\": %q}\n", token, names[0], roster.Hash(token))
	return cli.ExitOK
}
