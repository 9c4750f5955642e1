package builtins

import "github.com/codemode/codemode/interp/value"

var (
	keyConfigurable = value.StaticKey("configurable")
	keyEnumerable   = value.StaticKey("enumerable")
	keyWritable     = value.StaticKey("writable")
	keyGet          = value.StaticKey("get")
	keySet          = value.StaticKey("set")

	dataDescriptorShape     = value.SharedShape(value.ObjectPrototype, value.KeyValue, keyWritable, keyEnumerable, keyConfigurable)
	accessorDescriptorShape = value.SharedShape(value.ObjectPrototype, keyGet, keySet, keyEnumerable, keyConfigurable)
)

func objectDefineProperty(r *value.Run, _ value.Value, args value.Args) value.Value {
	o := definitionTarget(r, args.At(0), "defineProperty")
	key := r.ToKey(args.At(1))
	r.Hold(key.Raw())
	r.Define(o, key, toDescriptor(r, args.At(2)))
	return o.Value()
}

func objectDefineProperties(r *value.Run, _ value.Value, args value.Args) value.Value {
	defineProperties(r, definitionTarget(r, args.At(0), "defineProperties"), args.At(1))
	return args.At(0)
}

func definitionTarget(r *value.Run, v value.Value, method string) *value.Object {
	if !v.IsObject() {
		r.ThrowTypeError("Object.%s called on non-object", method)
	}
	return v.Object()
}

// defineProperties reads every descriptor before it applies any.
func defineProperties(r *value.Run, o *value.Object, descriptors value.Value) {
	type definition struct {
		key        value.Key
		descriptor value.Descriptor
	}
	from := r.ToObject(descriptors)
	keys := r.OwnKeys(from, value.StringKeys|value.SymbolKeys)
	r.Scratch(len(keys) * value.SizeOf[definition]())
	definitions := make([]definition, 0, len(keys))
	for _, key := range keys {
		if p, ok := r.GetOwn(from, key); ok && p.Attrs&value.Enumerable != 0 {
			definitions = append(definitions, definition{key, toDescriptor(r, r.Read(p, from.Value()))})
		}
	}
	for _, d := range definitions {
		r.Step(4)
		r.Define(o, d.key, d.descriptor)
	}
}

// toDescriptor is JavaScript's ToPropertyDescriptor. It leaves what it read held.
func toDescriptor(r *value.Run, v value.Value) (d value.Descriptor) {
	o := v.Object()
	if o == nil {
		r.ThrowTypeError("Property description must be an object: %s", r.Describe(v))
	}
	r.Hold(v)
	field := func(key value.Key, has value.Fields) value.Value {
		p, holder := r.Lookup(o, key)
		if holder == nil {
			return value.Undefined
		}
		found := r.Read(p, v)
		r.Hold(found)
		d.Has |= has
		if found.Truthy() {
			d.Attrs |= value.Attrs(has & value.HasAttrs)
		}
		return found
	}
	field(keyEnumerable, value.HasEnumerable)
	field(keyConfigurable, value.HasConfigurable)
	d.Value = field(value.KeyValue, value.HasValue)
	field(keyWritable, value.HasWritable)
	d.Getter = field(keyGet, value.HasGetter)
	if !d.Getter.IsUndefined() && !d.Getter.IsCallable() {
		r.ThrowTypeError("Getter must be a function: %s", r.Describe(d.Getter))
	}
	d.Setter = field(keySet, value.HasSetter)
	if !d.Setter.IsUndefined() && !d.Setter.IsCallable() {
		r.ThrowTypeError("Setter must be a function: %s", r.Describe(d.Setter))
	}
	if d.Has&(value.HasGetter|value.HasSetter) != 0 && d.Has&(value.HasValue|value.HasWritable) != 0 {
		r.ThrowTypeError("Invalid property descriptor. Cannot both specify accessors and a value or writable attribute")
	}
	return d
}

func objectGetOwnPropertyDescriptor(r *value.Run, _ value.Value, args value.Args) value.Value {
	if p, ok := r.GetOwn(r.ToObject(args.At(0)), r.ToKey(args.At(1))); ok {
		return descriptorObject(r, p)
	}
	return value.Undefined
}

func objectGetOwnPropertyDescriptors(r *value.Run, _ value.Value, args value.Args) value.Value {
	o, descriptors := r.ToObject(args.At(0)), r.NewObject()
	r.Hold(descriptors.Value())
	for _, key := range r.OwnKeys(o, value.StringKeys|value.SymbolKeys) {
		p, _ := r.GetOwn(o, key)
		r.Put(descriptors, key, descriptorObject(r, p), value.Plain)
	}
	return descriptors.Value()
}

func descriptorObject(r *value.Run, p value.Property) value.Value {
	has := func(attr value.Attrs) value.Value { return value.Bool(p.Attrs&attr != 0) }
	shape, fields := dataDescriptorShape, [...]value.Value{p.Value, has(value.Writable), has(value.Enumerable), has(value.Configurable)}
	if p.Attrs&value.Accessor != 0 {
		shape, fields[0], fields[1] = accessorDescriptorShape, p.Getter(), p.Setter()
	}
	o := r.NewShaped(shape, 0)
	copy(o.Slots(), fields[:])
	return o.Value()
}
