package value

import "math/bits"

// hashIndex finds entries of an ordered list by hash, with linear probing. A
// bucket holds an entry's position plus one.
type hashIndex []uint32

const (
	emptyBucket   = 0
	vacatedBucket = ^uint32(0)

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
	for x[b] != emptyBucket && x[b] != vacatedBucket {
		b = x.next(b)
	}
	x[b] = uint32(position + 1)
}

func (x hashIndex) remove(hash uint32, position int) {
	if x == nil {
		return
	}
	b := x.first(hash)
	for x[b] != uint32(position+1) {
		b = x.next(b)
	}
	x[b] = vacatedBucket
}

// probeSteps is the price of one lookup, which misses the processor's caches
// once the index is large.
func (x hashIndex) probeSteps() int { return 1 + min(len(x)>>14, 12) }

// grownCapacity returns room for n entries and more to come.
func grownCapacity(n int) int { return max(4, n+min(n, 1<<14+n/2)) }
