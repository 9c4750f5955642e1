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
	// The syntax is already checked, and a number out of range is rightly infinite.
	value, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return value
}

// BigIntValue returns the value of the Text of a Number token that is an integer.
func BigIntValue(text string) *big.Int {
	value, _ := new(big.Int).SetString(strings.TrimSuffix(text, "n"), 0)
	return value
}
