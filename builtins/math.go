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
		unaryMath("abs", 1, math.Abs),
		unaryMath("acos", 12, libm.Acos),
		unaryMath("acosh", 4, math.Acosh),
		unaryMath("asin", 12, libm.Asin),
		unaryMath("asinh", 4, math.Asinh),
		unaryMath("atan", 10, libm.Atan),
		binaryMath("atan2", 10, libm.Atan2),
		unaryMath("atanh", 4, math.Atanh),
		unaryMath("cbrt", 4, math.Cbrt),
		unaryMath("ceil", 1, math.Ceil),
		unaryMath("clz32", 1, leadingZeros),
		unaryMath("cos", 4, libm.Cos),
		unaryMath("cosh", 5, math.Cosh),
		unaryMath("exp", 3, libm.Exp),
		unaryMath("expm1", 4, math.Expm1),
		unaryMath("f16round", 3, roundToHalfPrecision),
		unaryMath("floor", 1, math.Floor),
		unaryMath("fround", 1, roundToSinglePrecision),
		method("hypot", 2, scales(3), mathHypot),
		binaryMath("imul", 1, multiplyInt32),
		unaryMath("log", 4, math.Log),
		unaryMath("log10", 4, libm.Log10),
		unaryMath("log1p", 4, math.Log1p),
		unaryMath("log2", 4, libm.Log2),
		method("max", 2, scales(1), mathMax).withShortcut(greater),
		method("min", 2, scales(1), mathMin).withShortcut(lesser),
		binaryMath("pow", value.PowSteps, value.Pow),
		method("random", 0, fixed(2), mathRandom),
		unaryMath("round", 1, roundHalfUp),
		unaryMath("sign", 1, signOf),
		unaryMath("sin", 4, libm.Sin),
		unaryMath("sinh", 5, math.Sinh),
		unaryMath("sqrt", 1, math.Sqrt),
		method("sumPrecise", 1, scales(30), mathSumPrecise),
		unaryMath("tan", 7, libm.Tan),
		unaryMath("tanh", 5, math.Tanh),
		unaryMath("trunc", 1, math.Trunc),
		toStringTag("Math"),
	)
}

// unaryMath is not inlined because Go would then stop inlining the calls inside its closures.
//
//go:noinline
func unaryMath(name string, steps int, f func(float64) float64) row {
	call := func(r *value.Run, _ value.Value, args value.Args) value.Value {
		return value.Number(f(r.ToNumber(args.At(0))))
	}
	return method(name, 1, fixed(steps), call).withShortcut(func(_ *value.Run, _, x, _ value.Value) (value.Value, bool) {
		if !x.IsNumber() {
			return value.Undefined, false
		}
		return value.Number(f(x.Float())), true
	})
}

//go:noinline
func binaryMath(name string, steps int, f func(x, y float64) float64) row {
	call := func(r *value.Run, _ value.Value, args value.Args) value.Value {
		return value.Number(f(r.ToNumber(args.At(0)), r.ToNumber(args.At(1))))
	}
	return method(name, 2, fixed(steps), call).withShortcut(func(_ *value.Run, _, x, y value.Value) (value.Value, bool) {
		if !x.IsNumber() || !y.IsNumber() {
			return value.Undefined, false
		}
		return value.Number(f(x.Float(), y.Float())), true
	})
}

// roundHalfUp keeps the sign of a result that is zero.
func roundHalfUp(x float64) float64 {
	rounded := math.Ceil(x)
	if rounded-0.5 > x {
		rounded--
	}
	return rounded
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

func multiplyInt32(x, y float64) float64 { return float64(value.Int32(x) * value.Int32(y)) }

func greater(_ *value.Run, _, x, y value.Value) (value.Value, bool) {
	return numberOrNaN(max(x.Float(), y.Float())), x.IsNumber() && y.IsNumber()
}

func lesser(_ *value.Run, _, x, y value.Value) (value.Value, bool) {
	return numberOrNaN(min(x.Float(), y.Float())), x.IsNumber() && y.IsNumber()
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
	nonFinite, exact := 0.0, math.Copysign(0, -1) // exact takes the terms that it can without rounding
	r.Iterate(args.At(0), func(v value.Value) {
		r.Step(1)
		if !v.IsNumber() {
			r.ThrowTypeError("%s is not a number", r.Describe(v))
		}
		f := v.Float()
		switch next := exact + f; {
		case !isFiniteNumber(f):
			nonFinite += f
		case next-exact == f && next-f == exact:
			exact = next
		default:
			r.Step(30)
			sum.Add(&sum, term.SetFloat64(f))
		}
	})
	if nonFinite != 0 {
		return value.Number(nonFinite)
	}
	f, _ := sum.Add(&sum, term.SetFloat64(exact)).Float64()
	return value.Number(f)
}
