package intl

import "strings"

// NumberFormat is an Intl.NumberFormat. It does not change once built.
type NumberFormat struct {
	locale, style                 string
	currency                      currency
	currencyDisplay, currencySign string
	unitID, unitDisplay           string
	unit                          plural // follows the number
	notation, compactDisplay      string
	grouping                      string // "" for none
	signDisplay                   string
	precision
}

// precision says which digits are shown.
type precision struct {
	minInteger                     int
	minFraction, maxFraction       int
	minSignificant, maxSignificant int
	byFraction, bySignificant      bool // with both, priority decides
	priority, mode, trailingZeros  string
}

// NewNumberFormat builds a format from options, which may be nil.
func NewNumberFormat(locale string, options Options) (*NumberFormat, error) {
	r := &reader{options: options}
	f := &NumberFormat{locale: locale}
	r.localeMatcher()
	r.choice("numberingSystem", "latn")
	f.style = r.choiceOr("style", "decimal", "percent", "currency", "unit")
	f.readCurrency(r)
	f.readUnit(r)
	f.notation = r.choiceOr("notation", "standard", "scientific", "engineering", "compact")
	f.readPrecision(r)
	f.compactDisplay = r.choiceOr("compactDisplay", "short", "long")
	f.readGrouping(r)
	f.signDisplay = r.choiceOr("signDisplay", "auto", "never", "always", "exceptZero", "negative")
	return f, r.err
}

func (f *NumberFormat) readCurrency(r *reader) {
	code, given := r.text("currency")
	if given && (len(code) != 3 || strings.ContainsFunc(code, func(c rune) bool { return c|0x20 < 'a' || c|0x20 > 'z' })) {
		r.fail(`Invalid currency code: %.40q; use three letters, such as "USD"`, code)
	}
	if f.style == "currency" && !given {
		r.failType("Currency code is required with currency style.")
	}
	if f.style == "currency" && r.err == nil {
		f.currency = findCurrency(strings.Clone(strings.ToUpper(code)))
	}
	f.currencyDisplay = r.choiceOr("currencyDisplay", "symbol", "narrowSymbol", "code", "name")
	f.currencySign = r.choiceOr("currencySign", "standard", "accounting")
}

func (f *NumberFormat) readUnit(r *reader) {
	id, given := r.text("unit")
	if !given && f.style == "unit" {
		r.failType("Unit is required with unit style.")
	}
	f.unitDisplay = r.choiceOr("unitDisplay", "short", "narrow", "long")
	if !given {
		return
	}
	var known bool
	f.unit, known = findUnit(id, f.unitDisplay)
	if !known {
		r.fail(`Invalid unit: %.40q; use a singular name such as "megabyte", "second" or "mile-per-hour"`, id)
		return
	}
	f.unitID = strings.Clone(id)
}

func (f *NumberFormat) readPrecision(r *reader) {
	f.minInteger = r.integer("minimumIntegerDigits", 1, 21, 1)
	minFraction, maxFraction := r.get("minimumFractionDigits"), r.get("maximumFractionDigits")
	minSignificant, maxSignificant := r.get("minimumSignificantDigits"), r.get("maximumSignificantDigits")
	if r.integer("roundingIncrement", 1, 5000, 1) != 1 {
		r.fail("Option roundingIncrement is not supported; round first, as in Math.round(x / 0.05) * 0.05")
	}
	f.mode = r.choiceOr("roundingMode", "halfExpand", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven")
	f.priority = r.choiceOr("roundingPriority", "auto", "morePrecision", "lessPrecision")
	f.trailingZeros = r.choiceOr("trailingZeroDisplay", "auto", "stripIfInteger")

	hasSignificant := minSignificant != nil || maxSignificant != nil
	if f.notation == "compact" && f.priority == "auto" && !hasSignificant && minFraction == nil && maxFraction == nil {
		f.byFraction, f.bySignificant, f.priority = true, true, "morePrecision"
		f.minSignificant, f.maxSignificant = 1, 2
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
		return f.currency.digits, f.currency.digits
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
	s := []Setting{{"locale", f.locale}, {"numberingSystem", "latn"}, {"style", f.style}}
	switch f.style {
	case "currency":
		s = append(s, Setting{"currency", f.currency.code}, Setting{"currencyDisplay", f.currencyDisplay}, Setting{"currencySign", f.currencySign})
	case "unit":
		s = append(s, Setting{"unit", f.unitID}, Setting{"unitDisplay", f.unitDisplay})
	}
	s = append(s, Setting{"minimumIntegerDigits", f.minInteger})
	if f.byFraction {
		s = append(s, Setting{"minimumFractionDigits", f.minFraction}, Setting{"maximumFractionDigits", f.maxFraction})
	}
	if f.bySignificant {
		s = append(s, Setting{"minimumSignificantDigits", f.minSignificant}, Setting{"maximumSignificantDigits", f.maxSignificant})
	}
	grouping := Setting{"useGrouping", f.grouping}
	if f.grouping == "" {
		grouping.Value = false
	}
	s = append(s, grouping, Setting{"notation", f.notation})
	if f.notation == "compact" {
		s = append(s, Setting{"compactDisplay", f.compactDisplay})
	}
	return append(s, Setting{"signDisplay", f.signDisplay}, Setting{"roundingIncrement", 1}, Setting{"roundingMode", f.mode},
		Setting{"roundingPriority", f.priority}, Setting{"trailingZeroDisplay", f.trailingZeros})
}
