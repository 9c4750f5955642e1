package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode/catalog/mcp"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
)

const serverOperandHelp = `
SERVER is a name in a file of --mcp-config, or the server's URL.
  --mcp-config FILE          a file that has the server (repeatable)
`

const loginHelp = `Usage: cmrepl login [flags] SERVER

Sign in to an MCP server with OAuth. This opens a browser. From another machine,
open the address that is printed, and paste back the one that the browser ends at.
The tokens are kept in your configuration folder, where a running gateway finds them.
` + serverOperandHelp + `  --no-browser               only print the address
`

const logoutHelp = `Usage: cmrepl logout [flags] SERVER

Forget the tokens of an MCP server.
` + serverOperandHelp

func loginCommand(args []string, streams cli.Streams) int {
	command := cli.NewCommand("login", loginHelp)
	noBrowser := command.Bool("no-browser", false, "")
	server, options, err := chooseServer(command, args)
	if err != nil {
		return command.Exit(streams, err)
	}
	if err := login(server, options, *noBrowser, streams); err != nil {
		fmt.Fprintf(streams.Err, "cmrepl login: MCP server %q: %v\n", server.Name, err)
		return cli.ExitFailed
	}
	fmt.Fprintf(streams.Out, "Signed in to %s.\n", server.Name)
	return cli.ExitOK
}

func logoutCommand(args []string, streams cli.Streams) int {
	command := cli.NewCommand("logout", logoutHelp)
	server, options, err := chooseServer(command, args)
	if err != nil {
		return command.Exit(streams, err)
	}
	switch forgotten, err := mcp.Logout(context.Background(), server, options); {
	case err != nil:
		return command.Exit(streams, fmt.Errorf("MCP server %q: %w", server.Name, err))
	case forgotten:
		fmt.Fprintf(streams.Out, "Signed out of %s.\n", server.Name)
	default:
		fmt.Fprintf(streams.Out, "There was no sign-in to %s.\n", server.Name)
	}
	return cli.ExitOK
}

func chooseServer(command cli.Command, args []string) (server mcp.Server, options mcp.Options, err error) {
	var files []string
	command.Func("mcp-config", "", func(path string) error {
		files = append(files, path)
		return nil
	})
	operands, err := command.Operands(args)
	if err != nil {
		return server, options, err
	}
	if len(operands) != 1 {
		return server, options, cli.Usagef("name one server")
	}
	entries, err := host.LoadServers(files)
	if err == nil {
		server, err = findServer(operands[0], entries)
	}
	if err == nil {
		options.Tokens, err = host.Tokens()
	}
	return server, options, err
}

func findServer(name string, entries []host.ServerEntry) (mcp.Server, error) {
	var names []string
	for _, entry := range entries {
		if entry.Name == name || entry.URL == name {
			return entry.Server, nil
		}
		names = append(names, entry.Name)
	}
	if address, err := url.Parse(name); err == nil && address.Host != "" {
		return mcp.Server{Name: address.Host, URL: name}, nil
	}
	if names == nil {
		return mcp.Server{}, cli.Usagef("give the file that has %q with --mcp-config, or give the server's URL", name)
	}
	return mcp.Server{}, cli.Usagef("there is no server %q, only %s", name, strings.Join(names, ", "))
}

func login(server mcp.Server, options mcp.Options, noBrowser bool, streams cli.Streams) error {
	ctx, stop := interruptible()
	defer stop()
	redirect, listener, err := listenForRedirect(server.OAuth.RedirectURL)
	if err != nil {
		return err
	}
	if listener != nil {
		defer listener.Close()
	}
	server.OAuth.RedirectURL = redirect
	return mcp.Login(ctx, server, options, func(ctx context.Context, address string) (string, error) {
		fmt.Fprintf(streams.Err, "To sign in to %s, open this address:\n\n%s\n\n"+
			"If the browser then ends on a page that does not load, paste that page's address here.\n", server.Name, address)
		if !noBrowser {
			openBrowser(address)
		}
		return awaitRedirect(ctx, stateIn(address), listener, streams)
	})
}

// listenForRedirect takes a free port unless a redirect is configured. If that is not on this
// machine there is no listener, and it can only be pasted.
func listenForRedirect(configured string) (redirect string, listener net.Listener, err error) {
	if configured == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", nil, err
		}
		return "http://" + listener.Addr().String() + "/callback", listener, nil
	}
	address, err := url.Parse(configured)
	if err != nil {
		return "", nil, errors.New(`its "redirectUri" is not a URL`)
	}
	if address.Scheme == "http" && address.Port() != "" && (address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()) {
		listener, err = net.Listen("tcp", address.Host)
	}
	return configured, listener, err
}

func stateIn(address string) string {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return ""
	}
	return parsed.Query().Get("state")
}

// awaitRedirect returns the first address with the right state that the browser asks for or the person pastes.
func awaitRedirect(ctx context.Context, state string, listener net.Listener, streams cli.Streams) (string, error) {
	const patience = 10 * time.Minute
	redirects := make(chan string, 1)
	offer := func(address string) bool {
		if stateIn(address) != state {
			return false
		}
		select {
		case redirects <- address:
		default:
		}
		return true
	}
	if listener != nil {
		page := &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if offer(r.URL.String()) {
				io.WriteString(w, "cmrepl has your answer. You can close this page and go back to the terminal.\n")
			} else {
				http.NotFound(w, r)
			}
		})}
		go page.Serve(listener)
		defer page.Shutdown(ctx)
	}
	go func() {
		for lines := bufio.NewScanner(streams.In); lines.Scan() && !offer(lines.Text()); {
			fmt.Fprintln(streams.Err, "That is not the address that this sign-in ends at. Paste all of it, with its code and state.")
		}
	}()
	select {
	case address := <-redirects:
		return address, nil
	case <-time.After(patience):
		return "", fmt.Errorf("nobody signed in within %v", patience)
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// openBrowser may fail in silence, since the address has been printed.
func openBrowser(address string) {
	command := strings.Fields(os.Getenv("BROWSER"))
	switch {
	case len(command) > 0:
	case runtime.GOOS == "darwin":
		command = []string{"open"}
	case runtime.GOOS == "windows":
		command = []string{"rundll32", "url.dll,FileProtocolHandler"}
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		command = []string{"xdg-open"}
	default:
		return
	}
	go exec.Command(command[0], slices.Concat(command[1:], []string{address})...).Run()
}
