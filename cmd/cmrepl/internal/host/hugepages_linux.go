package host

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
)

// preferHugePages asks Linux to back the next stretch of Go's heap with huge pages.
// Faulting small pages in is a fifth of the time of a typical script. Go has no
// setting for this, so the stretch is allocated untouched, marked and let go.
func preferHugePages() {
	const stretch = 48 << 20
	percent := debug.SetGCPercent(-1) // a collection that began now would find the block in use
	block := make([]byte, stretch)
	_ = syscall.Madvise(block, syscall.MADV_HUGEPAGE) // only advice
	start := reflect.ValueOf(block).Pointer()
	debug.SetGCPercent(percent)
	if runtime.GOMAXPROCS(0) > 1 {
		go populate(start)
	}
}

// populate has Linux clear, on another core, the pages that a script fills before its
// first collection. It waits a moment first, as most scripts end without them.
func populate(start uintptr) {
	const delay, size, piece = 2 * time.Millisecond, 20 << 20, 2 << 20
	const populateWrite = 23 // MADV_POPULATE_WRITE, which changes no contents
	time.Sleep(delay)
	for at := start&^(piece-1) + piece; at < start+size; at += piece {
		syscall.Syscall(syscall.SYS_MADVISE, at, piece, populateWrite)
	}
}
