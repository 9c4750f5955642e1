package builtins

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/codemode/codemode/internal/library/libm"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	// A function that Go makes one instruction of is wrapped, since as a value it is a slower call.
	defineNamespace("Math",
		constant("E", value.Number(math.E)),
		constant("LN10", value.Number(math.Ln10)),
		constant("LN2", value.Number(math.Ln2)),
		constant("LOG10E", value.Number(math.Log10E)),
		constant("LOG2E", value.Number(math.Log2E)),
		constant("PI", value.Number(math.Pi)),
		constant("SQRT1_2", value.Number(1/math.Sqrt2)),
		constant("SQRT2", value.Number(math.Sqrt2)),
		numberFunction("abs", 1, 1, absolute),
		unaryMath("acos", 12, libm.Acos),
		revisedMath("acosh", 10, libm.Acosh, math.Acosh),
		unaryMath("asin", 12, libm.Asin),
		revisedMath("asinh", 10, libm.Asinh, math.Asinh),
		unaryMath("atan", 10, libm.Atan),
		binaryMath("atan2", 10, libm.Atan2),
		revisedMath("atanh", 8, libm.Atanh, math.Atanh),
		revisedMath("cbrt", 7, libm.Cbrt, math.Cbrt),
		roundingMath("ceil", func(x float64) float64 { return math.Ceil(x) }),
		unaryMath("clz32", 1, leadingZeros),
		trigonometricMath("cos", 4, libm.Cos, math.Cos),
		revisedMath("cosh", 7, libm.Cosh, math.Cosh),
		unaryMath("exp", 3, libm.Exp),
		revisedMath("expm1", 4, libm.Expm1, math.Expm1),
		unaryMath("f16round", 3, roundToHalfPrecision),
		roundingMath("floor", func(x float64) float64 { return math.Floor(x) }),
		unaryMath("fround", 1, roundToSinglePrecision),
		method("hypot", 2, scales(3), mathHypot),
		numberFunction("imul", 2, 1, multiplyInt32),
		revisedMath("log", 3, libm.Log, math.Log),
		unaryMath("log10", 4, libm.Log10),
		revisedMath("log1p", 5, libm.Log1p, math.Log1p),
		unaryMath("log2", 4, libm.Log2),
		mathExtreme("max", math.Inf(-1), greater),
		mathExtreme("min", math.Inf(1), lesser),
		binaryMath("pow", value.PowSteps, value.Pow),
		method("random", 0, fixed(2), mathRandom),
		roundingMath("round", roundHalfUp),
		unaryMath("sign", 1, signOf),
		trigonometricMath("sin", 4, libm.Sin, math.Sin),
		revisedMath("sinh", 7, libm.Sinh, math.Sinh),
		unaryMath("sqrt", 1, math.Sqrt),
		method("sumPrecise", 1, scales(30), mathSumPrecise),
		trigonometricMath("tan", 7, libm.Tan, math.Tan),
		revisedMath("tanh", 7, libm.Tanh, math.Tanh),
		roundingMath("trunc", func(x float64) float64 { return math.Trunc(x) }),
		toStringTag("Math"),
	)
}

func unaryMath(name string, steps int, f func(float64) float64) row {
	return revisedMath(name, steps, f, f)
}

// trigonometricMath is for a function that left huge angles to Go in journals of version 1.
func trigonometricMath(name string, steps int, f, inGo func(float64) float64) row {
	return revisedMath(name, steps, f, func(x float64) float64 {
		if math.Abs(x) >= 0x1p45 {
			return inGo(x)
		}
		return f(x)
	})
}

// revisedMath is unaryMath for a function whose last digit was another in journals of version 1.
// It is not inlined because Go would then stop inlining the calls inside its closure.
//
//go:noinline
func revisedMath(name string, steps int, f, version1 func(float64) float64) row {
	shortcut := func(r *value.Run, _, x, _ value.Value) (value.Value, bool) {
		switch {
		case !x.IsNumber():
			return value.Undefined, false
		case r.Version1:
			return value.Number(version1(x.Float())), true
		}
		return value.Number(f(x.Float())), true
	}
	return numberFunction(name, 1, steps, shortcut)
}

// numberFunction is a method that converts its arguments to Numbers, which shortcut must accept.
//
//go:noinline
func numberFunction(name string, length, steps int, shortcut value.Shortcut) row {
	call := func(r *value.Run, this value.Value, args value.Args) value.Value {
		x, y := value.Number(r.ToNumber(args.At(0))), value.Undefined
		if length > 1 {
			y = value.Number(r.ToNumber(args.At(1)))
		}
		result, _ := shortcut(r, this, x, y)
		return result
	}
	return method(name, length, fixed(steps), call).withShortcut(shortcut)
}

// roundingMath is for a function that leaves an integer as it is.
//
//go:noinline
func roundingMath(name string, f func(float64) float64) row {
	return numberFunction(name, 1, 1, func(_ *value.Run, _, x, _ value.Value) (value.Value, bool) {
		if x.IsInt() || !x.IsNumber() {
			return x, x.IsInt()
		}
		return value.Number(f(x.Float())), true
	})
}

//go:noinline
func binaryMath(name string, steps int, f func(x, y float64) float64) row {
	return numberFunction(name, 2, steps, func(_ *value.Run, _, x, y value.Value) (value.Value, bool) {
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

func multiplyInt32(_ *value.Run, _, x, y value.Value) (value.Value, bool) {
	if !x.IsNumber() || !y.IsNumber() {
		return value.Undefined, false
	}
	return value.Int(x.Int32() * y.Int32()), true
}

func absolute(_ *value.Run, _, x, _ value.Value) (value.Value, bool) {
	if x.IsInt() {
		return value.Int(max(x.Int(), -x.Int())), true
	}
	return value.Number(math.Abs(x.Float())), x.IsNumber()
}

func greater(_ *value.Run, _, x, y value.Value) (value.Value, bool) {
	if x.IsInt() && y.IsInt() {
		return value.Int(max(x.Int(), y.Int())), true
	}
	return numberOrNaN(max(x.Float(), y.Float())), x.IsNumber() && y.IsNumber()
}

func lesser(_ *value.Run, _, x, y value.Value) (value.Value, bool) {
	if x.IsInt() && y.IsInt() {
		return value.Int(min(x.Int(), y.Int())), true
	}
	return numberOrNaN(min(x.Float(), y.Float())), x.IsNumber() && y.IsNumber()
}

//go:noinline
func mathExtreme(name string, ofNone float64, choose value.Shortcut) row {
	call := func(r *value.Run, this value.Value, args value.Args) value.Value {
		r.Step(len(args) / 2)
		result := value.Number(ofNone)
		for i, v := range args {
			if !v.IsNumber() {
				v = value.Number(r.ToNumber(v))
			}
			if i > 0 {
				v, _ = choose(r, this, result, v)
			}
			result = v
		}
		return result
	}
	return method(name, 2, scales(1), call).withShortcut(choose)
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
