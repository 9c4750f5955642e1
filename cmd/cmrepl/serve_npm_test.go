//go:build unix

package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/codemode/codemode/internal/testkit/npmtest"
)

func TestTypeScriptClientDrivesTheGateway(t *testing.T) {
	sdk, node := npmtest.Path(t, "@modelcontextprotocol/sdk"), npmtest.Node(t)
	upstream := func(name string, arguments ...string) map[string]any {
		return map[string]any{"command": node, "args": append(args(npmtest.Path(t, "@modelcontextprotocol/server-"+name+"/dist/index.js")), arguments...)}
	}
	for _, transport := range args("stdio", "http") {
		t.Run(transport, func(t *testing.T) {
			dir := writeFiles(t, map[string]string{"greeting.txt": "hello"})
			config, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{"fs": upstream("filesystem", dir), "everything": upstream("everything")}})
			// With one run at a time, a script that outlived its cancellation would block the next.
			flags := args("--mcp-config", filepath.Join(writeFiles(t, map[string]string{"mcp.json": string(config)}), "mcp.json"), "--max-runs", "1", "--max-steps", "1e15")
			cmrepl := program(t, append(args("serve"), flags...)...)
			target := cmrepl.Args
			if transport == "http" {
				s := serveHTTP(t, flags...)
				target = args(s.url, s.token)
			}
			client := exec.CommandContext(t.Context(), node, append(args("testdata/client.mjs", sdk, dir, transport), target...)...)
			client.Env = cmrepl.Env
			if output, err := client.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
