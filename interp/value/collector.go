package value

import (
	"runtime"
	"runtime/metrics"
)

const (
	// largeAllocation is the size from which a few allocations can outrun Go's collector.
	largeAllocation = 4 << 20
	// watchedAccount is the memory from which a run looks at Go's heap.
	watchedAccount = 1 << 20
)

// goHeap is the state of the whole process's heap, in bytes.
type goHeap struct {
	// live is as of the last collection, and allocated has what came since. Both include the stacks.
	live, allocated int
	// unused is the room in spans that only allocations of their own size can take.
	unused int
	// goal is the size for the next collection, and limit is GOMEMLIMIT.
	goal, limit int
}

func (h goHeap) spans() int { return h.allocated + h.unused }

func readGoHeap() goHeap {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
		{Name: "/memory/classes/heap/unused:bytes"},
		{Name: "/gc/heap/goal:bytes"},
		{Name: "/gc/gomemlimit:bytes"},
	}
	metrics.Read(samples)
	bytes := func(i int) int { return int(min(samples[i].Value.Uint64(), maxSize)) }
	return goHeap{live: bytes(0) + bytes(2), allocated: bytes(1) + bytes(2), unused: bytes(3), goal: bytes(4), limit: bytes(5)}
}

// collectorWatch tells a run's share of Go's heap from the host's. What it learns
// changes neither the run's steps nor its account.
type collectorWatch struct {
	started bool
	// These are what the host has without the run, as far as is known.
	hostLive, hostUnused, hostSpans int
	// mostExcused is the room that ends no run. It follows the host at its largest, since
	// the gaps stay when the host shrinks.
	mostExcused int
	// scattering says that the run's survivors pin much unused room, and cannot be moved.
	scattering bool
	// surveyed is the size of all spans at the last survey, if that still holds.
	surveyed int
	// These are the run's account and the size of all spans when poll last looked.
	lastAccount, lastSpans int
}

func (c *collectorWatch) read() goHeap {
	heap := readGoHeap()
	if !c.started {
		c.started = true
		c.hostLive, c.hostUnused, c.hostSpans = heap.live, heap.unused, heap.spans()
	}
	c.hostLive = min(c.hostLive, heap.live)
	c.hostUnused = min(c.hostUnused, heap.unused)
	if heap.spans() <= c.hostSpans { // the gaps so far have cost the process nothing
		c.hostUnused, c.hostSpans = heap.unused, heap.spans()
	}
	return heap
}

// fragmentation returns how much unused room Go's heap has grown by during the run. Room
// that the host frees in spans that it already had is no growth. The garbage that Go
// allows a large host leaves as much room behind, and that much is excused.
func (c *collectorWatch) fragmentation(heap goHeap, budget int) (grown, excused int) {
	if others := heap.live - 2*budget; others > 0 {
		excused = int(float64(max(heap.goal-heap.live, 0)) * float64(others) / float64(heap.live))
		c.mostExcused = max(c.mostExcused, excused, min(others, heap.limit-heap.spans()))
	}
	return min(heap.unused-c.hostUnused, heap.spans()-c.hostSpans), excused
}

// makeRoom collects now if bytes more would take the heap past Go's memory limit, or past
// twice what the host and the run may keep. Go would start a collection anyway, but let
// the script allocate meanwhile. The run keeps at most own.
func (c *collectorWatch) makeRoom(bytes, own, budget int) {
	heap := c.read()
	wanted := heap.allocated + bytes
	if wanted > heap.limit || wanted > 2*(c.hostLive+budget) && heap.worthCollecting(bytes) {
		runtime.GC()
		c.hostLive = max(readGoHeap().live-own, 0)
	}
}

// worthCollecting reports whether, with so many bytes more, a collection could free enough
// for its time, which goes by the live size.
func (h goHeap) worthCollecting(bytes int) bool {
	return h.allocated+bytes-h.live >= max(h.live/4, largeAllocation)
}

// poll is called as the run works, with its account. While it scatters survivors, Go is made
// to collect early, so that new objects go into the gaps and not into new spans.
func (c *collectorWatch) poll(account, budget int) {
	const lookEvery = 256 << 10
	if !c.started && account > watchedAccount {
		c.read()
	}
	if !c.scattering || account >= c.lastAccount && account < c.lastAccount+lookEvery {
		return
	}
	heap := c.read()
	_, excused := c.fragmentation(heap, budget)
	isGrowing := heap.spans() > c.lastSpans+lookEvery/2
	c.lastAccount, c.lastSpans = account, heap.spans()
	if isGrowing && heap.spans() > c.hostSpans+excused+budget+budget/4 && heap.worthCollecting(0) {
		runtime.GC()
		// Where most of what is new is kept, collecting early gains nothing until the next survey.
		if readGoHeap().live > (heap.live+heap.allocated)/2 {
			c.scattering, c.surveyed = false, 0
		}
	}
}
