//go:build unix

package files

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestLinksAndPipes(t *testing.T) {
	root := newTree(t, map[string]string{"d/file": "text"})
	for link, target := range map[string]string{"alias": "d/file", "shortcut": "d", "d/loop": "..", "escape": "../secret", "up": "..", "dangling": "nothing"} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	must(t, syscall.Mkfifo(filepath.Join(root, "pipe"), 0o644))
	expect(t, root, map[string]string{
		`glob {"pattern": "**"}`:                `{"paths":["alias","d/file"]}`,
		`glob {"pattern": "shortcut/*"}`:        `{"paths":["shortcut/file"]}`,
		`grep {"pattern": "hidden"}`:            `{"matches":[]}`,
		`read {"path": "alias"}`:                `{"text":"text"}`,
		`read {"path": "escape"}`:               "outside the root",
		`list {"path": "up"}`:                   "outside the root",
		`read {"path": "pipe"}`:                 "a pipe",
		`grep {"pattern": "x", "path": "pipe"}`: "a pipe",
		`list {"path": "pipe"}`:                 "not a directory",
	})
	if _, err := Open(filepath.Join(root, "pipe")); err == nil {
		t.Error("a pipe was opened as the root")
	}
}
