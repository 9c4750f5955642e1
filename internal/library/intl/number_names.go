package intl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/library/intl/cldr"
)

// leftOut stands in the data for a rare name that only English keeps.
const leftOut = "?"

func currencyDigits(code string) int {
	return int(cmp.Or(cldr.Shared().Get("fractions", code), "2")[0] - '0')
}

// currencySymbol returns what stands for a currency. An unknown code stands for itself.
func currencySymbol(record cldr.Record, code, display string) string {
	switch display {
	case "symbol":
		return cmp.Or(record.At(0), code)
	case "narrowSymbol":
		return cmp.Or(record.At(1), record.At(0), code)
	}
	return code
}

// currencyForms returns patterns such as "{0} euros".
func (l *localeData) currencyForms(code string) (pluralForms, bool) {
	record := l.Get("currencyName", code)
	names := pluralForms(cmp.Or(record.At(1), record.At(0), code))
	patterns := pluralForms(l.Get("currencyName", "pattern"))
	return eachForm(func(c pluralCategory) string { return fill(patterns.pick(c), "{0}", names.pick(c)) }), names != leftOut
}

// unitForms returns patterns such as "{0} km", for a unit or for one unit per another.
func (l *localeData) unitForms(id, width string) (pluralForms, bool) {
	if record := l.Get("unit", id+"/"+width); record != "" {
		return pluralForms(record.At(0)), true
	}
	numerator, denominator, _ := strings.Cut(id, "-per-")
	top, bottom := l.Get("unit", numerator+"/"+width), l.Get("unit", denominator+"/"+width)
	if top.At(1) == "" || bottom.At(1) == "" || numerator == "percent" {
		return "", false
	}
	forms, per := pluralForms(top.At(0)), bottom.At(1)
	return eachForm(func(c pluralCategory) string { return fill(per, forms.pick(c), "") }), true
}

func eachForm(form func(pluralCategory) string) pluralForms {
	var forms [len(pluralNames)]string
	for c := range forms {
		forms[c] = form(pluralCategory(c))
	}
	return pluralForms(strings.Join(forms[:], "|"))
}

func units() (ids []string) {
	for _, key := range cldr.Keys("unit") {
		if id, isLong := strings.CutSuffix(key, "/long"); isLong && !strings.Contains(id, "-per-") {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
