package conformance

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/codemode/codemode"
)

const knownFailuresPath = "test262_failures.txt"

// TestTest262 runs Ecma's suite from the folder that TEST262_DIR names. TEST262_ONLY
// narrows it to the paths that contain some text.
func TestTest262(t *testing.T) {
	dir := os.Getenv("TEST262_DIR")
	if dir == "" {
		t.Skip("set TEST262_DIR to a checkout of https://github.com/tc39/test262")
	}
	list, err := os.ReadFile(knownFailuresPath)
	if err != nil {
		t.Fatal(err)
	}
	known, err := parseKnownFailures(string(list))
	if err != nil {
		t.Fatalf("%s: %v", knownFailuresPath, err)
	}
	outcomes, err := runSuite(t.Context(), os.DirFS(dir), os.Getenv("TEST262_ONLY"))
	if err != nil {
		t.Fatalf("TEST262_DIR=%s: %v", dir, err)
	}
	count := map[verdict]int{}
	for _, o := range outcomes {
		count[o.verdict]++
		if complaint := o.against(known); complaint != "" {
			t.Error(complaint)
		}
	}
	t.Logf("%d passed, %d failed, %d outside the subset", count[passed], count[failed], count[outside])
}

type verdict int

const (
	passed verdict = iota
	failed
	outside
)

type outcome struct {
	name    string
	verdict verdict
	detail  string
}

// against says what is wrong with o, given the reasons for the known failures.
func (o outcome) against(known map[string]string) string {
	_, listed := known[o.name]
	switch {
	case o.verdict == failed && !listed:
		return fmt.Sprintf("new failure %s: %.300s", o.name, o.detail)
	case o.verdict != failed && listed:
		return fmt.Sprintf("stale entry %s: it no longer fails, so take it out of %s", o.name, knownFailuresPath)
	}
	return ""
}

// parseKnownFailures reads groups of paths, each under a comment that gives the reason.
func parseKnownFailures(list string) (reasons map[string]string, err error) {
	reasons = map[string]string{}
	reason := ""
	for line := range strings.Lines(list) {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
			reason = ""
		case line[0] == '#':
			reason += line[1:]
		case reason == "":
			return nil, fmt.Errorf("%s has no reason above it", line)
		default:
			reasons[line] = strings.TrimSpace(reason)
		}
	}
	return reasons, nil
}

func runSuite(ctx context.Context, checkout fs.FS, only string) ([]outcome, error) {
	harness, err := readHarness(checkout)
	if err != nil {
		return nil, err
	}
	names, err := listTests(checkout, only)
	if err != nil {
		return nil, err
	}
	rt, err := codemode.New(codemode.Config{})
	if err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(names))
	queue := make(chan int)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range queue {
				o := &outcomes[i]
				o.name = names[i]
				o.verdict, o.detail = runFile(ctx, rt, checkout, harness, o.name)
			}
		})
	}
	for i := range names {
		queue <- i
	}
	close(queue)
	workers.Wait()
	return outcomes, nil
}

// listTests gives the paths below test/. The suite's other folders hold Annex B,
// Intl, proposals and tests of the harness.
func listTests(checkout fs.FS, only string) (names []string, err error) {
	for _, folder := range []string{"test/built-ins", "test/language"} {
		err := fs.WalkDir(checkout, folder, func(name string, _ fs.DirEntry, err error) error {
			name = strings.TrimPrefix(name, "test/")
			if path.Ext(name) == ".js" && strings.Contains(name, only) {
				names = append(names, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("no test has %q in its path", only)
	}
	return names, nil
}

func runFile(ctx context.Context, rt *codemode.Runtime, checkout fs.FS, harness harness, name string) (verdict, string) {
	source, err := fs.ReadFile(checkout, "test/"+name)
	if err != nil {
		return failed, err.Error()
	}
	file, err := parseTestFile(name, string(source))
	if err != nil {
		return failed, err.Error()
	}
	if !file.inSubset() {
		return outside, ""
	}
	script, err := harness.script(file)
	if err != nil {
		return failed, err.Error()
	}
	return file.judge(rt.Run(ctx, script, codemode.WithoutCheck()))
}

func TestTest262Runner(t *testing.T) {
	file := func(frontMatter, code string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("/*---\n" + frontMatter + "\n---*/\n" + code)}
	}
	const negative = "negative:\n  phase: parse\n  type: SyntaxError"
	checkout := fstest.MapFS{
		"harness/assert.js":                 {Data: []byte("function assert(ok) { if (!ok) throw new Error('no') }")},
		"harness/sta.js":                    {},
		"harness/nans.js":                   {Data: []byte("var NaNs = [NaN]")},
		"test/built-ins/passed.js":          file("includes: [nans.js]\nfeatures: [Map]", "assert(NaNs)"),
		"test/built-ins/failed.js":          file("", "assert(false)"),
		"test/built-ins/failed-early.js":    file("", "return"),
		"test/built-ins/outside-feature.js": file("features: [Proxy]", ""),
		"test/built-ins/outside-write.js":   file("", "Array.prototype.x = 1"),
		"test/language/outside-flag.js":     file("flags: [noStrict]", ""),
		"test/language/passed-async.js":     file("flags: [async]", "asyncTest(async () => {})"),
		"test/language/failed-async.js":     file("flags: [async]", "asyncTest(async () => assert(false))"),
		"test/language/passed-negative.js":  file(negative, "let a, a"),
		"test/language/failed-negative.js":  file(negative, "let a"),
	}
	outcomes, err := runSuite(t.Context(), checkout, "")
	if err != nil || len(outcomes) != 10 {
		t.Fatalf("got %d outcomes and %v", len(outcomes), err)
	}
	for _, o := range outcomes {
		if got := [...]string{passed: "passed", failed: "failed", outside: "outside"}[o.verdict]; !strings.HasPrefix(path.Base(o.name), got) {
			t.Errorf("%s: %s %s", o.name, got, o.detail)
		}
		if complained := o.against(nil) != ""; complained != (o.verdict == failed) {
			t.Errorf("%s: unlisted, complained is %v", o.name, complained)
		}
		if complained := o.against(map[string]string{o.name: "why"}) != ""; complained == (o.verdict == failed) {
			t.Errorf("%s: listed, complained is %v", o.name, complained)
		}
	}
	if _, err := parseKnownFailures("# why\na.js\n\nb.js\n"); err == nil {
		t.Error("an entry with no reason is accepted")
	}
}
