package intl

import (
	"math"
	"strings"
)

// RelativeTimeFormat is an Intl.RelativeTimeFormat. It does not change once built.
type RelativeTimeFormat struct {
	number         NumberFormat
	style, numeric string
}

// NewRelativeTimeFormat builds a format from options, which may be nil.
func NewRelativeTimeFormat(locale Locale, options Options) (*RelativeTimeFormat, error) {
	r := &reader{options: options}
	r.localeMatcher()
	resolved := resolvedLocale{Locale: locale}
	system := resolved.chooseSystem(r, r.readSystem())
	f := &RelativeTimeFormat{number: plainNumberFormat(resolved, system)}
	f.number.mode = "halfEven"
	f.style = r.choiceOr("style", "long", "short", "narrow")
	f.numeric = r.choiceOr("numeric", "always", "auto")
	return f, r.err
}

var relativeUnits = []string{"year", "quarter", "month", "week", "day", "hour", "minute", "second"}

// Format writes a time that is so many units from now. The note of each part of the number is the unit.
func (f *RelativeTimeFormat) Format(count float64, unit string) (Parts, error) {
	var r reader
	if math.IsNaN(count) || math.IsInf(count, 0) {
		r.fail("A relative time needs a finite number, not %v", count)
	}
	unit = r.oneOf("unit", strings.TrimSuffix(unit, "s"), relativeUnits)
	if r.err != nil {
		return nil, r.err
	}
	// The fields are the forms for the future and for the past, then the words for -2 to 2.
	record := f.number.locale.Get("phrase", "relative/"+unit+"/"+f.style)
	if whole := math.Round(count); f.numeric == "auto" && math.Abs(whole) <= 2 && math.Abs(count-whole) < 0.005 {
		if word := record.At(4 + int(whole)); word != "" {
			return Parts{}.add(literal, word), nil
		}
	}
	forms := pluralForms(record.At(0))
	if math.Signbit(count) {
		forms = pluralForms(record.At(1))
	}
	n := f.number.round(Float(math.Abs(count)))
	pattern := forms.pick(f.number.locale.pluralRules("cardinal").category(n))
	return surround(f.number.appendBody(make(Parts, 0, 4), n).note(unit), pattern, literal), nil
}

// Resolved returns the entries of resolvedOptions.
func (f *RelativeTimeFormat) Resolved() []Setting {
	return []Setting{f.number.locale.setting(), {"style", f.style}, {"numeric", f.numeric}, {"numberingSystem", f.number.system.name}}
}
