package value

import "slices"

// Layout remembers the shape of the objects that one literal makes.
type Layout struct {
	// Keys are distinct.
	Keys []Key
	// Bare is set if the objects have no prototype.
	Bare  bool
	shape *Shape
}

func (l *Layout) forget() { l.shape = nil }

// New returns an object with the layout's properties, all undefined, and room
// for capacity in all. Slot i is that of Keys[i].
func (l *Layout) New(r *Run, capacity int) *Object {
	if l.shape != nil {
		return r.NewShaped(l.shape, capacity)
	}
	empty := ObjectShape
	if l.Bare {
		empty = bareShape
	}
	o := r.NewShaped(empty, max(capacity, len(l.Keys)))
	for _, key := range l.Keys {
		r.Put(o, key, Undefined, Plain)
	}
	if !o.shape.dictionary {
		l.shape = o.shape
		r.caches = append(r.caches, l)
	}
	return o
}

// ArraySite gives the arrays of one literal the room that the last one came to need.
type ArraySite struct{ last *Array }

func (s *ArraySite) forget() { s.last = nil }

// New returns an empty array with room for at least capacity elements.
func (s *ArraySite) New(r *Run, capacity int) *Array {
	const maxGuess = 32
	if s.last == nil {
		r.caches = append(r.caches, s)
	} else {
		capacity = max(capacity, min(len(s.last.Elements), maxGuess))
	}
	s.last = r.NewArray(capacity)
	return s.last
}

// Spare keeps an object that nothing else refers to for its next use, until a heap walk.
type Spare struct {
	object *Object
	listed bool // among the run's caches
}

func (s *Spare) forget() { *s = Spare{} }

// Put keeps o.
func (s *Spare) Put(r *Run, o *Object) {
	if !s.listed {
		s.listed, r.caches = true, append(r.caches, s)
	}
	s.object = o
}

// Take returns what was kept, or nil.
func (s *Spare) Take() *Object {
	o := s.object
	s.object = nil
	return o
}

// KeyCache remembers the keys that one `for…in` last visited.
type KeyCache struct {
	shape *Shape
	names *Array
}

func (c *KeyCache) forget() { *c = KeyCache{} }

// Enumerate is Run.Enumerate. The caller must not change the result.
func (c *KeyCache) Enumerate(r *Run, o *Object) *Array {
	if !o.Regular() || o.Proto() != ObjectPrototype {
		return r.Enumerate(o)
	}
	if o.shape != c.shape {
		names := r.Enumerate(o)
		if c.shape == nil {
			r.caches = append(r.caches, c)
		}
		c.shape, c.names = o.shape, names
	}
	return c.names
}

// Spreader remembers where one `...source` last put each property.
type Spreader struct {
	// Excluded are the keys that a rest pattern leaves out.
	Excluded []Key

	target, source, result *Shape
	moves                  []slotMove
}

type slotMove struct{ from, to uint8 }

func (s *Spreader) forget() { s.target, s.source, s.result = nil, nil, nil }

// Size returns the number of properties that the last spread led to.
func (s *Spreader) Size() int {
	if s.result == nil {
		return 0
	}
	return len(s.result.props)
}

// Copy is Run.CopyProperties.
func (s *Spreader) Copy(r *Run, target *Object, source Value) {
	from := source.Object()
	if from != nil && len(s.Excluded) == 0 && r.tryCopyWhole(target, from) {
		return
	}
	if from == nil || from.shape != s.source || target.shape != s.target || from.class != ClassObject {
		s.learn(r, target, source)
		return
	}
	r.Step(len(s.moves) / 4)
	result, moves := s.result, s.moves
	if n := len(result.props); n > int(target.capacity) {
		r.resizeSlots(target, n+2)
	}
	target.shape = result
	for _, move := range moves {
		*target.slot(int(move.to)) = *from.slot(int(move.from))
	}
}

func (s *Spreader) learn(r *Run, target *Object, source Value) {
	from, before := source.Object(), target.shape
	regular := from != nil && from.Regular()
	r.CopyProperties(target, source, s.Excluded)
	if !regular || target.shape.dictionary {
		return
	}
	r.Step(len(from.shape.props) * target.shape.findSteps())
	if s.result == nil {
		r.caches = append(r.caches, s)
	}
	s.target, s.source, s.result, s.moves = before, from.shape, target.shape, s.moves[:0]
	for i := range from.shape.props {
		if key := from.shape.Key(i); !slices.ContainsFunc(s.Excluded, key.is) {
			s.moves = append(s.moves, slotMove{uint8(i), uint8(target.shape.find(key))})
		}
	}
}
