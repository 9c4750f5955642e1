package host

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/files"
	"github.com/codemode/codemode/catalog/mcp"
)

// mount starts the MCP servers last, so that a mistake elsewhere is reported at once.
func (h *Host) mount(ctx context.Context, stderr io.Writer, logger *slog.Logger) (catalog.Member, error) {
	members, err := h.flags.apis.load()
	if err != nil {
		return nil, err
	}
	if h.flags.root != "" {
		dir, err := files.Open(h.flags.root)
		if err != nil {
			return nil, fmt.Errorf("--root: %w", err)
		}
		members, h.closers = append(members, dir), append(h.closers, func() { dir.Close() })
	}
	var configs []mcp.Server
	for _, path := range h.flags.mcpConfigs {
		config, err := mcp.LoadConfig(path)
		if err != nil {
			return nil, fmt.Errorf("--mcp-config: %w", err)
		}
		configs = append(configs, config...)
	}
	if len(configs) > 0 {
		servers := mcp.Start(ctx, configs, mcp.Options{Logger: logger})
		members, h.closers = append(members, servers.Tools()), append(h.closers, servers.Close)
		for _, failure := range servers.Failures() {
			fmt.Fprintln(stderr, "cmrepl:", failure)
		}
	}
	return catalog.Join(members...), nil
}
