package host

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/codemode/codemode/catalog/mcp"
)

func (h *Host) openServers(ctx context.Context, stderr io.Writer, logger *slog.Logger) error {
	var configs []mcp.Server
	for _, path := range h.flags.mcpConfigs {
		config, err := mcp.LoadConfig(path)
		if err != nil {
			return fmt.Errorf("--mcp-config: %w", err)
		}
		configs = append(configs, config...)
	}
	h.servers = mcp.Open(ctx, configs, mcp.Options{Logger: logger, Elicitation: h.flags.Elicitation, OnChange: h.noteChange})
	h.closers = append(h.closers, h.servers.Close)
	return nil
}

func (h *Host) noteChange() {
	select {
	case h.changes <- struct{}{}:
	default:
	}
}

// AwaitServers returns when each MCP server has listed its tools or failed once, or when
// ctx is done.
func (h *Host) AwaitServers(ctx context.Context) { h.servers.Wait(ctx) }

// ToolsChanged gets a value after an MCP server's tools have come or changed, or it has
// failed. Changes that nobody has received yet count as one.
func (h *Host) ToolsChanged() <-chan struct{} { return h.changes }
