// Package libm has the functions of Math for which Go's are visibly off: there,
// log10(1000) is not 3 and 10**308 is not 1e308. It is not API.
//
// Each sums a Taylor series in double width, so it almost always rounds correctly.
// V8's are within one unit in the last place of that.
package libm

import "math"

var (
	one   = wide{high: 1}
	third = one.over(wide{high: 3})
	fifth = one.over(wide{high: 5})
	sixth = one.over(wide{high: 6})
	ln2   = wide{math.Ln2, 2.3190468138462996e-17}
	ln10  = wideLog(10)
)

// horner evaluates c[0] + x*(c[1] + x*(…)).
func horner(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = c[i] + float64(x*sum) // the conversion keeps the two from being fused
	}
	return sum
}

// ordinary reports whether x is positive and finite.
func ordinary(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Exp returns e**x.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 750) {
		return math.Exp(x)
	}
	return wideExp(wide{high: x})
}

// Log2 returns the logarithm of x to base 2.
func Log2(x float64) float64 { return logOver(x, ln2) }

// Log10 returns the logarithm of x to base 10.
func Log10(x float64) float64 { return logOver(x, ln10) }

func logOver(x float64, divisor wide) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	return wideLog(x).over(divisor).high
}

// wideLog sums 2(s + s³/3 + s⁵/5 + …), the first terms in full width.
func wideLog(x float64) wide {
	fraction, k := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, k = 2*fraction, k-1
	}
	f := fraction - 1
	s := wide{high: f}.over(exactSum(2, f))
	z := s.times(s)
	sum := wide{high: horner(z.high, 1.0/7, 1.0/9, 1.0/11, 1.0/13, 1.0/15, 1.0/17, 1.0/19, 1.0/21, 1.0/23, 1.0/25, 1.0/27)}
	for _, c := range [...]wide{fifth, third, {high: 1}} {
		sum = c.add(sum.times(z))
	}
	return ln2.times(wide{high: float64(k)}).add(sum.times(wide{2 * s.high, 2 * s.low}))
}

// wideExp sums 1 + r + r²/2 + …, likewise, for what is left of x after the powers of two.
func wideExp(x wide) float64 {
	k := math.Round(x.high * math.Log2E)
	r := x.add(ln2.times(wide{high: -k}))
	sum := wide{high: horner(r.high, 1.0/24, 1.0/120, 1.0/720, 1.0/5040, 1.0/40320, 1.0/362880, 1.0/3628800,
		1.0/39916800, 1.0/479001600, 1.0/6227020800, 1.0/87178291200, 1.0/1307674368000, 1.0/20922789888000)}
	for _, c := range [...]wide{sixth, {high: 0.5}, {high: 1}, {high: 1}} {
		sum = c.add(sum.times(r))
	}
	return math.Ldexp(sum.high, int(k))
}
