package value

// A string, and an array, a Map or a Set that overrides nothing, is iterated with no iterator
// object, as no script could see one. The Iterator then has a position in place of the next
// method. Until that of a Map or a Set is done, its last value is the rest of its Cursor.

// iteratesDirectly reports whether v allows such an iteration.
func iteratesDirectly(v Value) bool {
	o := v.Object()
	switch {
	case o == nil:
		return v.IsString()
	case o.class == ClassArray:
		return v.Array().Pristine()
	case o.class == ClassTypedArray:
		return v.TypedArray().Pristine()
	case o.class == ClassMap:
		return o.shape == MapPrototype.InstanceShape()
	}
	return o.class == ClassSet && o.shape == SetPrototype.InstanceShape()
}

func (it *Iterator) startDirect(v Value) {
	it[iteratorSource], it[iteratorNext], it[iteratorDone] = v, Int(int32(0)), Int(int32(0))
}

// TryArray starts it on v, if that is a pristine array.
func (it *Iterator) TryArray(v Value) bool {
	return inlineTest(func() bool {
		if !v.IsArray() || !v.Array().Pristine() {
			return false
		}
		it.startDirect(v)
		return true
	})
}

// HasElement reports whether the next item lies in an array, for NextElement to take.
func (it *Iterator) HasElement() bool {
	return inlineTest(func() bool { return it[iteratorNext].IsInt() && it[iteratorSource].HasElement(it[iteratorNext].Int()) })
}

// IsPastArray reports whether it has come to the end of an array. It need not then be closed.
func (it *Iterator) IsPastArray() bool {
	source, next := it[iteratorSource], it[iteratorNext]
	return inlineTest(func() bool { return next.IsInt() && source.IsArray() && next.Int() >= source.Array().Len() })
}

// NextElement is Next where HasElement holds. It pays nothing.
func (it *Iterator) NextElement() Value {
	i := it[iteratorNext].Int()
	it[iteratorNext].Count(1)
	return it[iteratorSource].ElementAt(i)
}

func (it *Iterator) nextDirect(r *Run) (Value, bool) {
	source, i := it[iteratorSource], it[iteratorNext].Int()
	switch {
	case source.IsString():
		if s := source.Str(); int(i) < s.Len() {
			character := r.CharacterAt(s, int(i))
			it[iteratorNext].Count(int64(character.Len()))
			return character.Value(), true
		}
	case source.IsArray() && i >= source.Array().Len():
	case source.Set() != nil:
		item, _, ok := it.nextInTable(r, source.Set())
		return item, ok
	case source.Map() != nil:
		if key, v, ok := it.nextInTable(r, source.Map()); ok {
			return r.NewPair(key, v), true
		}
	case source.IsArray() || source.TypedArray().Has(i):
		it[iteratorNext].Count(1)
		return r.GetIndex(source.Object(), i), true
	}
	it.SetDone(true)
	return Undefined, false
}

func (it *Iterator) nextInTable(r *Run, t *Table) (key, v Value, ok bool) {
	c := Cursor{int(it[iteratorNext].Int()), uint64(it[iteratorDone].Int())}
	key, v, ok = t.Next(r, &c)
	if ok {
		it[iteratorNext].setInt(int64(c.position))
		it[iteratorDone].setInt(int64(c.serial))
	} else {
		it.SetDone(true)
	}
	return key, v, ok
}

// appendDirect is AppendRest for an iteration with no iterator object. It may leave some items.
func (it *Iterator) appendDirect(r *Run, a *Array) {
	source, i := it[iteratorSource], int(it[iteratorNext].Int())
	switch {
	case source.IsString():
		r.Reserve(a, source.Str().Len()-i)
	case source.TypedArray() != nil:
		r.Reserve(a, source.TypedArray().Len()-i)
	case !source.IsArray():
		r.Reserve(a, source.Table(source.Object().class).Remaining(Cursor{i, uint64(it[iteratorDone].Int())}))
	case source.Array().Pristine():
		rest := source.Array().Elements[min(i, len(source.Array().Elements)):]
		r.Reserve(a, len(rest))
		r.Step(len(rest) / 4)
		start := len(a.Elements)
		a.Elements = append(a.Elements, rest...)
		for i, added := 0, a.Elements[start:]; i < len(added); i++ {
			if added[i].IsHole() {
				added[i] = Undefined
			}
		}
		it.SetDone(true)
	}
}
