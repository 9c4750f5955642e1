package datetime

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // so that zones work on a machine with no zone files
)

//go:generate sh -c "node zones.js > zones.txt"
//go:embed zones.txt
var zonesText string

// namedZone is an IANA zone with the English names that it has had.
type namedZone struct {
	id      string
	history string // the last column of zones.txt
	load    func() (*time.Location, error)
}

// namedZones maps each zone's identifiers, in lower case, to it. Only these
// are ever loaded, which bounds the cache and keeps scripts from naming files.
var namedZones = sync.OnceValue(func() map[string]*namedZone {
	zones := make(map[string]*namedZone)
	for line := range strings.Lines(zonesText) {
		ids, history, isZone := strings.Cut(strings.TrimSpace(line), "\t")
		if !isZone {
			continue
		}
		id, _, _ := strings.Cut(ids, " ")
		zone := &namedZone{id, history, sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(id) })}
		for alias := range strings.FieldsSeq(strings.ToLower(ids)) {
			zones[alias] = zone
		}
	}
	return zones
})

// LoadZone finds a zone by its IANA identifier, in any case, or by an offset
// such as "+05:30".
func LoadZone(id string) (Zone, bool) {
	if id == "UTC" {
		return Zone{}, true
	}
	if zone := namedZones()[strings.ToLower(id)]; zone != nil {
		location, err := zone.load()
		return ZoneOf(location), err == nil
	}
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if t, err := time.Parse(layout, id); err == nil {
			_, seconds := t.Zone()
			return Zone{time.FixedZone(t.Format("-07:00"), seconds)}, id[1:3] != "24" && !strings.HasSuffix(id, "60")
		}
	}
	return Zone{}, false
}

func (z Zone) named() *namedZone { return namedZones()[strings.ToLower(z.location.String())] }

// ID returns the zone's canonical IANA identifier, or else its location's name.
func (z Zone) ID() string {
	if z.IsUTC() {
		return "UTC"
	}
	if zone := z.named(); zone != nil {
		return zone.id
	}
	return z.location.String()
}

// Names returns the zone's English names at an instant, such as "EST" and
// "Eastern Standard Time". Where English has none, the offset stands in.
func (z Zone) Names(ms int64) (short, long string) {
	if z.IsUTC() {
		return "UTC", "Coordinated Universal Time"
	}
	offset := z.Offset(ms)
	if zone := z.named(); zone != nil {
		short, long = zone.names(ms, offset)
	}
	if short == "" {
		short = ShortOffset(offset)
	}
	if long == "" {
		long = LongOffset(offset)
	}
	return short, long
}

// names finds the last entry for the offset that starts by the given instant.
func (z *namedZone) names(ms, offset int64) (short, long string) {
	prefix := strconv.FormatInt(offset/Second, 10) + ","
	for entry := range strings.SplitSeq(z.history, ";") {
		if rest, ok := strings.CutPrefix(entry, prefix); ok {
			since, names, _ := strings.Cut(rest, ",")
			if day, err := strconv.ParseInt(since, 10, 64); err != nil || day*Day <= ms {
				short, long, _ = strings.Cut(names, ",")
			}
		}
	}
	return short, long
}

// ShortOffset writes an offset like "GMT-5" or "GMT+5:30".
func ShortOffset(offset int64) string {
	long := strings.TrimSuffix(LongOffset(offset), ":00")
	return long[:len("GMT+")] + strings.TrimPrefix(long[len("GMT+"):], "0")
}

// LongOffset writes an offset like "GMT-05:00".
func LongOffset(offset int64) string {
	sign, c := splitOffset(offset)
	text := fmt.Sprintf("GMT%c%02d:%02d", sign, c[Hours], c[Minutes])
	if c[Seconds] != 0 {
		text += fmt.Sprintf(":%02d", c[Seconds])
	}
	return text
}

func splitOffset(offset int64) (sign byte, size Civil) {
	if offset < 0 {
		return '-', Split(-offset)
	}
	return '+', Split(offset)
}
