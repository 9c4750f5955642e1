package gateway

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestPolledPipeKeepsItsMode(t *testing.T) {
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		t.Fatal(err)
	}
	reader, writer := os.NewFile(uintptr(ends[0]), "reader"), os.NewFile(uintptr(ends[1]), "writer")
	defer reader.Close()
	sent := strings.Repeat("line\n", 100_000)
	go func() {
		defer writer.Close()
		io.WriteString(writer, sent)
	}()
	input := polled(reader)
	defer input.Close()
	if _, ok := input.(*polledFile); !ok {
		t.Fatalf("the pipe is read as a %T", input)
	}
	if got, err := io.ReadAll(input); err != nil || string(got) != sent {
		t.Errorf("read %d bytes of %d: %v", len(got), len(sent), err)
	}
	if flags, err := unix.FcntlInt(uintptr(ends[0]), unix.F_GETFL, 0); err != nil || flags&unix.O_NONBLOCK != 0 {
		t.Errorf("the pipe has the flags %#x: %v", flags, err)
	}
}
