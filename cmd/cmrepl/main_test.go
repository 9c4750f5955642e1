package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const beProgram = "CMREPL_TEST_BE_PROGRAM"

// TestMain lets the test binary stand in for cmrepl, so that tests see it from outside.
func TestMain(m *testing.M) {
	if os.Getenv(beProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// program returns a command that runs cmrepl, and is killed when the test ends.
func program(t *testing.T, args ...string) *exec.Cmd {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Env = append(os.Environ(), beProgram+"=1", "NOTES_TOKEN=sesame", "GORACE=atexit_sleep_ms=0")
	return cmd
}

type invocation struct {
	args  []string
	stdin string
	code  int
	// stdout and stderr must contain these.
	stdout, stderr string
}

func args(list ...string) []string { return list }

func (want invocation) check(t *testing.T, dir string) (stdout string) {
	t.Helper()
	var out, errs strings.Builder
	cmd := program(t, want.args...)
	cmd.Dir = dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(want.stdin), &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	if code := cmd.ProcessState.ExitCode(); code != want.code || !strings.Contains(out.String(), want.stdout) || !strings.Contains(errs.String(), want.stderr) {
		t.Errorf("want %+v\ngot code %d\nstdout: %.500s\nstderr: %.500s", want, code, &out, &errs)
	}
	return out.String()
}

func writeFiles(t *testing.T, files map[string]string) (dir string) {
	dir = t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestCommands(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"sum.js":   "\uFEFFconsole.log('adding');\r\nreturn {sum: 1 + 2};\r\n",
		"empty.js": "",
		"latin.js": "'caf\xe9'",
		"data.txt": strings.Repeat("x", 50_000),
	})
	const read = `(await files.read({path: "data.txt"})).text`
	for _, want := range []invocation{
		{args: args("run", "sum.js"), stdout: "{\"sum\":3}\n", stderr: "adding\n"},
		{args: args("run", "sum.js", "--json"), stdout: `{"ok":true,"value":{"sum":3},"logs":["adding"],`},
		{args: args("run", "-"), stdin: `"a" + "<b>"`, stdout: "a<b>\n"},
		{args: args("run", "-e", "null.x"), code: 1, stderr: "line 1, column 6"},
		{args: args("run", "--json", "empty.js"), code: 1, stdout: "ParseError"},
		{args: args("run", "latin.js"), code: 1, stderr: "UTF-8"},
		{args: args("run", "--max-steps", "1e4", "-e", "for (;;);"), code: 1, stderr: "StepLimitExceeded"},
		{args: args("run", "--max-memory=1MiB", "-e", "'x'.repeat(2e6)"), code: 1, stderr: "MemoryLimitExceeded"},
		{args: args("run", "--no-check", "-e", "console.log('first'); nope"), code: 1, stderr: "first\n"},
		{args: args("run", "--timers", "-e", "await new Promise((r) => setTimeout(r, 1, 5))"), stdout: "5"},
		{args: args("run", "--root", ".", "-e", read+".length"), stdout: "50000", stderr: "1 tool call returned 50.0 kB; the model reads 5 bytes"},
		{args: args("run", "--root", ".", "-e", read), stdout: strings.Repeat("x", 50_000)},
		{args: args("run", "--root", ".", "--max-calls", "0", "-e", read), code: 1, stderr: "ToolCallLimitExceeded"},
		{args: args("run", "--root", ".", "--deny", "*.read", "-e", read), code: 1, stderr: "UnknownTool"},

		{args: args("check", "--root", ".", "-e", read), stdout: "files.read (read-only)"},
		{args: args("check", "--root", ".", "--json", "-e", "files.red()"), code: 1, stdout: "UnknownTool"},
		{args: args("tools", "--root", "."), stdout: "glob("},
		{args: args("tools", "--root", ".", "--catalog-tokens", "1", "--pin", "files.list"), stdout: "1 of 11 tools have a signature"},
		{args: args("tools", "--pin", "nope"), code: 2, stderr: `--pin "nope" matches no tool`},
		{args: args("tools", "read", "a", "file", "--root", ".", "--limit", "1"), stdout: "tools.files.read"},
		{args: args("version"), stdout: "cmrepl"},
		{args: args("--help"), stdout: "Commands:"},
		{args: args("help", "run"), stdout: "--max-steps"},
		{args: args("study", "--help"), stdout: "cmrepl study"},

		{args: args("rnu"), code: 2, stderr: "Did you mean run"},
		{args: args("run"), code: 2, stderr: "one script"},
		{args: args("run", "missing.js"), code: 2, stderr: "missing.js"},
		{args: args("run", "sum.js", "--bogus"), code: 2, stderr: "--bogus"},
		{args: args("run", "sum.js", "--max-memory", "lots"), code: 2, stderr: "--max-memory"},
		{args: args("run", "sum.js", "--timeout", "5"), code: 2, stderr: "unit"},
		{args: args("run", "sum.js", "--root", "missing"), code: 2, stderr: "--root"},
		{args: args("run", "sum.js", "--mcp-config", "sum.js"), code: 2, stderr: "--mcp-config"},
		{args: args("run", "sum.js", "--root", ".", "--deny", "file.*"), code: 2, stderr: "matches no tool"},
		{args: args("run", "sum.js", "--output-file", "missing/out"), code: 2, stderr: "--output-file"},
	} {
		want.check(t, dir)
	}
}

func TestOutputFileHasWhatWasClipped(t *testing.T) {
	dir := t.TempDir()
	stdout := invocation{args: args("run", "--json", "--max-output", "100", "--output-file", "out", "-e", "'x'.repeat(999)")}.check(t, dir)
	var result struct {
		Value     string
		Truncated bool
	}
	whole, _ := os.ReadFile(filepath.Join(dir, "out"))
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || !result.Truncated || len(result.Value) > 100 || len(whole) != 999 {
		t.Errorf("got %s and a file of %d bytes: %v", stdout, len(whole), err)
	}
}

func TestWritesNeedAllowing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"authorized": %v}`, r.Header.Get("Authorization") == "Bearer sesame")
	}))
	defer server.Close()
	dir := writeFiles(t, map[string]string{"api.json": `{"openapi": "3.1.0", "info": {"title": "Notes", "version": "1"},
		"paths": {"/notes": {"post": {"operationId": "add"}}}}`})
	run := func(more ...string) []string {
		return append(args("run", "-e", "notes.add()", "--openapi", "notes=api.json", "--openapi-url", "notes="+server.URL), more...)
	}
	for _, want := range []invocation{
		{args: run(), code: 1, stderr: `--allow "notes.add"`},
		{args: run("--allow", "notes.*", "--openapi-auth", "notes=NOTES_TOKEN"), stdout: `{"authorized":true}`},
		{args: run("--allow", "notes.add", "--deny", "notes.add"), code: 1, stderr: "not defined"},
		{args: run("--openapi-auth", "notes=UNSET_VARIABLE"), code: 2, stderr: "environment variable"},
		{args: run("--openapi-auth", "other=NOTES_TOKEN"), code: 2, stderr: "other"},
	} {
		want.check(t, dir)
	}
}
