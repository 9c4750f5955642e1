package builtins

import (
	"math"

	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	define("Number.prototype", value.NumberPrototype,
		method("toLocaleString", 0, fixed(numberFormatSteps), numericToLocaleString(value.TypeNumber, "Number")))
	define("BigInt.prototype", value.BigIntPrototype,
		method("toLocaleString", 0, scales(numberFormatSteps), numericToLocaleString(value.TypeBigInt, "BigInt")))
}

func defineIntlNumbers() {
	type format = intlMethod[*intl.NumberFormat]
	defineIntlClass(intlClass[*intl.NumberFormat]{name: "NumberFormat", steps: numberFormatSteps, build: newNumberFormat,
		bound: format{"format", 1, scales(2), formatNumber},
		methods: []format{
			{"formatToParts", 1, scales(2), asParts(plainParts, formatNumberToParts)},
			{"formatRange", 2, scales(2 * numberFormatSteps), asText(formatNumberRange)},
			{"formatRangeToParts", 2, scales(2 * numberFormatSteps), asParts(rangeParts, formatNumberRange)},
		}})
	defineIntlClass(intlClass[*intl.PluralRules]{name: "PluralRules", steps: numberFormatSteps, build: intlBuilder(intl.NewPluralRules),
		methods: []intlMethod[*intl.PluralRules]{
			{"select", 1, fixed(numberFormatSteps), pluralSelect},
			{"selectRange", 2, fixed(3 * numberFormatSteps), pluralSelectRange},
		}})
}

// numberFormatSteps pays for building a format, or for using one on a short number.
const numberFormatSteps = 75

var newNumberFormat = intlBuilder(intl.NewNumberFormat)

func numericToLocaleString(t value.Type, class string) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		n := thisPrimitive(r, this, t, class)
		return formatNumber(r, newNumberFormat(r, args.At(0), args.At(1)), value.Args{n})
	}
}

func formatNumber(r *value.Run, format *intl.NumberFormat, args value.Args) value.Value {
	return r.NewString(format.Format(numberToFormat(r, args.At(0)))).Value()
}

func formatNumberToParts(r *value.Run, format *intl.NumberFormat, args value.Args) intl.Parts {
	return format.FormatToParts(numberToFormat(r, args.At(0)))
}

func formatNumberRange(r *value.Run, format *intl.NumberFormat, args value.Args) intl.Parts {
	checkRangeEnds(r, args)
	start := r.ToPrimitive(args[0], value.HintNumber)
	r.Hold(start)
	end := r.ToPrimitive(args[1], value.HintNumber)
	parts, err := format.FormatRange(numberToFormat(r, start), numberToFormat(r, end))
	checkIntl(r, err)
	return parts
}

func checkRangeEnds(r *value.Run, args value.Args) {
	if args.At(0).IsUndefined() || args.At(1).IsUndefined() {
		r.ThrowTypeError("A range needs a start and an end, but one is undefined")
	}
}

// numberToFormat converts a value, and pays for writing it.
func numberToFormat(r *value.Run, v value.Value) intl.Decimal {
	const bytesPerDigit = 128 // every two or three digits make two parts, in a slice that grows
	d := toDecimal(r, r.ToPrimitive(v, value.HintNumber))
	r.Step(numberFormatSteps)
	r.Alloc(bytesPerDigit * d.WholeDigits())
	return d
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

func pluralSelect(r *value.Run, rules *intl.PluralRules, args value.Args) value.Value {
	return r.NewString(rules.Select(intl.Float(r.ToNumber(args.At(0))))).Value()
}

func pluralSelectRange(r *value.Run, rules *intl.PluralRules, args value.Args) value.Value {
	checkRangeEnds(r, args)
	category, err := rules.SelectRange(intl.Float(r.ToNumber(args[0])), intl.Float(r.ToNumber(args[1])))
	checkIntl(r, err)
	return r.NewString(category).Value()
}
