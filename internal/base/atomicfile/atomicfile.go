// Package atomicfile changes files so that a reader, or a crash, finds the old content or the new.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// Replace gives a file new content, and the mode 0600. The caller holds a lock that keeps
// others from replacing it meanwhile.
func Replace(path string, content []byte) error {
	draft := path + ".new"
	_ = os.Remove(draft) // a crash may have left one; if it stays, creating it fails
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return SyncDirectory(filepath.Dir(path))
}

// SyncDirectory makes a change to the names in a directory outlast a crash.
func SyncDirectory(path string) error {
	if runtime.GOOS == "windows" {
		return nil // which cannot sync a directory
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
