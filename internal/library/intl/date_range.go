package intl

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/codemode/codemode/internal/library/datetime"
)

// rangeFormat has a skeleton's patterns for ranges, such as "MMM d – d", by the largest field in which the ends differ.
type rangeFormat struct {
	skeleton skeleton
	patterns [fieldMinute + 1]string
}

type rangeFormats struct {
	formats  []rangeFormat
	fallback string // joins two whole dates
}

func readRangesOnce(l *localeData, topic string) func() *rangeFormats {
	return sync.OnceValue(func() *rangeFormats {
		all := &rangeFormats{fallback: string(l.Get(topic, "rangeFallback"))}
		for pair := range slices.Chunk(l.Get(topic, "ranges").Fields(), 2) {
			fields, differing, _ := strings.Cut(pair[0], " ")
			s := parseDatePattern(fields).skeleton()
			if last := len(all.formats) - 1; last < 0 || all.formats[last].skeleton != s {
				all.formats = append(all.formats, rangeFormat{skeleton: s})
			}
			pattern := &all.formats[len(all.formats)-1].patterns[symbol{letter: differing[0]}.field()]
			*pattern = cmp.Or(*pattern, pair[1])
		}
		return all
	})
}

// nearest finds the format with just a skeleton's fields and the nearest widths, or nil.
func (all *rangeFormats) nearest(want skeleton) (best *rangeFormat) {
	least := math.MaxInt
	for i, format := range all.formats {
		distance := 0
		for field, have := range format.skeleton {
			gap := int(want[field].width) - int(have.width)
			switch {
			case want[field].letter != have.letter:
				distance = math.MaxInt
			case distance == math.MaxInt:
			case have.isNumeric() != want[field].isNumeric():
				distance += 256
			default:
				distance += max(gap, -gap)
			}
		}
		if distance < least {
			best, least = &all.formats[i], distance
		}
	}
	return best
}

// plain drops the widths that ranges ignore.
func (s skeleton) plain() skeleton {
	for field, symbol := range s {
		isNumber := symbol.isNumeric() && strings.ContainsRune("MdhHkKm", rune(symbol.letter))
		if isNumber || symbol.field() == fieldZone || symbol.letter == 'E' && symbol.width <= 3 {
			s[field].width = min(symbol.width, 1)
		}
	}
	return s
}

// forRange reduces a skeleton to the forms that the data for ranges lists.
func (s skeleton) forRange() skeleton {
	s = s.plain()
	if s[fieldHour].isTwelveHour() {
		s[fieldHour].letter = 'h'
	} else if s[fieldHour].isShown() {
		s[fieldHour].letter = 'H'
	}
	if s[fieldPeriod].letter == 'a' {
		s[fieldPeriod] = symbol{}
	}
	if s[fieldZone].letter == 'z' {
		s[fieldZone].letter = 'v'
	}
	return s
}

// largestDifference finds the largest field in which two moments differ, or fieldCount.
func largestDifference(a, b *moment) dateField {
	values := func(m *moment) [fieldZone]int {
		c := &m.Civil
		return [...]int{m.era, c[datetime.Year], c[datetime.Month], 0, c[datetime.DayOfMonth], c[datetime.Hours] / 12,
			c[datetime.Hours], c[datetime.Minutes], c[datetime.Seconds], c[datetime.Milliseconds]}
	}
	x, y := values(a), values(b)
	for field := range fieldZone {
		if x[field] != y[field] {
			return field
		}
	}
	return fieldCount
}

// shows reports whether a skeleton has a field that is as fine as the one given.
func (s skeleton) shows(field dateField) bool {
	if field == fieldDay {
		field = fieldWeekday
	}
	if s[fieldPeriod].letter == 'B' {
		s[fieldPeriod] = symbol{}
	}
	return s.fields()&^(1<<fieldZone)>>field != 0
}

// FormatRange writes the time between two instants. Each part's note is its source.
func (f *DateFormat) FormatRange(startMS, endMS int64) (Parts, error) {
	start, startErr := toCalendar(f.calendarID, f.zone, startMS)
	end, endErr := toCalendar(f.calendarID, f.zone, endMS)
	if err := cmp.Or(startErr, endErr); err != nil {
		return nil, err
	}
	r := dateRange{f, f.calendar.ranges(), f.pattern.skeleton(), &start, &end}
	if differing := largestDifference(&start, &end); r.shown.shows(differing) {
		if parts := r.write(differing); noteSources(parts) {
			return parts, nil
		}
	}
	return f.appendPattern(nil, f.pattern, &start).note(sharedInRange), nil
}

// dateRange is one range that is being written.
type dateRange struct {
	*DateFormat
	ranges     *rangeFormats
	shown      skeleton
	start, end *moment
}

func (r *dateRange) write(differing dateField) Parts {
	date, time := r.shown.only(dateFields), r.shown.only(timeFields)
	switch {
	case time == skeleton{}:
		if p := r.datesPattern(date, differing); p != nil {
			return r.writeSplit(p)
		}
		return r.writeBoth(r.match(r.shown, false))
	case differing <= fieldDay:
		return r.writeBoth(r.match(r.withDatesDownFrom(differing), false))
	}
	if time[fieldHour].isTwelveHour() && time[fieldPeriod].letter != 'B' {
		time[fieldPeriod] = r.match(time.only(1<<fieldHour), false).skeleton()[fieldPeriod]
	}
	time = time.withShortPeriod()
	p := r.timesPattern(time, differing)
	if date == (skeleton{}) {
		if p == nil {
			return r.writeBoth(r.match(r.shown, false))
		}
		return r.writeSplit(p)
	}
	joiner := r.calendar.joiners[len(styleNames)]
	if p != nil {
		return r.writeSplit(parseDatePattern(joiner, p, r.match(date, false)))
	}
	whole := parseDatePattern(joiner, datePattern{{}}, r.match(date.plain(), false))
	at := slices.Index(whole, token{})
	return slices.Concat(r.appendPattern(nil, whole[:at], r.start), r.writeBoth(r.match(time.plain(), false)), r.appendPattern(nil, whole[at+1:], r.start))
}

// withDatesDownFrom adds the fields that tell two times on different days apart.
func (r *dateRange) withDatesDownFrom(differing dateField) skeleton {
	s := r.shown
	if s.fields()&dateFields == 0 {
		s, differing = s.withShortPeriod(), min(differing, fieldYear)
	} else if s[differing].letter == leastSymbol(differing).letter || r.ranges.nearest(s.only(timeFields).forRange()) == nil {
		return s
	}
	for field := differing; field <= fieldDay; field++ {
		if field != fieldWeekday {
			s[field] = cmp.Or(s[field], leastSymbol(field))
		}
	}
	return s
}

func (s skeleton) withShortPeriod() skeleton {
	if s[fieldHour].isShown() && s[fieldPeriod].width == 4 {
		s[fieldPeriod].width = 3
	}
	return s
}

func leastSymbol(field dateField) symbol { return symbol{"GyMEd"[field], 1} }

// datesPattern finds a pattern for two dates. If they differ in a field that is not shown, it adds that field.
func (r *dateRange) datesPattern(want skeleton, differing dateField) datePattern {
	want = want.forRange()
	format := r.ranges.nearest(want)
	if format == nil {
		return nil
	}
	listed := format.skeleton
	for _, field := range [...]dateField{fieldMonth, fieldYear, fieldEra} {
		if field < differing || want[field].isShown() || !want.shows(field) || field == fieldYear && differing == fieldEra {
			continue
		}
		isExact := want == listed
		want[field], listed[field] = leastSymbol(field), leastSymbol(field)
		format = r.ranges.nearest(listed)
		if format == nil || !isExact && format.skeleton != listed {
			return nil
		}
	}
	return widen(format, differing, want)
}

func (r *dateRange) timesPattern(want skeleton, differing dateField) datePattern {
	format := r.ranges.nearest(want.forRange())
	if format == nil || differing > fieldMinute {
		return nil
	}
	if differing == fieldPeriod && format.patterns[differing] == "" {
		differing = fieldHour
	}
	p := widen(format, differing, want.forRange()).withHourLetter(r.hourLetter())
	for i := range p {
		if p[i].field() == fieldZone {
			p[i].letter = want[fieldZone].letter
		}
	}
	return p
}

// widen reads one of a format's patterns, with the wider fields of a skeleton. It returns nil if there is none.
func widen(format *rangeFormat, differing dateField, want skeleton) datePattern {
	if format.patterns[differing] == "" {
		return nil
	}
	p := parseDatePattern(format.patterns[differing])
	for i, t := range p {
		if field := t.field(); field < fieldCount && t.width == format.skeleton[field].width {
			p[i].width = max(t.width, want[field].width)
		}
	}
	return p
}

// writeSplit writes a pattern that turns from the start to the end where a letter first repeats.
func (r *dateRange) writeSplit(p datePattern) Parts {
	turn := 0
	for turn < len(p) && !(p[turn].isShown() && slices.ContainsFunc(p[:turn], func(t token) bool { return t.letter == p[turn].letter })) {
		turn++
	}
	return r.appendPattern(r.appendPattern(nil, p[:turn], r.start), p[turn:], r.end)
}

// writeBoth writes each end in full.
func (r *dateRange) writeBoth(p datePattern) Parts {
	before, between, after := around(r.ranges.fallback)
	parts := r.appendPattern(Parts{}.add(literal, before), p, r.start).add(literal, between)
	return r.appendPattern(parts, p, r.end).add(literal, after)
}

// noteSources marks the stretch of the fields that come twice as the start, and that of their
// repeats as the end. It reports whether there are any.
func noteSources(parts Parts) bool {
	var firsts, repeats []int
	for i, part := range parts {
		later := slices.IndexFunc(parts[i+1:], func(p Part) bool { return p.Type == part.Type })
		if later >= 0 && part.Type != literal {
			firsts, repeats = append(firsts, i), append(repeats, i+1+later)
		}
	}
	if firsts == nil {
		return false
	}
	parts.note(sharedInRange)
	parts[firsts[0] : slices.Max(firsts)+1].note(startOfRange)
	parts[slices.Min(repeats) : slices.Max(repeats)+1].note(endOfRange)
	return true
}
