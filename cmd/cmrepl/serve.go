package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/gateway"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/roster"
	"github.com/codemode/codemode/cmd/cmrepl/internal/storage"
)

const tokenVariable = "CMREPL_TOKEN"

const serveHelp = `Usage: cmrepl serve [flags]

Serve the tools to MCP clients as one tool, execute({code}), over standard input
and output. A call that is neither read-only nor allowed is put to the client's
user, or denied if the client cannot ask. SIGTERM lets scripts finish first.
Over HTTP it also serves /healthz, and /metrics for Prometheus.

Gateway:
  --http ADDR                serve streamable HTTP at PORT on loopback, or at
                             HOST:PORT. Clients send the bearer token in
                             $` + tokenVariable + `; if that is unset, one is made and printed
  --clients FILE             serve only these clients, each with its own token,
                             globs and limits; see cmrepl token --help
  --store DIR|URL            record the runs that may write, in a folder or at
                             postgres://…. One that nobody approves then pauses
                             for cmrepl approvals, and the tool resume goes on
  --lease DURATION           how long a run in Postgres stays with a gateway that
                             has gone silent (default 10s)
  --audit FILE               append a JSON line for each run and each call
  --direct GLOB              also offer these tools beside execute (repeatable)
  --max-runs N               scripts that compute at once; one that waits for a
                             tool or a person does not count (default 8)
  --idle-timeout DURATION    end an HTTP session that is silent (default 30m)
  --approval-timeout DURATION
                             deny a call that nobody answers for (default 10m)
  --drain-timeout DURATION   cancel scripts so long after SIGTERM (default 30s)
` + host.ToolHelp + host.LimitHelp

type serveFlags struct {
	host           host.Flags
	config         gateway.Config
	web            gateway.HTTPConfig
	address, audit string
	store, clients string
	lease          time.Duration
}

func serveCommand(args []string, streams cli.Streams) int {
	command := cli.NewCommand("serve", serveHelp)
	f := serveFlags{
		host:   host.Flags{Elicitation: true},
		config: gateway.Config{Version: version(), MaxRuns: 8, ApprovalTimeout: 10 * time.Minute, DrainTimeout: 30 * time.Second},
		web:    gateway.HTTPConfig{IdleTimeout: 30 * time.Minute, WriteTimeout: 10 * time.Second},
	}
	f.host.Register(command.FlagSet)
	command.Func("http", "", cli.Into(&f.address, cli.ParseText))
	command.Func("audit", "", cli.Into(&f.audit, cli.ParseText))
	command.Func("store", "", cli.Into(&f.store, cli.ParseText))
	command.Func("lease", "", cli.Into(&f.lease, cli.ParseDuration))
	command.Func("clients", "", cli.Into(&f.clients, cli.ParseText))
	command.Func("direct", "", func(glob string) error {
		f.host.Direct = append(f.host.Direct, glob)
		return nil
	})
	command.Func("max-runs", "", cli.Into(&f.config.MaxRuns, cli.ParseCount[int]))
	command.Func("idle-timeout", "", cli.Into(&f.web.IdleTimeout, cli.ParseDuration))
	command.Func("approval-timeout", "", cli.Into(&f.config.ApprovalTimeout, cli.ParseDuration))
	command.Func("drain-timeout", "", cli.Into(&f.config.DrainTimeout, cli.ParseDuration))
	err := command.OnlyFlags(args)
	if err == nil {
		err = f.serve(streams)
	}
	if err != nil {
		return command.Exit(streams, err)
	}
	return cli.ExitOK
}

func (f *serveFlags) serve(streams cli.Streams) (err error) {
	ctx, stop := interruptible()
	defer stop()
	f.config.Logger = slog.New(slog.NewTextHandler(streams.Err, nil))
	if err := f.loadClients(); err != nil {
		return err
	}
	if f.store != "" {
		f.config.Store, err = storage.Open(ctx, f.store, storage.Options{Create: true, Lease: f.lease, Logger: f.config.Logger})
		if err != nil {
			return err
		}
		defer f.config.Store.Close()
	}
	if f.audit != "" {
		file, err := os.OpenFile(f.audit, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return fmt.Errorf("--audit: %w", err)
		}
		defer file.Close()
		f.config.Audit = file
	}
	if f.address != "" {
		f.web.Listener, err = gateway.Listen(f.address)
		if err != nil {
			return fmt.Errorf("--http: %w", err)
		}
		defer f.web.Listener.Close()
		f.host.Address = f.web.Listener.Addr()
	}
	h, err := f.host.OpenAtOnce(ctx, streams.Err)
	if err != nil {
		return err
	}
	defer h.Close()
	f.config.Runtime, f.config.Upstream, f.config.Options = h.Runtime, h, h.Options()
	f.config.Direct = f.host.Direct
	// Go's limit leaves out the program itself, and is soft, so it is set below the bound.
	host.LimitMemory(f.config.MemoryBound() / 8 * 7)
	if f.web.Listener != nil {
		return f.serveHTTP(ctx, streams.Err)
	}
	return gateway.ServeStdio(ctx, f.config, streams.In, streams.Out)
}

func (f *serveFlags) loadClients() (err error) {
	switch {
	case f.clients == "":
		return nil
	case f.address == "":
		return cli.Usagef("--clients needs --http, as standard input has one client and no token")
	}
	f.config.Clients, err = roster.Load(f.clients)
	if err != nil {
		return fmt.Errorf("--clients: %w", err)
	}
	f.host.OtherGlobs = map[string][]string{}
	for _, c := range f.config.Clients {
		f.host.OtherGlobs["--clients: "+c.Name+"'s allow"] = c.Allow
		f.host.OtherGlobs["--clients: "+c.Name+"'s deny"] = c.Deny
	}
	return nil
}

func (f *serveFlags) serveHTTP(ctx context.Context, stderr io.Writer) error {
	f.web.Token = strings.TrimSpace(os.Getenv(tokenVariable))
	if f.web.Token == "" {
		f.web.Token = rand.Text()
		use := "the"
		if f.clients != "" {
			use = "for /metrics the"
		}
		fmt.Fprintf(stderr, "cmrepl: %s is not set, so %s bearer token is %s\n", tokenVariable, use, f.web.Token)
	}
	address := f.web.Listener.Addr()
	if tcp, ok := address.(*net.TCPAddr); ok && !tcp.IP.IsLoopback() {
		fmt.Fprintln(stderr, "cmrepl: warning: other machines can connect, and plain HTTP does not hide the token; put TLS in front")
	}
	fmt.Fprintf(stderr, "cmrepl: serving http://%s/mcp within %d MiB of memory\n", address, f.config.MemoryBound()>>20)
	return gateway.ServeHTTP(ctx, f.config, f.web)
}
