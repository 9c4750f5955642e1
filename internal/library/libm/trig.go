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
	if math.Abs(x) >= maxAngle {
		return reduceHuge(x)
	}
	n := math.RoundToEven(x * (2 / math.Pi))
	rest := exactProduct(-n, halfPiLow)
	sum := exactSum(math.FMA(-n, halfPi, x), rest.high)
	return normalized(sum.high, sum.low+(rest.low-mul(n, halfPiLowest))), int(int64(n) & 3)
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !ordinary(math.Abs(x)) {
		return math.Sin(x)
	}
	return sineAfter(reduce(x)).high
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !ordinary(math.Abs(x)) {
		return math.Cos(x)
	}
	angle, quarters := reduce(x)
	return sineAfter(angle, quarters+1).high
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !ordinary(math.Abs(x)) {
		return math.Tan(x)
	}
	angle, quarters := reduce(x)
	return sineAfter(angle, quarters).over(sineAfter(angle, quarters+1)).high
}

// sineAfter returns the sine of a reduced angle and some quarter turns.
func sineAfter(angle wide, quarters int) wide {
	if angle.high < 0 { // sin(q - a) is -sin(a - q)
		angle, quarters = angle.negated(), 2-quarters
	}
	i := int(angle.high*tableSteps + 0.5)
	start, slope := circleTable[i].y, circleTable[i].x
	if quarters&1 != 0 {
		start, slope = slope, start.negated()
	}
	t := angle.high - float64(i)/tableSteps
	z := mul(t, t)
	cosineRest := mul(z, -1.0/2+mul(z, 1.0/24-mul(z, 1.0/720))) - mul(t, angle.low)
	sineRest := mul(mul(t, z), -1.0/6+mul(z, 1.0/120-mul(z, 1.0/5040))) + mul(angle.low, 1-z/2)
	sine := advanced(start, slope, t, mul(start.high, cosineRest)+mul(slope.high, sineRest))
	if quarters&2 != 0 {
		return sine.negated()
	}
	return sine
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
func otherSide(x float64) wide { return exactSum(1, -x).times(exactSum(1, x)).root() }

// angleOf corrects Go's answer by the angle that is left when the point is turned back by it.
func angleOf(y, x wide) float64 {
	guess := math.Atan2(y.high, x.high)
	if size := math.Abs(y.high) + math.Abs(x.high); guess == 0 || !(size > 0x1p-500 && size < 0x1p500) {
		return guess
	}
	angle, quarters := reduce(guess)
	minusSine, cosine := sineAfter(angle, quarters+2), sineAfter(angle, quarters+1)
	return guess + y.times(cosine).add(x.times(minusSine)).high/(mul(x.high, cosine.high)-mul(y.high, minusSine.high))
}
