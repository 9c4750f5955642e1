package schema

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/wire/plain"
)

// decimal is the exact number sign × digits × 10^exponent. Its digits neither
// start nor end with a zero, so equal numbers are equal structs.
type decimal struct {
	sign     int
	digits   string
	exponent int64
}

// parseDecimal reads a JSON number in linear time, whatever its exponent.
func parseDecimal(literal string) decimal {
	d := decimal{sign: 1}
	if rest, negative := strings.CutPrefix(literal, "-"); negative {
		d.sign, literal = -1, rest
	}
	if e := strings.IndexAny(literal, "eE"); e >= 0 {
		d.exponent, _ = strconv.ParseInt(literal[e+1:], 10, 48) // saturates
		literal = literal[:e]
	}
	whole, fraction, _ := strings.Cut(literal, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	d.digits = strings.TrimRight(digits, "0")
	if d.digits == "" {
		return decimal{}
	}
	d.exponent += int64(len(digits) - len(d.digits) - len(fraction))
	return d
}

func (d decimal) isInteger() bool { return d.exponent >= 0 }

func (d decimal) compare(other decimal) int {
	if d.sign != other.sign {
		return cmp.Compare(d.sign, other.sign)
	}
	magnitude := cmp.Compare(d.exponent+int64(len(d.digits)), other.exponent+int64(len(other.digits)))
	return d.sign * cmp.Or(magnitude, strings.Compare(d.digits, other.digits))
}

func (d decimal) isMultipleOf(m meter.Meter, unit decimal) bool {
	if d.sign == 0 || d.exponent < unit.exponent {
		return d.sign == 0
	}
	const digitsPerWord, stepsPerWord = 19, 100
	words := (len(d.digits)+len(unit.digits))/digitsPerWord + 1
	m.Step(words * (words + stepsPerWord))
	n, _ := new(big.Int).SetString(d.digits, 10)
	divisor, _ := new(big.Int).SetString(unit.digits, 10)
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(d.exponent-unit.exponent), divisor)
	return n.Mod(n.Mul(n, scale), divisor).Sign() == 0
}

// bound is a number in a schema that others are measured against.
type bound struct {
	literal   string
	value     decimal
	side      int // +1 if numbers must lie above it, -1 if below
	exclusive bool
}

func newBound(n *plain.Node) *bound {
	if n.Kind() != plain.Number {
		return nil
	}
	return &bound{literal: n.Text(), value: parseDecimal(n.Text())}
}

func (b *bound) admits(d decimal) bool {
	side := d.compare(b.value)
	return side == b.side || side == 0 && !b.exclusive
}

func (b *bound) String() string {
	relation := "<"
	if b.side > 0 {
		relation = ">"
	}
	if !b.exclusive {
		relation += "="
	}
	return relation + " " + b.literal
}
