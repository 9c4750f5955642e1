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

func powByLogarithm(x, y float64) float64 {
	log := wideLog(x)
	if estimate := log.high * y; math.Abs(estimate) > maxExponent || estimate == 0 {
		return math.Exp(estimate)
	}
	return wideExp(log.times(wide{high: y}))
}
