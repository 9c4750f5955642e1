package study

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
)

// Each fixture is the same session in one agent's format: three requests that read, one
// that writes, and the answer.
var sameSession = figures{
	Sessions: 1, RequestShare: 0.6, InputTokenShare: 0.6, RemovableShare: 0.4, RemovableRequests: 2,
	Chains: chainLengths{Count: 1, Median: 3, P90: 3, Longest: 3},
	Total: work{Requests: 5, ToolCalls: 5, InputTokens: 500, CacheReadTokens: 350, CacheCreationTokens: 100,
		OutputTokens: 25, ResultChars: 16, ModelMs: 10000, ToolMs: 4000},
	InChains: work{Requests: 3, ToolCalls: 4, InputTokens: 300, CacheReadTokens: 210, CacheCreationTokens: 60,
		OutputTokens: 15, ResultChars: 16, ModelMs: 6000, ToolMs: 3000},
}

var fixtures = []string{"claude-code.jsonl", "codex.jsonl", "codex-counts-first.jsonl", "pi.jsonl", "opencode.json"}

func fixture(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata/agents", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func expectSameSession(t *testing.T, paths ...string) report {
	t.Helper()
	got := reportOf(t, paths...)
	if diff := cmp.Diff(sameSession, got.Overall, ignoreShares); diff != "" {
		t.Error(diff)
	}
	if len(got.Models) != 1 || got.Models[0].Model != "m" || got.UnreadableLines+got.StrayCalls != 0 {
		t.Errorf("got %+v", got)
	}
	return got
}

func TestEachAgentsLog(t *testing.T) {
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) {
			text := fixture(t, name)
			expectSameSession(t, traceFile(t, text))
			expectSameSession(t, traceFile(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n\r\n")))
			if got := reportOf(t, "--read-only", "none", traceFile(t, text)); got.Overall.Chains.Count != 0 {
				t.Errorf("--read-only does not replace the agent's tools: %+v", got.Overall.Chains)
			}
			if got := reportOf(t, traceFile(t, text[:len(text)-30])); got.UnreadableLines != 1 || got.Overall.Chains.Count != 1 {
				t.Errorf("a log that is still being written: %+v", got)
			}
		})
	}
}

func TestCopiedRequestsCountOnce(t *testing.T) {
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) {
			text := fixture(t, name)
			fork := strings.NewReplacer(`"id":"x1"`, `"id":"x3","forked_from_id":"x1"`, `"c1"`, `"c2"`, `"p1"`, `"p2"`, "ses_1", "ses_2").Replace(text)
			if got := expectSameSession(t, traceFile(t, text), traceFile(t, fork)); got.CopiedRequests != 5 {
				t.Errorf("%d copies", got.CopiedRequests)
			}
		})
	}
}

func TestAUsersMessageEndsAChain(t *testing.T) {
	for name, message := range map[string]string{
		"claude-code.jsonl": `{"type":"user","message":{"content":[{"type":"text","text":"stop"}]}}`,
		"codex.jsonl":       `{"type":"response_item","payload":{"type":"message","role":"user"}}`,
		"pi.jsonl":          `{"type":"message","message":{"role":"user","content":"stop"}}`,
	} {
		before, after, _ := strings.Cut(fixture(t, name), "c0de")
		rest, after, _ := strings.Cut(after, "\n")
		if got := reportOf(t, traceFile(t, before+rest+"\n"+message+"\n"+after)); got.Overall.Chains.Count != 0 {
			t.Errorf("%s: %+v", name, got.Overall.Chains)
		}
	}
}

func TestFoldersAreSearchedForLogs(t *testing.T) {
	compressor, _ := zstd.NewWriter(nil)
	claude := fixture(t, "claude-code.jsonl")
	dir := folderOf(t, map[string]string{
		"claude/project/c1.jsonl":                   claude,
		"claude/project/c1/subagents/agent-1.jsonl": strings.ReplaceAll(claude, "msg_", "sub_"),
		"claude/settings.json":                      "{\n\"model\": \"m\"\n}\n",
		"codex/2026/03/01/rollout.jsonl.zst":        string(compressor.EncodeAll([]byte(fixture(t, "codex.jsonl")), nil)),
		"codex/history.jsonl":                       `{"session_id":"x1","ts":1,"text":"hello"}`,
		"pi/session.jsonl":                          fixture(t, "pi.jsonl"),
		"export.json":                               fixture(t, "opencode.json"),
		"notes.txt":                                 "not a log",
	})
	got := reportOf(t, dir, filepath.Join(dir, "pi"))
	if got.Overall.Sessions != 4 || got.Overall.Chains.Count != 5 || got.UnreadableLines+got.CopiedRequests != 0 || got.FilesWithoutData != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAHugeResultLeavesItsRequestInTheChain(t *testing.T) {
	for _, name := range fixtures {
		got := reportOf(t, traceFile(t, strings.Replace(fixture(t, name), "c0de", strings.Repeat("x", 2*maxLine), 1)))
		if got.Overall.InChains.Requests != 3 || got.UnreadableLines != 0 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

type exportedMessage struct {
	Info  json.RawMessage
	Parts []json.RawMessage
}

func exportedMessages(t *testing.T) []exportedMessage {
	var export struct{ Messages []exportedMessage }
	if err := json.Unmarshal([]byte(fixture(t, "opencode.json")), &export); err != nil {
		t.Fatal(err)
	}
	return export.Messages
}

func TestOpenCodesStorageFolder(t *testing.T) {
	files := map[string]string{"storage/session/project/ses_1.json": `{"id":"ses_1"}`}
	for i, message := range exportedMessages(t) {
		files[fmt.Sprintf("storage/message/ses_1/msg_%d.json", i)] = string(message.Info)
		for j, part := range message.Parts {
			files[fmt.Sprintf("storage/part/msg_%d/prt_%d.json", i, j)] = string(part)
		}
	}
	dir := folderOf(t, files)
	expectSameSession(t, dir)
	expectSameSession(t, filepath.Join(dir, "storage/message/ses_1"))
}

func TestOpenCodesDatabase(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("needs the sqlite3 program")
	}
	statements := `PRAGMA journal_mode = WAL; CREATE TABLE session (id, parent_id); INSERT INTO session VALUES ('ses_1', NULL);
		CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);`
	for i, message := range exportedMessages(t) {
		statements += fmt.Sprintf("INSERT INTO message VALUES ('msg_%d', 'ses_1', %[1]d, '%s');", i, message.Info)
		for j, part := range message.Parts {
			statements += fmt.Sprintf("INSERT INTO part VALUES ('prt_%d%d', 'msg_%[1]d', '%[3]s');", i, j, part)
		}
	}
	dir := t.TempDir()
	if output, err := exec.Command("sqlite3", filepath.Join(dir, "opencode.db"), statements).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	expectSameSession(t, dir)

	t.Setenv("PATH", "")
	if code, _, stderr := command(dir); code != 2 || !strings.Contains(stderr, "opencode export") {
		t.Errorf("without sqlite3: exit %d, %s", code, stderr)
	}
}
