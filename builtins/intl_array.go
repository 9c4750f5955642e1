package builtins

import "github.com/codemode/codemode/interp/value"

func init() {
	define("Array.prototype", value.ArrayPrototype, method("toLocaleString", 0, scales(3), arrayToLocaleString))
}

var keyToLocaleString = value.StaticKey("toLocaleString")

func arrayToLocaleString(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	return joinElements(r, source, length, arraySeparator, func(v value.Value) value.Value {
		return r.CallMethod(v, keyToLocaleString, args.At(0), args.At(1))
	})
}
