//go:build unix

package gateway

import (
	"io"
	"os"
	"syscall"
)

// polled returns in as a file that Go waits for without a thread, if it is a pipe or a socket.
// A thread that blocks in a read holds up the request that it has just handed on.
func polled(in io.Reader) (_ io.Reader, restore func()) {
	file, ok := in.(*os.File)
	if !ok || !isPrivateStream(file) {
		return in, func() {}
	}
	fd, err := syscall.Dup(int(file.Fd()))
	if err != nil {
		return in, func() {}
	}
	syscall.CloseOnExec(fd)
	_ = syscall.SetNonblock(fd, true) // without it, the file only blocks
	duplicate := os.NewFile(uintptr(fd), file.Name())
	return duplicate, func() {
		_ = syscall.SetNonblock(fd, false)
		duplicate.Close()
	}
}

// isPrivateStream leaves out a socket that is also the output, whose writes must block.
func isPrivateStream(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 {
		return false
	}
	for _, output := range []*os.File{os.Stdout, os.Stderr} {
		if other, err := output.Stat(); err == nil && os.SameFile(info, other) {
			return false
		}
	}
	return true
}
