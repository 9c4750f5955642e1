// Package libm has the functions of Math that round. Go's own give other digits on other
// processors, and some are visibly off: log10(1000) is not 3 there. It is not API.
//
// Each starts from the nearest entry of a table in double width, and adds a short Taylor
// series for the rest of the way, so it almost always rounds correctly.
// V8's are within one unit in the last place of that.
package libm

import "math"

var (
	one  = wide{high: 1}
	ln2  = wide{math.Ln2, 2.3190468138462996e-17}
	ln10 = wide{math.Ln10, -2.1707562233822494e-16}

	log2E, log10E = one.over(ln2), one.over(ln10)
	third         = one.over(wide{high: 3})
)

// ordinary reports whether x is positive and finite.
func ordinary(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// maxExponent is a power of e that surely overflows.
const maxExponent = 750

// Exp returns e**x.
func Exp(x float64) float64 {
	if !(math.Abs(x) < maxExponent) {
		return math.Exp(x)
	}
	return wideExp(wide{high: x})
}

// Expm1 returns e**x - 1.
func Expm1(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-54:
		return x
	case size < 700:
		return wideExpm1(x).high
	}
	return Exp(x) - 1
}

// wideExpm1 must be given no x whose power is close to overflow or underflow.
func wideExpm1(x float64) wide {
	fraction, k := splitExp(wide{high: x})
	return exactSum(mul(fraction.high, powerOfTwo(k)), -1).add(wide{high: mul(fraction.low, powerOfTwo(k))})
}

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	if !ordinary(math.Abs(x)) {
		return x
	}
	return math.Copysign(wideExp(wideLog(math.Abs(x)).times(third)), x)
}

// Log returns the natural logarithm of x. It is not always rounded correctly: it adds its
// terms in V8's order, so that a value as common as log(3) has the last digit that it has there.
func Log(x float64) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	fraction, whole := splitFloat(x)
	// log(1+r) is 2 atanh(s), whose series is 2s + s*tail.
	r := fraction - 1
	s, halfSquare := r/(2+r), mul(r/2, r)
	z := mul(s, s)
	z2 := mul(z, z)
	odd := 2.0/3 + mul(z2, 2.0/7+mul(z2, 2.0/11+mul(z2, 2.0/15+mul(z2, 2.0/19+mul(z2, 2.0/23)))))
	even := 2.0/5 + mul(z2, 2.0/9+mul(z2, 2.0/13+mul(z2, 2.0/17+mul(z2, 2.0/21))))
	tail := mul(z, odd) + mul(z2, even)
	const shortLn2 = 0x1.62E42FEEp-1 // its products with whole are exact
	small := mul(s, halfSquare+tail) + mul(whole, math.Ln2-shortLn2)
	return mul(whole, shortLn2) - ((halfSquare - small) - r)
}

// Log1p returns the natural logarithm of 1 + x.
func Log1p(x float64) float64 {
	if math.Abs(x) < 0x1p-54 || !ordinary(1+x) {
		return math.Log1p(x)
	}
	return exactSum(1, x).log()
}

func (a wide) log() float64 {
	rest := a.low / a.high
	return wideLog(a.high).add(wide{rest, mul(rest, -rest/2)}).high
}

// Log2 returns the logarithm of x to base 2.
func Log2(x float64) float64 { return scaledLog(x, log2E) }

// Log10 returns the logarithm of x to base 10.
func Log10(x float64) float64 { return scaledLog(x, log10E) }

func scaledLog(x float64, factor wide) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	return wideLog(x).times(factor).high
}

// splitFloat returns x as fraction * 2**whole, where the fraction lies between √½ and √2.
func splitFloat(x float64) (fraction, whole float64) {
	if x < 0x1p-1000 {
		x, whole = x*0x1p64, -64
	}
	const halfRootTwo = 0x3FE6A09E667F3BCD
	bits := math.Float64bits(x)
	exponent := int64(bits-halfRootTwo) >> 52
	return math.Float64frombits(bits - uint64(exponent)<<52), whole + float64(exponent)
}

// wideLog splits x into 2**whole * (1+r) / inverse, where r is small and the table has the inverse.
func wideLog(x float64) wide {
	fraction, whole := splitFloat(x)
	entry := &logTable[int(fraction*tableSteps+0.5)-firstLogEntry]
	scaled := exactProduct(fraction, entry.inverse)
	r := scaled.high - 1
	square := exactProduct(r, r)
	z := square.high
	series := 1.0/3 - mul(r, 1.0/4) + mul(z, 1.0/5-mul(r, 1.0/6)+mul(z, 1.0/7-mul(r, 1.0/8)+mul(z, 1.0/9-mul(r, 1.0/10))))
	small := mul(mul(r, z), series) + mul(scaled.low, 1-r+z) - square.low/2

	powers := exactProduct(whole, ln2.high)
	base, near := normalized(powers.high, entry.log.high), normalized(r, -z/2)
	sum := exactSum(base.high, near.high)
	return normalized(sum.high, sum.low+((base.low+powers.low)+(mul(whole, ln2.low)+entry.log.low)+(near.low+small)))
}

func wideExp(x wide) float64 {
	fraction, k := splitExp(x)
	if k < -1000 || k > 1000 {
		return math.Ldexp(fraction.high, k)
	}
	return fraction.high * powerOfTwo(k)
}

func powerOfTwo(k int) float64 { return math.Float64frombits(uint64(1023+k) << 52) }

// splitExp returns e**x as fraction * 2**k. It splits x into n * ln 2 / tableSteps and a small rest.
func splitExp(x wide) (fraction wide, k int) {
	n := math.RoundToEven(x.high * (tableSteps * math.Log2E))
	rest := exactSum(math.FMA(-n, ln2.high/tableSteps, x.high), x.low-mul(n, ln2.low/tableSteps))
	r, z := rest.high, mul(rest.high, rest.high)
	small := rest.low + mul(z, 1.0/2+mul(r, 1.0/6)+mul(z, 1.0/24+mul(r, 1.0/120)+mul(z, 1.0/720)))

	entry := powerTable[int(n)&(tableSteps-1)]
	return advanced(entry, entry, r, mul(entry.high, small)), int(n) >> tableBits
}

// advanced returns start + slope*distance + small, where start is zero or the largest.
func advanced(start, slope wide, distance, small float64) wide {
	rise := exactProduct(slope.high, distance)
	sum := normalized(start.high, rise.high)
	return normalized(sum.high, sum.low+((start.low+rise.low)+mul(slope.low, distance)+small))
}
