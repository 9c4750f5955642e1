// Package files offers a directory to scripts as tools.files: glob, read, readBytes, list
// and grep. The tools change nothing and cannot leave the directory, not even through a
// symbolic link.
//
// Results are sorted and whole. What would make one short, such as a file that is too
// large, fails the call instead.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/codemode/codemode/catalog"
)

const (
	maxFileBytes = 32 << 20
	maxResults   = 200_000
)

// Dir is an open directory, and the namespace of its tools.
type Dir struct {
	catalog.Member
	root *os.Root
	// absolute is the directory's path, which no message reveals.
	absolute string
}

// Open opens a directory for scripts to read.
func Open(path string) (*Dir, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Opening a pipe would wait for a writer.
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a directory", path)
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	d := &Dir{root: root, absolute: absolute}
	d.Member = catalog.Namespace("files", "Read-only access to a directory, with paths relative to it",
		catalog.Func("glob", "Find files by a pattern on their paths. The paths are sorted and can be passed to read.", catalog.ReadOnly, d.glob, catalog.Cheap),
		catalog.Func("grep", "Search the contents of text files for lines that match a regular expression.", catalog.ReadOnly, d.grep, catalog.Cheap),
		catalog.Func("list", "List the entries of one directory.", catalog.ReadOnly, d.list, catalog.Cheap),
		catalog.Func("read", `Read a text file, or limit lines of it from the line number offset. Lines end in "\n".`, catalog.ReadOnly, d.read, catalog.Cheap),
		catalog.Func("readBytes", "Read any file as bytes.", catalog.ReadOnly, d.readBytes, catalog.Cheap),
	)
	return d, nil
}

// Close releases the directory. Calls to its tools fail from then on.
func (d *Dir) Close() error { return d.root.Close() }

// local returns a script's path as a clean, slash-separated one within the root.
// Links are left to os.Root.
func (d *Dir) local(path string) (string, error) {
	local := filepath.Clean(path)
	if relative, err := filepath.Rel(d.absolute, local); err == nil {
		local = relative
	}
	if !filepath.IsLocal(local) {
		return "", catalog.Failf("%.200q is outside the root; paths are relative to it", path)
	}
	return filepath.ToSlash(local), nil
}

// locate finds what a script's path names.
func (d *Dir) locate(path string) (string, fs.FileInfo, error) {
	path, err := d.local(path)
	if err != nil {
		return "", nil, err
	}
	info, err := d.root.Stat(path)
	return path, info, explain(path, err)
}

// open does not block, even if path has become a pipe since it was looked at.
func (d *Dir) open(path string) (*os.File, error) {
	file, err := d.root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return file, explain(path, err)
}

// explain declares a failure of the file system in terms of the script's own path.
func explain(path string, err error) error {
	cause, ok := errors.AsType[*fs.PathError](err)
	switch {
	case !ok:
		return err
	case cause.Err.Error() == "path escapes from parent": // os does not export this error
		return catalog.Failf("%.200q is outside the root, through a symbolic link", path)
	}
	return catalog.Failf("%.200q: %v", path, cause.Err)
}

func tooMany(what, advice string) error {
	return catalog.Failf("there are more than 200,000 %s; %s", what, advice)
}

// notNegative checks an optional number.
func notNegative(name string, n *int) error {
	if n != nil && *n < 0 {
		return catalog.Failf("%s cannot be negative, got %d", name, *n)
	}
	return nil
}
