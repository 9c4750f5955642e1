//go:build unix

package mcp_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/codemode/codemode/catalog/mcp"
)

func TestACommandGivesHeadersForEachConnection(t *testing.T) {
	server, _ := scriptedOverHTTP(t, false)
	server.Dir = t.TempDir()
	server.HeadersCommand = `echo >> runs; echo "{\"Authorization\": \"for-$CLAUDE_CODE_MCP_SERVER_NAME sesame\"}"`
	f := start(t, server)
	echo := resultOf(`{"content":[{"type":"text","text":"AUTH"}]}`)
	contains(t, f.say("read", echo), `"for-s [redacted]"`)
	f.run(`await tools.s.read({ status: 403 })`)
	f.say("read", echo)
	if runs := countLines(filepath.Join(server.Dir, "runs")); runs != 2 {
		t.Errorf("it was run %d times, and not again after the refusal", runs)
	}

	server.HeadersCommand = "echo sesame"
	servers, _ := open(mcp.Options{}, server)
	defer servers.Close()
	contains(t, fmt.Sprint(servers.Failures()), "did not print a JSON object")
}
