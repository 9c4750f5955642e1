package builtins

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/codemode/codemode/internal/library/libm"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineNamespace("Math",
		constant("E", value.Number(math.E)),
		constant("LN10", value.Number(math.Ln10)),
		constant("LN2", value.Number(math.Ln2)),
		constant("LOG10E", value.Number(math.Log10E)),
		constant("LOG2E", value.Number(math.Log2E)),
		constant("PI", value.Number(math.Pi)),
		constant("SQRT1_2", value.Number(1/math.Sqrt2)),
		constant("SQRT2", value.Number(math.Sqrt2)),
		method("abs", 1, fixed(1), mathAbs),
		method("acos", 1, fixed(24), mathOf(libm.Acos)),
		method("acosh", 1, fixed(4), mathOf(math.Acosh)),
		method("asin", 1, fixed(24), mathOf(libm.Asin)),
		method("asinh", 1, fixed(4), mathOf(math.Asinh)),
		method("atan", 1, fixed(20), mathOf(libm.Atan)),
		method("atan2", 2, fixed(20), mathAtan2),
		method("atanh", 1, fixed(4), mathOf(math.Atanh)),
		method("cbrt", 1, fixed(4), mathOf(math.Cbrt)),
		method("ceil", 1, fixed(1), mathCeil),
		method("clz32", 1, fixed(1), mathOf(leadingZeros)),
		method("cos", 1, fixed(10), mathOf(libm.Cos)),
		method("cosh", 1, fixed(5), mathOf(math.Cosh)),
		method("exp", 1, fixed(8), mathOf(libm.Exp)),
		method("expm1", 1, fixed(4), mathOf(math.Expm1)),
		method("f16round", 1, fixed(3), mathOf(roundToHalfPrecision)),
		method("floor", 1, fixed(1), mathFloor),
		method("fround", 1, fixed(1), mathOf(roundToSinglePrecision)),
		method("hypot", 2, scales(3), mathHypot),
		method("imul", 2, fixed(1), mathImul),
		method("log", 1, fixed(4), mathOf(math.Log)),
		method("log10", 1, fixed(10), mathOf(libm.Log10)),
		method("log1p", 1, fixed(4), mathOf(math.Log1p)),
		method("log2", 1, fixed(10), mathOf(libm.Log2)),
		method("max", 2, scales(1), mathMax),
		method("min", 2, scales(1), mathMin),
		method("pow", 2, fixed(value.PowSteps), mathPow),
		method("random", 0, fixed(2), mathRandom),
		method("round", 1, fixed(1), mathRound),
		method("sign", 1, fixed(1), mathOf(signOf)),
		method("sin", 1, fixed(10), mathOf(libm.Sin)),
		method("sinh", 1, fixed(5), mathOf(math.Sinh)),
		method("sqrt", 1, fixed(1), mathOf(math.Sqrt)),
		method("sumPrecise", 1, scales(30), mathSumPrecise),
		method("tan", 1, fixed(18), mathOf(libm.Tan)),
		method("tanh", 1, fixed(5), mathOf(math.Tanh)),
		method("trunc", 1, fixed(1), mathOf(math.Trunc)),
		toStringTag("Math"),
	)
}

//go:noinline
func mathOf(f func(float64) float64) value.Native {
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		return value.Number(f(r.ToNumber(args.At(0))))
	}
}

// The functions that inner loops call most are written out, to save mathOf's second call.

func mathAbs(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Number(math.Abs(r.ToNumber(args.At(0))))
}

func mathCeil(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Number(math.Ceil(r.ToNumber(args.At(0))))
}

func mathFloor(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Number(math.Floor(r.ToNumber(args.At(0))))
}

// mathRound takes a half upward, and keeps the sign of a result that is zero.
func mathRound(r *value.Run, _ value.Value, args value.Args) value.Value {
	x := r.ToNumber(args.At(0))
	rounded := math.Ceil(x)
	if rounded-0.5 > x {
		rounded--
	}
	return value.Number(rounded)
}

func signOf(x float64) float64 {
	if x == 0 || x != x {
		return x
	}
	return math.Copysign(1, x)
}

func leadingZeros(x float64) float64 { return float64(bits.LeadingZeros32(uint32(value.Int32(x)))) }

func roundToSinglePrecision(x float64) float64 { return float64(float32(x)) }

func roundToHalfPrecision(x float64) float64 {
	const precision, lowestBit, largest = 11, -24, 65504
	_, exponent := math.Frexp(x)
	unit := math.Ldexp(1, max(exponent-precision, lowestBit))
	x = math.RoundToEven(x/unit) * unit
	if math.Abs(x) > largest {
		return x * math.Inf(1)
	}
	return x
}

func mathAtan2(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Number(libm.Atan2(r.ToNumber(args.At(0)), r.ToNumber(args.At(1))))
}

func mathImul(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Int(value.Int32(r.ToNumber(args.At(0))) * value.Int32(r.ToNumber(args.At(1))))
}

func mathPow(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Number(value.Pow(r.ToNumber(args.At(0)), r.ToNumber(args.At(1))))
}

func mathMax(r *value.Run, _ value.Value, args value.Args) value.Value {
	r.Step(len(args) / 4)
	result := math.Inf(-1)
	for _, v := range args {
		result = max(result, r.ToNumber(v))
	}
	return numberOrNaN(result)
}

func mathMin(r *value.Run, _ value.Value, args value.Args) value.Value {
	r.Step(len(args) / 4)
	result := math.Inf(1)
	for _, v := range args {
		result = min(result, r.ToNumber(v))
	}
	return numberOrNaN(result)
}

// numberOrNaN is for a result of Go's min or max, which mix the bits of a NaN
// with those of the other operand and so may spell another kind of value.
func numberOrNaN(f float64) value.Value {
	if f != f {
		return value.NaN
	}
	return value.Number(f)
}

// mathHypot scales by the largest term and sums with compensation, as V8 does.
func mathHypot(r *value.Run, _ value.Value, args value.Args) value.Value {
	r.Step(2 * len(args))
	largest, sum, lost := 0.0, 0.0, 0.0
	for i := range args {
		size := math.Abs(r.ToNumber(args[i]))
		args[i] = value.Number(size)
		if size > largest {
			largest = size
		}
	}
	if math.IsInf(largest, 1) {
		return value.Number(largest)
	}
	largest = max(largest, math.SmallestNonzeroFloat64)
	for _, v := range args {
		scaled := v.Float() / largest
		term := float64(scaled*scaled) - lost
		next := sum + term
		sum, lost = next, (next-sum)-term
	}
	return value.Number(math.Sqrt(sum) * largest)
}

func mathRandom(r *value.Run, _ value.Value, _ value.Args) value.Value {
	return value.Number(float64(r.Host.Random()>>11) / (1 << 53))
}

func mathSumPrecise(r *value.Run, _ value.Value, args value.Args) value.Value {
	const exactBits = 2200 // the whole range of a Number, and room for carries
	var sum, term big.Float
	sum.SetPrec(exactBits).Neg(&sum)
	nonFinite := 0.0
	r.Iterate(args.At(0), func(v value.Value) {
		r.Step(30)
		if !v.IsNumber() {
			r.ThrowTypeError("%s is not a number", r.Describe(v))
		}
		if f := v.Float(); isFiniteNumber(f) {
			sum.Add(&sum, term.SetFloat64(f))
		} else {
			nonFinite += f
		}
	})
	if nonFinite != 0 {
		return value.Number(nonFinite)
	}
	f, _ := sum.Float64()
	return value.Number(f)
}
