package intl

import (
	"cmp"
	"slices"

	"github.com/codemode/codemode/internal/library/datetime"
)

// DateFormat is an Intl.DateTimeFormat. It does not change once built.
type DateFormat struct {
	locale               resolvedLocale
	system               numberingSystem
	calendarID           string
	calendar             *calendarData
	zone                 datetime.Zone
	hourCycle            string
	dateStyle, timeStyle string
	pattern              datePattern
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

var hourCycles = []string{"h11", "h12", "h23", "h24"}

func (f *DateFormat) hourLetter() uint8 { return "KhHk"[max(slices.Index(hourCycles, f.hourCycle), 0)] }

var (
	nameWidths   = []string{"short", "long", "narrow"}
	numberWidths = []string{numeric, twoDigit}
	// allWidths has the option's value for each width of a symbol, from 1.
	allWidths = []string{numeric, twoDigit, "short", "long", "narrow"}

	zoneStyles  = []string{"short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"}
	zoneSymbols = []symbol{{'z', 1}, {'z', 4}, {'O', 1}, {'O', 4}, {'v', 1}, {'v', 4}}
)

// fieldOptions lists the options that ask for a field by its width, in the order in which they are read.
var fieldOptions = [...]struct {
	field  dateField
	letter uint8
	widths []string
}{
	{fieldWeekday, 'E', nameWidths}, {fieldEra, 'G', nameWidths}, {fieldYear, 'y', numberWidths}, {fieldMonth, 'M', allWidths},
	{fieldDay, 'd', numberWidths}, {fieldPeriod, 'B', nameWidths}, {fieldHour, 'h', numberWidths},
	{fieldMinute, 'm', numberWidths}, {fieldSecond, 's', numberWidths},
}

// NewDateFormat builds a format from options, which may be nil. The zone is
// used unless they name another.
func NewDateFormat(locale Locale, options Options, zone datetime.Zone, caller Caller) (*DateFormat, error) {
	r := &reader{options: options}
	f := &DateFormat{locale: resolvedLocale{Locale: locale}, zone: zone}
	r.localeMatcher()
	f.readConventions(r)
	if id, given := r.text("timeZone"); given {
		f.zone, given = datetime.LoadZone(id)
		if !given {
			r.fail(`Invalid time zone specified: %.60q; use an IANA name such as "America/New_York", or "UTC"`, id)
		}
	}
	want := readFields(r)
	if want[fieldZone].letter == 'v' && locale.language != "en" {
		r.fail(`Generic names of time zones are supported in English only; use timeZoneName "short" or "long"`)
	}
	r.choice("formatMatcher", "best fit", "basic")
	f.dateStyle, f.timeStyle = r.choice("dateStyle", styleNames...), r.choice("timeStyle", styleNames...)
	switch {
	case !f.hasStyle():
	case want != skeleton{}:
		r.failType("dateStyle and timeStyle cannot be combined with options such as year, hour or timeZoneName")
	case caller == ToLocaleDateString && f.timeStyle != "":
		r.failType("Invalid option: timeStyle; use toLocaleString() to show a date with its time")
	case caller == ToLocaleTimeString && f.dateStyle != "":
		r.failType("Invalid option: dateStyle; use toLocaleString() to show a time with its date")
	}
	switch {
	case r.err != nil:
		return nil, r.err
	case f.hasStyle():
		f.pattern = f.stylePattern()
	default:
		request := f.request(want.withDefaults(caller), true)
		// An hour that nobody asked for is counted as the locale's pattern counts it, from 0 or from 1.
		if !want[fieldHour].isShown() && locale.keywords["hc"] == "" {
			request.hourLetter = 0
		}
		f.pattern = request.remembered()
	}
	return f, nil
}

func (f *DateFormat) hasStyle() bool { return f.dateStyle != "" || f.timeStyle != "" }

// readConventions settles the calendar, the digits and the hour cycle.
func (f *DateFormat) readConventions(r *reader) {
	calendar, system := r.choice("calendar", calendars...), r.readSystem()
	hour12, cycle := r.flag("hour12"), r.choice("hourCycle", hourCycles...)
	usual := f.locale.dateDefaults()
	switch hour12 {
	case "true":
		cycle = usual.At(2)
	case "false":
		cycle = "h23"
	}
	f.calendarID = cmp.Or(f.locale.choose(r, "ca", calendar, calendars), usual.At(0))
	f.hourCycle = cmp.Or(f.locale.choose(r, "hc", cycle, hourCycles), usual.At(1))
	f.system = f.locale.chooseSystem(r, system)
	f.calendar = f.locale.calendar(f.calendarID)
	if f.calendar == nil {
		r.fail(`The %s calendar is not supported for %q, only for English and the languages that use it`, f.calendarID, f.locale.tag)
	}
}

func readFields(r *reader) (want skeleton) {
	for _, option := range fieldOptions {
		width := r.choice(fieldTypes[option.field], option.widths...)
		switch {
		case width == "":
		case width == "short" && option.field == fieldPeriod:
			want[option.field] = symbol{option.letter, 1}
		default:
			want[option.field] = symbol{option.letter, uint8(slices.Index(allWidths, width) + 1)}
		}
	}
	if digits := r.integer("fractionalSecondDigits", 1, 3, 0); digits > 0 {
		want[fieldFraction] = symbol{'S', uint8(digits)}
	}
	if style := r.choice("timeZoneName", zoneStyles...); style != "" {
		want[fieldZone] = zoneSymbols[slices.Index(zoneStyles, style)]
	}
	return want
}

func (s skeleton) withDefaults(caller Caller) skeleton {
	fields := s.fields() &^ (1<<fieldEra | 1<<fieldZone)
	if caller == ToLocaleDateString && fields&dateFields == 0 || caller != ToLocaleTimeString && fields == 0 {
		s[fieldYear], s[fieldMonth], s[fieldDay] = symbol{'y', 1}, symbol{'M', 1}, symbol{'d', 1}
	}
	if caller == ToLocaleTimeString && fields&timeFields == 0 || caller == ToLocaleString && fields == 0 {
		s[fieldHour], s[fieldMinute], s[fieldSecond] = symbol{'h', 1}, symbol{'m', 1}, symbol{'s', 1}
	}
	return s
}

// match finds the pattern for a skeleton, in the format's hour cycle. Do not change the result.
func (f *DateFormat) match(want skeleton, padsHour bool) datePattern {
	return f.request(want, padsHour).remembered()
}

func (f *DateFormat) request(want skeleton, padsHour bool) patternRequest {
	if want[fieldHour].isShown() {
		want[fieldHour].letter = f.hourLetter()
	}
	return patternRequest{f.calendar, want, f.system.decimal, padsHour, f.hourLetter()}
}

func (f *DateFormat) stylePattern() datePattern {
	c := f.calendar
	date, time := slices.Index(styleNames, f.dateStyle), slices.Index(styleNames, f.timeStyle)
	if time < 0 {
		return parseDatePattern(c.styles[4+date])
	}
	p := parseDatePattern(c.styles[time])
	if date >= 0 {
		p = parseDatePattern(c.joiners[date], p, parseDatePattern(c.styles[4+date]))
	}
	if s := p.skeleton(); s[fieldHour].letter != f.hourLetter() {
		s[fieldPeriod] = symbol{}
		return f.match(s, true)
	}
	return p
}

// Resolved returns the entries of resolvedOptions.
func (f *DateFormat) Resolved() []Setting {
	shown := f.pattern.skeleton()
	s := []Setting{f.locale.setting(), {"calendar", f.calendarID}, {"numberingSystem", f.system.name}, {"timeZone", f.zone.ID()}}
	if hour := shown[fieldHour]; hour.isShown() {
		s = append(s, Setting{"hourCycle", f.hourCycle}, Setting{"hour12", hour.isTwelveHour()})
	}
	if f.hasStyle() {
		s = append(s, Setting{"dateStyle", f.dateStyle}, Setting{"timeStyle", f.timeStyle})
		return slices.DeleteFunc(s, func(s Setting) bool { return s.Value == "" })
	}
	for _, option := range fieldOptions {
		symbol := shown[option.field]
		switch {
		case !symbol.isShown(), symbol.letter == 'a':
		case symbol.isNumeric():
			s = append(s, Setting{fieldTypes[option.field], allWidths[min(symbol.width, 2)-1]})
		default:
			s = append(s, Setting{fieldTypes[option.field], allWidths[min(max(symbol.width, 3), 5)-1]})
		}
	}
	if fraction := shown[fieldFraction]; fraction.isShown() {
		s = append(s, Setting{"fractionalSecondDigits", int(fraction.width)})
	}
	if i := slices.Index(zoneSymbols, shown[fieldZone]); i >= 0 {
		s = append(s, Setting{"timeZoneName", zoneStyles[i]})
	}
	return s
}
