package value

import (
	"math/bits"
	"slices"
)

// KeyFilter chooses among an object's own keys.
type KeyFilter uint8

// The filters combine.
const (
	StringKeys KeyFilter = 1 << iota
	SymbolKeys
	OnlyEnumerable
)

// OwnKeys lists own keys in JavaScript's order: indices upward, then strings,
// then symbols. The list is held until the caller's next Release.
func (r *Run) OwnKeys(o *Object, filter KeyFilter) []Key {
	r.materialize(o)
	if o.flags&flagLazy != 0 {
		for _, name := range o.Value().opaque().data.(Resolver).Names(r) {
			r.resolve(o, r.NewKey(name))
		}
	}
	r.NoteIfPromise(o.Value(), PromiseRead)
	props := o.shape.props
	count, hasLength := virtualKeys(o)
	r.Step(8 + count + len(props))
	r.Alloc((count + len(props) + 1) * shapePropertySize)
	keys := make([]Key, 0, count+len(props)+1)
	add := func(wanted Type) {
		if wanted != TypeString && !o.shape.irregular {
			return
		}
		for i := range props {
			if p := &props[i]; p.name.Type() == wanted && (p.attrs&Enumerable != 0 || filter&OnlyEnumerable == 0) && !p.key().isPrivate() {
				keys = append(keys, p.key())
				r.Step(p.key().compareSteps())
			}
		}
	}
	if filter&StringKeys != 0 {
		a := o.Value().Array()
		for i := range count {
			if a == nil || !a.Elements[i].IsHole() {
				keys = append(keys, indexKey(uint32(i)))
			}
		}
		first := len(keys)
		add(TypeNumber)
		r.sortIndices(keys[first:])
		if hasLength && filter&OnlyEnumerable == 0 {
			keys = append(keys, KeyLength)
		}
		add(TypeString)
	}
	if filter&SymbolKeys != 0 {
		add(TypeSymbol)
	}
	r.HoldData(keyList(keys))
	return keys
}

// OwnNames is OwnKeys as an array of strings and symbols.
func (r *Run) OwnNames(o *Object, filter KeyFilter) *Array {
	if s := o.shape; o.Plain() && filter&StringKeys != 0 {
		r.Step(int(s.deleted) / 4)
		names := r.NewArray(len(s.props) - int(s.deleted))
		for i := range s.props {
			if name := s.props[i].name; !name.IsHole() {
				names.Elements = append(names.Elements, name)
			}
		}
		return names
	}
	if o.Plain() {
		return r.NewArray(0) // it has no symbols
	}
	mark := r.Hold(o.Value())
	keys := r.OwnKeys(o, filter)
	names := r.NewArray(len(keys))
	r.Hold(names.Value())
	for _, key := range keys {
		names.Elements = append(names.Elements, r.KeyValue(key))
	}
	r.Release(mark)
	return names
}

// Enumerate lists the keys that `for…in` visits.
func (r *Run) Enumerate(subject *Object) *Array {
	names := r.OwnNames(subject, StringKeys|OnlyEnumerable)
	mark := r.Hold(names.Value())
	for o := subject.Proto(); o != nil && !o.Shared(); o = o.Proto() {
		r.Step(1 + len(o.shape.props)/8)
		if o.class == ClassObject && !slices.ContainsFunc(o.shape.props, func(p shapeProperty) bool { return p.attrs&Enumerable != 0 }) {
			continue
		}
		for _, key := range r.OwnKeys(o, StringKeys|OnlyEnumerable) {
			if _, holder := r.Lookup(subject, key); holder == o {
				r.Append(names, r.KeyValue(key))
			}
		}
	}
	r.Release(mark)
	return names
}

// virtualKeys says how many indices, and whether a length, o has outside its shape.
func virtualKeys(o *Object) (indices int, hasLength bool) {
	switch v := o.Value(); {
	case o.class == ClassArray:
		return len(v.Array().Elements), true
	case o.class == ClassTypedArray:
		return v.TypedArray().Len(), false
	case o.class == ClassWrapper && v.Wrapper().Primitive.IsString():
		return v.Wrapper().Primitive.Str().Len(), true
	}
	return 0, false
}

func (r *Run) sortIndices(keys []Key) {
	if len(keys) < 2 {
		return
	}
	r.Step(len(keys) * bits.Len(uint(len(keys))) / 2)
	r.Alloc(4 * len(keys))
	indices := make([]uint32, len(keys))
	for i, key := range keys {
		indices[i], _ = key.Index()
	}
	slices.Sort(indices)
	for i, index := range indices {
		keys[i] = indexKey(index)
	}
}

type keyList []Key

func (keys keyList) Trace(w *Walker) {
	w.Bytes(cap(keys) * shapePropertySize)
	for _, key := range keys {
		w.Value(key.name)
	}
}

// EachEntry visits the own enumerable properties of o that filter allows, as
// Object.entries does: it skips one that an earlier visit has removed.
func (r *Run) EachEntry(o *Object, filter KeyFilter, visit func(Key, Value)) {
	shape, done := o.shape, 0
	mark := r.Hold(o.Value())
	var keys []Key
	if !o.Regular() {
		keys = r.OwnKeys(o, filter&^OnlyEnumerable)
	} else if filter&StringKeys != 0 {
		r.Step(len(shape.props))
		for ; done < len(shape.props) && o.shape == shape; done++ {
			visit(shape.Key(done), *o.slot(done))
		}
		for ; done < len(shape.props); done++ {
			keys = append(keys, shape.Key(done))
		}
	}
	for i, key := range keys {
		if o.HasAt(i, key.name) && o.shape.props[i].attrs == Plain {
			visit(key, *o.slot(i))
		} else if p, ok := r.GetOwn(o, key); ok && p.Attrs&Enumerable != 0 {
			visit(key, r.Read(p, o.Value()))
		}
	}
	r.Release(mark)
}

// tryCopyWhole gives an empty plain object the layout of source too, where that is as good as its own.
func (r *Run) tryCopyWhole(target, source *Object) bool {
	switch {
	case target.shape != ObjectShape || !source.Plain():
		return false
	case source.Regular() && source.Proto() == ObjectPrototype:
		r.copyShaped(target, source)
	case source.shape.dictionary && len(source.shape.props) > maxComputedShapeKeys:
		r.copyDictionary(target, source)
	default:
		return false
	}
	return true
}

// CopyProperties spreads source into the new object target, leaving out some keys.
func (r *Run) CopyProperties(target *Object, source Value, excluded []Key) {
	if source.IsNullish() {
		return
	}
	from := r.ToObject(source)
	if len(excluded) == 0 && r.tryCopyWhole(target, from) {
		return
	}
	if len(excluded) == 0 {
		r.EachEntry(from, StringKeys|SymbolKeys, func(key Key, v Value) { r.Put(target, key, v, Plain) })
		return
	}
	mark := r.Hold(source)
	for _, key := range r.OwnKeys(from, StringKeys|SymbolKeys) {
		r.Step(len(excluded) / 4)
		if slices.ContainsFunc(excluded, key.is) {
			continue
		}
		if p, ok := r.GetOwn(from, key); ok && p.Attrs&Enumerable != 0 {
			r.Put(target, key, r.Read(p, source), Plain)
		}
	}
	r.Release(mark)
}
