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
	case key.isFloat() && key.Float() == 0:
		return r.tableKey(Int(0))
	case key.bits == bigIntBits:
		words := key.BigInt().Bits()
		r.Step(len(words))
		for _, word := range words {
			hash = hashBits(uint64(word) ^ uint64(hashBits(uint64(hash))))
		}
	default:
		if key.isFloat() && key.Float() != key.Float() {
			key = NaN
		}
		hash = hashBits(uint64(uintptr(key.ptr)) + uint64(key.bits))
	}
	return key, hash & (1<<tableHashBits - 1)
}

// equalKeys compares keys that are not identical. Hashing them has paid for it.
func equalKeys(a, b Value) bool {
	if a.IsString() {
		return b.IsString() && sameText(a.Str(), b.Str())
	}
	return a.bits == bigIntBits && b.bits == bigIntBits && a.BigInt().Cmp(b.BigInt()) == 0
}

// find returns the place of key or -1, and the key's one form and hash.
func (t *Table) find(r *Run, key Value) (at int, normal Value, hash uint32) {
	key, hash = r.tableKey(key)
	r.Step(t.index.probeSteps())
	holds := func(e *tableEntry) bool { return e.hash() == hash && (e.key == key || equalKeys(e.key, key)) }
	entries, index := t.entries, t.index
	if index == nil {
		for i := range entries {
			if holds(&entries[i]) {
				return i, key, hash
			}
		}
		return -1, key, hash
	}
	for b := index.first(hash); index[b] != emptyBucket; b = index.next(b) {
		if i := index[b] - 1; holds(&entries[i]) {
			return int(i), key, hash
		}
	}
	return -1, key, hash
}

// Get returns the value stored for key.
func (t *Table) Get(r *Run, key Value) (Value, bool) {
	if i, _, _ := t.find(r, key); i >= 0 {
		return t.entries[i].value, true
	}
	return Undefined, false
}

// Put stores v for key. A Set stores undefined.
func (t *Table) Put(r *Run, key, v Value) {
	i, key, hash := t.find(r, key)
	if i >= 0 {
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
	i, _, _ := t.find(r, key)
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
	t.index.remove(i, func(i int) uint32 { return t.entries[i].hash() })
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
	index := r.newHashIndex(capacity)
	entries := make([]tableEntry, 0, capacity)
	if len(old) == t.Len() {
		entries = append(entries, old...)
	} else {
		for i := range old {
			if !old[i].key.IsHole() {
				entries = append(entries, old[i])
			}
		}
	}
	for i := range entries {
		index.insert(entries[i].hash(), i)
	}
	t.entries, t.index, t.first = entries, index, 0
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
