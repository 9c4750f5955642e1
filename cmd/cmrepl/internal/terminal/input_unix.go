//go:build unix

package terminal

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

func awaitInput(ctx context.Context, file *os.File) error {
	woken, wake, err := os.Pipe()
	if err != nil {
		return err
	}
	defer woken.Close()
	defer wake.Close()
	defer context.AfterFunc(ctx, func() { wake.Close() })()
	const forever = -1
	_, err = poll(forever, file, woken)
	return cmp.Or(ctx.Err(), err)
}

func poll(milliseconds int, files ...*os.File) (ready bool, err error) {
	watched := make([]unix.PollFd, len(files))
	for i, file := range files {
		watched[i] = unix.PollFd{Fd: int32(file.Fd()), Events: unix.POLLIN}
	}
	for {
		if n, err := unix.Poll(watched, milliseconds); err != unix.EINTR {
			return n > 0, err
		}
	}
}

// DiscardTypeahead drops the lines that were typed before now.
func DiscardTypeahead(file *os.File) {
	for line := make([]byte, 4096); ; {
		if ready, _ := poll(0, file); !ready {
			return
		}
		if _, err := file.Read(line); err != nil {
			return
		}
	}
}

// Suspend does what Ctrl-Z does outside raw mode.
func Suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	unix.Kill(0, unix.SIGTSTP)
	// The stop comes a moment later, or never if no shell has job control.
	select {
	case <-continued:
	case <-time.After(200 * time.Millisecond):
	}
}
