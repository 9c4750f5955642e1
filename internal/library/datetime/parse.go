package datetime

import "math"

// Parse reads a date as V8 does and returns its time value, or NaN. Text that
// starts as ISO 8601 is read as that; the rest goes by the lenient rules that
// browsers share. A date with no offset is in the local zone, except that a
// bare ISO date is in UTC.
func Parse(s string, local Zone) float64 {
	if ms, ok := ParseTimestamp(s); ok {
		return float64(ms)
	}
	p := parser{scanner: scanner{rest: s}}
	p.next()
	if !p.readISO() || !p.readLenient() {
		return math.NaN()
	}
	var c Civil
	if !p.resolveDate(&c) || !p.resolveClock(&c) {
		return math.NaN()
	}
	if p.offset.sign == 0 {
		return local.Instant(float64(c.milliseconds()))
	}
	// V8 adds up the seconds in 32 bits.
	seconds := uint32(p.offset.hours*3600 + p.offset.minutes*60)
	if seconds > math.MaxInt32 {
		return math.NaN()
	}
	return Clip(float64(c.milliseconds() - int64(p.offset.sign)*int64(seconds)*Second))
}

// ParseTimestamp is the fast path of Parse, for what programs write: a bare
// ISO date, or one with a time in UTC to the second or the millisecond.
func ParseTimestamp(s string) (ms int64, ok bool) {
	if len(s) < 10 || s[4] != '-' || s[7] != '-' {
		return 0, false
	}
	ok = true
	pair := func(i, high int) int {
		tens, ones := s[i]-'0', s[i+1]-'0'
		n := int(tens)*10 + int(ones)
		ok = ok && ones <= 9 && n <= high
		return n
	}
	c := Civil{Year: pair(0, 99)*100 + pair(2, 99), Month: pair(5, 12) - 1, DayOfMonth: pair(8, 31)}
	switch len(s) {
	case len("2006-01-02"):
	case len("2006-01-02T15:04:05.000Z"):
		ok = ok && s[19] == '.'
		c[Milliseconds] = pair(20, 99)*10 + pair(21, 99)%10
		fallthrough
	case len("2006-01-02T15:04:05Z"):
		ok = ok && s[10] == 'T' && s[13] == ':' && s[16] == ':' && s[len(s)-1] == 'Z'
		c[Hours], c[Minutes], c[Seconds] = pair(11, 23), pair(14, 59), pair(17, 59)
	default:
		return 0, false
	}
	return c.milliseconds(), ok && c[Month] >= 0 && c[DayOfMonth] > 0
}

// parser collects a date's numbers; what each means is settled at the end.
type parser struct {
	scanner
	date      numbers // up to three, in the order written
	clock     numbers // hours, minutes, seconds, milliseconds
	offset    utcOffset
	month     int // from 1, when given by name
	halfDay   bool
	afternoon bool
	iso       bool // the whole text is ISO 8601
	sawNumber bool
}

type numbers struct {
	at    [4]int
	count int
}

func (n *numbers) add(x int) bool {
	if n.count == len(n.at) {
		return false
	}
	n.at[n.count] = x
	n.count++
	return true
}

type utcOffset struct {
	sign           int // 0 until an offset is read
	hours, minutes int
	wantsMinutes   bool
}

// readISO reads as much as is ISO 8601. After a "T" there is no way back to
// the lenient rules, so from there on a fault is final.
func (p *parser) readISO() bool {
	if !p.readISODate() {
		return true
	}
	switch {
	case p.ahead.kind == endToken:
		p.iso, p.offset.sign = true, 1
	case p.ahead.is("t"):
		p.next()
		p.iso = true
		return p.readISOClock() && p.readISOOffset() && p.ahead.kind == endToken
	}
	return true
}

// date = (yyyy | ±yyyyyy) ["-" mm ["-" dd]]
func (p *parser) readISODate() bool {
	sign, width := 1, 4
	if p.ahead.sign() != 0 {
		sign, width = p.next().sign(), 6
	}
	year, ok := p.fixed(width, 0, maxYear)
	if !ok || sign < 0 && year == 0 {
		return false
	}
	p.date.add(sign * year)
	p.sawNumber = true
	for _, high := range [...]int{12, 31} {
		if !p.skip("-") {
			break
		}
		n, ok := p.fixed(2, 1, high)
		if !ok {
			return false
		}
		p.date.add(n)
	}
	return true
}

// clock = hh ":" mm [":" ss ["." digits]]
func (p *parser) readISOClock() bool {
	for i, high := range [...]int{24, 59, 59} {
		if i > 0 && !p.skip(":") {
			return i == 2
		}
		n, ok := p.fixed(2, 0, high)
		if !ok {
			return false
		}
		p.clock.add(n)
	}
	if !p.skip(".") {
		return true
	}
	t := p.next()
	return t.kind == numberToken && (p.clock.at[0] < 24 || t.number == 0) && p.clock.add(t.fraction())
}

// offset = ["Z" | ±hhmm | ±hh ":" mm]
func (p *parser) readISOOffset() (ok bool) {
	o := &p.offset
	if p.ahead.is("z") {
		p.next()
		o.sign = 1
		return true
	}
	o.sign = p.ahead.sign()
	if o.sign == 0 {
		return true
	}
	p.next()
	if n, ok := p.fixed(4, 0, 2359); ok {
		o.hours, o.minutes = n/100, n%100
		return o.minutes < 60
	}
	o.hours, ok = p.fixed(2, 0, 23)
	if !ok || !p.skip(":") {
		return false
	}
	o.minutes, ok = p.fixed(2, 0, 59)
	return ok
}

func (p *parser) readLenient() bool {
	for ok := true; ok; {
		switch t := p.next(); {
		case t.kind == endToken:
			return true
		case t.kind == numberToken:
			p.sawNumber = true
			ok = p.placeNumber(t.number)
		case t.kind == wordToken:
			ok = p.placeWord(t)
		case t.sign() != 0 && (p.clock.count > 0 || p.offset == utcOffset{sign: p.offset.sign} && p.offset.sign != 0):
			ok = p.readOffset(t.sign())
		case t.sign() != 0 || t.text == ")":
			ok = !p.sawNumber
		}
	}
	return false
}

// placeNumber decides from its surroundings what a number is part of.
func (p *parser) placeNumber(n int) bool {
	continuesClock := (p.clock.count == 1 || p.clock.count == 2) && n < 60 || p.clock.count == 3 && n < 1000
	switch {
	case p.skip(":"):
		if p.skip(":") {
			return p.clock.count == 0 && p.clock.add(n) && p.clock.add(0)
		}
		p.skip(".")
		return p.clock.add(n)
	case p.skip(".") && continuesClock:
		p.clock.add(n)
		t := p.next()
		p.endClock(t.fraction())
		return t.kind == numberToken
	case p.offset.wantsMinutes && n < 60:
		p.offset.minutes, p.offset.wantsMinutes = n, false
		return true
	case continuesClock:
		p.endClock(n)
		t := p.ahead
		return t.kind == endToken || t.kind == spaceToken || t.is("z") || t.sign() != 0
	}
	p.skip("-")
	return p.date.count < 3 && p.date.add(n)
}

func (p *parser) endClock(last int) {
	p.clock.add(last)
	p.clock.count = len(p.clock.at)
}

func (p *parser) placeWord(t token) bool {
	if month := t.month(); month != 0 {
		p.month = month
		p.skip("-")
		return true
	}
	if (t.is("am") || t.is("pm")) && p.clock.count > 0 {
		p.halfDay, p.afternoon = true, t.is("pm")
		return true
	}
	if hours, ok := t.zone(); ok && p.sawNumber {
		p.offset = utcOffset{sign: -1, hours: -hours}
		return true
	}
	// Other words, a weekday for one, may only come first and stand apart.
	return !p.sawNumber && p.ahead.kind != numberToken
}

// readOffset reads what follows the sign in "GMT-8", "+0530" or "+05:30".
func (p *parser) readOffset(sign int) bool {
	var t token
	if p.ahead.kind == numberToken {
		t = p.next()
	}
	p.offset = utcOffset{sign: sign, hours: t.number, wantsMinutes: p.ahead.text == ":"}
	if p.offset.wantsMinutes {
		return true
	}
	if len(t.text) > 2 {
		p.offset.hours, p.offset.minutes = t.number/100, t.number%100
	}
	return 1 <= len(t.text) && len(t.text) <= 4
}

func (p *parser) resolveDate(c *Civil) bool {
	if p.date.count == 0 {
		return false
	}
	for p.date.add(1) {
	}
	first, second, third := p.date.at[0], p.date.at[1], p.date.at[2]
	var year, month, day int
	switch yearFirst := p.iso || first < 1 || first > 31; {
	case p.month == 0 && yearFirst:
		year, month, day = first, second, third
	case p.month == 0:
		month, day, year = first, second, third
	case yearFirst:
		year, month, day = first, p.month, second
	default:
		day, month, year = first, p.month, second
	}
	if !p.iso && 0 <= year && year < 100 {
		year = 1950 + (year+50)%100
	}
	c[Year], c[Month], c[DayOfMonth] = year, month-1, day
	return year <= maxYear && 1 <= month && month <= 12 && 1 <= day && day <= 31
}

func (p *parser) resolveClock(c *Civil) bool {
	copy(c[Hours:], p.clock.at[:])
	if p.halfDay {
		if c[Hours] > 12 {
			return false
		}
		c[Hours] %= 12
		if p.afternoon {
			c[Hours] += 12
		}
	}
	if c[Hours] == 24 {
		return p.clock.at == [4]int{24}
	}
	return c[Hours] < 24 && c[Minutes] < 60 && c[Seconds] < 60 && c[Milliseconds] < 1000
}
