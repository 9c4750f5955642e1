package datetime

import (
	_ "embed"
	"fmt"
	"slices"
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

// ZoneIDs lists the canonical identifiers of the zones of places, in order.
func ZoneIDs() []string {
	var ids []string
	for line := range strings.Lines(zonesText) {
		if id := line[:strings.IndexAny(line, " \t")]; strings.Contains(id, "/") && !strings.HasPrefix(id, "Etc/") {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// EnglishNames returns the zone's short and long names at an instant, as in
// "EST,Eastern Standard Time". Either may be missing. The pair is also the key
// to the names in other languages.
func (z Zone) EnglishNames(ms int64) (names string) {
	if z.IsUTC() {
		return "UTC,Coordinated Universal Time"
	}
	zone := z.named()
	if zone == nil {
		return ""
	}
	// The last entry for the offset that starts by the given instant holds.
	prefix := strconv.FormatInt(z.Offset(ms)/Second, 10) + ","
	for entry := range strings.SplitSeq(zone.history, ";") {
		if rest, ok := strings.CutPrefix(entry, prefix); ok {
			since, pair, _ := strings.Cut(rest, ",")
			if day, err := strconv.ParseInt(since, 10, 64); err != nil || day*Day <= ms {
				names = pair
			}
		}
	}
	return names
}

// longName is the zone's English name, or else its offset, like "GMT-05:00".
func (z Zone) longName(ms int64) string {
	if _, long, _ := strings.Cut(z.EnglishNames(ms), ","); long != "" {
		return long
	}
	sign, c := splitOffset(z.Offset(ms))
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
