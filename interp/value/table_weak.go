package value

const (
	// An entry of a weak table is doubted when a heap walk has not reached its key.
	// It no longer counts, but only the next walk drops it: the key may have been
	// in a Go variable for a moment.
	doubted = 1 << 63
	// Each round follows the values of the keys that the last one reached. Past
	// this many, weak tables count as strong ones.
	maxWeakRounds = 8
)

// NewWeakTable returns a Map whose entries last only as long as their keys, which
// are objects or symbols. It cannot be iterated.
func (r *Run) NewWeakTable() *Table {
	t := r.NewTable(ClassMap, MapPrototype)
	t.weak = true
	return t
}

func (w *Walker) reached(key Value) bool {
	if o := key.Object(); o != nil {
		return o.Shared() || o.mark == w.epoch
	}
	return !key.IsSymbol() || key.Symbol().shared || key.Symbol().mark == w.epoch
}

// countWeakTables counts the entries whose keys are reached.
func (w *Walker) countWeakTables() {
	for counted := -1; w.bytes != counted && w.weakRounds < maxWeakRounds; w.drain() {
		counted = w.bytes
		w.weakRounds++
		for _, t := range w.weakTables {
			t.traceEntries(w)
		}
	}
}

// dropUnreached doubts or drops the other entries.
func (w *Walker) dropUnreached() {
	for _, t := range w.weakTables {
		for i := range t.entries {
			switch e := &t.entries[i]; {
			case w.reached(e.key):
				e.stamp &^= doubted
			case e.stamp&doubted == 0:
				e.stamp |= doubted
			default:
				t.remove(i)
			}
		}
	}
}
