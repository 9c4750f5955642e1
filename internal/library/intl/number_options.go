package intl

import (
	"cmp"
	"slices"
	"strings"
)

// NumberFormat is an Intl.NumberFormat. It does not change once built.
type NumberFormat struct {
	locale                                  resolvedLocale
	system                                  numberingSystem
	style                                   string
	currency, currencyDisplay, currencySign string
	unit, unitDisplay                       string
	notation, compactDisplay                string
	grouping                                string // "" for none
	signDisplay                             string
	precision

	// The rest follows from the options above.
	pattern        *numberPattern
	decimal, group string
	symbol         string      // of the currency
	names          pluralForms // of the unit or the currency, around the number
}

// precision says which digits are shown.
type precision struct {
	minInteger                     int
	minFraction, maxFraction       int
	minSignificant, maxSignificant int
	increment                      int
	byFraction, bySignificant      bool // with both, priority decides
	priority, mode, trailingZeros  string
}

// plainNumberFormat is the format with no options.
func plainNumberFormat(locale resolvedLocale, system numberingSystem) NumberFormat {
	return NumberFormat{
		locale: locale, system: system, style: "decimal", notation: "standard", grouping: "auto", signDisplay: "auto",
		precision: precision{minInteger: 1, maxFraction: 3, increment: 1, byFraction: true, mode: "halfExpand"},
		pattern:   &system.patterns[decimalPattern], decimal: system.decimal, group: system.group,
	}
}

// NewNumberFormat builds a format from options, which may be nil.
func NewNumberFormat(locale Locale, options Options) (*NumberFormat, error) {
	if options == nil && locale.keywords == nil {
		return locale.usualNumberFormat(), nil
	}
	return readNumberFormat(locale, options)
}

func readNumberFormat(locale Locale, options Options) (*NumberFormat, error) {
	r := &reader{options: options}
	r.localeMatcher()
	resolved := resolvedLocale{Locale: locale}
	system := resolved.chooseSystem(r, r.readSystem())
	f := new(plainNumberFormat(resolved, system))
	f.style = r.choiceOr("style", "decimal", "percent", "currency", "unit")
	f.readCurrency(r)
	f.readUnit(r)
	f.readNotation(r)
	f.compactDisplay = r.choiceOr("compactDisplay", "short", "long")
	f.readGrouping(r)
	f.signDisplay = r.choiceOr("signDisplay", "auto", "never", "always", "exceptZero", "negative")
	f.choosePattern(r)
	return f, r.err
}

func (f *NumberFormat) readCurrency(r *reader) {
	if code, given := r.text("currency"); given {
		f.currency = r.code("currency", code)
	} else if f.style == "currency" {
		r.failType("Currency code is required with currency style.")
	}
	f.currencyDisplay = r.choiceOr("currencyDisplay", "symbol", "narrowSymbol", "code", "name")
	f.currencySign = r.choiceOr("currencySign", "standard", "accounting")
}

func (f *NumberFormat) readUnit(r *reader) {
	id, given := r.text("unit")
	if !given && f.style == "unit" {
		r.failType("Unit is required with unit style.")
	}
	f.unit = strings.Clone(id)
	f.unitDisplay = r.choiceOr("unitDisplay", "short", "narrow", "long")
	if !given {
		return
	}
	names, known := f.locale.unitForms(f.unit, f.unitDisplay)
	if !known {
		r.fail(`Invalid unit: %.40q; use a singular name such as "megabyte", "second" or "mile-per-hour"`, f.unit)
	}
	if f.style == "unit" {
		f.names = names
	}
}

func (f *NumberFormat) hasSymbol() bool { return f.style == "currency" && f.currencyDisplay != "name" }

func (f *NumberFormat) choosePattern(r *reader) {
	isPercent := f.style == "percent" || f.style == "unit" && f.unit == "percent" && f.unitDisplay != "long"
	switch {
	case f.style == "currency":
		f.chooseCurrencyPattern(r)
	case isPercent && f.notation != "compact":
		f.pattern, f.names = &f.system.patterns[percentPattern], ""
	case f.style == "percent":
		f.names, _ = f.locale.unitForms("percent", "short")
	}
}

func (f *NumberFormat) chooseCurrencyPattern(r *reader) {
	record := f.locale.Get("currency", f.currency)
	f.symbol = currencySymbol(record, f.currency, f.currencyDisplay)
	// A few currencies have a pattern and separators of their own in some locales.
	if record.At(2) == "" {
		record = f.locale.localCurrency()
	}
	f.decimal = cmp.Or(record.At(3), f.system.currencyDecimal, f.decimal)
	f.group = cmp.Or(record.At(4), f.system.currencyGroup, f.group)
	switch {
	case !f.hasSymbol():
		var known bool
		f.names, known = f.locale.currencyForms(f.currency)
		if !known {
			r.fail(`The currency %s has a name only in English and in the languages of its countries; use currencyDisplay "code"`, f.currency)
		}
	case record.At(2) != "":
		f.pattern = new(parseNumberPattern(record.At(2)))
	case f.currencySign == "accounting" && f.signDisplay != "never":
		f.pattern = &f.system.patterns[accountingPattern]
	default:
		f.pattern = &f.system.patterns[currencyPattern]
	}
}

func (f *NumberFormat) readNotation(r *reader) {
	f.notation = r.choiceOr("notation", "standard", "scientific", "engineering", "compact")
	f.readPrecision(r)
	if f.increment == 1 {
		return
	}
	switch {
	case !slices.Contains([]int{2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000}, f.increment):
		r.fail("roundingIncrement value is out of range: it must be 1, 2, 5 or 25 times a power of ten")
	case f.bySignificant:
		r.failType("roundingIncrement cannot be combined with significant digits")
	case f.minFraction != f.maxFraction:
		r.fail("With roundingIncrement, minimumFractionDigits and maximumFractionDigits must be equal")
	}
}

func (f *NumberFormat) readPrecision(r *reader) {
	f.minInteger = r.integer("minimumIntegerDigits", 1, 21, 1)
	minFraction, maxFraction := r.get("minimumFractionDigits"), r.get("maximumFractionDigits")
	minSignificant, maxSignificant := r.get("minimumSignificantDigits"), r.get("maximumSignificantDigits")
	f.increment = r.integer("roundingIncrement", 1, 5000, 1)
	f.mode = r.choiceOr("roundingMode", "halfExpand", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven")
	f.priority = r.choiceOr("roundingPriority", "auto", "morePrecision", "lessPrecision")
	f.trailingZeros = r.choiceOr("trailingZeroDisplay", "auto", "stripIfInteger")

	hasSignificant := minSignificant != nil || maxSignificant != nil
	if f.notation == "compact" && f.priority == "auto" && !hasSignificant && minFraction == nil && maxFraction == nil {
		f.byFraction, f.bySignificant, f.priority = true, true, "morePrecision"
		f.minSignificant, f.maxSignificant, f.maxFraction = 1, 2, 0
		return
	}
	f.bySignificant = hasSignificant || f.priority != "auto"
	if f.bySignificant {
		f.minSignificant = r.toInteger("minimumSignificantDigits", minSignificant, 1, 21, 1)
		f.maxSignificant = r.toInteger("maximumSignificantDigits", maxSignificant, f.minSignificant, 21, 21)
	}
	f.byFraction = !hasSignificant || f.priority != "auto"
	if f.byFraction {
		usualMin, usualMax := f.usualFractionDigits()
		if f.increment != 1 {
			usualMax = usualMin
		}
		low := r.toInteger("minimumFractionDigits", minFraction, 0, 100, -1)
		f.maxFraction = r.toInteger("maximumFractionDigits", maxFraction, max(low, 0), 100, max(low, usualMax))
		f.minFraction = low
		if low < 0 {
			f.minFraction = min(usualMin, f.maxFraction)
		}
	}
}

func (f *NumberFormat) usualFractionDigits() (low, high int) {
	switch {
	case f.style == "currency" && f.notation == "standard":
		digits := currencyDigits(f.currency)
		return digits, digits
	case f.style == "percent":
		return 0, 0
	}
	return 0, 3
}

func (f *NumberFormat) readGrouping(r *reader) {
	f.grouping = "auto"
	if f.notation == "compact" {
		f.grouping = "min2"
	}
	switch option := r.get("useGrouping"); {
	case option == nil:
	case !option.ToBoolean():
		f.grouping = ""
	case option.IsBoolean():
		f.grouping = "always"
	default:
		if text := option.ToString(); text != "true" && text != "false" {
			f.grouping = r.oneOf("useGrouping", text, []string{"min2", "auto", "always"})
		}
	}
}

// Resolved returns the entries of resolvedOptions.
func (f *NumberFormat) Resolved() []Setting {
	s := []Setting{f.locale.setting(), {"numberingSystem", f.system.name}, {"style", f.style}}
	switch f.style {
	case "currency":
		s = append(s, Setting{"currency", f.currency}, Setting{"currencyDisplay", f.currencyDisplay}, Setting{"currencySign", f.currencySign})
	case "unit":
		s = append(s, Setting{"unit", f.unit}, Setting{"unitDisplay", f.unitDisplay})
	}
	grouping := Setting{"useGrouping", f.grouping}
	if f.grouping == "" {
		grouping.Value = false
	}
	s = append(append(s, f.digitSettings()...), grouping, Setting{"notation", f.notation})
	if f.notation == "compact" {
		s = append(s, Setting{"compactDisplay", f.compactDisplay})
	}
	return append(append(s, Setting{"signDisplay", f.signDisplay}), f.roundingSettings()...)
}

func (p *precision) digitSettings() []Setting {
	s := []Setting{{"minimumIntegerDigits", p.minInteger}}
	if p.byFraction {
		s = append(s, Setting{"minimumFractionDigits", p.minFraction}, Setting{"maximumFractionDigits", p.maxFraction})
	}
	if p.bySignificant {
		s = append(s, Setting{"minimumSignificantDigits", p.minSignificant}, Setting{"maximumSignificantDigits", p.maxSignificant})
	}
	return s
}

func (p *precision) roundingSettings() []Setting {
	return []Setting{{"roundingIncrement", p.increment}, {"roundingMode", p.mode}, {"roundingPriority", p.priority}, {"trailingZeroDisplay", p.trailingZeros}}
}
