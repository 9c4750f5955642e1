package value

import (
	"runtime"
	"runtime/metrics"
)

// largeAllocation is the size from which a few allocations can outrun Go's collector.
const largeAllocation = 4 << 20

// awaitCollector collects now if bytes more would take the process past Go's memory
// limit. Go would start a collection anyway, but let the script allocate meanwhile.
// It does nothing where the host has set no such limit.
func awaitCollector(bytes int) {
	samples := []metrics.Sample{
		{Name: "/gc/gomemlimit:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}
	metrics.Read(samples)
	if samples[1].Value.Uint64()+samples[2].Value.Uint64()+uint64(bytes) > samples[0].Value.Uint64() {
		runtime.GC()
	}
}
