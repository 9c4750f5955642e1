package lexer

import (
	"math/big"
	"strconv"
	"strings"
)

// NumberValue returns the value of the Text of a Number token with no n suffix.
func NumberValue(text string) float64 {
	if len(text) > 2 && text[0] == '0' && strings.IndexByte("xXoObB", text[1]) >= 0 {
		value, _ := BigIntValue(text).Float64()
		return value
	}
	text = strings.ReplaceAll(text, "_", "")
	if value, ok := extremeValue(text); ok {
		return value
	}
	// The syntax is already checked, and a number out of range is rightly infinite.
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

// extremeValue converts a short number with a large exponent. For some of those, such as
// 5e-324, strconv falls back on decimal arithmetic that takes tens of microseconds.
func extremeValue(text string) (value float64, ok bool) {
	const maxLength, minExponent, maxExponent = 400, 100, 800
	at := strings.LastIndexAny(text, "eE")
	if at < 0 || len(text) > maxLength {
		return 0, false
	}
	exponent, _ := strconv.Atoi(text[at+1:])
	if size := max(exponent, -exponent); size < minExponent || size > maxExponent {
		return 0, false
	}
	whole, fraction, _ := strings.Cut(text[:at], ".")
	digits, _ := new(big.Int).SetString(whole+fraction, 10)
	return timesPowerOfTen(digits, exponent-len(fraction)), true
}

// timesPowerOfTen returns the Number nearest to n × 10^exponent. It changes n.
func timesPowerOfTen(n *big.Int, exponent int) float64 {
	power := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(max(exponent, -exponent))), nil)
	if exponent >= 0 {
		n.Mul(n, power)
	} else {
		// The quotient has more bits than a Number, and its last one says whether it is exact.
		shift := power.BitLen() + 64
		_, remainder := n.QuoRem(n.Lsh(n, uint(shift)), power, new(big.Int))
		n.SetBit(n, 0, n.Bit(0)|uint(remainder.Sign()))
		exponent -= shift
	}
	scaled := new(big.Float).SetInt(n)
	value, _ := scaled.SetMantExp(scaled, exponent).Float64()
	return value
}

// BigIntValue returns the value of the Text of a Number token that is an integer.
func BigIntValue(text string) *big.Int {
	value, _ := new(big.Int).SetString(strings.TrimSuffix(text, "n"), 0)
	return value
}
