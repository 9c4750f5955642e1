// Package libm has the functions of Math for which Go's are visibly off: there,
// log10(1000) is not 3 and 10**308 is not 1e308. It is not API.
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
)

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
func Log2(x float64) float64 { return scaledLog(x, log2E) }

// Log10 returns the logarithm of x to base 10.
func Log10(x float64) float64 { return scaledLog(x, log10E) }

func scaledLog(x float64, factor wide) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	return wideLog(x).times(factor).high
}

// wideLog splits x into 2**k * (1+r) / inverse, where r is small and the table has the inverse.
func wideLog(x float64) wide {
	k := 0
	if x < 0x1p-1000 {
		x, k = x*0x1p64, -64
	}
	const halfRootTwo = 0x3FE6A09E667F3BCD
	bits := math.Float64bits(x)
	exponent := int64(bits-halfRootTwo) >> 52
	fraction, whole := math.Float64frombits(bits-uint64(exponent)<<52), float64(k+int(exponent))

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

// wideExp splits x into n * ln 2 / tableSteps and a small rest.
func wideExp(x wide) float64 {
	n := math.RoundToEven(x.high * (tableSteps * math.Log2E))
	rest := exactSum(math.FMA(-n, ln2.high/tableSteps, x.high), x.low-mul(n, ln2.low/tableSteps))
	r, z := rest.high, mul(rest.high, rest.high)
	small := rest.low + mul(z, 1.0/2+mul(r, 1.0/6)+mul(z, 1.0/24+mul(r, 1.0/120)+mul(z, 1.0/720)))

	entry := powerTable[int(n)&(tableSteps-1)]
	result, k := advanced(entry, entry, r, mul(entry.high, small)).high, int(n)>>tableBits
	if k < -1000 || k > 1000 {
		return math.Ldexp(result, k)
	}
	return result * math.Float64frombits(uint64(1023+k)<<52)
}

// advanced returns start + slope*distance + small, where start is zero or the largest.
func advanced(start, slope wide, distance, small float64) wide {
	rise := exactProduct(slope.high, distance)
	sum := normalized(start.high, rise.high)
	return normalized(sum.high, sum.low+((start.low+rise.low)+mul(slope.low, distance)+small))
}
