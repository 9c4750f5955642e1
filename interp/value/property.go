package value

// Property is an own property. Read an Accessor through Getter and Setter.
type Property struct {
	Value Value
	Attrs Attrs
}

// accessor never changes once it is in a slot.
type accessor struct{ getter, setter Value }

// Getter returns the getter of an Accessor, or undefined.
func (p Property) Getter() Value { return p.Value.accessor().getter }

// Setter returns the setter of an Accessor, or undefined.
func (p Property) Setter() Value { return p.Value.accessor().setter }

// GetOwn returns the own property key of o.
func (r *Run) GetOwn(o *Object, key Key) (Property, bool) {
	if o.class != ClassObject {
		if p, found, final := r.getVirtual(o, key); final {
			return p, found
		}
	}
	r.Step(o.shape.findSteps())
	i := o.shape.find(key)
	if i < 0 {
		return Property{}, false
	}
	return Property{*o.slot(i), o.shape.props[i].attrs}, true
}

// getVirtual looks among the properties that o does not keep in its shape. If
// final is false, the shape has the answer.
func (r *Run) getVirtual(o *Object, key Key) (p Property, found, final bool) {
	index, isIndex := key.Index()
	switch v := o.Value(); o.class {
	case ClassArray:
		a := v.Array()
		if isIndex && a.Dense() {
			if int(index) >= len(a.Elements) || a.Elements[index].IsHole() {
				return p, false, true
			}
			return Property{a.Elements[index], a.elementAttrs()}, true, true
		}
		if key.is(KeyLength) {
			return Property{Int(a.Len()), a.lengthAttrs()}, true, true
		}
	case ClassTypedArray:
		if t := v.TypedArray(); isIndex && t.Has(int64(index)) {
			return Property{t.At(r, int(index)), Plain}, true, true
		}
	case ClassWrapper:
		if s := v.Wrapper().Primitive; s.IsString() {
			p, found = r.stringProperty(s.Str(), key)
			return p, found, found
		}
	default:
		if o.flags&flagLazy != 0 {
			r.resolve(o, key)
		}
	}
	return p, false, false
}

func (r *Run) stringProperty(s String, key Key) (Property, bool) {
	if i, ok := key.Index(); ok && int(i) < s.Len() {
		return Property{r.Char(s.At(int(i))).Value(), Enumerable}, true
	}
	return Property{Value: Int(s.Len())}, key.is(KeyLength)
}

// Lookup finds key on o or its prototypes, and returns the object that has it, or nil.
func (r *Run) Lookup(o *Object, key Key) (Property, *Object) {
	for ; o != nil; o = o.Proto() {
		if s := o.shape; o.class != ClassObject {
			if p, ok := r.GetOwn(o, key); ok {
				return p, o
			}
			if r.isElementKey(o, key) {
				break
			}
		} else {
			r.Step(s.findSteps())
			if s.filter&filterBit(key.hash) != 0 {
				if i := s.find(key); i >= 0 {
					return Property{*o.slot(i), s.props[i].attrs}, o
				}
			}
		}
	}
	return Property{}, nil
}

// Has is the `in` operator.
func (r *Run) Has(o *Object, key Key) bool {
	_, holder := r.Lookup(o, key)
	return holder != nil
}

// Get returns o[key].
func (r *Run) Get(o *Object, key Key) Value { return r.GetFor(o, key, o.Value()) }

// GetFor is Get with the given `this` for a getter.
func (r *Run) GetFor(o *Object, key Key, receiver Value) Value {
	p, _ := r.Lookup(o, key)
	return r.Read(p, receiver)
}

// Read returns the value of p, calling its getter if it has one.
func (r *Run) Read(p Property, receiver Value) Value {
	if p.Attrs&Accessor == 0 {
		return p.Value
	}
	return r.callGetter(p.Value, receiver)
}

func (r *Run) callGetter(pair, receiver Value) Value {
	getter := pair.accessor().getter
	if getter.IsUndefined() {
		return Undefined
	}
	return r.Push(getter.Function(), receiver, 0).Invoke()
}

// GetV returns v[key] for any value.
func (r *Run) GetV(v Value, key Key) Value {
	if o := v.Object(); o != nil {
		p, _ := r.Lookup(o, key)
		return r.Read(p, v)
	}
	if v.IsString() {
		if p, ok := r.stringProperty(v.Str(), key); ok {
			return p.Value
		}
	} else if v.IsNullish() {
		r.ThrowTypeError("Cannot read properties of %s (reading '%s')", r.Describe(v), r.KeyText(key))
	}
	return r.GetFor(LookupStart(v), key, v)
}

// LookupStart returns v if it is an object, else the prototype that its
// properties come from, which is nil for null and undefined.
func LookupStart(v Value) *Object {
	if o := v.Object(); o != nil {
		return o
	}
	return primitivePrototype(v)
}

func primitivePrototype(v Value) *Object {
	switch v.Type() {
	case TypeString:
		return StringPrototype
	case TypeNumber:
		return NumberPrototype
	case TypeBoolean:
		return BooleanPrototype
	case TypeSymbol:
		return SymbolPrototype
	case TypeBigInt:
		return BigIntPrototype
	}
	return nil
}

// GetMethod returns the function v[key], or undefined if that is null or undefined.
func (r *Run) GetMethod(v Value, key Key) Value {
	method := r.GetV(v, key)
	if method.IsNullish() {
		return Undefined
	}
	r.Callable(method)
	return method
}

// Set assigns o[key], and throws if that fails.
func (r *Run) Set(o *Object, key Key, v Value) { r.SetFor(o, key, v, o.Value()) }

// SetV assigns target[key] for any target.
func (r *Run) SetV(target Value, key Key, v Value) {
	if target.IsNullish() {
		r.ThrowTypeError("Cannot set properties of %s (setting '%s')", r.Describe(target), r.KeyText(key))
	}
	r.SetFor(LookupStart(target), key, v, target)
}

// SetFor assigns to receiver, looking for a setter from o.
func (r *Run) SetFor(o *Object, key Key, v, receiver Value) {
	r.set(o, key, v, receiver, maxComputedShapeKeys)
}

func (r *Run) set(o *Object, key Key, v, receiver Value, maxKeys int) {
	target, direct := receiver.Object(), o.Value() == receiver
	if direct && o.class == ClassObject {
		r.Step(o.shape.findSteps())
		switch i := o.shape.find(key); {
		case i >= 0 && o.shape.props[i].attrs&Writable != 0:
			*o.slot(i) = v
			return
		case i < 0 && o.Extensible() && o.Proto() == ObjectPrototype && ObjectPrototype.shape.find(key) < 0:
			r.add(o, key, v, Plain, maxKeys)
			return
		}
	}
	p, holder := r.Lookup(o, key)
	switch {
	case (holder == nil || holder.class == ClassTypedArray) && r.setIfElement(o, key, v, receiver):
		return
	case p.Attrs&Accessor != 0:
		if p.Setter().IsUndefined() {
			r.refuse(nil, "Cannot set property %s of %s which has only a getter", r.KeyText(key), r.Describe(receiver))
		}
		r.CallSetter(p.Setter(), receiver, v)
		return
	case target == nil:
		r.refuse(nil, "Cannot create property '%s' on %s %s", r.KeyText(key), TypeOf(receiver).ASCII(), r.Describe(receiver))
	case holder != nil && p.Attrs&Writable == 0 && (holder == target || !overridable(holder, key)):
		r.throwReadOnly(target, key)
	case direct && holder != o && o.class == ClassObject && o.Extensible():
		r.add(o, key, v, Plain, maxKeys)
		return
	}
	if own, ok := r.GetOwn(target, key); !ok {
		r.CreateData(target, key, v)
	} else if own.Attrs&Writable != 0 {
		r.Define(target, key, Descriptor{Value: v, Has: HasValue})
	} else {
		r.throwReadOnly(target, key)
	}
}

// overridable reports whether holder's property is read-only only to keep runs apart,
// so that its heirs may override it. A function's name and length are so by nature.
func overridable(holder *Object, key Key) bool {
	return holder.Shared() && !(holder.class == ClassFunction && (key.is(KeyName) || key.is(KeyLength)))
}

// CallSetter keeps v counted, as the assignment still gives it after the setter has let it go.
func (r *Run) CallSetter(setter, receiver, v Value) {
	mark := r.Hold(v)
	f := r.Push(setter.Function(), receiver, 1)
	f.SetArg(0, v)
	f.Invoke()
	r.Release(mark)
}

func (r *Run) throwReadOnly(o *Object, key Key) {
	r.refuse(o, "Cannot assign to read only property '%s' of object '%s'", r.KeyText(key), r.Describe(o.Value()))
}

// Delete removes the own property key, and throws if it cannot be removed.
func (r *Run) Delete(o *Object, key Key) {
	p, ok := r.GetOwn(o, key)
	if !ok {
		return
	}
	index, isIndex := key.Index()
	if p.Attrs&Configurable == 0 || isIndex && o.class == ClassTypedArray {
		r.refuse(o, "Cannot delete property '%s' of %s", r.KeyText(key), r.Describe(o.Value()))
	}
	if a := o.Value().Array(); a != nil && isIndex && a.Dense() {
		a.Elements[index] = Hole()
		return
	}
	r.remove(o, o.shape.find(key))
}

// GetIndex returns o[i].
func (r *Run) GetIndex(o *Object, i int64) Value {
	v, _ := r.FindIndex(o, i)
	return v
}

// FindIndex returns o[i] if `i in o`.
func (r *Run) FindIndex(o *Object, i int64) (Value, bool) {
	return inlineFound(func() (Value, bool) {
		if o.Value().HasElement(i) {
			return o.Value().ElementAt(i), true
		}
		return r.lookUpIndex(o, i)
	})
}

// lookUpIndex is FindIndex for all but the elements of a dense array.
func (r *Run) lookUpIndex(o *Object, i int64) (Value, bool) {
	r.Step(1)
	if t := o.Value().TypedArray(); t != nil && t.Has(i) {
		return t.At(r, int(i)), true
	}
	if uint64(i) < MaxArrayLength && (o.class == ClassArray && o.shape == ArrayShape || o.Regular() && o.Proto() == ObjectPrototype) {
		return Undefined, false
	}
	p, holder := r.Lookup(o, r.IndexKey(i))
	return r.Read(p, o.Value()), holder != nil
}

// SetIndex assigns o[i].
func (r *Run) SetIndex(o *Object, i int64, v Value) {
	if a := o.Value().Array(); a == nil || !r.TrySetElement(a, i, v) {
		r.Set(o, r.IndexKey(i), v)
	}
}

// LengthOf is JavaScript's LengthOfArrayLike.
func (r *Run) LengthOf(o *Object) int64 {
	if a := o.Value().Array(); a != nil {
		return a.Len()
	}
	if t := o.Value().TypedArray(); t != nil && t.Pristine() {
		return int64(t.Len())
	}
	return r.ToLength(r.Get(o, KeyLength))
}
