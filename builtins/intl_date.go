package builtins

import (
	"math"
	"strings"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	define("Date.prototype", value.DatePrototype,
		method("toLocaleString", 0, fixed(dateFormatSteps), dateToLocale(intl.ToLocaleString)),
		method("toLocaleDateString", 0, fixed(dateFormatSteps), dateToLocale(intl.ToLocaleDateString)),
		method("toLocaleTimeString", 0, fixed(dateFormatSteps), dateToLocale(intl.ToLocaleTimeString)),
	)
}

func defineIntlDates() {
	type dates = intlMethod[*intl.DateFormat]
	defineIntlClass(intlClass[*intl.DateFormat]{name: "DateTimeFormat", steps: dateFormatSteps, build: constructDateFormat,
		bound: dates{"format", 1, scales(2), formatDate},
		methods: []dates{
			{"formatToParts", 1, scales(2), asParts(plainParts, formatDateToParts)},
			{"formatRange", 2, fixed(dateRangeSteps), asText(formatDateRange)},
			{"formatRangeToParts", 2, fixed(dateRangeSteps), asParts(rangeParts, formatDateRange)},
		}})
	defineIntlClass(intlClass[*intl.RelativeTimeFormat]{name: "RelativeTimeFormat", steps: numberFormatSteps, build: intlBuilder(intl.NewRelativeTimeFormat),
		methods: []intlMethod[*intl.RelativeTimeFormat]{
			{"format", 2, fixed(numberFormatSteps), asText(formatRelativeTime)},
			{"formatToParts", 2, fixed(numberFormatSteps), asParts(unitParts, formatRelativeTime)},
		}})
	defineIntlClass(intlClass[*intl.DurationFormat]{name: "DurationFormat", steps: numberFormatSteps, build: intlBuilder(intl.NewDurationFormat),
		methods: []intlMethod[*intl.DurationFormat]{
			{"format", 1, fixed(3 * numberFormatSteps), asText(formatDuration)},
			{"formatToParts", 1, fixed(3 * numberFormatSteps), asParts(unitParts, formatDuration)},
		}})
}

const (
	// dateFormatSteps pays for building a format.
	dateFormatSteps = 200
	// dateRangeSteps pays for finding the pattern of a range.
	dateRangeSteps = 3 * dateFormatSteps
)

func newDateFormat(r *value.Run, locales, options value.Value, caller intl.Caller) *intl.DateFormat {
	format, err := intl.NewDateFormat(chooseLocale(r, locales), optionsForIntl(r, options), localZone(r, 0), caller)
	checkIntl(r, err)
	return format
}

func constructDateFormat(r *value.Run, locales, options value.Value) *intl.DateFormat {
	return newDateFormat(r, locales, options, intl.Constructor)
}

func dateToLocale(caller intl.Caller) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		t := thisDate(r, this).Time
		if math.IsNaN(t) {
			return invalidDate
		}
		return formatDate(r, newDateFormat(r, args.At(0), args.At(1), caller), value.Args{value.Number(t)})
	}
}

func formatDate(r *value.Run, format *intl.DateFormat, args value.Args) value.Value {
	text, err := format.Format(timeToFormat(r, format, args.At(0)))
	checkIntl(r, err)
	return r.NewString(text).Value()
}

func formatDateToParts(r *value.Run, format *intl.DateFormat, args value.Args) intl.Parts {
	parts, err := format.FormatToParts(timeToFormat(r, format, args.At(0)))
	checkIntl(r, err)
	return parts
}

func formatDateRange(r *value.Run, format *intl.DateFormat, args value.Args) intl.Parts {
	checkRangeEnds(r, args)
	parts, err := format.FormatRange(timeToFormat(r, format, args[0]), timeToFormat(r, format, args[1]))
	checkIntl(r, err)
	return parts
}

// timeToFormat converts a date, or takes the present, and pays for writing it.
func timeToFormat(r *value.Run, format *intl.DateFormat, date value.Value) int64 {
	const fieldSteps, zoneNameSteps = 80, 300
	if date.IsUndefined() {
		date = value.Number(r.Host.Now())
	}
	r.Step(fieldSteps)
	if format.NamesZone() {
		r.Step(zoneNameSteps)
	}
	return validTime(r, datetime.Clip(r.ToNumber(date)))
}

func formatRelativeTime(r *value.Run, format *intl.RelativeTimeFormat, args value.Args) intl.Parts {
	count := r.ToNumber(args.At(0))
	numberToFormat(r, value.Number(count))
	parts, err := format.Format(count, intlWord(r, args.At(1)))
	checkIntl(r, err)
	return parts
}

func formatDuration(r *value.Run, format *intl.DurationFormat, args value.Args) intl.Parts {
	var duration intl.Duration
	isEmpty := true
	if v := args.At(0); v.IsObject() {
		for i, unit := range intl.DurationUnits {
			if count := optionsForIntl(r, v).Get(unit); count != nil {
				r.Step(3 * numberFormatSteps)
				duration[i], isEmpty = count.ToNumber(), false
			}
		}
	}
	if isEmpty {
		r.ThrowTypeError("A duration is an object with some of these: %s", strings.Join(intl.DurationUnits[:], ", "))
	}
	parts, err := format.Format(duration)
	checkIntl(r, err)
	return parts
}
