package intl

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Decimal is an exact number: 0.digits times ten to the power of point.
type Decimal struct {
	negative bool
	digits   string // no leading or trailing zeros; empty for zero
	point    int
	special  string // "nan", "infinity" or ""
}

// Float returns the shortest decimal that reads back as x, which is what Intl rounds.
func Float(x float64) Decimal {
	switch {
	case math.IsNaN(x):
		return Decimal{special: "nan"}
	case math.IsInf(x, 0):
		return Decimal{negative: x < 0, special: "infinity"}
	}
	return ParseDecimal(strconv.FormatFloat(x, 'e', -1, 64))
}

// ParseDecimal reads a well-formed decimal numeral such as "-12.5e3".
func ParseDecimal(numeral string) Decimal {
	exponent := 0
	if i := strings.IndexAny(numeral, "eE"); i >= 0 {
		exponent, _ = strconv.Atoi(numeral[i+1:])
		numeral = numeral[:i]
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(numeral, "+-"), ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	return Decimal{
		negative: strings.HasPrefix(numeral, "-"),
		digits:   strings.TrimRight(digits, "0"),
		point:    len(digits) - len(fraction) + exponent,
	}
}

// WholeDigits counts the digits before the point.
func (d Decimal) WholeDigits() int { return max(d.magnitude()+1, 0) }

func (d Decimal) isZero() bool { return d.digits == "" && d.special == "" }

func (d Decimal) isNaN() bool { return d.special == "nan" }

func (d Decimal) equals(other Decimal) bool {
	return d.negative == other.negative && d.special == other.special && d.digits == other.digits && d.magnitude() == other.magnitude()
}

// magnitude is the power of ten of the first digit.
func (d Decimal) magnitude() int {
	if d.digits == "" {
		return 0
	}
	return d.point - 1
}

func (d Decimal) scale(power int) Decimal {
	d.point += power
	return d
}

// round drops the digits below a power of ten, by one of Intl's rounding modes.
func (d Decimal) round(power int, mode string) Decimal {
	keep := d.point - power
	if keep >= len(d.digits) || d.digits == "" {
		return d
	}
	kept := d.digits[:max(keep, 0)]
	if !d.roundsAway(keep, mode) {
		d.digits = strings.TrimRight(kept, "0")
		return d
	}
	kept = strings.TrimRight(kept, "9")
	if kept == "" {
		d.digits, d.point = "1", max(d.point, power)+1
		return d
	}
	last := len(kept) - 1
	d.digits = kept[:last] + string(kept[last]+1)
	return d
}

// roundToMultiple rounds to a multiple of increment units of a power of ten. The increment divides 10,000.
func (d Decimal) roundToMultiple(increment, power int, mode string) Decimal {
	if increment == 1 {
		return d.round(power, mode)
	}
	return d.times(10000/increment).scale(-4).round(power, mode).times(increment)
}

func (d Decimal) times(factor int) Decimal {
	const room = 5 // for the digits that the factor adds
	product, carry := []byte(zeros(room)+d.digits), 0
	for i, digit := range slices.Backward(product) {
		carry += int(digit-'0') * factor
		product[i], carry = byte('0'+carry%10), carry/10
	}
	significant := strings.TrimLeft(string(product), "0")
	d.point += len(significant) - len(d.digits)
	d.digits = strings.TrimRight(significant, "0")
	return d
}

// roundsAway reports whether keeping only some digits must move away from zero.
func (d Decimal) roundsAway(keep int, mode string) bool {
	if strings.HasPrefix(mode, "half") {
		if keep < 0 {
			return false
		}
		if dropped := d.digits[keep:]; dropped != "5" {
			return dropped > "5"
		}
	}
	switch mode {
	case "ceil", "halfCeil":
		return !d.negative
	case "floor", "halfFloor":
		return d.negative
	case "trunc", "halfTrunc":
		return false
	case "halfEven":
		return keep > 0 && d.digits[keep-1]%2 == 1
	}
	return true
}

// split returns the digits before and after the point, padded with zeros.
func (d Decimal) split(minWhole, minFraction int) (whole, fraction string) {
	switch {
	case d.digits == "":
	case d.point <= 0:
		fraction = zeros(-d.point) + d.digits
	case d.point >= len(d.digits):
		whole = d.digits + zeros(d.point-len(d.digits))
	default:
		whole, fraction = d.digits[:d.point], d.digits[d.point:]
	}
	return zeros(minWhole-len(whole)) + whole, fraction + zeros(minFraction-len(fraction))
}

func zeros(n int) string { return strings.Repeat("0", max(n, 0)) }
