package libm

import "math"

// π/2 in three parts.
const (
	halfPi       = float64(math.Pi / 2)
	halfPiLow    = 6.123233995736766e-17
	halfPiLowest = -1.4973849048591698e-33

	// maxAngle is as far as those parts reduce an angle to full precision.
	maxAngle = 0x1p45
)

// reduce returns what is left of x after a number of quarter turns.
func reduce(x float64) (angle wide, quarters int) {
	if math.Abs(x) <= math.Pi/4 {
		return wide{high: x}, 0
	}
	n := math.Round(x * (2 / math.Pi))
	rest := wide{halfPiLow, halfPiLowest}.times(wide{high: -n})
	return wide{high: math.FMA(-n, halfPi, x)}.add(rest), int(int64(n) & 3)
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if x == 0 || !(math.Abs(x) < maxAngle) {
		return math.Sin(x)
	}
	return sineAfter(reduce(x)).high
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !(math.Abs(x) < maxAngle) {
		return math.Cos(x)
	}
	angle, quarters := reduce(x)
	return sineAfter(angle, quarters+1).high
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if x == 0 || !(math.Abs(x) < maxAngle) {
		return math.Tan(x)
	}
	angle, quarters := reduce(x)
	return sineAfter(angle, quarters).over(sineAfter(angle, quarters+1)).high
}

// sineAfter returns the sine of a reduced angle and some quarter turns. Both series
// are 1 - x²/(n(n+1)) * (1 - x²/((n+2)(n+3)) * …), the outer terms in full width.
func sineAfter(angle wide, quarters int) wide {
	const terms, wideTerms = 10, 3
	square, first, sum := angle.times(angle), float64(2-quarters&1), one
	for i := terms - 1; i >= 0; i-- {
		n := first + float64(2*i)
		if divisor := -n * (n + 1); i < wideTerms {
			sum = one.add(sum.times(square).over(wide{high: divisor}))
		} else {
			sum = exactSum(1, sum.high*square.high/divisor)
		}
	}
	if quarters&1 == 0 {
		sum = sum.times(angle)
	}
	return sum.times(wide{high: float64(1 - quarters&2)})
}

// Asin returns the arcsine of x.
func Asin(x float64) float64 { return angleOf(wide{high: x}, otherSide(x)) }

// Acos returns the arccosine of x.
func Acos(x float64) float64 { return angleOf(otherSide(x), wide{high: x}) }

// Atan returns the arctangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 { return angleOf(wide{high: y}, wide{high: x}) }

// otherSide returns √(1 - x²).
func otherSide(x float64) wide {
	square := exactSum(1, -x).times(exactSum(1, x))
	root := math.Sqrt(square.high)
	if !ordinary(root) {
		return wide{high: root}
	}
	return normalized(root, (math.FMA(-root, root, square.high)+square.low)/(2*root))
}

// angleOf corrects Go's answer by the angle that is left when the point is turned back by it.
func angleOf(y, x wide) float64 {
	guess := math.Atan2(y.high, x.high)
	if size := math.Abs(y.high) + math.Abs(x.high); guess == 0 || !(size > 0x1p-500 && size < 0x1p500) {
		return guess
	}
	angle, quarters := reduce(guess)
	minusSine, cosine := sineAfter(angle, quarters+2), sineAfter(angle, quarters+1)
	return guess + y.times(cosine).add(x.times(minusSine)).high/(x.high*cosine.high-y.high*minusSine.high)
}
