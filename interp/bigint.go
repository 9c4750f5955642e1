package interp

import (
	"math/big"
	"math/bits"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// bigIntOp is any arithmetic or bitwise operator on two BigInts.
func bigIntOp(r *value.Run, op parser.Op, a, b value.Value) value.Value {
	x, xIsSmall := a.SmallBigInt()
	y, yIsSmall := b.SmallBigInt()
	if xIsSmall && yIsSmall {
		switch {
		case op == parser.OpAdd:
			return r.BigIntOf(x + y)
		case op == parser.OpSub:
			return r.BigIntOf(x - y)
		case op == parser.OpMul && bitLength(x)+bitLength(y) < 64:
			return r.BigIntOf(x * y)
		case op == parser.OpRem && y != 0:
			return r.BigIntOf(x % y)
		case op == parser.OpDiv && y != 0:
			return r.BigIntOf(x / y)
		case op == parser.OpShl && y >= 0 && int64(bitLength(x))+y < 64:
			return r.BigIntOf(x << y)
		case op == parser.OpShr && y >= 0:
			return r.BigIntOf(x >> y)
		case op == parser.OpBitAnd:
			return r.BigIntOf(x & y)
		case op == parser.OpBitOr:
			return r.BigIntOf(x | y)
		case op == parser.OpBitXor:
			return r.BigIntOf(x ^ y)
		}
	}
	if high, low, ok := twoWordOp(op, a, b); ok {
		r.Step(2)
		return r.BigIntOfWords(high, low)
	}
	return r.ComputeBigInt(a, b, func(z, x, y *big.Int) { largeOp(r, op, z, x, y) })
}

// twoWordOp does what hashes and generators of 64 bits are made of.
func twoWordOp(op parser.Op, a, b value.Value) (high, low uint, ok bool) {
	xHigh, x, xFits := a.Words()
	yHigh, y, yFits := b.Words()
	switch {
	case !xFits || !yFits:
	case op == parser.OpBitAnd:
		return xHigh & yHigh, x & y, true
	case op == parser.OpBitOr:
		return xHigh | yHigh, x | y, true
	case op == parser.OpBitXor:
		return xHigh ^ yHigh, x ^ y, true
	case op == parser.OpAdd:
		low, carry := bits.Add(x, y, 0)
		high, carry = bits.Add(xHigh, yHigh, carry)
		return high, low, carry == 0
	case op == parser.OpRem && yHigh == 0 && y != 0:
		return 0, bits.Rem(xHigh, x, y), true
	case xHigh|yHigh != 0:
	case op == parser.OpMul:
		high, low = bits.Mul(x, y)
		return high, low, true
	case op == parser.OpShr:
		return 0, x >> y, true
	case op == parser.OpShl && y <= bits.UintSize:
		return x >> (bits.UintSize - y), x << y, true
	}
	return 0, 0, false
}

func bitLength(n int64) int { return bits.Len64(uint64(max(n, -n))) }

// largeOp sets z to the result, and returns it.
func largeOp(r *value.Run, op parser.Op, z, a, b *big.Int) *big.Int {
	r.Step(3 + (a.BitLen()+b.BitLen())/256)
	switch op {
	case parser.OpAdd:
		return z.Add(a, b)
	case parser.OpSub:
		return z.Sub(a, b)
	case parser.OpBitAnd:
		return z.And(a, b)
	case parser.OpBitOr:
		return z.Or(a, b)
	case parser.OpBitXor:
		return z.Xor(a, b)
	case parser.OpMul:
		r.CheckBigIntBits(a.BitLen() + b.BitLen() - 1)
		r.PayProduct(a.BitLen(), b.BitLen())
		return z.Mul(a, b)
	case parser.OpDiv, parser.OpRem:
		if b.Sign() == 0 {
			r.ThrowRangeError("Division by zero")
		}
		r.PayProduct(2*a.BitLen(), b.BitLen())
		if op == parser.OpDiv {
			return z.Quo(a, b)
		}
		return z.Rem(a, b)
	case parser.OpExp:
		return bigIntPower(r, z, a, b)
	case parser.OpUShr:
		r.ThrowTypeError("BigInts have no unsigned right shift, use >> instead")
	}
	distance := magnitude(b)
	if (op == parser.OpShr) == (b.Sign() >= 0) || a.Sign() == 0 {
		return z.Rsh(a, uint(distance))
	}
	r.CheckBigIntBits(a.BitLen() + distance)
	return z.Lsh(a, uint(distance))
}

// magnitude returns |n|, capped just above any BigInt's size in bits.
func magnitude(n *big.Int) int {
	if n.BitLen() > 30 {
		return value.MaxBigIntBits + 1
	}
	return int(max(n.Int64(), -n.Int64()))
}

func bigIntPower(r *value.Run, z, base, exponent *big.Int) *big.Int {
	if exponent.Sign() < 0 {
		r.ThrowRangeError("Exponent must be non-negative")
	}
	if base.BitLen() <= 1 && exponent.Sign() > 0 { // 0, 1 or -1: only the parity matters
		exponent = big.NewInt(2 - int64(exponent.Bit(0)))
	}
	r.CheckBigIntBits((base.BitLen() - 1) * magnitude(exponent))
	bits := base.BitLen() * magnitude(exponent)
	r.Step(10 * exponent.BitLen())
	r.PayProduct(bits, bits)
	return z.Exp(base, exponent, nil)
}
