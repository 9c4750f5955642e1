//go:build !windows && (!unix || aix || solaris)

package journal

import (
	"errors"
	"os"
)

// A file that cannot be locked cannot be a journal, since two resumes would repeat each other's effects.
var errNoLocks = errors.New("this system has no file locks")

func lock(*os.File) error   { return errNoLocks }
func unlock(*os.File) error { return errNoLocks }
