package host

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/files"
	"github.com/codemode/codemode/catalog/mcp"
	"github.com/codemode/codemode/catalog/openapi"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

// mount starts the MCP servers last, so that a mistake elsewhere is reported at once.
func (h *Host) mount(ctx context.Context, stderr io.Writer, logger *slog.Logger) (catalog.Member, error) {
	members, err := h.flags.loadAPIs()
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

func (f *Flags) loadAPIs() (members []catalog.Member, err error) {
	for _, setting := range slices.Concat(f.apiURLs, f.apiSecrets) {
		name, _, _ := strings.Cut(setting.name, ":")
		if !slices.ContainsFunc(f.apis, func(api assignment) bool { return api.name == name }) {
			return nil, cli.Usagef("no --openapi flag mounts %q", name)
		}
	}
	for _, api := range f.apis {
		options, err := f.apiOptions(api.name)
		if err != nil {
			return nil, err
		}
		member, err := openapi.LoadFile(api.name, api.value, options)
		if err != nil {
			return nil, fmt.Errorf("--openapi %s: %w", api.name, err)
		}
		members = append(members, member)
	}
	return members, nil
}

func (f *Flags) apiOptions(api string) (openapi.Options, error) {
	options := openapi.Options{Credentials: map[string]openapi.Secret{}}
	for _, url := range f.apiURLs {
		if url.name == api {
			options.BaseURL = url.value
		}
	}
	for _, secret := range f.apiSecrets {
		if name, scheme, _ := strings.Cut(secret.name, ":"); name == api {
			if os.Getenv(secret.value) == "" {
				// The value is not repeated: it may be the secret itself, given by mistake.
				return options, cli.Usagef("--openapi-auth %s: want the name of an environment variable that is set", secret.name)
			}
			options.Credentials[scheme] = openapi.Env(secret.value)
		}
	}
	return options, nil
}
