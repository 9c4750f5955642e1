package host

import (
	"os"
	"runtime/debug"
)

// tuneCollector has Go collect less often while the heap is small, and hold the
// process near twice the script's budget when it is not. GOGC and GOMEMLIMIT win.
func tuneCollector(budget int) {
	const percent = 400
	preferHugePages()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
	FitMemory(budget)
}

// FitMemory sets Go's memory limit for one script at a time, with the given budget.
func FitMemory(budget int) {
	const ownNeeds = 24 << 20
	LimitMemory(2*int64(min(max(budget, 64<<20), 1<<50)) + ownNeeds)
}

// LimitMemory sets Go's memory limit, unless GOMEMLIMIT has.
func LimitMemory(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
	}
}
