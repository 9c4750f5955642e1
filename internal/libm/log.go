package libm

import "math"

// ordinary reports whether x is positive and finite.
func ordinary(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// nearOne splits x into (1+f) * 2**k, with 1+f between √½ and √2. Top is the
// first 20 bits of the fraction of x.
func nearOne(x float64) (f, k float64, top uint64) {
	fraction, exponent := math.Frexp(x)
	if top = math.Float64bits(fraction) >> 32 & (1<<20 - 1); top < 0x6A09C {
		fraction, exponent = 2*fraction, exponent-1
	}
	return fraction - 1, float64(exponent), top
}

// logSeries returns s and rest such that log(1+f) = 2s + s*rest.
func logSeries(f float64) (s, rest float64) {
	s = f / (2 + f)
	z := s * s
	w := z * z
	return s, z*horner(w, 6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01, 1.479819860511658591e-01) +
		w*horner(w, 3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01)
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	f, k, top := nearOne(x)
	var excess float64 // f - log(1+f), less the low part of k ln 2
	switch s, rest := logSeries(f); {
	case math.Abs(f) < 0x1p-20:
		excess = f*f*(0.5-1.0/3*f) - k*ln2Low
	case top >= 0x6147A && top <= 0x6B851:
		halfSquare := f * f / 2
		excess = halfSquare - (s*(halfSquare+rest) + k*ln2Low)
	default:
		excess = s*(f-rest) - k*ln2Low
	}
	return k*ln2High - (excess - f)
}

// Log2 returns the logarithm of x to base 2.
func Log2(x float64) float64 {
	const scaleHigh, scaleLow = 1.44269504072144627571e+00, 1.67517131648865118353e-10 // 1 / ln 2
	if !ordinary(x) {
		return math.Log(x)
	}
	f, k, _ := nearOne(x)
	s, rest := logSeries(f)
	halfSquare := f * f / 2
	high := upperHalf(f - halfSquare)
	low := (f - high) - halfSquare + s*(halfSquare+rest)
	sum := exactSum(k, high*scaleHigh)
	return ((low+high)*scaleLow + low*scaleHigh + sum.low) + sum.high
}

// Log10 returns the logarithm of x to base 10.
func Log10(x float64) float64 {
	const twoHigh, twoLow = 3.01029995663611771306e-01, 3.69423907715893078616e-13 // log10(2)
	if !ordinary(x) {
		return math.Log(x)
	}
	fraction, exponent := math.Frexp(x)
	if exponent > 0 {
		fraction, exponent = 2*fraction, exponent-1
	}
	k := float64(exponent)
	return (k*twoLow + math.Log10E*Log(fraction)) + k*twoHigh
}
