package builtins

import (
	"math"

	"github.com/codemode/codemode/interp/value"
)

// Node's own functions check their arguments where JavaScript's convert them.

var keyCode = value.StaticKey("code")

// throwCoded throws an error with a `code`, as Node's own functions do.
func throwCoded(r *value.Run, proto *value.Object, code, format string, args ...any) {
	r.Throw(codedError(r, proto, code, format, args...).Value())
}

func codedError(r *value.Run, proto *value.Object, code, format string, args ...any) *value.ErrorObject {
	e := r.Errorf(proto, format, args...)
	r.Put(&e.Object, keyCode, r.NewString(code).Value(), value.Plain)
	return e
}

func throwArgumentType(r *value.Run, name, wanted string, v value.Value) {
	r.Throw(codedError(r, value.TypeErrorPrototype, "ERR_INVALID_ARG_TYPE", "The %q argument must be %s. Received %s", name, wanted, r.Describe(v)).
		Hint(value.MisuseHints(v)...).Value())
}

func throwOutOfRange(r *value.Run, name string, low, high float64, v value.Value) {
	throwCoded(r, value.RangeErrorPrototype, "ERR_OUT_OF_RANGE", "The value of %q is out of range. It must be >= %.0f and <= %.0f. Received %s",
		name, low, high, r.Describe(v))
}

// integerArgument reads a whole number in [low, high], and converts nothing.
func integerArgument(r *value.Run, name string, v value.Value, low, high int) int {
	if n := v.Whole(); n >= int64(low) && n <= int64(high) {
		return int(n)
	}
	switch f := v.Float(); {
	case !v.IsNumber():
		throwArgumentType(r, name, "of type number", v)
	case f != math.Trunc(f):
		throwCoded(r, value.RangeErrorPrototype, "ERR_OUT_OF_RANGE", "The value of %q is out of range. It must be an integer. Received %s", name, r.Describe(v))
	case f != 0 || low > 0:
		throwOutOfRange(r, name, float64(low), float64(high), v)
	}
	return 0 // it is -0
}

// optionalInteger is integerArgument from zero up, for an argument that may be left out.
func optionalInteger(r *value.Run, name string, v value.Value, fallback, high int) int {
	if v.IsUndefined() {
		return fallback
	}
	return integerArgument(r, name, v, 0, high)
}

// uint8Argument returns the memory of a Buffer or a Uint8Array, or throws.
func uint8Argument(r *value.Run, name string, v value.Value) []byte {
	if v.Bytes() == nil {
		throwArgumentType(r, name, "an instance of Buffer or Uint8Array", v)
	}
	return v.Bytes().Data
}
