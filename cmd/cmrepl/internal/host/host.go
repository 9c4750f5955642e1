package host

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/mcp"
)

// Host is a runtime with the tools that the flags name. Its policy asks about each call
// that is neither read-only nor allowed, and its approver denies. A command that has
// a person to ask adds [codemode.WithApprover].
type Host struct {
	*codemode.Runtime
	flags   *Flags
	closers []func()
	servers *mcp.Servers
	changes chan struct{}
	globs   globCheck
}

// Open mounts the tools. An MCP server that does not start is reported on stderr, which
// also gets the causes that scripts are not told. A slow one is left starting, and a
// script that names it waits for it.
func (f *Flags) Open(ctx context.Context, stderr io.Writer) (*Host, error) {
	const forGlobs, forFailures = 5 * time.Second, time.Second
	h, err := f.open(ctx, stderr, forGlobs)
	if err == nil {
		starting, cancel := context.WithTimeout(ctx, forFailures)
		defer cancel()
		h.AwaitServers(starting)
	}
	return h, err
}

// OpenAtOnce is [Flags.Open] for the gateway, whose client is waiting for its handshake. See
// [Host.AwaitServers] and [Host.ToolsChanged].
func (f *Flags) OpenAtOnce(ctx context.Context, stderr io.Writer) (*Host, error) {
	const forGlobs = 400 * time.Millisecond // with the gateway's own wait, the first list is out within 5 s
	return f.open(ctx, stderr, forGlobs)
}

func (f *Flags) open(ctx context.Context, stderr io.Writer, globPatience time.Duration) (_ *Host, err error) {
	h := &Host{flags: f, changes: make(chan struct{}, 1)}
	defer func() {
		if err != nil {
			h.Close()
		}
	}()
	tuneCollector(f.Limits.Or(boundary.DefaultLimits()).Memory)
	logger := slog.New(slog.NewTextHandler(stderr, nil))
	tools, err := h.mount(ctx, stderr, logger)
	if err != nil {
		return nil, err
	}
	if err := h.checkGlobs(ctx, tools, globPatience, stderr); err != nil {
		return nil, err
	}
	if len(f.readOnly) > 0 {
		tools = catalog.WithEffect(tools, catalog.ReadOnly, f.readOnly...)
	}
	if len(f.pin) > 0 {
		tools = catalog.Pin(tools, f.pin...)
	}
	if len(f.deny) > 0 {
		tools = catalog.Exclude(tools, f.deny...)
	}
	h.Runtime, err = codemode.New(codemode.Config{
		Tools: tools, Limits: f.Limits, Timers: f.Timers, Logger: logger,
		CatalogTokens: f.catalogTokens, DescriptionBytes: f.descriptionBytes(),
		Policy: h.policy, Approver: NobodyToAsk, Environment: codemode.Environment{Zone: time.Local},
	})
	return h, err
}

// descriptionBytes keeps the default within the 4,096 characters at which Claude Code cuts a description.
func (f *Flags) descriptionBytes() int {
	if f.catalogTokens > 0 {
		return 0
	}
	return 4000
}

// Options returns the options that the flags give each run or session, and then more.
func (h *Host) Options(more ...codemode.Option) []codemode.Option {
	if h.flags.NoCheck {
		return append([]codemode.Option{codemode.WithoutCheck()}, more...)
	}
	return more
}

// Close ends the servers and releases the directory.
func (h *Host) Close() {
	for _, release := range h.closers {
		release()
	}
}

// NeedsApproval reports whether a person must approve each call to a tool.
func (h *Host) NeedsApproval(tool boundary.Tool) bool {
	return tool.Effect() != boundary.ReadOnly && !slices.ContainsFunc(h.flags.allow, tool.Matches)
}

func (h *Host) policy(_ context.Context, call codemode.Call) codemode.Decision {
	// Only a resumed script can still name a tool that has been removed.
	if slices.ContainsFunc(h.flags.deny, call.Tool.Matches) {
		return codemode.Deny("the user has removed the tool")
	}
	if glob, found := h.globs.mistypedDenial(call.Tool); found {
		return codemode.Deny(fmt.Sprintf("the user has denied %q, which matches no tool and may have been meant for this one. They must correct it", glob))
	}
	if h.NeedsApproval(call.Tool) {
		return codemode.Ask()
	}
	return codemode.Allow()
}
