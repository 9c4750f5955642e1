package value

// Fields says which fields a Descriptor has.
type Fields uint8

// The fields. The first three have the bits of their attributes.
const (
	HasWritable Fields = 1 << iota
	HasEnumerable
	HasConfigurable
	HasValue
	HasGetter
	HasSetter

	HasAttrs = HasWritable | HasEnumerable | HasConfigurable
)

// Descriptor is the argument of Object.defineProperty.
type Descriptor struct {
	Value, Getter, Setter Value
	Attrs                 Attrs
	Has                   Fields
}

// Put creates or overwrites a property with no checks. It is for new objects,
// and for keys that the object keeps in its shape.
func (r *Run) Put(o *Object, key Key, v Value, attrs Attrs) {
	r.materialize(o)
	r.Step(o.shape.findSteps())
	if i := o.shape.find(key); i >= 0 {
		r.replace(o, i, v, attrs)
	} else {
		r.add(o, key, v, attrs, maxShapeKeys)
	}
}

// PutAccessor is Put for a getter and a setter, either of which may be undefined.
func (r *Run) PutAccessor(o *Object, key Key, getter, setter Value, attrs Attrs) {
	r.Put(o, key, r.newAccessor(getter, setter), attrs|Accessor)
}

func (r *Run) newAccessor(getter, setter Value) Value {
	r.Alloc(SizeOf[accessor]())
	return (&accessor{getter, setter}).value()
}

// CreateData is JavaScript's CreateDataPropertyOrThrow.
func (r *Run) CreateData(o *Object, key Key, v Value) {
	if o.class == ClassObject && o.Extensible() && o.shape.find(key) < 0 {
		r.Step(o.shape.findSteps())
		r.add(o, key, v, Plain, maxShapeKeys)
		return
	}
	r.Define(o, key, Descriptor{Value: v, Attrs: Plain, Has: HasValue | HasAttrs})
}

// Define is JavaScript's DefinePropertyOrThrow.
func (r *Run) Define(o *Object, key Key, d Descriptor) {
	a := o.Value().Array()
	index, isIndex := key.Index()
	switch {
	case a != nil && d.Has&HasValue != 0 && key.is(KeyLength):
		d.Value = Int(r.toArrayLength(d.Value))
	case r.isElementKey(o, key):
		r.defineTypedElement(o.Value().TypedArray(), key, d)
		return
	}

	current, exists := r.GetOwn(o, key)
	switch {
	case !exists && (!o.Extensible() || a != nil && isIndex && int64(index) >= a.Len() && a.flags&flagFrozenLength != 0):
		r.refuse(o, "Cannot add property %s, object is not extensible", r.KeyText(key))
	case exists && !r.mayRedefine(current, d):
		r.refuse(o, "Cannot redefine property: %s", r.KeyText(key))
	case exists && current.Attrs&(Configurable|Writable) == 0:
		return // nothing changes
	}
	switch p := r.merge(current, d); {
	case a != nil && isIndex:
		r.defineElement(a, index, p)
	case a != nil && key.is(KeyLength):
		r.defineLength(a, p)
	default:
		r.Put(o, key, p.Value, p.Attrs)
	}
}

func (r *Run) mayRedefine(current Property, d Descriptor) bool {
	changed := (current.Attrs ^ d.Attrs) & Attrs(d.Has&HasAttrs)
	switch {
	case current.Attrs&Configurable != 0:
		return true
	case changed&(Configurable|Enumerable) != 0:
		return false
	case current.Attrs&Accessor != 0:
		return d.Has&(HasValue|HasWritable) == 0 &&
			(d.Has&HasGetter == 0 || d.Getter == current.Getter()) &&
			(d.Has&HasSetter == 0 || d.Setter == current.Setter())
	case d.Has&(HasGetter|HasSetter) != 0:
		return false
	}
	return current.Attrs&Writable != 0 || changed == 0 && (d.Has&HasValue == 0 || r.SameValue(d.Value, current.Value))
}

// merge applies d to p, which is zero for a new property.
func (r *Run) merge(p Property, d Descriptor) Property {
	if d.Has&(HasGetter|HasSetter) != 0 {
		var pair accessor
		if p.Attrs&Accessor != 0 {
			pair = *p.Value.accessor()
		}
		if d.Has&HasGetter != 0 {
			pair.getter = d.Getter
		}
		if d.Has&HasSetter != 0 {
			pair.setter = d.Setter
		}
		p = Property{r.newAccessor(pair.getter, pair.setter), p.Attrs&^Writable | Accessor}
	} else if d.Has&HasValue != 0 || d.Has&HasWritable != 0 && p.Attrs&Accessor != 0 {
		p = Property{d.Value, p.Attrs &^ Accessor}
	}
	given := Attrs(d.Has & HasAttrs)
	p.Attrs = p.Attrs&^given | d.Attrs&given
	return p
}

// PreventExtensions stops properties from being added to o.
func (r *Run) PreventExtensions(o *Object) {
	r.materialize(o)
	if o.Extensible() {
		o.flags |= flagFixed
	}
}

// Seal is Object.seal, or Object.freeze if frozen is set.
func (r *Run) Seal(o *Object, frozen bool) {
	if o.Shared() {
		return
	}
	r.PreventExtensions(o)
	dropped, flags := Configurable, flagSealedElements
	if frozen {
		dropped, flags = Configurable|Writable, flagSealedElements|flagFrozenElements|flagFrozenLength
	}
	if o.class == ClassArray {
		o.flags |= flags
	}
	r.Step(len(o.shape.props))
	sealed := func(slot int, attrs Attrs) (Attrs, bool) {
		if !o.shape.Key(slot).isPrivate() {
			attrs &^= dropped
		}
		return attrs, true
	}
	if o.class == ClassObject {
		if shape := r.reshape(o.shape, o.Proto(), sealed); shape != nil {
			o.shape = shape
			return
		}
	}
	for i := range o.shape.props {
		attrs, _ := sealed(i, o.shape.props[i].attrs)
		r.replace(o, i, *o.slot(i), attrs)
	}
	if t := o.Value().TypedArray(); t != nil && t.Len() > 0 {
		r.ThrowTypeError("Cannot seal or freeze array buffer views with elements")
	}
}
