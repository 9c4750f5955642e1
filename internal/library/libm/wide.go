package libm

import "math"

// wide is a number of about 106 bits: the sum of a float and what rounding left out of it.
type wide struct{ high, low float64 }

// mul is a product that no compiler may fuse with a sum, so that every machine gives the same digits.
func mul(a, b float64) float64 { return float64(a * b) }

func exactProduct(a, b float64) wide {
	product := mul(a, b)
	return wide{product, math.FMA(a, b, -product)}
}

func (a wide) negated() wide { return wide{-a.high, -a.low} }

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
	product := exactProduct(a.high, b.high)
	return normalized(product.high, product.low+(mul(a.high, b.low)+mul(a.low, b.high)))
}

func (a wide) over(b wide) wide {
	quotient := a.high / b.high
	return normalized(quotient, (math.FMA(-quotient, b.high, a.high)+a.low-mul(quotient, b.low))/b.high)
}

func (a wide) root() wide {
	root := math.Sqrt(a.high)
	if !ordinary(root) {
		return wide{high: root}
	}
	return normalized(root, (math.FMA(-root, root, a.high)+a.low)/(2*root))
}

// normalized is exactSum where low is known to be the smaller.
func normalized(high, low float64) wide {
	sum := high + low
	return wide{sum, low - (sum - high)}
}
