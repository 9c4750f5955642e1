package libm

import "math"

// wide is a number of about 106 bits: the sum of a float and what rounding left out of it.
type wide struct{ high, low float64 }

func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

func (a wide) add(b wide) wide {
	sum := exactSum(a.high, b.high)
	return normalized(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	return normalized(product, math.FMA(a.high, b.high, -product)+(a.high*b.low+a.low*b.high))
}

func (a wide) over(b wide) wide {
	quotient := a.high / b.high
	return normalized(quotient, (math.FMA(-quotient, b.high, a.high)+a.low-quotient*b.low)/b.high)
}

// normalized is exactSum where low is known to be the smaller.
func normalized(high, low float64) wide {
	sum := high + low
	return wide{sum, low - (sum - high)}
}
