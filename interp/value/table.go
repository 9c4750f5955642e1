package value

import "sort"

// Table is a Map or a Set: a hash table that keeps insertion order.
type Table struct {
	Object
	entries []tableEntry
	index   hashIndex
	live    int32
	first   int32 // no entry before it is live
	added   uint64
	weak    bool
}

type tableEntry struct {
	key, value Value  // the key is a hole once deleted
	stamp      uint64 // the count of earlier insertions, above tableHashBits of hash
}

const (
	tableEntrySize = 40
	tableHashBits  = 26
	maxTableSize   = 1 << 24 // as in V8
)

func (e *tableEntry) hash() uint32   { return uint32(e.stamp) & (1<<tableHashBits - 1) }
func (e *tableEntry) serial() uint64 { return e.stamp >> tableHashBits }

// NewTable returns an empty table of ClassMap or ClassSet.
func (r *Run) NewTable(class Class, proto *Object) *Table {
	r.Alloc(SizeOf[Table]())
	t := new(Table)
	r.initObject(&t.Object, class, r.InstanceShape(proto))
	return t
}

// Len returns the number of entries.
func (t *Table) Len() int { return int(t.live) }

// tableKey returns the one form of key that equal Numbers share, and its hash.
func (r *Run) tableKey(key Value) (Value, uint32) {
	var hash uint32
	switch {
	case key.IsString():
		hash = r.hashString(key.Str())
	case key.IsInt():
		hash = hashBits(uint64(key.bits))
	case key.IsNumber():
		if f := key.Float(); f == 0 {
			key = Int(0)
		} else if f != f {
			key = NaN
		}
		hash = hashBits(uint64(key.bits))
	case key.bits == bigIntBits:
		words := key.BigInt().Bits()
		r.Step(len(words))
		for _, word := range words {
			hash = hashBits(uint64(word) ^ uint64(hashBits(uint64(hash))))
		}
	default:
		hash = hashBits(uint64(uintptr(key.ptr)) + uint64(key.bits))
	}
	return key, hash & (1<<tableHashBits - 1)
}

func (e *tableEntry) holds(key Value) bool {
	return sameName(e.key, key) || key.bits == bigIntBits && e.key.bits == bigIntBits && key.BigInt().Cmp(e.key.BigInt()) == 0
}

func (t *Table) find(r *Run, key Value, hash uint32) int {
	r.Step(t.index.probeSteps())
	if t.index == nil {
		for i := range t.entries {
			if e := &t.entries[i]; e.hash() == hash && e.holds(key) {
				return i
			}
		}
		return -1
	}
	for b := t.index.first(hash); t.index[b] != emptyBucket; b = t.index.next(b) {
		if at := t.index[b]; at != vacatedBucket && t.entries[at-1].hash() == hash && t.entries[at-1].holds(key) {
			return int(at - 1)
		}
	}
	return -1
}

// Get returns the value stored for key.
func (t *Table) Get(r *Run, key Value) (Value, bool) {
	key, hash := r.tableKey(key)
	if i := t.find(r, key, hash); i >= 0 {
		return t.entries[i].value, true
	}
	return Undefined, false
}

// Put stores v for key. A Set stores undefined.
func (t *Table) Put(r *Run, key, v Value) {
	key, hash := r.tableKey(key)
	if i := t.find(r, key, hash); i >= 0 {
		t.entries[i].value = v
		return
	}
	if len(t.entries) == cap(t.entries) {
		if t.live >= maxTableSize {
			r.ThrowRangeError("Map maximum size exceeded")
		}
		t.rebuild(r, grownCapacity(t.Len()))
	}
	t.index.insert(hash, len(t.entries))
	t.entries = append(t.entries, tableEntry{key, v, t.added<<tableHashBits | uint64(hash)})
	t.added++
	t.live++
}

// Delete removes key, and reports whether it was there.
func (t *Table) Delete(r *Run, key Value) bool {
	key, hash := r.tableKey(key)
	i := t.find(r, key, hash)
	if i < 0 {
		return false
	}
	t.remove(i)
	if len(t.entries) > maxUnindexed+4*t.Len() {
		t.rebuild(r, grownCapacity(t.Len()))
	}
	return true
}

func (t *Table) remove(i int) {
	t.index.remove(t.entries[i].hash(), i)
	t.entries[i].key, t.entries[i].value = Hole(), Undefined
	t.live--
	for int(t.first) < len(t.entries) && t.entries[t.first].key.IsHole() {
		t.first++
	}
}

// CopyFrom gives the new table t the entries of source.
func (t *Table) CopyFrom(r *Run, source *Table) {
	t.entries, t.live, t.added = source.entries, source.live, source.added
	t.rebuild(r, grownCapacity(t.Len()))
}

// Remaining returns the most entries that can lie at c and beyond.
func (t *Table) Remaining(c Cursor) int { return min(t.Len(), int(t.added-c.serial)) }

// Clear removes every entry.
func (t *Table) Clear() { t.entries, t.index, t.live, t.first = nil, nil, 0, 0 }

func (t *Table) rebuild(r *Run, capacity int) {
	old := t.entries
	r.Step(len(old) * t.index.probeSteps() / 4)
	r.Alloc(capacity * tableEntrySize)
	t.index = r.newHashIndex(capacity)
	t.entries, t.first = make([]tableEntry, 0, capacity), 0
	for i := range old {
		if e := &old[i]; !e.key.IsHole() {
			t.index.insert(e.hash(), len(t.entries))
			t.entries = append(t.entries, *e)
		}
	}
}

// Cursor is a place in a table that survives any change to it. The zero Cursor
// is the start.
type Cursor struct {
	position int
	serial   uint64 // entries with a lower one have been visited
}

// Next returns the entry at c and moves c past it.
func (t *Table) Next(r *Run, c *Cursor) (key, v Value, ok bool) {
	at := c.position
	if at > len(t.entries) || at > 0 && t.entries[at-1].serial()+1 != c.serial {
		r.Step(16) // the table was rebuilt
		at = sort.Search(len(t.entries), func(i int) bool { return t.entries[i].serial() >= c.serial })
	}
	for at = max(at, int(t.first)); at < len(t.entries); at++ {
		r.Step(1)
		if e := &t.entries[at]; !e.key.IsHole() {
			*c = Cursor{at + 1, e.serial() + 1}
			return e.key, e.value, true
		}
	}
	return Undefined, Undefined, false
}

func (t *Table) trace(w *Walker) {
	w.Bytes(SizeOf[Table]() + cap(t.entries)*tableEntrySize + 4*len(t.index))
	if t.weak {
		w.weakTables = append(w.weakTables, t)
	}
	t.traceEntries(w)
}

func (t *Table) traceEntries(w *Walker) {
	w.work += len(t.entries)
	for i := range t.entries {
		if e := &t.entries[i]; !t.weak || w.weakRounds == maxWeakRounds || w.reached(e.key) {
			w.Slot(&e.key)
			w.Slot(&e.value)
		}
	}
}
