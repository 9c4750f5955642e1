// Package npmtest finds, for tests, the npm packages that .ci/package.json pins. It
// is not API.
package npmtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Path returns the path of a file beneath node_modules, or skips the test.
func Path(t testing.TB, file string) string {
	t.Helper()
	dir := os.Getenv("CODEMODE_NPM_DIR")
	if dir == "" {
		t.Skip("set CODEMODE_NPM_DIR to a folder where .ci/package.json is installed")
	}
	path, err := filepath.Abs(filepath.Join(dir, "node_modules", file))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Node returns the path of node, or skips the test.
func Node(t testing.TB) string {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("needs node on PATH")
	}
	return node
}
