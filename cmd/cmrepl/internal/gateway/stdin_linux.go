package gateway

import (
	"errors"
	"io"
	"os"
	"syscall"
)

// polled returns a reader that waits for a pipe or a socket without a thread. A thread that
// blocks in a read holds up the request that it has just handed on. Closing it leaves in open.
func polled(in io.Reader) io.ReadCloser {
	if file, ok := in.(*os.File); ok {
		if watcher, err := watch(file); err == nil {
			return &polledFile{file, watcher}
		}
	}
	return io.NopCloser(in)
}

// watch returns an epoll instance that is readable whenever file is. Go's poller can wait for
// that, where it would need file itself to be non-blocking, a mode that other processes share.
func watch(file *os.File) (*os.File, error) {
	conn, err := file.SyscallConn()
	if err != nil {
		return nil, err
	}
	epoll, err := syscall.EpollCreate1(syscall.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	var refused error // as a regular file is
	err = conn.Control(func(fd uintptr) {
		refused = syscall.EpollCtl(epoll, syscall.EPOLL_CTL_ADD, int(fd), &syscall.EpollEvent{Events: syscall.EPOLLIN})
	})
	if err := errors.Join(err, refused, syscall.SetNonblock(epoll, true)); err != nil {
		syscall.Close(epoll)
		return nil, err
	}
	return os.NewFile(uintptr(epoll), file.Name()), nil
}

type polledFile struct{ file, watcher *os.File }

func (p *polledFile) Read(buffer []byte) (int, error) {
	conn, err := p.watcher.SyscallConn()
	if err != nil {
		return 0, err
	}
	err = conn.Read(func(epoll uintptr) bool {
		ready, _ := syscall.EpollWait(int(epoll), make([]syscall.EpollEvent, 1), 0)
		return ready != 0 // after a failure, the read waits by itself
	})
	if err != nil {
		return 0, err
	}
	return p.file.Read(buffer)
}

func (p *polledFile) Close() error { return p.watcher.Close() }
