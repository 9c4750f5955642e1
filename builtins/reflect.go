package builtins

import "github.com/codemode/codemode/interp/value"

var reflectLibrary library

func init() { reflectLibrary.declare(defineReflect, "Reflect") }

func defineReflect() {
	reflectLibrary.defineNamespace("Reflect",
		method("apply", 3, scales(2), reflectApply),
		method("construct", 2, scales(2), reflectConstruct),
		method("defineProperty", 3, fixed(10), reflectDefineProperty),
		method("deleteProperty", 2, fixed(4), reflectDeleteProperty),
		method("get", 2, fixed(2), reflectGet),
		method("getOwnPropertyDescriptor", 2, fixed(3), likeObject(objectGetOwnPropertyDescriptor)),
		method("getPrototypeOf", 1, fixed(1), likeObject(objectGetPrototypeOf)),
		method("has", 2, fixed(2), reflectHas),
		method("isExtensible", 1, fixed(1), likeObject(objectIsExtensible)),
		method("ownKeys", 1, scales(2), likeObject(objectKeyLister(value.StringKeys|value.SymbolKeys))),
		method("preventExtensions", 1, fixed(1), reflectPreventExtensions),
		method("set", 3, fixed(4), reflectSet),
		method("setPrototypeOf", 2, scales(5), reflectSetPrototypeOf),
		toStringTag("Reflect"),
	)
}

func reflectTarget(r *value.Run, args value.Args) *value.Object {
	if !args.At(0).IsObject() {
		r.ThrowTypeError("Reflect.%s called on non-object", r.Callee().Code.Name.ASCII())
	}
	return args[0].Object()
}

// reflectProperty reads the arguments (target, key). It holds the key.
func reflectProperty(r *value.Run, args value.Args) (*value.Object, value.Key) {
	target, key := reflectTarget(r, args), r.ToKey(args.At(1))
	r.Hold(key.Raw())
	return target, key
}

// likeObject is a function of Object that refuses a primitive.
func likeObject(general value.Native) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		reflectTarget(r, args)
		return general(r, this, args)
	}
}

// reflectArguments is argumentList, but the list must be given.
func reflectArguments(r *value.Run, list value.Value) []value.Value {
	if !list.IsObject() {
		r.ThrowTypeError("CreateListFromArrayLike called on non-object")
	}
	return argumentList(r, list)
}

func reflectApply(r *value.Run, _ value.Value, args value.Args) value.Value {
	r.Callable(args.At(0))
	return r.Call(args[0], args.At(1), reflectArguments(r, args.At(2))...)
}

func reflectConstruct(r *value.Run, _ value.Value, args value.Args) value.Value {
	requireConstructor(r, args.At(0))
	newTarget := args[0]
	if len(args) > 2 {
		newTarget = args[2]
		requireConstructor(r, newTarget)
	}
	return r.Construct(args[0], newTarget.Object(), reflectArguments(r, args.At(1))...).Value()
}

func reflectDefineProperty(r *value.Run, _ value.Value, args value.Args) value.Value {
	target, key := reflectProperty(r, args)
	descriptor := toDescriptor(r, args.At(2))
	return value.Bool(r.Attempt(func() { r.Define(target, key, descriptor) }))
}

func reflectDeleteProperty(r *value.Run, _ value.Value, args value.Args) value.Value {
	target, key := reflectProperty(r, args)
	return value.Bool(r.Attempt(func() { r.Delete(target, key) }))
}

// reflectReceiver returns argument i, or the target if there is none.
func reflectReceiver(args value.Args, i int) value.Value {
	if i < len(args) {
		return args[i]
	}
	return args[0]
}

func reflectGet(r *value.Run, _ value.Value, args value.Args) value.Value {
	target, key := reflectProperty(r, args)
	return r.GetFor(target, key, reflectReceiver(args, 2))
}

func reflectHas(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Bool(r.Has(reflectProperty(r, args)))
}

func reflectPreventExtensions(r *value.Run, _ value.Value, args value.Args) value.Value {
	r.PreventExtensions(reflectTarget(r, args))
	return value.True
}

func reflectSet(r *value.Run, _ value.Value, args value.Args) value.Value {
	target, key := reflectProperty(r, args)
	return value.Bool(r.Attempt(func() { r.SetFor(target, key, args.At(2), reflectReceiver(args, 3)) }))
}

func reflectSetPrototypeOf(r *value.Run, _ value.Value, args value.Args) value.Value {
	target, proto := reflectTarget(r, args), prototypeArgument(r, args.At(1))
	return value.Bool(r.Attempt(func() { r.SetProto(target, proto) }))
}
