//go:build unix && !aix && !solaris

package journal

import (
	"errors"
	"os"
	"syscall"

	"github.com/codemode/codemode/boundary"
)

func lock(file *os.File) error {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return boundary.ErrInUse
	}
	return err
}

func unlock(file *os.File) error { return syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }
