package journal

import (
	"fmt"
	"time"

	"github.com/codemode/codemode/internal/library/datetime"
)

// Zone names a time zone.
type Zone struct {
	ID string `cbor:"id"`
	// Offset, in seconds, is set for a zone whose offset never changes, as its name may be made up.
	Offset *int `cbor:"offset,omitempty"`
}

// ZoneOf returns the record of a location.
func ZoneOf(location *time.Location) Zone {
	zone, sample := datetime.ZoneOf(location), time.Unix(0, 0).In(location)
	record := Zone{ID: zone.ID()}
	if start, end := sample.ZoneBounds(); start.IsZero() && end.IsZero() && !zone.IsUTC() {
		_, offset := sample.Zone()
		record.Offset = &offset
	}
	return record
}

// Location finds the zone again. It may be the host's own, which need not have an IANA name.
func (z Zone) Location(hosts *time.Location) (*time.Location, error) {
	if z.Offset != nil {
		return time.FixedZone(z.ID, *z.Offset), nil
	}
	if datetime.ZoneOf(hosts).ID() == z.ID {
		return hosts, nil
	}
	if zone, known := datetime.LoadZone(z.ID); known {
		return zone.Location(), nil
	}
	return nil, fmt.Errorf("its time zone %q is not known here", z.ID)
}
