package intl

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/internal/library/intl/cldr"
)

// zoneText names the format's zone at an instant. Where the locale has no name for it, the offset stands in.
func (f *DateFormat) zoneText(s symbol, ms int64) (name string) {
	isLong := s.width == 4
	length := 1 // a record has the long name, then the short
	if isLong {
		length = 0
	}
	switch s.letter {
	case 'z':
		name = f.locale.Get("zone", f.zone.EnglishNames(ms)).At(length)
	case 'v':
		name = f.genericZoneName(ms, length)
	}
	if name == "" {
		return f.offsetText(f.zone.Offset(ms), isLong)
	}
	return name
}

// genericZoneName is a name for all seasons: "Pacific Time", or else "Germany Time" or "Toronto Time".
func (f *DateFormat) genericZoneName(ms int64, length int) string {
	id, l := f.zone.ID(), f.locale
	own, facts := l.Get("genericZone", id), cldr.Shared().Get("metazone", id)
	if name := own.At(length); name != "" {
		return name
	}
	region, isPrimary, metazone := facts.At(0), facts.At(1) != "", metazoneAt(facts, ms)
	name := l.Get("genericZone", metazone).At(length)
	if standard := l.Get("zone", f.zone.EnglishNames(ms)).At(length); metazone != "" && standard != "" && f.zone.HasNoSummerTime(ms) && !strings.EqualFold(standard, name) {
		return standard
	}
	patterns := l.Get("genericZone", "patterns")
	place := func(isWholeCountry bool) string {
		if isWholeCountry {
			return l.Get("names", "region/"+region).At(0)
		}
		return cmp.Or(own.At(2), strings.ReplaceAll(path.Base(id), "_", " "))
	}
	switch {
	case name == "" && (region == "" || region == "001"):
		return ""
	case name == "":
		return fill(patterns.At(0), place(isPrimary), "")
	}
	// A zone whose clocks differ from those that the reader knows by this name says where it is.
	if known, _ := datetime.LoadZone(referenceZone(metazone, l.region())); known.Offset(ms) != f.zone.Offset(ms) {
		return fill(patterns.At(1), place(referenceZone(metazone, region) == id), name)
	}
	return name
}

// metazoneAt finds the name that a zone shares with others at an instant, such as "Europe_Central".
func metazoneAt(facts cldr.Record, ms int64) string {
	for i := 2; facts.At(i) != ""; i++ {
		span := strings.Fields(facts.At(i))
		from, _ := strconv.ParseInt(span[1], 10, 64)
		to, _ := strconv.ParseInt(span[2], 10, 64)
		if from*datetime.Minute <= ms && ms < to*datetime.Minute {
			return span[0]
		}
	}
	return ""
}

// referenceZone is the zone that a metazone means in a region.
func referenceZone(metazone, region string) string {
	return string(cmp.Or(cldr.Shared().Get("metazone", metazone+" "+region), cldr.Shared().Get("metazone", metazone+" 001")))
}

// offsetText writes an offset like "GMT-05:00", or in short like "GMT-5".
func (f *DateFormat) offsetText(offset int64, isLong bool) string {
	patterns := f.locale.Get("zone", "offset")
	pattern := patterns.At(1) // such as "+HH:mm"
	if offset < 0 {
		pattern, offset = patterns.At(2), -offset
	}
	sign, rest, _ := strings.Cut(pattern, "H")
	separator, end, _ := strings.Cut(strings.TrimPrefix(rest, "H"), "mm")
	size := datetime.Split(offset)
	text := f.number(size[datetime.Hours], 1)
	if isLong {
		text = f.number(size[datetime.Hours], 2)
	}
	if isLong || offset%datetime.Hour != 0 {
		text += separator + f.number(size[datetime.Minutes], 2)
		if size[datetime.Seconds] != 0 {
			text += separator + f.number(size[datetime.Seconds], 2)
		}
		text += end
	}
	return fill(patterns.At(0), sign+text, "")
}

// NamesZone reports whether the format shows its zone, which takes several look-ups.
func (f *DateFormat) NamesZone() bool {
	return slices.ContainsFunc(f.pattern, func(t token) bool { return t.field() == fieldZone })
}
