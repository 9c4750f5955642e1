package datetime

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/codemode/codemode/internal/testkit/nodetest"
)

func load(t testing.TB, id string) Zone {
	zone, ok := LoadZone(id)
	if !ok {
		t.Fatalf("no zone %s", id)
	}
	return zone
}

func iso(t float64) string {
	if math.IsNaN(t) {
		return ""
	}
	return string(AppendISO(nil, int64(t)))
}

func TestParse(t *testing.T) {
	newYork := load(t, "america/new_york")
	for text, want := range map[string]string{
		"2026-03-04":                       "2026-03-04T00:00:00.000Z",
		"2026-03-04T05:06":                 "2026-03-04T10:06:00.000Z",
		"2026-03-04T05:06:07.123456+02:00": "2026-03-04T03:06:07.123Z",
		"Wed, 04 Mar 2026 05:06:07 GMT":    "2026-03-04T05:06:07.000Z",
		"March 4, 2026 5:06 PM PST":        "2026-03-05T01:06:00.000Z",
		"3/4/26":                           "2026-03-04T05:00:00.000Z",
		"2026-03-08 02:30":                 "2026-03-08T07:30:00.000Z", // skipped
		"2026-11-01 01:30":                 "2026-11-01T05:30:00.000Z", // repeated
		"-271821-04-20T00:00:00Z":          "-271821-04-20T00:00:00.000Z",
		"-271821-04-19T23:59:59Z":          "",
		"2026-13-01":                       "",
		"soon":                             "",
	} {
		if got := iso(Parse(text, newYork)); got != want {
			t.Errorf("Parse(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSplitAgreesWithPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		ms := (r.Int64N(2*maxTime) - maxTime) >> r.IntN(20)
		g := time.UnixMilli(ms).UTC()
		want := Civil{g.Year(), int(g.Month()) - 1, g.Day(), g.Hour(), g.Minute(), g.Second(), g.Nanosecond() / 1e6, int(g.Weekday())}
		if got := Split(ms); got != want || got.Fields().Time() != float64(ms) {
			t.Fatalf("Split(%d) = %v, want %v", ms, got, want)
		}
	}
}

func TestLoadZone(t *testing.T) {
	for _, zone := range namedZones() {
		load(t, zone.id)
	}
	for _, id := range []string{"", "Local", "Mars/Olympus", "../UTC", "+24:00", "+01:60", "+5"} {
		if _, ok := LoadZone(id); ok {
			t.Errorf("LoadZone(%q) succeeded", id)
		}
	}
}

func TestParseAgainstNode(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	pieces := []string{"2024", "0000", "+002024", "-000000", "99", "49", "0", "1", "03", "12", "24", "31", "59", "0530", "123",
		"0000000001234", "-", "-", "+", ":", ":", ".", "/", ",", " ", " ", " ", "\u00a0", "\u2028", "\n", "T", "Z", "z", "GMT", "UTC", "PST", "am",
		"PM", "Mar", "december", "Tue", "é", "(x (y))", "(", ")", "10:20", "10:20:30", "\x00"}
	starts := []string{"", "2024-03-10", "2024-03-10T02:30", "2024-02-30T24:00:00", "2024-11-03 01:30:00", "Mar 5 2024 ", "5/3/24 1:02"}
	var inputs []string
	for range 20000 {
		inputs = append(inputs, nodetest.Pick(r, starts...)+nodetest.Join(r, 6, pieces...))
		mutated := []byte(nodetest.Pick(r, "2024-10-10", "2024-10-20T20:30:40Z", "2024-10-30T20:30:40.506Z"))
		mutated[r.IntN(len(mutated))] = nodetest.Pick(r, []byte("012349:/-. TZ")...)
		inputs = append(inputs, string(mutated))
	}
	t.Setenv("TZ", "America/New_York")
	zone := load(t, "America/New_York")
	nodetest.Compare(t, `(s) => new Date(s).toJSON() ?? ""`, inputs, func(s string) string { return iso(Parse(s, zone)) })
}

func TestLocalTimeAgainstNode(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, id := range []string{"UTC", "America/Los_Angeles", "Europe/Dublin", "Australia/Lord_Howe", "Asia/Kolkata"} {
		var inputs []Fields
		for range 3000 {
			inputs = append(inputs, Fields{float64(1995 + r.IntN(60)), nodetest.Pick(r, -3.5, 2, 3, 9, 10, 14),
				float64(r.IntN(33)), float64(r.IntN(4)), float64(r.IntN(70)), 0, -0.5})
		}
		t.Setenv("TZ", id)
		zone := load(t, id)
		nodetest.Compare(t, `(f) => { const d = new Date(...f); return d + " " + d.toUTCString() }`, inputs, func(f Fields) string {
			ms := int64(zone.Instant(f.Time()))
			return fmt.Sprintf("%s %s", zone.AppendDateTime(nil, ms), AppendUTC(nil, ms))
		})
	}
}

func BenchmarkParse(b *testing.B) {
	for _, text := range []string{"2026-03-04T05:06:07.123Z", "2026-03-04T05:06:07+02:00", "Wed, 04 Mar 2026 05:06:07 GMT"} {
		b.Run(text, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Parse(text, Zone{})
			}
		})
	}
}

func BenchmarkAppendISO(b *testing.B) {
	buffer := make([]byte, 0, 32)
	for b.Loop() {
		AppendISO(buffer, 1.7e12)
	}
}
