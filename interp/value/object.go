package value

import "slices"

// Class says which struct an Object is the first field of.
type Class uint8

// The classes.
const (
	ClassObject Class = iota
	ClassArguments
	ClassArray
	ClassFunction
	ClassError
	ClassWrapper
	ClassDate
	ClassMap
	ClassSet
	ClassPromise
	ClassTypedArray
	ClassOpaque
)

type objectFlags uint8

const (
	flagFixed     objectFlags = 1 << iota // not extensible
	flagShared                            // a built-in that all runs read and none writes
	flagPrototype                         // caches depend on its layout
	flagLazy                              // some properties are made on first use
	flagSparse                            // an array that keeps its elements as properties
	flagSealedElements
	flagFrozenElements
	flagFrozenLength
)

// Object is the part that all objects have: a shape and the slots it describes.
type Object struct {
	shape    *Shape
	slots    *Value
	capacity uint32
	mark     Mark
	class    Class
	flags    objectFlags
	isData   bool
}

const objectSize = 32

// Class returns the kind of object.
func (o *Object) Class() Class { return o.class }

// Shape returns the object's present shape.
func (o *Object) Shape() *Shape { return o.shape }

// Proto returns the prototype, or nil.
func (o *Object) Proto() *Object { return o.shape.proto }

// Extensible reports whether properties can be added.
func (o *Object) Extensible() bool { return o.flags&flagFixed == 0 }

// Shared reports whether o is a read-only built-in.
func (o *Object) Shared() bool { return o.flags&flagShared != 0 }

// Regular reports whether o's own properties are all in its Regular shape.
func (o *Object) Regular() bool { return o.class == ClassObject && o.shape.Regular() }

// Plain reports whether o is an ordinary object, a dictionary perhaps, whose own
// properties are all Plain and have names that are no indices.
func (o *Object) Plain() bool { return o.class == ClassObject && !o.shape.irregular }

// inline puts a few values in the same allocation as their owner.
type inline[Head, Values any] struct {
	head   Head
	values Values
}

// AllocInline returns a zero Head and storage for at least n values.
func AllocInline[Head any](n int) (*Head, []Value) {
	switch n {
	case 0:
		return new(Head), nil
	case 1:
		x := new(inline[Head, [1]Value])
		return &x.head, x.values[:]
	case 2:
		x := new(inline[Head, [2]Value])
		return &x.head, x.values[:]
	case 3:
		x := new(inline[Head, [3]Value])
		return &x.head, x.values[:]
	case 4:
		x := new(inline[Head, [4]Value])
		return &x.head, x.values[:]
	case 5:
		x := new(inline[Head, [5]Value])
		return &x.head, x.values[:]
	case 6:
		x := new(inline[Head, [6]Value])
		return &x.head, x.values[:]
	case 7, 8:
		x := new(inline[Head, [8]Value])
		return &x.head, x.values[:]
	}
	return new(Head), make([]Value, n)
}

// NewObject returns an empty plain object.
func (r *Run) NewObject() *Object { return r.NewShaped(ObjectShape, 3) }

// NewObjectWithProto returns an empty object with that prototype, which may be nil.
func (r *Run) NewObjectWithProto(proto *Object) *Object { return r.NewInstance(proto, 2) }

// NewInstance is NewObjectWithProto with room for at least capacity properties, and for
// as many as the earlier small ones came to have.
func (r *Run) NewInstance(proto *Object, capacity int) *Object {
	shape := r.InstanceShape(proto)
	return r.NewShaped(shape, max(capacity, int(shape.expected)))
}

// NewShaped returns an object of the given shape, which is no dictionary, with
// room for at least capacity properties. Fill it through Slots.
func (r *Run) NewShaped(shape *Shape, capacity int) *Object {
	capacity = max(capacity, len(shape.props))
	r.Alloc(objectSize + capacity*ValueSize)
	o, slots := AllocInline[Object](capacity)
	o.shape = shape
	o.setSlots(slots)
	return o
}

// initObject gives a new object of any class its shape and slots.
func (r *Run) initObject(o *Object, class Class, shape *Shape) {
	if n := len(shape.props); n > 0 {
		r.Alloc(n * ValueSize)
		o.setSlots(make([]Value, n))
	}
	o.class, o.shape = class, shape
}

// add appends a property that o lacks.
func (r *Run) add(o *Object, key Key, v Value, attrs Attrs, maxKeys int) {
	if !o.shape.dictionary {
		if next := r.extend(o.shape, key, attrs, maxKeys); next != nil {
			r.advance(o, next, v)
			return
		}
		r.toDictionary(o)
	}
	s := o.shape
	if len(s.props) == cap(s.props) {
		r.rebuildDictionary(o, grownCapacity(len(s.props)-int(s.deleted)))
	}
	r.Step(s.findSteps())
	*o.slot(len(s.props)) = v
	s.append(key, attrs)
	r.layoutChanged(o)
}

// advance moves o to next, a shape with one more property, whose value is v.
func (r *Run) advance(o *Object, next *Shape, v Value) {
	n := len(next.props) - 1
	if n >= int(o.capacity) {
		r.resizeSlots(o, grownCapacity(n))
	}
	*o.slot(n), o.shape = v, next
}

func (r *Run) resizeSlots(o *Object, capacity int) {
	r.Alloc(capacity * ValueSize)
	slots := make([]Value, capacity)
	copy(slots, o.Slots())
	clear(o.Slots()) // inline storage would pin the old values unseen
	o.setSlots(slots)
}

// toDictionary gives o a shape of its own, which may then be changed in place.
func (r *Run) toDictionary(o *Object) {
	if old := o.shape; !old.dictionary {
		r.Alloc(SizeOf[Shape]())
		o.shape = &Shape{proto: old.proto, props: old.props[:len(old.props):len(old.props)], irregular: old.irregular, dictionary: true}
		r.rebuildDictionary(o, len(old.props)+2)
	}
}

// rebuildDictionary drops deleted properties and leaves room for capacity in all.
func (r *Run) rebuildDictionary(o *Object, capacity int) {
	s, oldSlots := o.shape, o.Slots()
	oldProps, deleted := s.props, s.deleted
	r.Step(len(oldProps) * s.findSteps() / 4)
	r.Alloc(capacity * (shapePropertySize + ValueSize))
	index := r.newHashIndex(capacity)
	slots := make([]Value, 0, capacity)
	s.props, s.deleted = make([]shapeProperty, 0, capacity), 0
	if deleted == 0 {
		s.props, slots = append(s.props, oldProps...), append(slots, oldSlots...)
	} else {
		for i, p := range oldProps {
			if !p.name.IsHole() {
				s.props, slots = append(s.props, p), append(slots, oldSlots[i])
			}
		}
	}
	s.reindex(index)
	if len(oldSlots) <= maxInlineValues {
		clear(oldSlots) // inline storage would pin the old values unseen
	}
	o.setSlots(slots)
	r.layoutChanged(o)
}

// copyShaped gives the empty object o the properties of a Regular one with the same prototype.
func (r *Run) copyShaped(o, source *Object) {
	slots := source.Slots()
	r.Step(len(slots) / 4)
	if len(slots) > int(o.capacity) {
		r.resizeSlots(o, len(slots)+2)
	}
	o.shape = source.shape
	for i := range slots {
		*o.slot(i) = slots[i]
	}
}

// copyDictionary gives the empty object o the properties of a Plain dictionary.
func (r *Run) copyDictionary(o, source *Object) {
	s := source.shape
	r.Alloc(SizeOf[Shape]() + cap(s.props)*(shapePropertySize+ValueSize) + 4*len(s.index))
	o.setSlots(append(make([]Value, 0, cap(s.props)), source.Slots()...))
	o.shape = &Shape{
		proto: o.Proto(), props: append(make([]shapeProperty, 0, cap(s.props)), s.props...),
		index: slices.Clone(s.index), filter: s.filter, deleted: s.deleted, dictionary: true,
	}
}

// remove deletes the property in slot i.
func (r *Run) remove(o *Object, i int) {
	without := func(slot int, attrs Attrs) (Attrs, bool) { return attrs, slot != i }
	if shape := r.reshape(o.shape, o.Proto(), without); shape != nil {
		slots := o.Slots()
		copy(slots[i:], slots[i+1:])
		slots[len(slots)-1], o.shape = Undefined, shape
		return
	}
	r.toDictionary(o)
	s := o.shape
	s.index.remove(i, func(i int) uint32 { return s.props[i].hash })
	s.props[i], *o.slot(i) = shapeProperty{name: Hole()}, Undefined
	if i == len(s.props)-1 {
		s.props = s.props[:i]
	} else {
		s.deleted++
	}
	if int(s.deleted) > max(maxUnindexed, len(s.props)*3/4) {
		r.rebuildDictionary(o, grownCapacity(len(s.props)-int(s.deleted)))
	}
	r.layoutChanged(o)
}

// replace gives the property in slot i a new value and attributes.
func (r *Run) replace(o *Object, i int, v Value, attrs Attrs) {
	if o.shape.props[i].attrs != attrs {
		r.toDictionary(o)
		o.shape.props[i].attrs, o.shape.irregular = attrs, true
		r.layoutChanged(o)
	}
	*o.slot(i) = v
}

// layoutChanged outdates all cached lookups if any may have passed through o.
func (r *Run) layoutChanged(o *Object) {
	if o.flags&flagPrototype != 0 {
		r.protoEpoch++
	}
}

// SetProto changes the prototype of o, or throws if that is not allowed.
func (r *Run) SetProto(o, proto *Object) {
	if proto == o.Proto() {
		return
	}
	if !o.Extensible() {
		r.refuse(nil, "%s is not extensible", r.Describe(o.Value()))
	}
	if proto == o || proto != nil && o.flags&flagPrototype != 0 && r.Inherits(proto, o) {
		r.refuse(nil, "Cyclic __proto__ value")
	}
	r.materialize(o)
	r.InstanceShape(proto) // makes it a prototype
	unchanged := func(_ int, attrs Attrs) (Attrs, bool) { return attrs, true }
	if shape := r.reshape(o.shape, proto, unchanged); shape != nil {
		o.shape = shape
		return
	}
	r.toDictionary(o)
	o.shape.proto = proto
	r.layoutChanged(o)
}

// Inherits reports whether proto is on the prototype chain of o.
func (r *Run) Inherits(o, proto *Object) bool {
	for p := o.Proto(); p != nil; p = p.Proto() {
		r.Step(1)
		if p == proto {
			return true
		}
	}
	return false
}
