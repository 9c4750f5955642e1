package libm

import "math"

// Pow is JavaScript's x ** y.
func Pow(x, y float64) float64 {
	size, whole := math.Abs(x), y == math.Trunc(y)
	switch {
	case y == 2:
		return x * x
	case y != y || math.IsInf(y, 0) && size == 1:
		return math.NaN()
	case !ordinary(size) || math.IsInf(y, 0) || y == 0.5 || x < 0 && !whole:
		return math.Pow(x, y)
	case whole && math.Abs(y) <= 64 && size > 0x1p-12 && size < 0x1p12:
		return powBySquaring(x, int(y))
	case x < 0 && y/2 != math.Trunc(y/2):
		return -powByLogarithm(size, y)
	}
	return powByLogarithm(size, y)
}

// powBySquaring must be given no result that is close to overflow or underflow.
func powBySquaring(x float64, n int) float64 {
	result, square := wide{high: 1}, wide{high: x}
	for rest := max(n, -n); rest > 0; rest >>= 1 {
		if rest&1 != 0 {
			result = result.times(square)
		}
		if rest > 1 {
			square = square.times(square)
		}
	}
	if n < 0 {
		result = wide{high: 1}.over(result)
	}
	return result.high
}

var (
	ln2   = wide{math.Ln2, 2.3190468138462996e-17}
	third = wide{1.0 / 3, 1.850371707708594e-17}
	fifth = wide{1.0 / 5, -1.1102230246251566e-17}
	sixth = wide{1.0 / 6, 9.25185853854297e-18}
)

func powByLogarithm(x, y float64) float64 {
	log := wideLog(x)
	if estimate := log.high * y; math.Abs(estimate) > 750 || estimate == 0 {
		return math.Exp(estimate)
	}
	return wideExp(log.times(wide{high: y}))
}

// wideLog sums 2(s + s³/3 + s⁵/5 + …), the first terms in full width.
func wideLog(x float64) wide {
	f, k, _ := nearOne(x)
	s := wide{high: f}.over(exactSum(2, f))
	z := s.times(s)
	sum := wide{high: horner(z.high, 1.0/7, 1.0/9, 1.0/11, 1.0/13, 1.0/15, 1.0/17, 1.0/19, 1.0/21, 1.0/23, 1.0/25, 1.0/27)}
	for _, c := range [...]wide{fifth, third, {high: 1}} {
		sum = c.add(sum.times(z))
	}
	return ln2.times(wide{high: k}).add(sum.times(wide{2 * s.high, 2 * s.low}))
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
