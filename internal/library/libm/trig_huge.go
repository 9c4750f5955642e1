package libm

import (
	"math"
	"math/bits"
)

// twoOverPi is 2/π times 2^1216, rounded down, with the lowest word first.
var twoOverPi = [...]uint64{
	0x56033046fc7b6bab, 0x6bfb5fb11f8d5d08, 0x3d0739f78a5292ea, 0x7527bac7ebe5f17b, 0x4f463f669e5fea2d,
	0x6d367ecf27cb09b7, 0xef2f118b5a0a6d1f, 0x1ff897ffde05980f, 0x9c845f8bbdf9283b, 0x3991d639835339f4,
	0xe99c7026b45f7e41, 0xe88235f52ebb4484, 0xfe1deb1cb129a73e, 0x06492eea09d1921c, 0xb7246e3a424dd2e0,
	0xfe5163abdebbc561, 0xdb6295993c439041, 0xfc2757d1f534ddc0, 0xa2f9836e4e441529, 0x0000000000000000,
}

// reduceHuge is reduce by Payne and Hanek's method. The bits of 2/π that give only whole
// turns are skipped, so three words of it are enough for any x.
func reduceHuge(x float64) (angle wide, quarters int) {
	const tableBits, fractionBits, mantissaBits = 1216, 190, 53
	fraction, exponent := math.Frexp(math.Abs(x))
	mantissa, skipped := uint64(fraction*(1<<mantissaBits)), tableBits-fractionBits-(exponent-mantissaBits)
	var product [3]uint64
	carry := uint64(0)
	for i := range product {
		at, shift := skipped/64+i, skipped%64
		high, low := bits.Mul64(mantissa, twoOverPi[at]>>shift|twoOverPi[at+1]<<(64-shift))
		product[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	// The top two bits count quarter turns. Read with a sign, the rest is the way from the nearest.
	quarters = int((product[2] + 1<<61) >> 62)
	rest := wide{high: mul(float64(int64(product[2]<<2)>>34), 0x1p-30)}
	for i, part := range [...]uint32{uint32(product[2]), uint32(product[1] >> 32), uint32(product[1]), uint32(product[0] >> 32)} {
		rest = rest.add(wide{high: mul(float64(part), [...]float64{0x1p-62, 0x1p-94, 0x1p-126, 0x1p-158}[i])})
	}
	angle = rest.times(wide{halfPi, halfPiLow})
	if x < 0 {
		return angle.negated(), -quarters & 3
	}
	return angle, quarters
}
