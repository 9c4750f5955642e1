package host

import (
	"runtime/debug"
	"syscall"
)

// preferHugePages asks Linux to back the next stretch of Go's heap with huge pages.
// Faulting small pages in is a fifth of the time of a typical script. Go has no
// setting for this, so the stretch is allocated untouched, marked and let go.
func preferHugePages() {
	const stretch = 48 << 20
	percent := debug.SetGCPercent(-1)                                 // a collection that began now would find the block in use
	_ = syscall.Madvise(make([]byte, stretch), syscall.MADV_HUGEPAGE) // only advice
	debug.SetGCPercent(percent)
}
