package builtins

import "github.com/codemode/codemode/interp/value"

func init() {
	defineClass(class{name: "Object", length: 1, cost: fixed(1),
		call: objectCall, construct: objectConstruct, prototype: value.ObjectPrototype},
		method("assign", 2, scales(2), objectAssign),
		method("create", 2, scales(2), objectCreate),
		method("defineProperties", 2, scales(2), objectDefineProperties),
		method("defineProperty", 3, fixed(8), objectDefineProperty),
		method("entries", 1, scales(2), objectEntries),
		method("freeze", 1, scales(2), objectSealer(true)),
		method("fromEntries", 1, scales(2), objectFromEntries),
		method("getOwnPropertyDescriptor", 2, fixed(3), objectGetOwnPropertyDescriptor),
		method("getOwnPropertyDescriptors", 1, scales(3), objectGetOwnPropertyDescriptors),
		method("getOwnPropertyNames", 1, scales(2), objectKeyLister(value.StringKeys)),
		method("getOwnPropertySymbols", 1, scales(2), objectKeyLister(value.SymbolKeys)),
		method("getPrototypeOf", 1, fixed(1), objectGetPrototypeOf),
		method("groupBy", 2, scales(2), objectGroupBy),
		method("hasOwn", 2, fixed(2), objectHasOwn),
		method("is", 2, fixed(1), objectIs),
		method("isExtensible", 1, fixed(1), objectIsExtensible),
		method("isFrozen", 1, scales(2), objectLocks(value.Configurable|value.Writable)),
		method("isSealed", 1, scales(2), objectLocks(value.Configurable)),
		method("keys", 1, scales(2), objectKeyLister(value.StringKeys|value.OnlyEnumerable)),
		method("preventExtensions", 1, fixed(1), objectPreventExtensions),
		method("seal", 1, scales(2), objectSealer(false)),
		method("setPrototypeOf", 2, scales(3), objectSetPrototypeOf),
		method("values", 1, scales(2), objectValues),
	)
}

func objectCall(r *value.Run, _ value.Value, args value.Args) value.Value {
	if args.At(0).IsNullish() {
		return r.NewObject().Value()
	}
	return r.ToObject(args.At(0)).Value()
}

func objectConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	if newTarget != &r.Callee().Object {
		return r.NewObjectWithProto(r.ProtoFor(newTarget, value.ObjectPrototype))
	}
	return objectCall(r, value.Undefined, args).Object()
}

func objectCreate(r *value.Run, _ value.Value, args value.Args) value.Value {
	o := r.NewObjectWithProto(prototypeArgument(r, args.At(0)))
	if descriptors := args.At(1); !descriptors.IsUndefined() {
		r.Hold(o.Value())
		defineProperties(r, o, descriptors)
	}
	return o.Value()
}

func prototypeArgument(r *value.Run, v value.Value) *value.Object {
	if !v.IsObject() && !v.IsNull() {
		r.ThrowTypeError("Object prototype may only be an Object or null: %s", r.Describe(v))
	}
	return v.Object()
}

func objectGetPrototypeOf(r *value.Run, _ value.Value, args value.Args) value.Value {
	return objectGetProto(r, args.At(0), nil)
}

func objectSetPrototypeOf(r *value.Run, _ value.Value, args value.Args) value.Value {
	if args.At(0).IsNullish() {
		r.ThrowTypeError("Object.setPrototypeOf called on null or undefined")
	}
	proto := prototypeArgument(r, args.At(1))
	if o := args.At(0).Object(); o != nil {
		r.SetProto(o, proto)
	}
	return args.At(0)
}

func objectHasOwn(r *value.Run, _ value.Value, args value.Args) value.Value {
	_, found := r.GetOwn(r.ToObject(args.At(0)), r.ToKey(args.At(1)))
	return value.Bool(found)
}

func objectIs(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Bool(r.SameValue(args.At(0), args.At(1)))
}

func objectIsExtensible(_ *value.Run, _ value.Value, args value.Args) value.Value {
	o := args.At(0).Object()
	return value.Bool(o != nil && o.Extensible())
}

func objectPreventExtensions(r *value.Run, _ value.Value, args value.Args) value.Value {
	if o := args.At(0).Object(); o != nil {
		r.PreventExtensions(o)
	}
	return args.At(0)
}

func objectSealer(frozen bool) value.Native {
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		if o := args.At(0).Object(); o != nil {
			r.Seal(o, frozen)
		}
		return args.At(0)
	}
}

// objectLocks tests that an object takes no new property and that none has any of attrs.
func objectLocks(attrs value.Attrs) value.Native {
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		o := args.At(0).Object()
		if o == nil || o.Extensible() {
			return value.Bool(o == nil)
		}
		for _, key := range r.OwnKeys(o, value.StringKeys|value.SymbolKeys) {
			if p, _ := r.GetOwn(o, key); p.Attrs&attrs != 0 {
				return value.False
			}
		}
		return value.True
	}
}
