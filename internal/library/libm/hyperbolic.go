package libm

import "math"

const (
	// Below tiny, each odd function here rounds to its argument.
	tiny = 0x1p-28
	// Above flat, e**-x is lost beside e**x.
	flat = 40
)

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size > flat:
		return math.Copysign(halfExp(size), x)
	case size >= tiny:
		rise := wideExpm1(size)
		return math.Copysign(rise.add(rise.over(rise.add(one))).high/2, x)
	}
	return x
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	size := math.Abs(x)
	if !(size <= flat) {
		return halfExp(size)
	}
	power := wideExpm1(size).add(one)
	return power.add(one.over(power)).high / 2
}

// halfExp returns e**x / 2, which may be finite where e**x is not.
func halfExp(x float64) float64 {
	if !(x < maxExponent) {
		return math.Exp(x)
	}
	return wideExp(ln2.negated().add(wide{high: x}))
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	switch size := math.Abs(x); {
	case size > flat:
		return math.Copysign(1, x)
	case size >= tiny:
		rise := wideExpm1(2 * size)
		return math.Copysign(rise.over(rise.add(wide{high: 2})).high, x)
	}
	return x
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	if size := math.Abs(x); size >= tiny && ordinary(size) {
		return math.Copysign(logOfSides(size, one), x)
	}
	return x
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	if x > 1 && ordinary(x) {
		return logOfSides(x, one.negated())
	}
	return math.Acosh(x)
}

// logOfSides returns the logarithm of x + √(x² + offset).
func logOfSides(x float64, offset wide) float64 {
	if x > 0x1p60 {
		return wideLog(x).add(ln2).high
	}
	return exactProduct(x, x).add(offset).root().add(wide{high: x}).log()
}

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x float64) float64 {
	if size := math.Abs(x); size >= tiny && size < 1 {
		return exactSum(1, x).over(exactSum(1, -x)).log() / 2
	}
	return math.Atanh(x)
}
