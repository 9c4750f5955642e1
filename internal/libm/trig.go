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
	return sineAfter(reduce(x))
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !(math.Abs(x) < maxAngle) {
		return math.Cos(x)
	}
	angle, quarters := reduce(x)
	return sineAfter(angle, quarters+1)
}

func sineAfter(angle wide, quarters int) float64 {
	sign := float64(1 - quarters&2)
	if quarters&1 == 0 {
		return sign * sine(angle.high, angle.low)
	}
	return sign * cosine(angle.high, angle.low)
}

func sine(x, tail float64) float64 {
	const first = -1.66666666666666324348e-01
	z := x * x
	cube := z * x
	rest := horner(z, 8.33333333332248946124e-03, -1.98412698298579493134e-04, 2.75573137070700676789e-06,
		-2.50507602534068634195e-08, 1.58969099521155010221e-10)
	if tail == 0 {
		return x + cube*(first+z*rest)
	}
	return x - ((z*(tail/2-cube*rest) - tail) - cube*first)
}

func cosine(x, tail float64) float64 {
	z := x * x
	rest := z * horner(z, 4.16666666666666019037e-02, -1.38888888888741095749e-03, 2.48015872894767294178e-05,
		-2.75573143513906633035e-07, 2.08757232129817482790e-09, -1.13596475577881948265e-11)
	var shift float64 // taken exactly from both 1 and z/2, to lose less in their difference
	if size := math.Abs(x); size > 0.78125 {
		shift = 0.28125
	} else if size >= 0.3 {
		shift = upperHalf(size / 4)
	}
	return (1 - shift) - ((z/2 - shift) - (z*rest - x*tail))
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if x == 0 || !(math.Abs(x) < maxAngle) {
		return math.Tan(x)
	}
	angle, quarters := reduce(x)
	x, tail, sign, odd := math.Abs(angle.high), angle.low, math.Copysign(1, angle.high), quarters&1 != 0
	if x >= 0.6743354797363281 { // the series is better at π/4 - x
		x = (halfPi/2 - x) + (halfPiLow/2 - sign*tail)
		rest, one := tangentRest(x, 0), float64(1-2*(quarters&1))
		t := x + rest
		return sign * (one - 2*(x-(t*t/(t+one)-rest)))
	}
	rest := tangentRest(x, sign*tail)
	t := x + rest
	if !odd {
		return sign * t
	}
	// -1/t, corrected for what rounding left out of t.
	high, inverse := upperHalf(t), -1/t
	guess := upperHalf(inverse)
	return sign * (guess + inverse*((1+guess*high)+guess*(rest-(high-x))))
}

// tangentRest returns tan(x + tail) - x.
func tangentRest(x, tail float64) float64 {
	z := x * x
	cube, w := z*x, z*z
	series := horner(w, 1.33333333333201242699e-01, 2.18694882948595424599e-02, 3.59207910759131235356e-03,
		5.88041240820264096874e-04, 7.81794442939557092300e-05, -1.85586374855275456654e-05) +
		z*horner(w, 5.39682539762260521377e-02, 8.86323982359930005737e-03, 1.45620945432529025516e-03,
			2.46463134818469906812e-04, 7.14072491382608190305e-05, 2.59073051863633712884e-05)
	return tail + z*(cube*series+tail) + 3.33333333333334091986e-01*cube
}
