package datetime

import (
	"math"
	"os"
	"strings"
	"sync"
	"time"
)

// Zone is a time zone. The zero Zone is UTC.
type Zone struct{ location *time.Location }

// ZoneOf returns the zone with a location's rules; nil means UTC.
func ZoneOf(location *time.Location) Zone {
	switch location {
	case time.UTC:
		return Zone{}
	case time.Local:
		return machineZone()
	}
	return Zone{location}
}

// machineZone is time.Local under its IANA name, which Go does not report.
var machineZone = sync.OnceValue(func() Zone {
	if name, offset := time.Unix(0, 0).Zone(); name == "UTC" && offset == 0 {
		return Zone{}
	}
	if time.Local.String() == "Local" {
		target, _ := os.Readlink("/etc/localtime")
		if _, id, named := strings.Cut(target, "zoneinfo/"); named {
			if location, err := time.LoadLocation(id); err == nil {
				return Zone{location}
			}
		}
	}
	return Zone{time.Local}
})

// IsUTC reports whether z is the zero Zone, which needs no look-ups.
func (z Zone) IsUTC() bool { return z.location == nil }

// Location returns the zone's rules.
func (z Zone) Location() *time.Location {
	if z.IsUTC() {
		return time.UTC
	}
	return z.location
}

// Offset returns how many milliseconds the zone's clocks are ahead at an instant.
func (z Zone) Offset(ms int64) int64 {
	if z.IsUTC() {
		return 0
	}
	_, seconds := time.UnixMilli(ms).In(z.location).Zone()
	return int64(seconds) * Second
}

// HasNoSummerTime reports whether the zone has no summer time for half a year before and after an instant.
func (z Zone) HasNoSummerTime(ms int64) bool {
	for _, days := range [...]int64{-184, -92, 0, 92, 184} {
		if time.UnixMilli(ms + days*Day).In(z.Location()).IsDST() {
			return false
		}
	}
	return true
}

// Civil returns what the zone's calendars and clocks show at an instant.
func (z Zone) Civil(ms int64) Civil { return Split(ms + z.Offset(ms)) }

// Field is one field of Civil, and works out no more than that needs.
func (z Zone) Field(ms int64, field Field) int {
	days, clock := splitDays(ms + z.Offset(ms))
	if field > DayOfMonth {
		return clockField(days, clock, field)
	}
	year, month, day := splitDate(days)
	return [...]int{Year: year, Month: month, DayOfMonth: day}[field]
}

// Instant returns the time value at which the zone's clocks show local. A
// reading that a change of offset skips or repeats takes the earlier offset.
func (z Zone) Instant(local float64) float64 {
	if z.IsUTC() {
		return Clip(local)
	}
	if !(math.Abs(local) <= maxTime+Day) {
		return math.NaN()
	}
	ms := int64(local)
	offset := z.Offset(ms - Day)
	if later := z.Offset(ms - offset); later != offset && z.Offset(ms-later) == later {
		offset = later
	}
	return Clip(float64(ms - offset))
}
