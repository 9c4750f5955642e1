package intl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/internal/library/intl/cldr"
)

var calendars = []string{"buddhist", "gregory", "islamic", "islamic-civil", "islamic-umalqura", "iso8601", "japanese", "persian", "roc"}

// The places of the styles in calendarData's lists.
const (
	styleFull = iota
	styleLong
	styleMedium
	styleShort
)

var styleNames = []string{"full", "long", "medium", "short"}

// names has a list of names for each width: short, long and narrow.
type names [3][]string

// at returns a name at the width of a symbol.
func (n *names) at(s symbol, i int) string { return n[min(max(s.width, 3), 5)-3][i] }

// calendarData is how a locale writes the dates of one calendar.
type calendarData struct {
	styles    []string // four times, then four dates
	joiners   []string // of a time and a date: for each style, then for a range of times
	appenders []string // add each field to a pattern that lacks it
	formats   []knownFormat
	recent    recentPatterns
	// Months and weekdays are listed as they are in a date, and then as they stand alone.
	// Periods are AM and PM, the name of each hour's part of the day, and noon.
	eras, months, weekdays, periods names
	ranges                          func() *rangeFormats
}

// calendar returns nil if the locale's names for a calendar were left out.
func (l *localeData) calendar(id string) *calendarData {
	return l.calendars.get(id, func() *calendarData {
		topic, _, _ := strings.Cut(id, "-")
		if id == "gregory" {
			topic = "gregorian"
		}
		list := func(key string) []string { return l.Get(topic, key).Fields() }
		c := &calendarData{styles: list("styles"), joiners: list("joiners"), appenders: list("append")}
		if c.styles == nil {
			return nil
		}
		c.formats = readFormats(c.styles, list("formats"))
		for i, width := range [...]string{"abbreviated", "wide", "narrow"} {
			c.eras[i], c.months[i] = list("eras/"+width), list("months/"+width)
			c.weekdays[i] = cmp.Or(l.Get(topic, "weekdays/"+width), l.Get("gregorian", "weekdays/"+width)).Fields()
			c.periods[i] = l.Get("gregorian", "periods/"+width).Fields()
		}
		c.ranges = readRangesOnce(l, topic)
		return c
	})
}

// moment is an instant in a zone and a calendar.
type moment struct {
	datetime.Civil
	era int
	ms  int64
}

// The first days of Japan's eras since Meiji, as year, month and day.
var japaneseEras = [...]int{1868_10_23, 1912_07_30, 1926_12_25, 1989_01_08, 2019_05_01}

// toCalendar converts an instant. Calendars other than the Gregorian cover some centuries only.
func toCalendar(id string, zone datetime.Zone, ms int64) (moment, error) {
	m := moment{Civil: zone.Civil(ms), ms: ms}
	year, firstYear := m.Civil[datetime.Year], 1800
	if id == "japanese" {
		firstYear = 1869
	}
	if id != "gregory" && id != "iso8601" && (year < firstYear || year > 2200) {
		return m, rangeError(`The %s calendar is supported for the years %d to 2200; use calendar: "gregory"`, id, firstYear)
	}
	switch id {
	case "gregory", "iso8601":
		m.countYearsFrom(1)
	case "roc":
		m.countYearsFrom(1912)
	case "buddhist":
		m.Civil[datetime.Year] += 543
	case "japanese":
		date := year*10000 + (m.Civil[datetime.Month]+1)*100 + m.Civil[datetime.DayOfMonth]
		later, _ := slices.BinarySearch(japaneseEras[:], date+1)
		m.era = later - 1
		m.Civil[datetime.Year] -= japaneseEras[m.era]/10000 - 1
	default:
		table := monthTables.get(id, func() monthTable { return readMonthTable(id) })
		local := ms + zone.Offset(ms)
		later, _ := slices.BinarySearch(table.starts, local+1)
		month := later - 1
		m.Civil[datetime.Year], m.Civil[datetime.Month] = table.firstYear+month/12, month%12
		m.Civil[datetime.DayOfMonth] = int((local-table.starts[month])/datetime.Day) + 1
	}
	return m, nil
}

// countYearsFrom counts forward from a year, and backward before it.
func (m *moment) countYearsFrom(first int) {
	if year := &m.Civil[datetime.Year]; *year >= first {
		m.era, *year = 1, *year-first+1
	} else {
		*year = first - *year
	}
}

// monthTable describes a calendar of twelve months by when each starts.
type monthTable struct {
	firstYear int
	starts    []int64
}

var monthTables cache[string, monthTable]

func readMonthTable(id string) monthTable {
	record := cldr.Shared().Get("months", id)
	year, _ := strconv.Atoi(record.At(0))
	day, _ := strconv.ParseInt(record.At(1), 10, 64)
	table := monthTable{firstYear: year}
	for _, over := range record.At(2) {
		table.starts = append(table.starts, day*datetime.Day)
		day += 29 + int64(over-'0')
	}
	return table
}
