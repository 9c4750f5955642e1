package host

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/files"
	"github.com/codemode/codemode/catalog/formats"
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
	if len(h.flags.scripts) > 0 {
		scripts, err := loadScripts(h.flags.scripts)
		if err != nil {
			return nil, err
		}
		members = append(members, scripts)
	}
	if err := h.openServers(ctx, stderr, logger); err != nil {
		return nil, err
	}
	members = append(members, h.servers.Tools())
	return withFormats(catalog.Join(members...)), nil
}

// withFormats leaves the name to a server or an API that the user has called formats.
func withFormats(tools catalog.Member) catalog.Member {
	all := catalog.Join(tools, formats.Tools())
	if _, err := catalog.New(all); err != nil {
		return tools
	}
	return all
}
