package intl

import (
	"cmp"

	"github.com/codemode/codemode/internal/library/datetime"
)

// DateFormat is an Intl.DateTimeFormat. It does not change once built.
type DateFormat struct {
	locale               string
	zone                 datetime.Zone
	hourCycle            string
	dateStyle, timeStyle string
	components
}

// components holds the width of each field that is shown, and "" for the rest.
type components struct {
	weekday, era, year, month, day  string
	dayPeriod, hour, minute, second string
	fractionDigits                  int
	zoneName                        string
}

func (c *components) hasDate() bool { return cmp.Or(c.weekday, c.year, c.month, c.day) != "" }

func (c *components) hasTime() bool {
	return cmp.Or(c.dayPeriod, c.hour, c.minute, c.second) != "" || c.fractionDigits > 0
}

// Caller is who asks for a DateFormat, which decides what it shows by default.
type Caller int

// The callers of NewDateFormat.
const (
	Constructor Caller = iota
	ToLocaleString
	ToLocaleDateString
	ToLocaleTimeString
)

const (
	numeric  = "numeric"
	twoDigit = "2-digit"
)

// NewDateFormat builds a format from options, which may be nil. The zone is
// used unless they name another.
func NewDateFormat(locale string, options Options, zone datetime.Zone, caller Caller) (*DateFormat, error) {
	r := &reader{options: options}
	f := &DateFormat{locale: locale, zone: zone}
	r.localeMatcher()
	r.choice("calendar", "gregory")
	r.choice("numberingSystem", "latn")
	f.readHourCycle(r)
	if id, given := r.text("timeZone"); given {
		f.zone, given = datetime.LoadZone(id)
		if !given {
			r.fail(`Invalid time zone specified: %.60q; use an IANA name such as "America/New_York", or "UTC"`, id)
		}
	}
	f.readComponents(r)
	r.choice("formatMatcher", "best fit", "basic")
	f.dateStyle = r.choice("dateStyle", "full", "long", "medium", "short")
	f.timeStyle = r.choice("timeStyle", "full", "long", "medium", "short")
	if f.hasStyle() {
		f.applyStyles(r, caller)
	} else {
		f.applyDefaults(caller)
		f.checkCombination(r)
	}
	f.settleWidths()
	return f, r.err
}

func (f *DateFormat) hasStyle() bool { return f.dateStyle != "" || f.timeStyle != "" }

func (f *DateFormat) isTwelveHour() bool { return f.hourCycle == "h12" || f.hourCycle == "h11" }

func (f *DateFormat) readHourCycle(r *reader) {
	hour12 := r.get("hour12")
	f.hourCycle = r.choiceOr("hourCycle", "h12", "h11", "h23", "h24")
	if hour12 != nil {
		f.hourCycle = "h23"
		if hour12.ToBoolean() {
			f.hourCycle = "h12"
		}
	}
}

func (f *DateFormat) readComponents(r *reader) {
	f.weekday = r.choice("weekday", "long", "short", "narrow")
	f.era = r.choice("era", "long", "short", "narrow")
	f.year = r.choice("year", numeric, twoDigit)
	f.month = r.choice("month", numeric, twoDigit, "long", "short", "narrow")
	f.day = r.choice("day", numeric, twoDigit)
	f.dayPeriod = r.choice("dayPeriod", "long", "short", "narrow")
	f.hour = r.choice("hour", numeric, twoDigit)
	f.minute = r.choice("minute", numeric, twoDigit)
	f.second = r.choice("second", numeric, twoDigit)
	f.fractionDigits = r.integer("fractionalSecondDigits", 1, 3, 0)
	f.zoneName = r.choice("timeZoneName", "short", "long", "shortOffset", "longOffset")
}

func (f *DateFormat) applyStyles(r *reader, caller Caller) {
	switch {
	case f.components != components{}:
		r.failType("dateStyle and timeStyle cannot be combined with options such as year, hour or timeZoneName")
	case caller == ToLocaleDateString && f.timeStyle != "":
		r.failType("Invalid option: timeStyle; use toLocaleString() to show a date with its time")
	case caller == ToLocaleTimeString && f.dateStyle != "":
		r.failType("Invalid option: dateStyle; use toLocaleString() to show a time with its date")
	}
	switch f.dateStyle {
	case "full":
		f.weekday, f.month, f.day, f.year = "long", "long", numeric, numeric
	case "long":
		f.month, f.day, f.year = "long", numeric, numeric
	case "medium":
		f.month, f.day, f.year = "short", numeric, numeric
	case "short":
		f.month, f.day, f.year = numeric, numeric, twoDigit
	}
	switch f.timeStyle {
	case "full":
		f.hour, f.minute, f.second, f.zoneName = numeric, twoDigit, twoDigit, "long"
	case "long":
		f.hour, f.minute, f.second, f.zoneName = numeric, twoDigit, twoDigit, "short"
	case "medium":
		f.hour, f.minute, f.second = numeric, twoDigit, twoDigit
	case "short":
		f.hour, f.minute = numeric, twoDigit
	}
}

func (f *DateFormat) applyDefaults(caller Caller) {
	bare := !f.hasDate() && !f.hasTime()
	if caller == ToLocaleDateString && !f.hasDate() || caller != ToLocaleTimeString && bare {
		f.year, f.month, f.day = numeric, numeric, numeric
	}
	if caller == ToLocaleTimeString && !f.hasTime() || caller == ToLocaleString && bare {
		f.hour, f.minute, f.second = numeric, numeric, numeric
	}
}

// checkCombination refuses the sets of fields that English has no pattern
// for, which JavaScript engines render like "2024 (day: 5)".
func (f *DateFormat) checkCombination(r *reader) {
	missing := ""
	switch {
	case f.era != "" && f.year == "":
		missing = "year"
	case f.year != "" && f.day != "" && f.month == "":
		missing = "month"
	case f.weekday != "" && f.day == "" && (f.month != "" || f.year != ""):
		missing = "day"
	case f.dayPeriod != "" && f.hour == "" && f.components != components{dayPeriod: f.dayPeriod}:
		missing = "hour"
	case f.fractionDigits > 0 && f.second == "":
		missing = "second"
	case f.second != "" && f.minute == "" && (f.hour != "" || f.fractionDigits > 0):
		missing = "minute"
	}
	if missing != "" {
		r.fail("This combination of date and time fields is not supported; add the option %s, or format the fields separately", missing)
	}
}

// settleWidths applies the widths that English patterns insist on.
func (f *DateFormat) settleWidths() {
	if f.second != "" {
		f.second = numeric
		if f.minute != "" {
			f.second = twoDigit
		}
	}
	if f.minute != "" {
		f.minute = numeric
		if f.hour != "" || f.second != "" {
			f.minute = twoDigit
		}
	}
	if f.hour != "" && !f.isTwelveHour() {
		f.hour, f.dayPeriod = twoDigit, ""
	}
}

// Resolved returns the entries of resolvedOptions.
func (f *DateFormat) Resolved() []Setting {
	s := []Setting{{"locale", f.locale}, {"calendar", "gregory"}, {"numberingSystem", "latn"}, {"timeZone", f.zone.ID()}}
	if f.hour != "" {
		s = append(s, Setting{"hourCycle", f.hourCycle}, Setting{"hour12", f.isTwelveHour()})
	}
	fields := []Setting{{"dateStyle", f.dateStyle}, {"timeStyle", f.timeStyle}}
	if !f.hasStyle() {
		fields = []Setting{{"weekday", f.weekday}, {"era", f.era}, {"year", f.year}, {"month", f.month}, {"day", f.day},
			{"dayPeriod", f.dayPeriod}, {"hour", f.hour}, {"minute", f.minute}, {"second", f.second},
			{"fractionalSecondDigits", f.fractionDigits}, {"timeZoneName", f.zoneName}}
	}
	for _, field := range fields {
		if field.Value != "" && field.Value != 0 {
			s = append(s, field)
		}
	}
	return s
}
