package files

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newTree writes files into a directory, beside which is one called secret.
func newTree(t *testing.T, files map[string]string) string {
	root := filepath.Join(t.TempDir(), "root")
	files["../secret"] = "hidden"
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return root
}

// call takes a tool's name and its input, as in `read {"path": "a"}`.
func call(ctx context.Context, t *testing.T, root, request string) (string, error) {
	dir, err := Open(root)
	must(t, err)
	defer dir.Close()
	c, err := catalog.New(dir)
	must(t, err)
	name, input, _ := strings.Cut(request, " ")
	reply, err := c.Snapshot().Find("files."+name).Call(ctx, boundary.Data{Bytes: []byte(input)})
	return string(reply.Data.Bytes), err
}

// expect maps each request to its reply, or to words from its declared failure.
func expect(t *testing.T, root string, cases map[string]string) {
	t.Helper()
	for request, want := range cases {
		got, err := call(t.Context(), t, root, request)
		failure, declared := errors.AsType[*boundary.Failure](err)
		if declared && (!strings.Contains(failure.Message, want) || strings.Contains(failure.Message, root)) || !declared && got != want {
			t.Errorf("%s:\n got %s %v\nwant %s", request, got, err, want)
		}
	}
}

func TestGlob(t *testing.T) {
	root := newTree(t, map[string]string{"a.go": "", "a/b.go": "", "a/c/d.md": "", ".hidden/e.go": "", "[id].ts": ""})
	expect(t, root, map[string]string{
		`glob {"pattern": "**/*.go"}`:                             `{"paths":[".hidden/e.go","a.go","a/b.go"]}`,
		`glob {"pattern": "./*.go"}`:                              `{"paths":["a.go"]}`,
		`glob {"pattern": "a/**/**"}`:                             `{"paths":["a/b.go","a/c/d.md"]}`,
		`glob {"pattern": "{a/{b,c/*},a,?}.{go,md}"}`:             `{"paths":["a.go","a/b.go","a/c/d.md"]}`,
		`glob {"pattern": "[!a].go", "path": "a/"}`:               `{"paths":["a/b.go"]}`,
		`glob {"pattern": "\\[id\\].ts"}`:                         `{"paths":["[id].ts"]}`,
		`glob {"pattern": "*.none"}`:                              `{"paths":[]}`,
		`glob {"pattern": "["}`:                                   "malformed",
		`glob {"pattern": "a/"}`:                                  `try "a/**"`,
		`glob {"pattern": "../*"}`:                                "outside the root",
		`glob {"pattern": "*", "path": "a.go"}`:                   "not a directory",
		`glob {"pattern": "` + strings.Repeat("{a,b}", 40) + `"}`: "alternatives",
	})
}

func TestGitIsLeftOutUnlessNamed(t *testing.T) {
	root := newTree(t, map[string]string{".git/HEAD": "x", ".github/a": "x", "sub/.git": "x"})
	expect(t, root, map[string]string{
		`glob {"pattern": "**/*"}`:              `{"paths":[".github/a"]}`,
		`glob {"pattern": "**/.git/*"}`:         `{"paths":[".git/HEAD"]}`,
		`grep {"pattern": "x"}`:                 `{"matches":[{"path":".github/a","line":1,"text":"x"}]}`,
		`grep {"pattern": "x", "path": ".git"}`: `{"matches":[{"path":".git/HEAD","line":1,"text":"x"}]}`,
	})
}

func TestEncodings(t *testing.T) {
	root := newTree(t, map[string]string{"utf16": "\xff\xfe\xe9\x00\r\x00\n\x00", "marked": "\uFEFF\xe9"})
	expect(t, root, map[string]string{
		`read {"path": "utf16"}`:      `{"text":"é\n"}`,
		`read {"path": "marked"}`:     "not UTF-8",
		`readBytes {"path": "utf16"}`: "\xa1\x65bytes\x48\xff\xfe\xe9\x00\r\x00\n\x00",
		`readBytes {"path": "."}`:     "directory",
	})
}

func TestReadAndList(t *testing.T) {
	root := newTree(t, map[string]string{"d/lines": "1\n2\n\n4", "d/windows": "\uFEFF1\r\n2\r\n", "binary": "a\x00", "latin": "\xe9", "large": strings.Repeat("x", 9000)})
	must(t, os.Truncate(filepath.Join(root, "large"), maxFileBytes+1))
	expect(t, root, map[string]string{
		`read {"path": "d/lines"}`:                                `{"text":"1\n2\n\n4"}`,
		`read {"path": "d/lines", "offset": 2, "limit": 2}`:       `{"text":"2\n\n"}`,
		`read {"path": "d/lines", "offset": 9}`:                   `{"text":""}`,
		`read {"path": "d/lines", "limit": 0}`:                    `{"text":""}`,
		`read {"path": "` + filepath.ToSlash(root) + `/d/lines"}`: `{"text":"1\n2\n\n4"}`,
		`read {"path": "d/windows"}`:                              `{"text":"1\n2\n"}`,
		`read {"path": "d/lines", "limit": -1}`:                   "negative",
		`read {"path": "binary"}`:                                 "binary",
		`read {"path": "latin"}`:                                  "not UTF-8",
		`read {"path": "large"}`:                                  "32 MiB",
		`grep {"pattern": "x"}`:                                   "32 MiB",
		`read {"path": "d"}`:                                      "is a directory",
		`read {"path": "missing"}`:                                `"missing": `,
		`read {"path": "d/../../secret"}`:                         "outside the root",
		`list {"path": ".."}`:                                     "outside the root",
		`list {"path": "d"}`: `{"entries":[{"name":"lines","path":"d/lines","type":"file","size":6},` +
			`{"name":"windows","path":"d/windows","type":"file","size":9}]}`,
	})
}

func TestGrep(t *testing.T) {
	root := newTree(t, map[string]string{"a.go": "one\nTwo\nthree\n", "d/b.md": "\uFEFFtwo\r\n", "d/binary": "two\x00", "slow": strings.Repeat("a", 60) + "!"})
	expect(t, root, map[string]string{
		`grep {"pattern": "^two$"}`:                               `{"matches":[{"path":"d/b.md","line":1,"text":"two"}]}`,
		`grep {"pattern": "two", "ignoreCase": true, "limit": 1}`: `{"matches":[{"path":"a.go","line":2,"text":"Two"}]}`,
		`grep {"pattern": "o", "glob": "*.md"}`:                   `{"matches":[{"path":"d/b.md","line":1,"text":"two"}]}`,
		`grep {"pattern": "^$"}`:                                  `{"matches":[]}`,
		`grep {"pattern": "T|h", "path": "a.go", "context": 1}`: `{"matches":[{"path":"a.go","line":2,"text":"Two","before":["one"],"after":["three"]},` +
			`{"path":"a.go","line":3,"text":"three","before":["Two"],"after":[]}]}`,
		`grep {"pattern": "two", "path": "d/binary"}`: "binary",
		`grep {"pattern": "("}`:                       "not a JavaScript regular expression",
		`grep {"pattern": "^(a+)+\\1$"}`:              "takes too long",
	})
}

func TestGrepIsWholeOrFails(t *testing.T) {
	expect(t, newTree(t, map[string]string{"many": strings.Repeat("x\n", maxResults+1)}), map[string]string{
		`grep {"pattern": "x"}`:                    "more than 200,000 matches",
		`grep {"pattern": "x", "context": 100000}`: "more than 32 MiB",
	})
}

func TestCancellationStopsAMatch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	root := newTree(t, map[string]string{"slow": strings.Repeat("a", 60) + "!"})
	if _, err := call(ctx, t, root, `grep {"pattern": "^(a+)+\\1$", "path": "slow"}`); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
