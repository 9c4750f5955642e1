package libm

import "math"

// arcsineRatio returns (asin(x) - x) / x, where z is x².
func arcsineRatio(z float64) float64 {
	return z * horner(z, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05) /
		horner(z, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00, -6.88283971605453293030e-01, 7.70381505559019352791e-02)
}

// halfAngle returns the sine of half of acos(x), that sine in two parts, and its arcsineRatio.
func halfAngle(x float64) (sine float64, parts wide, ratio float64) {
	z := (1 - x) / 2
	sine = math.Sqrt(z)
	high := upperHalf(sine)
	return sine, wide{high, (z - high*high) / (sine + high)}, arcsineRatio(z)
}

// Asin returns the arcsine of x.
func Asin(x float64) float64 {
	size := math.Abs(x)
	switch {
	case x == 0 || !(size < 1):
		return math.Asin(x)
	case size < 0.5:
		return x + x*arcsineRatio(x*x)
	}
	s, parts, ratio := halfAngle(size)
	if size >= 0.975 {
		return math.Copysign(halfPi-(2*(s+s*ratio)-halfPiLow), x)
	}
	return math.Copysign(halfPi/2-((2*s*ratio-(halfPiLow-2*parts.low))-(halfPi/2-2*parts.high)), x)
}

// Acos returns the arccosine of x.
func Acos(x float64) float64 {
	size := math.Abs(x)
	switch {
	case !(size < 1):
		return math.Acos(x)
	case size < 0.5:
		return halfPi - (x - (halfPiLow - x*arcsineRatio(x*x)))
	}
	s, parts, ratio := halfAngle(size)
	if x < 0 {
		return math.Pi - 2*(s+(ratio*s-halfPiLow))
	}
	return 2 * (parts.high + (ratio*s + parts.low))
}

// Atan returns the arctangent of x.
func Atan(x float64) float64 {
	// The angle is a known one plus the arctangent of what is left of the slope.
	var known wide
	t := math.Abs(x)
	switch {
	case t < 0.4375:
	case t < 0.6875:
		known, t = wide{4.63647609000806093515e-01, 2.26987774529616870924e-17}, (2*t-1)/(2+t)
	case t < 1.1875:
		known, t = wide{halfPi / 2, halfPiLow / 2}, (t-1)/(t+1)
	case t < 2.4375:
		known, t = wide{9.82793723247329054082e-01, 1.39033110312309984516e-17}, (t-1.5)/(1+1.5*t)
	default:
		known, t = wide{halfPi, halfPiLow}, -1/t
	}
	z := t * t
	w := z * z
	series := z*horner(w, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02) +
		w*horner(w, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
			-5.83357013379057348645e-02, -3.65315727442169155270e-02)
	return math.Copysign(known.high-((t*series-known.low)-t), x)
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if !ordinary(math.Abs(x)) || !ordinary(math.Abs(y)) {
		return math.Atan2(y, x)
	}
	slope := math.Abs(y / x)
	angle := Atan(slope)
	if x < 0 && slope < 0x1p61 {
		angle = math.Pi - (angle - 2*halfPiLow)
	}
	return math.Copysign(angle, y)
}
