package builtins

import (
	"math"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineIntlClass(intlClass[*intl.DateFormat]{name: "DateTimeFormat", steps: dateFormatSteps, build: constructDateFormat,
		verb: "format", length: 1, apply: dateFormatFormat, parts: formatDate})
	define("Date.prototype", value.DatePrototype,
		method("toLocaleString", 0, fixed(dateFormatSteps), dateToLocale(intl.ToLocaleString)),
		method("toLocaleDateString", 0, fixed(dateFormatSteps), dateToLocale(intl.ToLocaleDateString)),
		method("toLocaleTimeString", 0, fixed(dateFormatSteps), dateToLocale(intl.ToLocaleTimeString)),
	)
}

// dateFormatSteps pays for building a format, or for using one.
const dateFormatSteps = 100

func newDateFormat(r *value.Run, locales, options value.Value, caller intl.Caller) *intl.DateFormat {
	format, err := intl.NewDateFormat(chooseLocale(r, locales, intl.Dates), optionsForIntl(r, options), localZone(r, 0), caller)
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
		return dateFormatFormat(r, newDateFormat(r, args.At(0), args.At(1), caller), value.Args{value.Number(t)})
	}
}

func dateFormatFormat(r *value.Run, format *intl.DateFormat, args value.Args) value.Value {
	return r.NewString(formatDate(r, format, args.At(0)).String()).Value()
}

func formatDate(r *value.Run, format *intl.DateFormat, date value.Value) intl.Parts {
	if date.IsUndefined() {
		date = value.Number(r.Host.Now())
	}
	r.Step(dateFormatSteps)
	return format.Format(validTime(r, datetime.Clip(r.ToNumber(date))))
}
