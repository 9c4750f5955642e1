package study

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

const (
	sample     = "testdata/session.jsonl"
	turnLine   = `{"event":"turn"}` + "\n"
	readLine   = `{"event":"tool_call","name":"Read","result_chars":1}` + "\n"
	requestFmt = `{"event":"model_request","model":%q,"usage":{"input_tokens":%d}}` + "\n"
)

var ignoreShares = cmpopts.IgnoreUnexported(figures{})

func command(args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = Main(args, cli.Streams{Out: &out, Err: &errs})
	return code, out.String(), errs.String()
}

func reportOf(t *testing.T, args ...string) (r report) {
	t.Helper()
	code, stdout, stderr := command(append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &r); code != 0 || err != nil {
		t.Fatalf("exit %d, %v: %s", code, err, stderr)
	}
	return r
}

func traceFile(t *testing.T, text string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "trace.jsonl")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func reads(model string, count int) string {
	return strings.Repeat(fmt.Sprintf(requestFmt, model, 1)+readLine, count)
}

// The sample has two chains. The first is large's requests 1 to 3: request 4
// writes, and a new turn cuts off 5 and 6. The second is small's first four.
func TestFiguresOfTheSample(t *testing.T) {
	got := reportOf(t, sample)
	want := figures{
		Sessions: 1, RequestShare: 7.0 / 12, InputTokenShare: 800.0 / 2500, RemovableShare: 5.0 / 12, RemovableRequests: 5,
		Chains: chainLengths{Count: 2, Median: 3.5, P90: 4, Longest: 4},
		Total: work{Requests: 12, ToolCalls: 12, InputTokens: 2500, CacheReadTokens: 150, CacheCreationTokens: 30,
			OutputTokens: 85, ResultChars: 1415, ModelMs: 12200, ToolMs: 124.5},
		InChains: work{Requests: 7, ToolCalls: 8, InputTokens: 800, CacheReadTokens: 150, CacheCreationTokens: 30,
			OutputTokens: 50, ResultChars: 1400, ModelMs: 6400, ToolMs: 120.5},
	}
	if diff := cmp.Diff(want, got.Overall, ignoreShares); diff != "" {
		t.Error(diff)
	}
	var shares []string
	for _, m := range got.Models {
		shares = append(shares, fmt.Sprintf("%s %.3f %.3f %.3f", m.Model, m.RequestShare, m.InputTokenShare, m.RemovableShare))
	}
	if diff := cmp.Diff([]string{"large 0.500 0.300 0.333", "small 0.667 0.400 0.500"}, shares); diff != "" {
		t.Error(diff)
	}
	if got.Verdict != noVerdict || got.UnreadableLines != 1 || !strings.Contains(got.UnreadableExamples[0], "session.jsonl:22") {
		t.Errorf("verdict %q, unreadable %d %q", got.Verdict, got.UnreadableLines, got.UnreadableExamples)
	}
}

func TestTheManualShowsTheRealTable(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/study.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := command(sample)
	if table == "" || !strings.Contains(string(manual), table) {
		t.Errorf("docs/study.md lacks:\n%s", table)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := turnLine + reads("m", 4)
	want := reportOf(t, traceFile(t, clean))
	name := traceFile(t, "\ufeff"+strings.TrimSpace(strings.ReplaceAll(clean, "\n", "\r\n \r\n")))
	if diff := cmp.Diff(want, reportOf(t, name, name), ignoreShares); diff != "" {
		t.Error(diff)
	}
}

func TestChainsEndWithTheFileButNotWithTheModel(t *testing.T) {
	if got := reportOf(t, traceFile(t, reads("a", 2)), traceFile(t, reads("a", 2))); got.Overall.Chains.Count != 0 {
		t.Errorf("a chain crosses sessions: %+v", got.Overall.Chains)
	}
	got := reportOf(t, traceFile(t, reads("a", 1)+reads("b", 3)))
	if a, b := got.Models[0], got.Models[1]; a.Chains.Longest != 4 || a.RemovableRequests != 0 || b.RemovableRequests != 3 {
		t.Errorf("got %+v", got.Models)
	}
}

func TestPercentiles(t *testing.T) {
	trace := ""
	for _, length := range []int{3, 30, 3, 4, 5, 6, 7, 8, 9, 10, 11} {
		trace += turnLine + reads("m", length)
	}
	want := chainLengths{Count: 11, Median: 7, P90: 11, Longest: 30}
	if got := reportOf(t, traceFile(t, trace)).Overall.Chains; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestChangingTheReadOnlySet(t *testing.T) {
	for args, want := range map[string]int64{"--read-only=Read": 4, "--read-only=R*,G*,Bash": 7, "--shell=none": 10} {
		if got := reportOf(t, args, sample).Overall.InChains.Requests; got != want {
			t.Errorf("%s: %d requests in chains, want %d", args, got, want)
		}
	}
}

func TestVerdict(t *testing.T) {
	for _, c := range []struct {
		sessions, models            int
		requests, tokens, removable int64 // per thousand
		want                        string
	}{
		{100, 3, 250, 200, 150, build},
		{100, 3, 249, 200, 150, undecided},
		{100, 3, 250, 199, 150, undecided},
		{100, 3, 250, 200, 149, undecided},
		{100, 3, 200, 160, 120, undecided},
		{100, 3, 199, 900, 190, drop},
		{100, 3, 900, 159, 800, drop},
		{100, 3, 900, 900, 119, drop},
		{99, 3, 900, 900, 800, noVerdict},
		{100, 2, 0, 0, 0, noVerdict},
	} {
		overall := &tally{sessions: c.sessions, total: work{Requests: 1000, InputTokens: 1000},
			inChains: work{Requests: c.requests, InputTokens: c.tokens}, removable: c.removable}
		if got, reason := judge(overall, c.models); got != c.want {
			t.Errorf("%+v: got %s (%s)", c, got, reason)
		}
	}
}

func TestOnlySessionsWithRequestsEarnAVerdict(t *testing.T) {
	files := []string{traceFile(t, turnLine+readLine)}
	for i := range 100 {
		files = append(files, traceFile(t, reads(fmt.Sprint("model", i%3), 3)))
	}
	if got := reportOf(t, files...); got.Verdict != build || got.Models[0].Sessions != 34 || got.StrayCalls != 1 {
		t.Errorf("got %+v", got)
	}
	if got := reportOf(t, files[:100]...); got.Verdict != noVerdict || got.FilesWithoutData != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestUnreadableLines(t *testing.T) {
	bad := "[1]\nnull\n{}\n\xff\n" + fmt.Sprintf(requestFmt, "m", -1) + `{"event":"tool_call","duration_ms":1e308}` + "\n" +
		`{"event":"tool_call","input":[` + strings.Repeat("1,", maxLine) + "1]}\n"
	if got := reportOf(t, traceFile(t, bad+reads("m", 3))); got.UnreadableLines != 7 || got.Overall.Total.Requests != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestHugeLinesCountWithoutBeingHeld(t *testing.T) {
	bulk := strings.Repeat(`x\"]\\`, 1<<18)
	parts := []io.Reader{strings.NewReader(reads("m", 3) + `{"input":{"edits":[{"old":"` + bulk + `"}],"text":"`)}
	for range 24 {
		parts = append(parts, strings.NewReader(bulk))
	}
	parts = append(parts, strings.NewReader(`"},"event":"tool_call","name":"Read","result_chars":7}`+"\n"+reads("m", 1)))
	s := newStudy(toolSet{})

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := s.addLog("huge", io.MultiReader(parts...))
	runtime.ReadMemStats(&after)
	if err != nil || s.unreadable.count != 0 || s.overall.inChains.ResultChars != 11 {
		t.Errorf("%v, %+v, %+v", err, s.unreadable, s.overall.inChains)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2<<20 {
		t.Errorf("allocated %d bytes for a 39 MB line", allocated)
	}
}

func TestModelNamesCannotSteerTheTerminal(t *testing.T) {
	_, table, _ := command(traceFile(t, `{"event":"model_request","model":"a\u001b[2J\tb"}`))
	if !strings.Contains(table, `"a\x1b[2J\tb"`) {
		t.Error(table)
	}
}

func TestBadUsage(t *testing.T) {
	for want, args := range map[string][]string{
		"at least one trace":  {"--json"},
		"not defined: --nope": {sample, "--nope"},
		"names no tool":       {"--read-only", " , ", sample},
		"missing.jsonl":       {"missing.jsonl"},
		"no model request":    {traceFile(t, "")},
		"save it as UTF-8":    {traceFile(t, "\xff\xfe{\x00")},
	} {
		if code, stdout, stderr := command(args...); code != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: exit %d, %q, %q", args, code, stdout, stderr)
		}
	}
	if code, stdout, _ := command("--help"); code != 0 || !strings.Contains(stdout, "--read-only") {
		t.Errorf("help: exit %d, %q", code, stdout)
	}
}
