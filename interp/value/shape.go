package value

import "sync/atomic"

// Attrs are the attributes of a property.
type Attrs uint8

// The attributes, and the two sets that most properties have.
const (
	Writable Attrs = 1 << iota
	Enumerable
	Configurable
	Accessor

	Plain  = Writable | Enumerable | Configurable
	Hidden = Writable | Configurable
)

type shapeProperty struct {
	name  Value // a hole once deleted
	hash  uint32
	attrs Attrs
}

const shapePropertySize = 24

func (p *shapeProperty) key() Key { return Key{p.name, p.hash} }

// Shape lists an object's prototype and named properties. Objects built alike
// share one, so a cache that has seen the shape knows where a property lies.
// An object used as a table owns a dictionary shape, which changes in place.
type Shape struct {
	proto       *Object
	props       []shapeProperty
	transitions []transition
	index       hashIndex
	instances   *Shape // the first shape of objects whose prototype owns this one
	filter      uint64 // a bit for each hash in props, to turn most misses away
	deleted     uint32
	expected    uint8  // on the first shape of instances: the most properties that one has had, up to maxInlineValues
	sharedID    uint16 // nonzero when all runs share it
	dictionary  bool
	irregular   bool // it has an index, a symbol or a property that is not Plain
	mark        Mark
}

type transition struct {
	hash uint32
	to   *Shape
}

const (
	// Past these sizes an object is taken to be a table. Assignments with a
	// computed key suggest that sooner than a literal or JSON does.
	maxShapeKeys         = 128
	maxComputedShapeKeys = 16
	maxTransitions       = 64
	maxShapeKeyLength    = 128
	// After this many new shapes a run forgets its transitions, so that unused
	// shapes become garbage.
	maxRememberedShapes = 8192
)

var sharedShapeCount atomic.Uint32

// SharedShape returns a shape for all runs, with the given Plain properties.
// Call it only while built-ins are being made.
func SharedShape(proto *Object, keys ...Key) *Shape {
	s := &Shape{proto: proto, sharedID: uint16(sharedShapeCount.Add(1))}
	for _, key := range keys {
		s.append(key, Plain)
	}
	return s
}

// WithAttrs sets the attributes of property i of a new shared shape.
func (s *Shape) WithAttrs(i int, attrs Attrs) *Shape {
	s.props[i].attrs, s.irregular = attrs, true
	return s
}

// Regular reports whether objects of this shape have just the Plain, string-keyed
// properties Key(0) to Key(Len()-1), in the order of Object.keys, and whether
// they will for as long as they keep the shape.
func (s *Shape) Regular() bool { return !s.dictionary && !s.irregular }

// Len returns the number of slots.
func (s *Shape) Len() int { return len(s.props) }

// Key returns the key of slot i.
func (s *Shape) Key(i int) Key { return s.props[i].key() }

func filterBit(hash uint32) uint64 { return 1 << (hash >> 26) }

func (s *Shape) append(key Key, attrs Attrs) {
	s.index.insert(key.hash, len(s.props))
	s.props = append(s.props, shapeProperty{key.name, key.hash, attrs})
	s.filter |= filterBit(key.hash)
	s.irregular = s.irregular || attrs != Plain || !key.name.IsString()
}

func (s *Shape) reindex(index hashIndex) {
	var filter uint64
	for i := range s.props {
		index.insert(s.props[i].hash, i)
		filter |= filterBit(s.props[i].hash)
	}
	s.index, s.filter = index, filter
}

// find returns the slot of key, or -1.
func (s *Shape) find(key Key) int {
	if s.filter&filterBit(key.hash) == 0 {
		return -1
	}
	if s.index == nil {
		for i := range s.props {
			if p := &s.props[i]; p.hash == key.hash && sameName(p.name, key.name) {
				return i
			}
		}
		return -1
	}
	props, index := s.props, s.index
	for b := index.first(key.hash); index[b] != emptyBucket; b = index.next(b) {
		if i := index[b] - 1; props[i].hash == key.hash && sameName(props[i].name, key.name) {
			return int(i)
		}
	}
	return -1
}

// findSteps is the price of find.
func (s *Shape) findSteps() int {
	if s.index == nil {
		return 1 + len(s.props)/16
	}
	return s.index.probeSteps()
}

// transitionsOf keeps the transitions of a shared shape in the run.
func (r *Run) transitionsOf(s *Shape) *[]transition {
	if s.sharedID == 0 {
		return &s.transitions
	}
	for len(r.sharedTransitions) < int(s.sharedID) {
		r.sharedTransitions = append(r.sharedTransitions, nil)
	}
	return &r.sharedTransitions[s.sharedID-1]
}

// Extend returns s with one more Plain property, or nil if s has that key or
// such an object is better kept as a dictionary.
func (r *Run) Extend(s *Shape, key Key) *Shape {
	if s.dictionary || s.find(key) >= 0 {
		return nil
	}
	return r.extend(s, key, Plain, maxShapeKeys)
}

func (r *Run) extend(s *Shape, key Key, attrs Attrs, maxKeys int) *Shape {
	n, transitions := len(s.props), r.transitionsOf(s)
	r.Step(1 + len(*transitions)/16)
	for _, t := range *transitions {
		if t.hash == key.hash && t.to.props[n].attrs == attrs && sameName(t.to.props[n].name, key.name) {
			return t.to
		}
	}
	if n >= maxKeys || key.name.IsNumber() || key.name.IsString() && key.name.Str().Len() > maxShapeKeyLength {
		return nil
	}
	if len(*transitions) >= maxTransitions {
		if maxKeys < maxShapeKeys {
			return nil
		}
		*transitions = nil
	}

	r.Alloc(SizeOf[Shape]() + 2*shapePropertySize)
	next := &Shape{proto: s.proto, props: s.props, filter: s.filter, irregular: s.irregular}
	// The first child of a shape appends to its parent's list.
	if s.sharedID != 0 || n == cap(s.props) || s.props[:n+1][n].name != Undefined {
		r.Alloc(n * shapePropertySize)
		next.props = append(make([]shapeProperty, 0, n+n/2+4), s.props...)
	}
	if key.name.IsString() && key.name.Str().Len() > 0 && key.name.Str().buffer().size > chunkSize {
		key.name = r.copyString(key.name.Str()).Value()
	}
	next.append(key, attrs)
	if s.proto != nil && !s.proto.Shared() {
		first := s.proto.shape.instances
		first.expected = max(first.expected, uint8(min(n+1, maxInlineValues)))
	}
	*transitions = append(*transitions, transition{key.hash, next})
	r.shapeCount++
	if r.shapeCount%maxRememberedShapes == 0 {
		clear(r.sharedTransitions)
		r.forgetsShapes = true
	}
	return next
}

// reshape returns s with another prototype, and with each property as edit leaves it: with
// other attributes, or not kept. It returns nil if the object is better kept as a dictionary.
func (r *Run) reshape(s *Shape, proto *Object, edit func(slot int, attrs Attrs) (edited Attrs, kept bool)) *Shape {
	if s.dictionary || len(s.props) > maxUnindexed {
		return nil
	}
	next := r.InstanceShape(proto)
	for slot := 0; slot < len(s.props) && next != nil; slot++ {
		if attrs, kept := edit(slot, s.props[slot].attrs); kept {
			next = r.extend(next, s.Key(slot), attrs, maxComputedShapeKeys)
		}
	}
	return next
}

// InstanceShape returns the shape of an empty object with that prototype, which may be nil.
func (r *Run) InstanceShape(proto *Object) *Shape {
	switch {
	case proto == nil:
		return bareShape
	case proto.shape.instances != nil:
		return proto.shape.instances
	}
	r.Alloc(SizeOf[Shape]())
	s := &Shape{proto: proto}
	if proto.flags&flagShared == 0 {
		r.materialize(proto)
		r.toDictionary(proto)
		proto.flags |= flagPrototype
		proto.shape.instances = s
	}
	return s
}

func (s *Shape) Trace(w *Walker) {
	w.Bytes(SizeOf[Shape]() + 4*len(s.index) + 16*cap(s.transitions))
	w.Object(s.proto)
	w.shape(s.instances)
	if w.forgetsShapes {
		s.transitions = nil
	}
	for _, t := range s.transitions {
		w.shape(t.to)
	}
	if s.dictionary {
		w.Bytes(cap(s.props) * shapePropertySize)
	} else {
		w.Bytes((2 + len(s.props)/2) * shapePropertySize) // its share of a list that others use too
	}
	for i := range s.props {
		if s.dictionary {
			w.Slot(&s.props[i].name)
		} else {
			w.Value(s.props[i].name)
		}
	}
}
