package datetime

import (
	"strconv"
	"time"
)

// AppendISO appends the form of toISOString: 2026-03-04T05:06:07.000Z.
func AppendISO(b []byte, ms int64) []byte {
	c := Split(ms)
	switch year := c[Year]; {
	case year < 0:
		b = AppendPadded(append(b, '-'), -year, 6)
	case year > 9999:
		b = AppendPadded(append(b, '+'), year, 6)
	default:
		b = appendPair(appendPair(b, year/100), year%100)
	}
	b = appendPair(append(b, '-'), c[Month]+1)
	b = appendPair(append(b, '-'), c[DayOfMonth])
	b = appendClock(append(b, 'T'), &c)
	b = appendPair(append(b, '.', byte('0'+c[Milliseconds]/100)), c[Milliseconds]%100)
	return append(b, 'Z')
}

// AppendUTC appends the form of toUTCString: Wed, 04 Mar 2026 05:06:07 GMT.
func AppendUTC(b []byte, ms int64) []byte {
	c := Split(ms)
	b = append(b, c.weekdayName()[:3]...)
	b = appendPair(append(b, ", "...), c[DayOfMonth])
	b = append(append(b, ' '), c.monthName()[:3]...)
	b = appendYear(append(b, ' '), c[Year])
	return append(appendClock(append(b, ' '), &c), " GMT"...)
}

// AppendDate appends the form of toDateString: Wed Mar 04 2026.
func (z Zone) AppendDate(b []byte, ms int64) []byte {
	c := z.Civil(ms)
	b = append(b, c.weekdayName()[:3]...)
	b = append(append(b, ' '), c.monthName()[:3]...)
	b = appendPair(append(b, ' '), c[DayOfMonth])
	return appendYear(append(b, ' '), c[Year])
}

// AppendTime appends the form of toTimeString: 05:06:07 GMT-0500 (Eastern Standard Time).
func (z Zone) AppendTime(b []byte, ms int64) []byte {
	c := z.Civil(ms)
	sign, offset := splitOffset(z.Offset(ms))
	b = append(appendClock(b, &c), " GMT"...)
	b = appendPair(appendPair(append(b, sign), offset[Hours]), offset[Minutes])
	return append(append(append(b, " ("...), z.longName(ms)...), ')')
}

// AppendDateTime appends the form of toString.
func (z Zone) AppendDateTime(b []byte, ms int64) []byte {
	return z.AppendTime(append(z.AppendDate(b, ms), ' '), ms)
}

// monthName returns the month's full English name.
func (c *Civil) monthName() string { return time.Month(c[Month] + 1).String() }

// weekdayName returns the weekday's full English name.
func (c *Civil) weekdayName() string { return time.Weekday(c[Weekday]).String() }

// AppendPadded appends n, which is not negative, with at least width digits.
func AppendPadded(b []byte, n, width int) []byte {
	for limit := 10; width > 1; width, limit = width-1, limit*10 {
		if n < limit {
			b = append(b, '0')
		}
	}
	return strconv.AppendInt(b, int64(n), 10)
}

func appendYear(b []byte, year int) []byte {
	if year < 0 {
		b, year = append(b, '-'), -year
	}
	return AppendPadded(b, year, 4)
}

func appendClock(b []byte, c *Civil) []byte {
	b = append(appendPair(b, c[Hours]), ':')
	b = append(appendPair(b, c[Minutes]), ':')
	return appendPair(b, c[Seconds])
}

func appendPair(b []byte, n int) []byte {
	return append(b, '0'+uint8(n)/10, '0'+uint8(n)%10)
}
