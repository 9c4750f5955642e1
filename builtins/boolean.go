package builtins

import "github.com/codemode/codemode/interp/value"

func init() {
	defineClass(class{name: "Boolean", length: 1, cost: fixed(1),
		call: booleanCall, construct: booleanConstruct, prototype: value.BooleanPrototype})
	define("Boolean.prototype", value.BooleanPrototype,
		method("toString", 0, fixed(1), booleanToString),
		method("valueOf", 0, fixed(1), booleanValueOf),
	)
}

func booleanCall(_ *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Bool(args.At(0).Truthy())
}

func booleanConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	return &r.NewWrapper(r.ProtoFor(newTarget, value.BooleanPrototype), value.Bool(args.At(0).Truthy())).Object
}

func booleanToString(r *value.Run, this value.Value, args value.Args) value.Value {
	return r.ToString(booleanValueOf(r, this, args)).Value()
}

func booleanValueOf(r *value.Run, this value.Value, _ value.Args) value.Value {
	return thisPrimitive(r, this, value.TypeBoolean, "Boolean")
}
