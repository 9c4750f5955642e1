package intl

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
)

// DurationUnits names the fields of a Duration.
var DurationUnits = [...]string{"years", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds"}

// Duration is a length of time, as a count of each unit.
type Duration [len(DurationUnits)]float64

// Places in a Duration.
const (
	hours = 4 + iota
	minutes
	seconds
)

// fractional is the style of a unit that shows as decimals of a larger one.
const fractional = "fractional"

// DurationFormat is an Intl.DurationFormat. It does not change once built.
type DurationFormat struct {
	locale         resolvedLocale
	system         numberingSystem
	style          string
	units          [len(DurationUnits)]durationUnit
	fractionDigits int // -1 for as many as there are
}

type durationUnit struct{ style, display string }

func (u durationUnit) isOnClock() bool { return u.style == numeric || u.style == twoDigit }

// NewDurationFormat builds a format from options, which may be nil.
func NewDurationFormat(locale Locale, options Options) (*DurationFormat, error) {
	r := &reader{options: options}
	f := &DurationFormat{locale: resolvedLocale{Locale: locale}}
	r.localeMatcher()
	f.system = f.locale.chooseSystem(r, r.readSystem())
	f.style = r.choiceOr("style", "short", "long", "narrow", "digital")
	var previous durationUnit
	for i := range f.units {
		f.units[i] = f.readUnit(r, i, previous)
		previous = f.units[i]
	}
	f.fractionDigits = r.integer("fractionalDigits", 0, 9, -1)
	return f, r.err
}

var (
	durationStyles   = []string{"long", "short", "narrow", numeric, twoDigit}
	durationDisplays = [...]string{"yearsDisplay", "monthsDisplay", "weeksDisplay", "daysDisplay", "hoursDisplay", "minutesDisplay",
		"secondsDisplay", "millisecondsDisplay", "microsecondsDisplay", "nanosecondsDisplay"}
)

func (f *DurationFormat) readUnit(r *reader, i int, previous durationUnit) durationUnit {
	name, allowed := DurationUnits[i], durationStyles
	if i < hours {
		allowed = allowed[:3]
	} else if i > seconds {
		allowed = allowed[:4]
	}
	followsNumber := previous.isOnClock() || previous.style == fractional
	u := durationUnit{r.choice(name, allowed...), "always"}
	switch {
	case u.style != "":
	case followsNumber, f.style == "digital" && i >= hours:
		u.style = numeric
	case f.style == "digital":
		u = durationUnit{"short", "auto"}
	default:
		u = durationUnit{f.style, "auto"}
	}
	if u.style == numeric && i > seconds {
		u = durationUnit{fractional, "auto"}
	} else if u.isOnClock() && previous.isOnClock() {
		u.style = twoDigit
	}
	u.display = cmp.Or(r.choice(durationDisplays[i], "auto", "always"), u.display)
	if followsNumber && !u.isOnClock() && u.style != fractional || u.style == fractional && u.display == "always" {
		r.fail("The options for %s do not fit those before them: after a numeric unit, the smaller ones are numeric too", name)
	}
	return u
}

func (d *Duration) check() error {
	if slices.Min(d[:]) < 0 && slices.Max(d[:]) > 0 {
		return rangeError("The fields of a duration must all have the same sign")
	}
	for i, count := range d {
		if count != math.Trunc(count) || math.Abs(count) >= 1<<63 {
			return rangeError("The fields of a duration must be whole numbers, but %s is %v", DurationUnits[i], count)
		}
	}
	return nil
}

// count returns a unit's number without its sign, with the units that show as its decimals.
func (f *DurationFormat) count(d *Duration, unit int) (count Decimal, hasFraction bool) {
	if unit+1 == len(d) || f.units[unit+1].style != fractional {
		return Float(math.Abs(d[unit])), false
	}
	total := new(big.Int)
	for _, n := range d[unit:] {
		total.Add(total.Mul(total, big.NewInt(1000)), big.NewInt(int64(math.Abs(n))))
	}
	return ParseDecimal(total.String()).scale(-3 * (len(d) - 1 - unit)), true
}

// Format writes a duration. The note of each part of a number is its unit.
func (f *DurationFormat) Format(d Duration) (Parts, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	var items []Parts
	isClockShown := false
	for i, u := range f.units {
		count, hasFraction := f.count(&d, i)
		if u.style != fractional && (f.isShown(&d, i) || i == minutes && isClockShown && f.isShown(&d, seconds)) {
			count.negative = items == nil && slices.Min(d[:]) < 0
			parts := f.formatUnit(i, count, hasFraction)
			if isClockShown {
				last := &items[len(items)-1]
				*last = append(last.add(literal, f.system.timeSeparator), parts...)
			} else {
				items = append(items, parts)
			}
			isClockShown = u.isOnClock()
		}
	}
	var parts Parts
	newListFormat(f.locale.Locale, "unit", strings.Replace(f.style, "digital", "short", 1)).Join(len(items),
		func(i int) string { return items[i].String() },
		func(text string) { parts = parts.add(literal, text) },
		func(i int) { parts = append(parts, items[i]...) })
	return parts, nil
}

func (f *DurationFormat) isShown(d *Duration, unit int) bool {
	count, _ := f.count(d, unit)
	return !count.isZero() || f.units[unit].display == "always"
}

func (f *DurationFormat) formatUnit(i int, count Decimal, hasFraction bool) Parts {
	number, unit := plainNumberFormat(f.locale, f.system), strings.TrimSuffix(DurationUnits[i], "s")
	if hasFraction {
		number.mode, number.maxFraction = "trunc", 9
		if f.fractionDigits >= 0 {
			number.minFraction, number.maxFraction = f.fractionDigits, f.fractionDigits
		}
	}
	switch style := f.units[i].style; style {
	case twoDigit:
		number.minInteger, number.grouping = 2, ""
	case numeric:
		number.grouping = ""
	default:
		number.names, _ = f.locale.unitForms(unit, style)
	}
	return number.FormatToParts(count).note(unit)
}

// Resolved returns the entries of resolvedOptions.
func (f *DurationFormat) Resolved() []Setting {
	s := []Setting{f.locale.setting(), {"numberingSystem", f.system.name}, {"style", f.style}}
	for i, u := range f.units {
		s = append(s, Setting{DurationUnits[i], strings.Replace(u.style, fractional, numeric, 1)}, Setting{durationDisplays[i], u.display})
	}
	if f.fractionDigits >= 0 {
		s = append(s, Setting{"fractionalDigits", f.fractionDigits})
	}
	return s
}
