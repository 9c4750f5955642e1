package value

import "math/bits"

// hashIndex finds entries of an ordered list by hash, with linear probing. A
// bucket holds an entry's position plus one.
type hashIndex []uint32

const (
	emptyBucket = 0

	// maxUnindexed is the longest list that is quicker to scan than to index.
	maxUnindexed = 8
)

// makeHashIndex returns an index that stays at most half full for a list of that capacity.
func makeHashIndex(capacity int) hashIndex {
	if capacity <= maxUnindexed {
		return nil
	}
	return make(hashIndex, indexSize(capacity))
}

func indexSize(capacity int) int { return 1 << bits.Len(uint(2*capacity-1)) }

// newHashIndex is makeHashIndex for a run, which pays.
func (r *Run) newHashIndex(capacity int) hashIndex {
	if capacity > maxUnindexed {
		r.Alloc(4 * indexSize(capacity))
	}
	return makeHashIndex(capacity)
}

func (x hashIndex) first(hash uint32) uint32  { return hash & uint32(len(x)-1) }
func (x hashIndex) next(bucket uint32) uint32 { return (bucket + 1) & uint32(len(x)-1) }

func (x hashIndex) insert(hash uint32, position int) {
	if x == nil {
		return
	}
	b := x.first(hash)
	for x[b] != emptyBucket {
		b = x.next(b)
	}
	x[b] = uint32(position + 1)
}

// remove closes the gap with the later entries that a search would otherwise stop short of.
func (x hashIndex) remove(position int, hashAt func(position int) uint32) {
	if x == nil {
		return
	}
	gap, mask := x.first(hashAt(position)), uint32(len(x)-1)
	for x[gap] != uint32(position+1) {
		gap = x.next(gap)
	}
	for b := x.next(gap); x[b] != emptyBucket; b = x.next(b) {
		if home := x.first(hashAt(int(x[b] - 1))); (b-home)&mask >= (b-gap)&mask {
			x[gap], gap = x[b], b
		}
	}
	x[gap] = emptyBucket
}

// probeSteps is the price of one lookup, which misses the processor's caches
// once the index is large.
func (x hashIndex) probeSteps() int { return 1 + min(len(x)>>14, 12) }

// grownCapacity returns room for n entries and more to come.
func grownCapacity(n int) int { return max(4, n+min(n, 1<<14+n/2)) }
