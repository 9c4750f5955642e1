// Package datetime implements ECMAScript's time values: milliseconds since
// 1970 in a float64, NaN when invalid. It knows nothing of the interpreter and
// is not API.
package datetime

import "math"

// Lengths of time, in milliseconds.
const (
	Second = 1000
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

const (
	maxTime = 1e8 * Day
	// maxYear is far enough outside the valid range that V8 gives up on it,
	// even when a huge day count would bring the date back.
	maxYear = 1e6

	// The calendar repeats every 400 years. Counting years from 1 March puts
	// the leap day last, which makes month lengths a linear formula.
	daysPerEra = 146097
	// Day zero lies eraShift eras before year 0, so that all counts are
	// positive and can use unsigned division.
	eraShift = 5100
	epochDay = eraShift*daysPerEra + 719468
)

// Field names a part of a date, in the order of the Date constructor's arguments.
type Field int

// The parts of a date.
const (
	Year  Field = iota
	Month       // from 0
	DayOfMonth
	Hours
	Minutes
	Seconds
	Milliseconds
	Weekday // 0 is Sunday; it follows from the others
)

// Civil is an instant as a calendar and a clock show it, indexed by Field.
type Civil [Weekday + 1]int

// Fields holds the arguments of the Date constructor, indexed by Field. They
// may be fractional, out of range or NaN.
type Fields [Weekday]float64

// Split breaks a time, in milliseconds, into its fields.
func Split(ms int64) (c Civil) {
	days, clock := splitDays(ms)
	c[Year], c[Month], c[DayOfMonth] = splitDate(days)
	c[Hours], c[Minutes] = clockField(days, clock, Hours), clockField(days, clock, Minutes)
	c[Seconds], c[Milliseconds] = clockField(days, clock, Seconds), clockField(days, clock, Milliseconds)
	c[Weekday] = clockField(days, clock, Weekday)
	return c
}

// splitDays returns the days since the first era began, and the milliseconds since midnight.
func splitDays(ms int64) (days uint64, clock uint32) {
	shifted := uint64(ms + epochDay*Day)
	return shifted / Day, uint32(shifted % Day)
}

func splitDate(days uint64) (year, month, day int) {
	era, dayOfEra := days/daysPerEra, uint32(days%daysPerEra)
	yearOfEra := (dayOfEra - dayOfEra/1460 + dayOfEra/36524 - dayOfEra/(daysPerEra-1)) / 365
	dayOfYear := dayOfEra - (365*yearOfEra + yearOfEra/4 - yearOfEra/100)
	sinceMarch := (5*dayOfYear + 2) / 153
	year, month = (int(era)-eraShift)*400+int(yearOfEra), int(sinceMarch)+2
	if month >= 12 {
		year, month = year+1, month-12
	}
	return year, month, int(dayOfYear - (153*sinceMarch+2)/5 + 1)
}

// clockField returns a field that needs no calendar.
func clockField(days uint64, clock uint32, field Field) int {
	switch field {
	case Hours:
		return int(clock / Hour)
	case Minutes:
		return int(clock / Minute % 60)
	case Seconds:
		return int(clock / Second % 60)
	case Milliseconds:
		return int(clock % Second)
	}
	return int((days + 3) % 7)
}

// firstOfMonth counts the days from 1970 to the start of a month (0 to 11).
func firstOfMonth(year, month int) int64 {
	y, sinceMarch := uint64(year+eraShift*400), uint64(month+10)%12
	if month < 2 {
		y--
	}
	return int64(365*y+y/4-y/100+y/400+(153*sinceMarch+2)/5) - epochDay
}

// milliseconds undoes Split. A day or an hour may run over into the next.
func (c *Civil) milliseconds() int64 {
	days := firstOfMonth(c[Year], c[Month]) + int64(c[DayOfMonth]-1)
	return days*Day + int64(c[Hours]*Hour+c[Minutes]*Minute+c[Seconds]*Second+c[Milliseconds])
}

// Fields returns the fields that can be set.
func (c Civil) Fields() (f Fields) {
	for i := range f {
		f[i] = float64(c[i])
	}
	return f
}

// Time joins the fields as the specification's MakeDate does, carrying any
// overflow. The result is not clipped.
func (f Fields) Time() float64 {
	for i, x := range f {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return math.NaN()
		}
		f[i] = math.Trunc(x)
	}
	if math.Abs(f[Year]) > maxYear || math.Abs(f[Month]) > 10*maxYear {
		return math.NaN()
	}
	carry := math.Floor(f[Month] / 12)
	days := float64(firstOfMonth(int(f[Year]+carry), int(f[Month]-12*carry))-1) + f[DayOfMonth]
	// The conversions forbid fused multiply-adds: scripts can see the rounding.
	clock := float64(f[Hours]*Hour) + float64(f[Minutes]*Minute) + float64(f[Seconds]*Second) + f[Milliseconds]
	return float64(days*Day) + clock
}

// FullYear reads the years 0 to 99 as 1900 to 1999.
func FullYear(year float64) float64 {
	if y := math.Trunc(year); 0 <= y && y <= 99 {
		return 1900 + y
	}
	return year
}

// Clip makes a time value of t: a whole number within range, or NaN.
func Clip(t float64) float64 {
	if -maxTime <= t && t <= maxTime {
		return float64(int64(t))
	}
	return math.NaN()
}
