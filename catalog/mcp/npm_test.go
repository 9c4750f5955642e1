package mcp_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog/mcp"
	"github.com/codemode/codemode/internal/testkit/npmtest"
)

func npmServer(t *testing.T, name string, args ...string) mcp.Server {
	entry := npmtest.Path(t, "@modelcontextprotocol/server-"+name+"/dist/index.js")
	return mcp.Server{Name: name, Command: npmtest.Node(t), Args: append([]string{entry}, args...)}
}

// onLoopback makes a Node server, which would listen on every interface, take a free
// port of the loopback one and print it.
const onLoopback = `data:text/javascript,
import net from "node:net";
const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function () { return listen.call(this, 0, "127.0.0.1", () => console.log("port", this.address().port)); };
`

func everythingOverHTTP(t *testing.T, mode, path string) mcp.Server {
	local := npmServer(t, "everything", mode)
	cmd := exec.CommandContext(t.Context(), local.Command, append([]string{"--import", onLoopback}, local.Args...)...)
	cmd.Env = []string{}
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cmd.Wait() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if port, found := strings.CutPrefix(lines.Text(), "port "); found {
			return mcp.Server{Name: local.Name, URL: "http://127.0.0.1:" + port + path}
		}
	}
	t.Fatal("the server did not listen")
	return mcp.Server{}
}

func runScript(t *testing.T, script, want string, config ...mcp.Server) *codemode.Result {
	t.Helper()
	servers := mcp.Start(t.Context(), config, mcp.Options{})
	defer servers.Close()
	rt, err := codemode.New(codemode.Config{Tools: servers.Tools()})
	if err := errors.Join(append(servers.Failures(), err)...); err != nil {
		t.Fatal(err)
	}
	result := rt.Run(t.Context(), script)
	if !strings.Contains(result.Text(), want) {
		t.Errorf("got %s\nwant %s", result.Text(), want)
	}
	return result
}

func TestAScriptJoinsTheFilesystemAndMemoryServers(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"ada.txt": "engines", "alan.txt": "machines", "other.md": ""} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, memory := npmServer(t, "filesystem", dir), npmServer(t, "memory")
	memory.Env = map[string]string{"MEMORY_FILE_PATH": filepath.Join(t.TempDir(), "memory.jsonl")}
	runScript(t, `
		const root = (await tools.filesystem.list_allowed_directories()).content.split("\n").at(-1);
		const paths = (await tools.filesystem.search_files({ path: root, pattern: "*.txt" })).content.split("\n").sort();
		const entities = await Promise.all(paths.map(async (path) => ({
			name: path.slice(root.length + 1, -4),
			entityType: "person",
			observations: [(await tools.filesystem.read_text_file({ path })).content],
		})));
		await tools.memory.create_entities({ entities });
		const found = await tools.memory.search_nodes({ query: "machines" });
		await tools.filesystem.write_file({ path: root + "/found", content: found.entities[0].name });
		const missing = await tools.filesystem.read_text_file({ path: root + "/missing" }).catch((e) => e.kind);
		return [entities.length, found.entities[0].name, missing].join(" ");
	`, "2 alan ToolFailure", files, memory)
	if written, err := os.ReadFile(filepath.Join(dir, "found")); string(written) != "alan" {
		t.Errorf("the script wrote %q, %v", written, err)
	}
}

func TestAScriptOnTheEverythingServer(t *testing.T) {
	for name, server := range map[string]func(*testing.T) mcp.Server{
		"stdio": func(t *testing.T) mcp.Server { return npmServer(t, "everything") },
		"http":  func(t *testing.T) mcp.Server { return everythingOverHTTP(t, "streamableHttp", "/mcp") },
		"sse":   func(t *testing.T) mcp.Server { return everythingOverHTTP(t, "sse", "/sse") },
	} {
		t.Run(name, func(t *testing.T) {
			result := runScript(t, `
				const [sum, weather, picture] = await Promise.all([
					everything.get_sum({ a: 2, b: 3 }),
					everything.get_structured_content({ location: "Chicago" }),
					everything.get_tiny_image(),
				]);
				image(picture.content.find((block) => block.type === "image"));
				const slow = everything.trigger_long_running_operation({ duration: 600, steps: 1 });
				const first = await Promise.race([slow, everything.echo({ message: "hi" })]);
				return [sum, Object.keys(weather), first].join(" | ");
			`, "The sum of 2 and 3 is 5. | temperature,conditions,humidity | Echo: hi", server(t))
			if len(result.Images) != 1 {
				t.Errorf("%d images", len(result.Images))
			}
		})
	}
}
