package intl

import "github.com/codemode/codemode/internal/library/datetime"

// Format writes an instant, given in milliseconds since 1970.
func (f *DateFormat) Format(ms int64) Parts {
	w := dateWriter{DateFormat: f, civil: f.zone.Civil(ms), parts: make(Parts, 0, 16)}
	w.date()
	if len(w.parts) > 0 {
		w.separator = f.joiner()
	}
	w.clock()
	w.field("timeZoneName", f.zoneText(ms), "")
	return w.parts
}

type dateWriter struct {
	*DateFormat
	civil     datetime.Civil
	parts     Parts
	separator string // goes before the next field, if one comes
}

// field writes a field, unless it is empty, and notes what would follow it.
func (w *dateWriter) field(name, text, separator string) {
	if text == "" {
		return
	}
	if w.separator != "" {
		w.parts = append(w.parts, literal(w.separator))
	}
	w.parts, w.separator = append(w.parts, Part{name, text}), separator
}

func (w *dateWriter) date() {
	c := &w.civil
	year, era, longEra := c[datetime.Year], "AD", "Anno Domini"
	if year <= 0 {
		year, era, longEra = 1-year, "BC", "Before Christ"
	}
	weekday, day := word(w.weekday, c.WeekdayName()), number(w.day, c[datetime.DayOfMonth])
	switch w.month {
	case "":
		w.field("day", day, " ")
		w.field("weekday", weekday, " ")
	case numeric, twoDigit:
		w.field("weekday", weekday, ", ")
		w.field("month", number(w.month, c[datetime.Month]+1), "/")
		w.field("day", day, "/")
	default:
		w.field("weekday", weekday, ", ")
		w.field("month", word(w.month, c.MonthName()), " ")
		w.field("day", day, ", ")
	}
	w.field("year", number(w.year, year), " ")
	if w.era == "long" {
		era = longEra
	}
	w.field("era", word(w.era, era), "")
}

// joiner is what stands between the date and the time.
func (f *DateFormat) joiner() string {
	onlyWeekday := f.year == "" && f.month == "" && f.day == ""
	switch {
	case f.month == "long":
		return " at "
	case onlyWeekday && f.hour != "" && (f.minute != "" || f.isTwelveHour()) && f.zoneName == "" && f.fractionDigits == 0:
		return " "
	}
	return ", "
}

func (w *dateWriter) clock() {
	c := &w.civil
	w.field("hour", number(w.hour, w.clockHour(c[datetime.Hours])), ":")
	w.field("minute", number(w.minute, c[datetime.Minutes]), ":")
	w.field("second", number(w.second, c[datetime.Seconds]), ".")
	if w.fractionDigits > 0 {
		w.field("fractionalSecond", string(datetime.AppendPadded(nil, c[datetime.Milliseconds], 3)[:w.fractionDigits]), "")
	}
	if w.hour != "" || w.minute != "" || w.second != "" {
		w.separator = " "
	}
	w.field("dayPeriod", w.period(), " ")
}

func (f *DateFormat) clockHour(hour int) int {
	switch f.hourCycle {
	case "h11":
		return hour % 12
	case "h12":
		return (hour+11)%12 + 1
	case "h24":
		return (hour+23)%24 + 1
	}
	return hour
}

func (w *dateWriter) period() string {
	c := &w.civil
	hour := c[datetime.Hours]
	noon := hour == 12 && (w.minute == "" || c[datetime.Minutes] == 0) && (w.second == "" || c[datetime.Seconds] == 0)
	switch {
	case w.dayPeriod == "" && (w.hour == "" || !w.isTwelveHour()):
		return ""
	case w.dayPeriod == "":
		return [...]string{"AM", "PM"}[hour/12]
	case noon && w.dayPeriod == "narrow":
		return "n"
	case noon:
		return "noon"
	case hour < 12:
		return "in the morning"
	case hour < 18:
		return "in the afternoon"
	case hour < 21:
		return "in the evening"
	}
	return "at night"
}

func (f *DateFormat) zoneText(ms int64) (text string) {
	switch f.zoneName {
	case "short":
		text, _ = f.zone.Names(ms)
	case "long":
		_, text = f.zone.Names(ms)
	case "shortOffset":
		text = datetime.ShortOffset(f.zone.Offset(ms))
	case "longOffset":
		text = datetime.LongOffset(f.zone.Offset(ms))
	}
	return text
}

func number(width string, n int) string {
	var buffer [8]byte
	switch width {
	case numeric:
		return string(datetime.AppendPadded(buffer[:0], n, 1))
	case twoDigit:
		return string(datetime.AppendPadded(buffer[:0], n%100, 2))
	}
	return ""
}

func word(width, name string) string {
	switch width {
	case "long":
		return name
	case "short":
		return name[:min(3, len(name))]
	case "narrow":
		return name[:1]
	}
	return ""
}
