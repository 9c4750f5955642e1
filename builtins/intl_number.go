package builtins

import (
	"math"

	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineIntlClass(intlClass[*intl.NumberFormat]{name: "NumberFormat", steps: numberFormatSteps, build: newNumberFormat,
		verb: "format", length: 1, apply: numberFormatFormat, parts: formatNumber})
	define("Number.prototype", value.NumberPrototype,
		method("toLocaleString", 0, fixed(numberFormatSteps), numericToLocaleString(value.TypeNumber, "Number")))
	define("BigInt.prototype", value.BigIntPrototype,
		method("toLocaleString", 0, scales(numberFormatSteps), numericToLocaleString(value.TypeBigInt, "BigInt")))
}

// numberFormatSteps pays for building a format, or for using one on a short number.
const numberFormatSteps = 50

func newNumberFormat(r *value.Run, locales, options value.Value) *intl.NumberFormat {
	format, err := intl.NewNumberFormat(chooseLocale(r, locales, intl.Numbers), optionsForIntl(r, options))
	checkIntl(r, err)
	return format
}

func numericToLocaleString(t value.Type, class string) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		n := thisPrimitive(r, this, t, class)
		return numberFormatFormat(r, newNumberFormat(r, args.At(0), args.At(1)), value.Args{n})
	}
}

func numberFormatFormat(r *value.Run, format *intl.NumberFormat, args value.Args) value.Value {
	return r.NewString(formatNumber(r, format, args.At(0)).String()).Value()
}

func formatNumber(r *value.Run, format *intl.NumberFormat, v value.Value) intl.Parts {
	const bytesPerDigit = 64 // every three digits make two parts, in a slice that grows
	d := toDecimal(r, r.ToPrimitive(v, value.HintNumber))
	r.Step(numberFormatSteps)
	r.Alloc(bytesPerDigit * d.WholeDigits())
	return format.Format(d)
}

// toDecimal keeps every digit of a BigInt or of a decimal string.
func toDecimal(r *value.Run, v value.Value) intl.Decimal {
	if v.IsBigInt() {
		return intl.ParseDecimal(r.FormatBigInt(v.BigInt(), 10))
	}
	f := r.ToNumber(v)
	if v.IsString() && f != 0 && !math.IsInf(f, 0) && !math.IsNaN(f) {
		numeral := r.UTF8(v.Str().View(r.TrimBounds(v.Str(), true, true)))
		if _, length := r.ParseDecimal(numeral); length == len(numeral) {
			r.Step(length / 4)
			r.Alloc(2 * length)
			return intl.ParseDecimal(numeral)
		}
	}
	return intl.Float(f)
}
