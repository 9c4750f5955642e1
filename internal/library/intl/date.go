package intl

import (
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/library/datetime"
)

// Format writes an instant, given in milliseconds since 1970.
func (f *DateFormat) Format(ms int64) (string, error) {
	var room [usualParts]Part
	parts, err := f.write(room[:0], ms)
	return parts.String(), err
}

// FormatToParts writes an instant in pieces.
func (f *DateFormat) FormatToParts(ms int64) (Parts, error) {
	return f.write(make(Parts, 0, len(f.pattern)), ms)
}

func (f *DateFormat) write(room Parts, ms int64) (Parts, error) {
	m, err := toCalendar(f.calendarID, f.zone, ms)
	if err != nil {
		return nil, err
	}
	return f.appendPattern(room, f.pattern, &m), nil
}

func (f *DateFormat) appendPattern(parts Parts, p datePattern, m *moment) Parts {
	for _, t := range p {
		if field := t.field(); field < fieldCount {
			parts = parts.add(fieldTypes[field], f.fieldText(p, t.symbol, m))
		} else {
			parts = parts.add(literal, t.text)
		}
	}
	return parts
}

func (f *DateFormat) fieldText(p datePattern, s symbol, m *moment) string {
	c := f.calendar
	switch s.letter {
	case 'G':
		return c.eras.at(s, m.era)
	case 'y', 'Y':
		return f.yearText(p, s, m.Civil[datetime.Year])
	case 'M', 'L':
		month := m.Civil[datetime.Month]
		if s.isNumeric() {
			return f.number(month+1, s.width)
		}
		if s.letter == 'L' {
			month += 12
		}
		return c.months.at(s, month)
	case 'E', 'e':
		return c.weekdays.at(s, m.Civil[datetime.Weekday])
	case 'c':
		return c.weekdays.at(s, 7+m.Civil[datetime.Weekday])
	case 'd':
		return f.number(m.Civil[datetime.DayOfMonth], s.width)
	case 'a', 'b', 'B':
		return f.periodText(p, s, m)
	case 'h', 'H', 'k', 'K':
		return f.number(clockHour(s.letter, m.Civil[datetime.Hours]), s.width)
	case 'm':
		return f.number(m.Civil[datetime.Minutes], s.width)
	case 's':
		return f.number(m.Civil[datetime.Seconds], s.width)
	case 'S':
		return f.number(m.Civil[datetime.Milliseconds]/[...]int{100, 10, 1}[s.width-1], s.width)
	}
	return f.zoneText(s, m.ms)
}

func (f *DateFormat) number(n int, width uint8) string {
	var buffer [8]byte
	return f.system.localize(string(datetime.AppendPadded(buffer[:0], n, int(width))))
}

func (f *DateFormat) yearText(p datePattern, s symbol, year int) string {
	// Japanese has a word for the first year of an era, and does not pad the others.
	if f.calendarID == "japanese" && slices.ContainsFunc(p, func(t token) bool { return strings.Contains(t.text, "年") }) {
		if year == 1 {
			return "元"
		}
		s.width = 1
	}
	if s.width == 2 {
		year %= 100
	}
	return f.number(year, s.width)
}

func clockHour(letter uint8, hour int) int {
	switch letter {
	case 'K':
		return hour % 12
	case 'h':
		return (hour+11)%12 + 1
	case 'k':
		return (hour+23)%24 + 1
	}
	return hour
}

func (f *DateFormat) periodText(p datePattern, s symbol, m *moment) string {
	const firstHour, noon = 2, 26
	periods, hour := &f.calendar.periods, m.Civil[datetime.Hours]
	if s.letter == 'a' || len(periods[0]) <= firstHour+hour {
		return periods.at(s, hour/12)
	}
	if hour == 12 && len(periods[0]) > noon {
		shown := p.skeleton()
		if (!shown[fieldMinute].isShown() || m.Civil[datetime.Minutes] == 0) && (!shown[fieldSecond].isShown() || m.Civil[datetime.Seconds] == 0) {
			return periods.at(s, noon)
		}
	}
	return periods.at(s, firstHour+hour)
}
