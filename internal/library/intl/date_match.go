package intl

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"
)

// A locale has patterns for some dozens of skeletons. This file finds the nearest
// to the one asked for and adapts it, as Unicode's TS #35 lays out under "Matching
// Skeletons". Where that leaves a choice, it chooses as Node does.

// knownFormat is one of a locale's patterns.
type knownFormat struct {
	skeleton skeleton
	fields   fieldSet
	// isListed says that the data gives the skeleton; otherwise it was read off the pattern.
	isListed bool
	pattern  string
}

// completed adds the fields that others imply, and drops a period that a 24-hour clock has no use for.
func (s skeleton) completed() skeleton {
	if s[fieldMinute].isShown() && s[fieldFraction].isShown() && !s[fieldSecond].isShown() {
		s[fieldSecond] = symbol{'s', 1}
	}
	switch hour := s[fieldHour]; {
	case hour.isTwelveHour():
		s[fieldPeriod] = cmp.Or(s[fieldPeriod], symbol{'a', 1})
	case hour.isShown():
		s[fieldPeriod] = symbol{}
	}
	return s
}

// base drops the differences between 5 and 05, and between E and EEE.
func (s skeleton) base() skeleton {
	for field, symbol := range s {
		if symbol.isShown() && (symbol.isNumeric() || symbol.width < 4 && symbol.field() != fieldMonth) {
			s[field].width = 1
		}
	}
	return s
}

// readFormats gathers single fields, the patterns of the styles, and the listed skeletons with their patterns.
func readFormats(styles, listed []string) []knownFormat {
	var formats []knownFormat
	unlisted := strings.Split("GyMEdaHmsSv", "")
	for i := range 4 {
		unlisted = append(unlisted, styles[4+i], styles[i])
	}
	for _, pattern := range unlisted {
		s := parseDatePattern(pattern).skeleton().completed()
		if !slices.ContainsFunc(formats, func(f knownFormat) bool { return f.skeleton.base() == s.base() }) {
			formats = append(formats, knownFormat{s, s.fields(), false, pattern})
		}
	}
	for pair := range slices.Chunk(listed, 2) {
		s := parseDatePattern(pair[0]).skeleton().completed()
		format := knownFormat{s, s.fields(), true, pair[1]}
		if i := slices.IndexFunc(formats, func(f knownFormat) bool { return f.skeleton == s }); i < 0 {
			formats = append(formats, format)
		} else if !formats[i].isListed {
			formats[i] = format
		}
	}
	// The first of two equally near formats wins.
	firstLetter := func(f knownFormat) uint8 { return f.skeleton[bits.TrailingZeros16(uint16(f.fields))].letter }
	slices.SortStableFunc(formats, func(a, b knownFormat) int { return cmp.Compare(firstLetter(a), firstLetter(b)) })
	return formats
}

// position places a symbol on a line, so that those that look alike are near.
func (s symbol) position() int {
	offset := 0
	switch s.letter {
	case 'L', 'K', 'Y', 'b', 'O', 'Z', 'e':
		offset = 16
	case 'c', 'v':
		offset = 32
	case 'B':
		offset = 48
	case 'H':
		offset = 160
	case 'k':
		offset = 176
	}
	switch {
	case s.isNumeric():
		return 256 + offset + int(s.width)
	case s.width == 4:
		return -260 - offset
	case s.width == 5:
		return -257 - offset
	}
	return -259 - offset
}

// nearest finds the format that has most of some fields of a skeleton, and no others.
func (c *calendarData) nearest(want *skeleton, fields fieldSet) (best *knownFormat) {
	const missingField = 4096
	least := math.MaxInt
	for i := range c.formats {
		format := &c.formats[i]
		if format.fields&^fields != 0 {
			continue
		}
		distance := missingField * bits.OnesCount16(uint16(fields&^format.fields))
		for field := fieldEra; field < fieldCount && distance <= least; field++ {
			if format.fields.has(field) {
				gap := want[field].position() - format.skeleton[field].position()
				distance += max(gap, -gap)
			}
		}
		if distance < least || distance == least && format.fields < best.fields {
			best, least = format, distance
		}
	}
	return best
}

// patternRequest is a skeleton that wants a pattern.
type patternRequest struct {
	*calendarData
	want    skeleton
	decimal string // goes before a fraction of a second
	// padsHour lets the skeleton, and not the locale, choose between 9 and 09.
	padsHour bool
	// hourLetter replaces that of the locale's pattern, unless it is 0.
	hourLetter uint8
}

// recentPatterns has the last few answers, since a loop asks the same thing each time.
type recentPatterns struct {
	answers [4]atomic.Pointer[patternAnswer]
	count   atomic.Uint32
}

type patternAnswer struct {
	request patternRequest
	pattern datePattern
}

func (r patternRequest) remembered() datePattern {
	answers := &r.recent.answers
	for i := range answers {
		if answer := answers[i].Load(); answer != nil && answer.request == r {
			return answer.pattern
		}
	}
	p := r.pattern()
	if r.hourLetter != 0 {
		p = p.withHourLetter(r.hourLetter)
	}
	answers[r.recent.count.Add(1)%uint32(len(answers))].Store(&patternAnswer{r, p})
	return p
}

func (r patternRequest) pattern() datePattern {
	r.want = r.want.completed()
	fields := r.want.fields()
	if format := r.nearest(&r.want, fields); format.fields == fields {
		return r.adapt(format)
	}
	date, time := r.assemble(fields&dateFields), r.assemble(fields&timeFields)
	if date == nil || time == nil {
		return append(date, time...)
	}
	style := styleShort
	switch month := r.want[fieldMonth].width; {
	case month == 4 && fields.has(fieldWeekday):
		style = styleFull
	case month == 4:
		style = styleLong
	case month == 3:
		style = styleMedium
	}
	return parseDatePattern(r.joiners[style], time, date)
}

// assemble starts from the nearest pattern, and appends the fields that it lacks.
func (r *patternRequest) assemble(fields fieldSet) (p datePattern) {
	for missing := fields; missing != 0; {
		if p != nil && missing.has(fieldFraction) && fields.has(fieldSecond) && !missing.has(fieldSecond) {
			after := slices.IndexFunc(p, func(t token) bool { return t.letter == 's' }) + 1
			p = slices.Insert(p, after, token{text: r.decimal}, token{symbol: r.want[fieldFraction]})
			missing &^= 1 << fieldFraction
			continue
		}
		format := r.nearest(&r.want, missing)
		if format == nil {
			break
		}
		if p == nil {
			p = r.adapt(format)
		} else {
			p = parseDatePattern(r.appenders[bits.Len16(uint16(format.fields))-1], p, r.adapt(format))
		}
		missing &^= format.fields
	}
	return p
}

// adapt gives a format's fields the widths that were asked for, unless the locale chose otherwise on purpose.
func (r *patternRequest) adapt(format *knownFormat) datePattern {
	p := parseDatePattern(format.pattern)
	for i, t := range p {
		field := t.field()
		if field == fieldCount || !r.want[field].isShown() {
			continue
		}
		want, listed := r.want[field], format.skeleton[field]
		if want.letter == 'E' {
			want.width = max(want.width, 3)
		}
		switch {
		case field == fieldMinute, field == fieldSecond, field == fieldHour && !r.padsHour:
		case format.isListed && want.letter != 'c' && (listed.width == want.width || listed.isNumeric() != t.isNumeric()):
		default:
			p[i].width = want.width
		}
		if field == fieldPeriod || field == fieldZone {
			p[i].letter = want.letter
		}
	}
	return p
}
