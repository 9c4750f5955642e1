package host

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/codemode/codemode/catalog/mcp"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// A ServerEntry is an MCP server, and the absolute path of the file that has it.
type ServerEntry struct {
	mcp.Server
	File string
}

// LoadServers reads the files of --mcp-config.
func LoadServers(paths []string) (entries []ServerEntry, err error) {
	for _, path := range paths {
		servers, err := mcp.LoadConfig(path)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			return nil, fmt.Errorf("--mcp-config: %w", err)
		}
		for _, server := range servers {
			entries = append(entries, ServerEntry{server, path})
		}
	}
	return entries, nil
}

// Tokens returns the place of the user's sign-ins.
func Tokens() (mcp.TokenStore, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return nil, err
	}
	return mcp.TokenDir(filepath.Join(dir, "cmrepl", "tokens")), nil
}

func (h *Host) openServers(ctx context.Context, stderr io.Writer, logger *slog.Logger) error {
	entries, err := LoadServers(h.flags.mcpConfigs)
	if err != nil {
		return err
	}
	lineage, err := newLineage(h.flags)
	if err != nil {
		return err
	}
	report := func(format string, args ...any) {
		fmt.Fprintln(stderr, "cmrepl:", terminal.EscapeLine(fmt.Sprintf(format, args...)))
	}
	var servers []mcp.Server
	logins := map[string]string{}
	for _, entry := range entries {
		if lineage.wouldRepeat(entry.Server) {
			report("MCP server %q is skipped: it is this same gateway", entry.Name)
			continue
		}
		for _, warning := range entry.Warnings {
			report("MCP server %q: %s", entry.Name, warning)
		}
		logins[entry.Name] = fmt.Sprintf("cmrepl login %s --mcp-config %s", cli.ShellWord(entry.Name), cli.ShellWord(entry.File))
		servers = append(servers, lineage.passTo(entry.Server))
	}
	tokens, _ := Tokens() // without a home there are no sign-ins, and login says why
	h.servers = mcp.Open(ctx, servers, mcp.Options{
		Logger: logger, Elicitation: h.flags.Elicitation, Tokens: tokens,
		SignInHint: func(server string) string { return "the user must run `" + logins[server] + "` in a terminal" },
		OnChange: func(_ string, failure error) {
			if failure != nil {
				report("%v", failure)
			}
			h.noteChange()
		},
	})
	h.closers = append(h.closers, h.servers.Close)
	return nil
}

func (h *Host) noteChange() {
	h.globs.recheck()
	select {
	case h.changes <- struct{}{}:
	default:
	}
}

// AwaitServers returns when each MCP server has listed its tools or failed once, or when
// ctx is done.
func (h *Host) AwaitServers(ctx context.Context) { h.servers.Wait(ctx) }

// ServersConnected says, by name, whether each MCP server is connected.
func (h *Host) ServersConnected() map[string]bool { return h.servers.Connected() }

// ToolsChanged gets a value after an MCP server's tools have come or changed, or it has
// failed. Changes that nobody has received yet count as one.
func (h *Host) ToolsChanged() <-chan struct{} { return h.changes }
