package value

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/library/libm"
)

// maxNumberLength is room for any Number in base 10.
const maxNumberLength = 32

// NumberString is ToString for a Number.
func (r *Run) NumberString(f float64) String {
	var digits [maxNumberLength]byte
	text := r.AppendNumber(digits[:0], f)
	s, bytes := r.NewASCII(len(text))
	copy(bytes, text)
	return s
}

func (r *Run) intString(n int64) String {
	r.Step(2)
	if uint64(n) <= 9 {
		return asciiCharacters['0'+n]
	}
	var digits [maxNumberLength]byte
	text := strconv.AppendInt(digits[:0], n, 10)
	s, bytes := r.NewASCII(len(text))
	copy(bytes, text)
	return s
}

// AppendNumber appends f as ToString writes it.
func (r *Run) AppendNumber(text []byte, f float64) []byte {
	size := math.Abs(f)
	if n := int64(f); size <= MaxSafeInteger && float64(n) == f {
		r.Step(2)
		return strconv.AppendInt(text, n, 10)
	}
	r.Step(10)
	switch {
	case f != f:
		return append(text, "NaN"...)
	case math.IsInf(f, 1):
		return append(text, "Infinity"...)
	case math.IsInf(f, -1):
		return append(text, "-Infinity"...)
	case size >= 1e-6 && size < 1e21:
		return strconv.AppendFloat(text, f, 'f', -1, 64)
	}
	text = strconv.AppendFloat(text, f, 'e', -1, 64)
	if n := len(text); text[n-4] == 'e' && text[n-2] == '0' { // Go pads the exponent to two digits
		text = append(text[:n-2], text[n-1])
	}
	return text
}

// StringToNumber is ToNumber for a string.
func (r *Run) StringToNumber(s String) float64 {
	if n, ok := shortInteger(s); ok {
		return n
	}
	text := r.peek(s.View(r.TrimBounds(s, true, true)))
	if text == "" {
		return 0
	}
	if base := radixOf(text); base != 10 {
		return r.ParseDigits(text[2:], base)
	}
	if f, length := r.ParseDecimal(text); length == len(text) {
		return f
	}
	return math.NaN()
}

// shortInteger reads text that is just a few decimal digits, as most that is converted is.
func shortInteger(s String) (float64, bool) {
	const maxDigits = 15
	if !s.IsASCII() || s.Len() == 0 || s.Len() > maxDigits {
		return 0, false
	}
	n := 0
	for _, c := range s.Bytes() {
		if c-'0' > 9 {
			return 0, false
		}
		n = 10*n + int(c-'0')
	}
	return float64(n), true
}

// radixOf reads a 0x, 0o or 0b prefix.
func radixOf(text string) int {
	if len(text) > 2 && text[0] == '0' {
		switch text[1] | 0x20 {
		case 'x':
			return 16
		case 'o':
			return 8
		case 'b':
			return 2
		}
	}
	return 10
}

// DigitValue returns what c is worth as a digit, or 36 if it is none.
func DigitValue(c byte) int {
	switch {
	case c-'0' <= 9:
		return int(c - '0')
	case c|0x20-'a' < 26:
		return int(c|0x20-'a') + 10
	}
	return 36
}

// DigitPrefix returns how many bytes at the start of text are digits in base.
func DigitPrefix(text string, base int) int {
	n := 0
	for n < len(text) && DigitValue(text[n]) < base {
		n++
	}
	return n
}

// ParseDigits reads an unsigned integer. It gives NaN unless all of text is digits.
func (r *Run) ParseDigits(text string, base int) float64 {
	r.Step(1 + len(text)/2)
	if text == "" || DigitPrefix(text, base) != len(text) {
		return math.NaN()
	}
	text = strings.TrimLeft(text, "0")
	if len(text) > 1024 {
		return math.Inf(1)
	}
	if len(text) <= 12 {
		var n int64
		for i := range len(text) {
			n = n*int64(base) + int64(DigitValue(text[i]))
		}
		return float64(n)
	}
	r.Step(30 + len(text))
	n, _ := new(big.Int).SetString(text, base)
	f, _ := n.Float64()
	return f
}

// ParseInt is JavaScript's parseInt. A base of zero means 10, or 16 after "0x".
func (r *Run) ParseInt(s String, base int) float64 {
	if n, ok := shortInteger(s); ok && (base == 0 || base == 10) {
		return n
	}
	text, sign := r.numberStart(s), 1.0
	if text != "" && (text[0] == '+' || text[0] == '-') {
		if text[0] == '-' {
			sign = -1
		}
		text = text[1:]
	}
	if (base == 0 || base == 16) && len(text) > 1 && text[0] == '0' && text[1]|0x20 == 'x' {
		text, base = text[2:], 16
	}
	if base == 0 {
		base = 10
	}
	if base < 2 || base > 36 {
		return math.NaN()
	}
	return sign * r.ParseDigits(text[:DigitPrefix(text, base)], base)
}

// ParseFloat is JavaScript's parseFloat.
func (r *Run) ParseFloat(s String) float64 {
	f, _ := r.ParseDecimal(r.numberStart(s))
	return f
}

// numberStart returns s from where a number may start. Of wide text it converts only the first word.
func (r *Run) numberStart(s String) string {
	s = s.View(r.TrimBounds(s, true, false))
	if !s.IsASCII() {
		if end := slices.IndexFunc(s.Units(), func(u uint16) bool { return u <= ' ' || u > 'z' }); end >= 0 {
			s = s.View(0, end)
		}
	}
	return r.peek(s)
}

// ParseDecimal reads the longest decimal number at the start of text, as
// parseFloat does. The length is zero if there is none.
func (r *Run) ParseDecimal(text string) (f float64, length int) {
	at := 0
	if text != "" && (text[0] == '+' || text[0] == '-') {
		at++
	}
	if strings.HasPrefix(text[at:], "Infinity") {
		at += len("Infinity")
	} else {
		at = decimalEnd(text, at)
		if at == 0 {
			return math.NaN(), 0
		}
	}
	r.Step(3 + at/2)
	f, _ = strconv.ParseFloat(text[:at], 64) // out of range gives the infinity that is wanted
	r.Step(slowParseSteps(text[:at], f))
	return f, at
}

// slowParseSteps is the price of the decimal arithmetic that Go may have needed
// for text: near a tie, which takes 16 digits, or outside the normal range.
func slowParseSteps(text string, f float64) int {
	size := math.Abs(f)
	switch _, exponent := math.Frexp(f); {
	case size == 0 && DigitPrefix(strings.TrimLeft(text, "+-.0"), 10) == 0, strings.HasSuffix(text, "Infinity"):
		return 0
	case size <= 0x1p-1022 || size > math.MaxFloat64:
		return 2000
	case len(text) > 15:
		return 30 + 2*max(exponent, -exponent)
	}
	return 0
}

func decimalEnd(text string, at int) int {
	digits := DigitPrefix(text[at:], 10)
	at += digits
	if at < len(text) && text[at] == '.' {
		fraction := DigitPrefix(text[at+1:], 10)
		at, digits = at+1+fraction, digits+fraction
	}
	if digits == 0 {
		return 0
	}
	if exponent := at + 1; exponent < len(text) && text[at]|0x20 == 'e' {
		if text[exponent] == '+' || text[exponent] == '-' {
			exponent++
		}
		if digits := DigitPrefix(text[exponent:], 10); digits > 0 {
			return exponent + digits
		}
	}
	return at
}

// PowSteps is the price of Pow.
const PowSteps = 6

// Pow is the ** operator for Numbers.
func Pow(base, exponent float64) float64 { return libm.Pow(base, exponent) }
