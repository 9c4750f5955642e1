package host

import (
	"os"
	"runtime/debug"
)

// tuneCollector has Go collect less often while the heap is small, and hold the
// process near twice the script's budget when it is not. GOGC and GOMEMLIMIT win.
func tuneCollector(budget int) {
	const percent, ownNeeds = 400, 24 << 20
	preferHugePages()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(2*int64(min(max(budget, 64<<20), 1<<50)) + ownNeeds)
	}
}
