package builtins

import (
	"math"

	"github.com/codemode/codemode/interp/value"
)

func init() {
	number := defineClass(class{name: "Number", length: 1, cost: scales(1),
		call: numberCall, shortcut: primitiveToNumber, construct: numberConstruct, prototype: value.NumberPrototype},
		constant("EPSILON", value.Number(0x1p-52)),
		constant("MAX_SAFE_INTEGER", value.Number(value.MaxSafeInteger)),
		constant("MAX_VALUE", value.Number(math.MaxFloat64)),
		constant("MIN_SAFE_INTEGER", value.Number(-value.MaxSafeInteger)),
		constant("MIN_VALUE", value.Number(math.SmallestNonzeroFloat64)),
		constant("NaN", value.NaN),
		constant("NEGATIVE_INFINITY", value.Number(math.Inf(-1))),
		constant("POSITIVE_INFINITY", value.Number(math.Inf(1))),
		method("isFinite", 1, fixed(1), numberTest(isFiniteNumber)),
		method("isInteger", 1, fixed(1), numberTest(isInteger)),
		method("isNaN", 1, fixed(1), numberTest(math.IsNaN)),
		method("isSafeInteger", 1, fixed(1), numberTest(isSafeInteger)),
		method("parseFloat", 1, scales(3), numberParseFloat),
		method("parseInt", 2, scales(3), numberParseInt),
	)
	define("Number.prototype", value.NumberPrototype,
		method("toExponential", 1, fixed(10), numberToExponential),
		method("toFixed", 1, fixed(6), numberToFixed),
		method("toPrecision", 1, fixed(10), numberToPrecision),
		method("toString", 1, fixed(2), numberToString),
		method("valueOf", 0, fixed(1), numberValueOf),
	)
	defineGlobals(
		method("isFinite", 1, scales(1), convertedTest(isFiniteNumber)),
		method("isNaN", 1, scales(1), convertedTest(math.IsNaN)),
		constant("parseFloat", member(number, "parseFloat")),
		constant("parseInt", member(number, "parseInt")),
	)
}

func primitiveToNumber(r *value.Run, _, v, _ value.Value) (value.Value, bool) {
	if v.IsString() {
		return value.Number(r.StringToNumber(v.Str())), true
	}
	if small, ok := v.SmallBigInt(); ok {
		return value.Int(small), true
	}
	return v, v.IsNumber()
}

func numberCall(r *value.Run, _ value.Value, args value.Args) value.Value {
	if len(args) == 0 {
		return value.Number(0)
	}
	n := r.ToNumeric(args[0])
	if number, ok := primitiveToNumber(r, value.Undefined, n, value.Undefined); ok {
		return number
	}
	r.Step(10 + n.BigInt().BitLen()/256)
	f, _ := n.BigInt().Float64()
	return value.Number(f)
}

func numberConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	n := numberCall(r, value.Undefined, args)
	return &r.NewWrapper(r.ProtoFor(newTarget, value.NumberPrototype), n).Object
}

func isFiniteNumber(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }
func isInteger(f float64) bool      { return isFiniteNumber(f) && f == math.Trunc(f) }
func isSafeInteger(f float64) bool  { return math.Abs(f) <= value.MaxSafeInteger && f == math.Trunc(f) }

func numberTest(test func(float64) bool) value.Native {
	return func(_ *value.Run, _ value.Value, args value.Args) value.Value {
		return value.Bool(args.At(0).IsNumber() && test(args[0].Float()))
	}
}

func convertedTest(test func(float64) bool) value.Native {
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		return value.Bool(test(r.ToNumber(args.At(0))))
	}
}

func numberParseFloat(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Number(r.ParseFloat(r.ToString(args.At(0))))
}

func numberParseInt(r *value.Run, _ value.Value, args value.Args) value.Value {
	text, radix := heldString(r, args.At(0)), 0
	if !args.At(1).IsUndefined() {
		radix = int(value.Int32(r.ToNumber(args[1])))
	}
	return value.Number(r.ParseInt(text, radix))
}

func numberValueOf(r *value.Run, this value.Value, _ value.Args) value.Value {
	if this.IsNumber() {
		return this
	}
	return thisPrimitive(r, this, value.TypeNumber, "Number")
}
