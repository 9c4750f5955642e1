package host

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// These are values of GOGC: ours while the heap is small, and Go's own.
const roomyPercent, usualPercent = 400, 100

// tuneCollector has Go collect less often while the heap is small, and hold the
// process near twice the script's budget when it is not. GOGC and GOMEMLIMIT win.
func tuneCollector(budget int) {
	setPercent(roomyPercent)
	FitMemory(budget)
	go preferHugePages() // a short script is over before the collection that this brings on
}

func setPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// FitMemory sets Go's memory limit for one script at a time, with the given budget.
func FitMemory(budget int) {
	const ownNeeds = 24 << 20
	LimitMemory(2*int64(min(max(budget, 64<<20), 1<<50)) + ownNeeds)
}

// LimitMemory sets Go's memory limit, unless GOMEMLIMIT has.
func LimitMemory(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		softLimit.set(bytes)
	}
}

// memoryLimit is Go's memory limit, which gives way while the heap is fragmented. Go
// counts the gaps between survivors against it, and when those leave no room it
// collects without pause and frees nothing.
type memoryLimit struct {
	mutex   sync.Mutex
	bytes   int64
	relaxed bool
}

var softLimit memoryLimit

func (l *memoryLimit) set(bytes int64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.bytes == 0 {
		afterEachCollection(l.adjust)
	}
	l.bytes = bytes
	l.apply()
}

func (l *memoryLimit) apply() {
	if l.relaxed {
		debug.SetMemoryLimit(l.bytes / 5 * 7)
	} else {
		debug.SetMemoryLimit(l.bytes)
	}
}

func (l *memoryLimit) adjust() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(samples)
	live, gaps := int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64())

	l.mutex.Lock()
	defer l.mutex.Unlock()
	crowded := gaps > l.bytes/4 && live+gaps > l.bytes/3*2
	if crowded == l.relaxed {
		return
	}
	l.relaxed = crowded
	l.apply()
	if crowded {
		setPercent(usualPercent) // less garbage at a time leaves fewer new gaps
	} else {
		setPercent(roomyPercent)
	}
}

func afterEachCollection(do func()) {
	// An object with a pointer has an allocation to itself, so the next collection frees it.
	runtime.AddCleanup(new(*byte), func(do func()) {
		afterEachCollection(do)
		do()
	}, do)
}
