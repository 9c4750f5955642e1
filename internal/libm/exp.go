// Package libm has the functions of Math whose last bit differs between Go and
// V8. It is not API.
//
// V8 evaluates fdlibm's polynomials, so these do too, in the same order: do not
// simplify an expression here. Its pow is the C library's, which Pow matches
// all but rarely by rounding correctly.
package libm

import "math"

// ln 2 in two parts, the first of which times any exponent is exact.
const (
	ln2High = 6.93147180369123816490e-01
	ln2Low  = 1.90821492927058770002e-10
)

// horner evaluates c[0] + x*(c[1] + x*(…)).
func horner(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = c[i] + float64(x*sum) // the conversion keeps the two from being fused
	}
	return sum
}

// upperHalf clears the low 32 bits of x, so that products of it are exact.
func upperHalf(x float64) float64 { return math.Float64frombits(math.Float64bits(x) >> 32 << 32) }

// Exp returns e**x.
func Exp(x float64) float64 {
	switch size := math.Abs(x); {
	case !(size < 746):
		return math.Exp(x)
	case size < 0x1p-28:
		return 1 + x
	case x == 1:
		return math.E
	}
	k := math.Round(x * math.Log2E)
	high, low := x-k*ln2High, k*ln2Low
	x = high - low
	c := x - x*x*horner(x*x, 1.66666666666666019037e-01, -2.77777777770155933842e-03,
		6.61375632143793436117e-05, -1.65339022054652515390e-06, 4.13813679705723846039e-08)
	return math.Ldexp(1-((low-x*c/(2-c))-high), int(k))
}

// Past this size e**-x is lost beside e**x.
const hyperbolicLimit = 22

// halfExp returns e**x / 2, which is finite a little further than e**x is.
func halfExp(x float64) float64 {
	if e := Exp(x); e <= math.MaxFloat64 {
		return e / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	switch t := math.Expm1(size); {
	case size < 0x1p-28:
		return x
	case size < 1:
		return math.Copysign((2*t-t*t/(t+1))/2, x)
	case size < hyperbolicLimit:
		return math.Copysign((t+t/(t+1))/2, x)
	}
	return math.Copysign(halfExp(size), x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case x < math.Ln2/2:
		t := math.Expm1(x)
		return 1 + t*t/(2*(1+t))
	case x < hyperbolicLimit:
		t := Exp(x)
		return t/2 + 0.5/t
	}
	return halfExp(x)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < 0x1p-28:
		return x
	case size < 1:
		t := math.Expm1(-2 * size)
		return math.Copysign(-t/(t+2), x)
	}
	return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
}

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	if size := math.Abs(x); !(size >= 0x1p-1022 && size <= math.MaxFloat64) {
		return math.Cbrt(x)
	}
	// A third of the exponent gives 5 bits, a polynomial 23, and Newton's step the rest.
	t := math.Copysign(math.Float64frombits((math.Float64bits(math.Abs(x))>>32/3+715094163)<<32), x)
	r := t * t * (t / x)
	t *= horner(r, 1.87595182427177009643, -1.88497979543377169875, 1.621429720105354466140) +
		r*r*r*horner(r, -0.758397934778766047437, 0.145996192886612446982)
	t = math.Float64frombits((math.Float64bits(t) + 1<<31) >> 30 << 30)
	r = x / (t * t)
	return t + t*((r-t)/(t+t+r))
}
