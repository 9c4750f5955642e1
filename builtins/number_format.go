package builtins

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/codemode/codemode/interp/value"
)

const maxFormatDigits = 100

func checkDigits(r *value.Run, digits, least float64, what string) {
	if digits < least || digits > maxFormatDigits {
		r.ThrowRangeError("%s must be between %v and %d", what, least, maxFormatDigits)
	}
}

// signedText returns text, with a minus sign if x is negative.
func signedText(r *value.Run, x float64, text []byte) value.Value {
	if x < 0 {
		text = slices.Insert(text, 0, '-')
	}
	s, bytes := r.NewASCII(len(text))
	copy(bytes, text)
	return s.Value()
}

func numberToFixed(r *value.Run, this value.Value, args value.Args) value.Value {
	x, decimals := numberValueOf(r, this, nil).Float(), r.ToInteger(args.At(0))
	checkDigits(r, decimals, 0, "toFixed() digits argument")
	if !(math.Abs(x) < 1e21) {
		return r.NumberString(x).Value()
	}
	digits := appendScaled(r, make([]byte, 0, 32), math.Abs(x), int(decimals))
	return signedText(r, x, placePoint(digits, int(decimals)))
}

func numberToExponential(r *value.Run, this value.Value, args value.Args) value.Value {
	x, decimals := numberValueOf(r, this, nil).Float(), r.ToInteger(args.At(0))
	if !isFiniteNumber(x) {
		return r.NumberString(x).Value()
	}
	checkDigits(r, decimals, 0, "toExponential() argument")
	if args.At(0).IsUndefined() {
		r.Step(10)
		text := strconv.AppendFloat(nil, math.Abs(x), 'e', -1, 64)
		e := slices.Index(text, 'e')
		exponent, _ := strconv.Atoi(string(text[e+1:]))
		return signedText(r, x, appendExponent(text[:e], exponent))
	}
	digits, exponent := significantDigits(r, math.Abs(x), int(decimals)+1)
	return signedText(r, x, appendExponent(placePoint(digits, int(decimals)), exponent))
}

func numberToPrecision(r *value.Run, this value.Value, args value.Args) value.Value {
	x, precision := numberValueOf(r, this, nil).Float(), r.ToInteger(args.At(0))
	if args.At(0).IsUndefined() || !isFiniteNumber(x) {
		return r.NumberString(x).Value()
	}
	checkDigits(r, precision, 1, "toPrecision() argument")
	digits, exponent := significantDigits(r, math.Abs(x), int(precision))
	if exponent < -6 || exponent >= len(digits) {
		return signedText(r, x, appendExponent(placePoint(digits, len(digits)-1), exponent))
	}
	return signedText(r, x, placePoint(digits, len(digits)-1-exponent))
}

// placePoint puts a point before the last few digits, with zeros in front as needed.
func placePoint(digits []byte, decimals int) []byte {
	if decimals == 0 {
		return digits
	}
	for len(digits) <= decimals {
		digits = slices.Insert(digits, 0, '0')
	}
	digits = append(digits, '.')
	for i := len(digits) - 1; i >= len(digits)-decimals; i-- {
		digits[i], digits[i-1] = digits[i-1], digits[i]
	}
	return digits
}

func appendExponent(text []byte, exponent int) []byte {
	text = append(text, 'e')
	if exponent >= 0 {
		text = append(text, '+')
	}
	return strconv.AppendInt(text, int64(exponent), 10)
}

// significantDigits rounds x to count digits, and gives the power of ten of the first.
func significantDigits(r *value.Run, x float64, count int) (digits []byte, exponent int) {
	r.Step(count / 4)
	if x == 0 {
		return slices.Repeat([]byte{'0'}, count), 0
	}
	digits = make([]byte, 0, count+8)
	// The estimate is never too high, and at most two too low.
	for exponent = int(math.Floor(float64(math.Ilogb(x)) * (math.Ln2 / math.Ln10))); ; exponent++ {
		digits = appendScaled(r, digits[:0], x, count-1-exponent)
		if len(digits) == count {
			return digits, exponent
		}
	}
}

// appendScaled appends the integer nearest to x * 10**power. A half goes up,
// where strconv would take it to even.
func appendScaled(r *value.Run, text []byte, x float64, power int) []byte {
	mantissa, shift := splitMantissa(x)
	if power >= 0 && power < 20 && shift > 1 && x*math.Pow10(power) < 1<<62 {
		high, low := bits.Mul64(mantissa, uint64(math.Pow10(power)))
		var halves uint64
		shift--
		if shift < 64 {
			halves = high<<(64-shift) | low>>shift
		} else {
			halves = high >> (shift - 64)
		}
		return strconv.AppendUint(text, (halves+1)/2, 10)
	}
	if power < 0 && power > -19 && x < 1<<62 { // a half is then a whole number, so the fraction cannot matter
		unit := uint64(math.Pow10(-power))
		return strconv.AppendUint(text, (uint64(x)+unit/2)/unit, 10)
	}
	r.Step(100 + 2*max(power, -power))
	above, below := new(big.Int).SetUint64(mantissa), big.NewInt(1)
	if scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(power, -power))), nil); power < 0 {
		below = scale
	} else {
		above.Mul(above, scale)
	}
	above.Lsh(above, uint(max(-shift, 0)+1))
	below.Lsh(below, uint(max(shift, 0)))
	halves := above.Quo(above, below)
	return halves.Rsh(halves.Add(halves, big.NewInt(1)), 1).Append(text, 10)
}

// splitMantissa returns x, which is finite and not negative, as mantissa / 2**shift.
func splitMantissa(x float64) (mantissa uint64, shift int) {
	const fractionBits, bias = 52, 1023
	bits := math.Float64bits(x)
	mantissa, exponent := bits&(1<<fractionBits-1), int(bits>>fractionBits)
	if exponent > 0 {
		mantissa |= 1 << fractionBits
	}
	return mantissa, fractionBits + bias - max(exponent, 1)
}

// radixArgument reads the argument of toString.
func radixArgument(r *value.Run, v value.Value) int {
	if v.IsUndefined() {
		return 10
	}
	radix := r.ToInteger(v)
	if radix < 2 || radix > 36 {
		r.ThrowRangeError("toString() radix argument must be between 2 and 36")
	}
	return int(radix)
}

func numberToString(r *value.Run, this value.Value, args value.Args) value.Value {
	n, radix := numberValueOf(r, this, nil), radixArgument(r, args.At(0))
	x := n.Float()
	if radix == 10 || !isFiniteNumber(x) {
		return r.ToString(n).Value()
	}
	if n.IsInt() {
		text := strconv.AppendInt(make([]byte, 0, 64), n.Int(), radix)
		r.Step(2 + len(text)/4)
		return signedText(r, 0, text)
	}
	size := math.Abs(x)
	whole := math.Floor(size)
	fraction, carry := fractionDigits(make([]byte, 0, 64), size, radix)
	if carry {
		whole++
	}
	// As in V8, the digits of a large number that lie below its precision are zeros.
	zeros := 0
	for ; whole/float64(radix) >= 1<<53; zeros++ {
		whole /= float64(radix)
	}
	text := make([]byte, 0, 72)
	if whole >= 1<<53 {
		last := math.Mod(whole, float64(radix))
		text = strconv.AppendInt(text, int64((whole-last)/float64(radix)), radix)
		whole = last
	}
	text = strconv.AppendInt(text, int64(whole), radix)
	for range zeros {
		text = append(text, '0')
	}
	if len(fraction) > 0 {
		text = append(text, '.')
	}
	for _, digit := range fraction {
		text = append(text, "0123456789abcdefghijklmnopqrstuvwxyz"[digit])
	}
	r.Step(2 + len(text)/2 + len(fraction) + zeros)
	return signedText(r, x, text)
}

// fractionDigits gives as many digits of the fraction of x as tell x from its
// neighbors, and reports whether rounding them carries into the whole part.
func fractionDigits(room []byte, x float64, radix int) (digits []byte, carry bool) {
	digits, rest := room, x-math.Floor(x)
	if rest == 0 {
		return nil, false
	}
	slack := max((math.Nextafter(x, math.Inf(1))-x)/2, math.SmallestNonzeroFloat64)
	for rest >= slack {
		rest, slack = rest*float64(radix), slack*float64(radix)
		whole := math.Floor(rest)
		digit := byte(whole)
		digits, rest = append(digits, digit), rest-whole
		if rest+slack > 1 && (rest > 0.5 || rest == 0.5 && digit&1 != 0) {
			for len(digits) > 0 && int(digits[len(digits)-1]) == radix-1 {
				digits = digits[:len(digits)-1]
			}
			if len(digits) == 0 {
				return nil, true
			}
			digits[len(digits)-1]++
			break
		}
	}
	return digits, false
}
