package intl

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/internal/testkit/nodetest"
)

func TestDateFormat(t *testing.T) {
	for _, test := range []struct {
		locale  string
		caller  Caller
		options object
		want    string
	}{
		{"en-US", Constructor, nil, "11/14/2023"},
		{"en-US", ToLocaleString, nil, "11/14/2023, 10:13:20 PM"},
		{"en-US", ToLocaleDateString, object{"hour": "numeric"}, "11/14/2023, 10 PM"},
		{"en-US", ToLocaleTimeString, object{"hour12": false, "timeZone": "Asia/Tokyo"}, "07:13:20"},
		{"en-US", Constructor, object{"dateStyle": "full", "timeStyle": "long", "timeZone": "US/Pacific"}, "Tuesday, November 14, 2023 at 2:13:20 PM PST"},
		{"sv-SE", ToLocaleString, nil, "2023-11-14 22:13:20"},
		{"en-CA", ToLocaleDateString, nil, "2023-11-14"},
		{"th-TH", ToLocaleDateString, nil, "14/11/2566"},
		{"fa-IR", ToLocaleDateString, nil, "۱۴۰۲/۸/۲۳"},
		{"ja-JP-u-ca-japanese", Constructor, object{"dateStyle": "long"}, "令和5年11月14日"},
		{"de", Constructor, object{"calendar": "persian"}, "only for English"},
		{"de", Constructor, object{"timeZone": "America/Toronto", "timeZoneName": "shortGeneric"}, "English only"},
		{"en-u-ca-hebrew", Constructor, nil, "not supported"},
		{"en-US", Constructor, object{"timeZone": "Mars"}, "Invalid time zone"},
		{"en-US", ToLocaleDateString, object{"timeStyle": "short"}, "use toLocaleString()"},
	} {
		f, err := NewDateFormat(mustFind(t, test.locale), test.options, datetime.Zone{}, test.caller)
		var parts Parts
		if err == nil {
			parts, err = f.FormatToParts(1.7e12)
		}
		if err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %v: %v", test.locale, test.options, err)
		} else if err == nil && parts.String() != test.want {
			t.Errorf("%s %v: got %s, want %s", test.locale, test.options, parts, test.want)
		}
	}
}

func newDateFormat(locale Locale, options Options) (*DateFormat, error) {
	return NewDateFormat(locale, options, datetime.Zone{}, Constructor)
}

func dateSample(r *rand.Rand, s *sample) {
	o := s.Options
	o["timeZone"] = nodetest.Pick(r, "UTC", "America/New_York", "america/los_angeles", "Europe/London", "Europe/Moscow", "Europe/Berlin", "Asia/Tokyo",
		"Asia/Kolkata", "Australia/Sydney", "America/Indiana/Knox", "America/Phoenix", "America/Sao_Paulo", "Etc/GMT+5", "+05:45")
	o.maybe(r, 4, "hour12", true, false)
	o.maybe(r, 8, "hourCycle", "h11", "h12", "h23", "h24")
	o.maybe(r, 20, "numberingSystem", "latn", "arab", "thai")
	if locale, _ := CommonLocale(s.Locale); r.IntN(3) == 0 {
		if calendar := nodetest.Pick(r, calendars...); locale.calendar(calendar) != nil {
			o["calendar"] = calendar
		}
	}
	switch r.IntN(5) {
	case 0:
		o.maybe(r, 2, "dateStyle", "full", "long", "medium", "short")
		o.maybe(r, 2, "timeStyle", "full", "long", "medium", "short")
	default:
		dates := nodetest.Pick(r, "", "", "y", "yM", "yMd", "yMd", "yMEd", "M", "Md", "MEd", "E", "Ed", "d", "GyMd", "Gy", "yd", "ME")
		times := nodetest.Pick(r, "", "", "", "h", "hm", "hm", "hms", "hmz", "hmsz", "hmsS", "ms", "m", "Bhm", "Bh", "z")
		for _, letter := range dates + times {
			addField(r, o, uint8(letter))
		}
	}
	if o["calendar"] == "iso8601" && (o["era"] != nil || o["month"] != nil || o["dateStyle"] != nil) {
		delete(o, "calendar") // Node has no names for its months and eras
	}
	if name, _ := o["timeZoneName"].(string); strings.HasSuffix(name, "Generic") && !strings.HasPrefix(s.Locale, "en") {
		o["timeZoneName"] = "long"
	}
	start := 1e11 + r.Int64N(16e11)
	s.Args = []any{start, start + r.Int64N(nodetest.Pick[int64](r, 1e3, 1e5, 1e7, 1e8, 1e9, 1e10, 1e11))}
}

func addField(r *rand.Rand, o object, letter uint8) {
	for _, option := range fieldOptions {
		if option.letter == letter {
			o[fieldTypes[option.field]] = nodetest.Pick(r, option.widths...)
		}
	}
	switch letter {
	case 'S':
		o["fractionalSecondDigits"] = 1 + r.IntN(3)
	case 'z':
		o["timeZoneName"] = nodetest.Pick(r, zoneStyles...)
	}
}

// V8 looks for the letters of fields in a pattern's quoted words too, so its resolvedOptions can be wrong about them.
type dateFormatWithoutFields struct{ *DateFormat }

func (f dateFormatWithoutFields) Resolved() []Setting { return f.DateFormat.Resolved()[:4] }

func compareDatesWithNode(t *testing.T, call string, all []sample, use func(*DateFormat, []any) (Parts, error)) {
	call = `(Object.defineProperty(f, "resolvedOptions", { value: ((all) => () => Object.fromEntries(all.slice(0, 4)))(Object.entries(f.resolvedOptions())) }), ` + call + `)`
	build := func(locale Locale, options Options) (dateFormatWithoutFields, error) {
		f, err := newDateFormat(locale, options)
		return dateFormatWithoutFields{f}, err
	}
	compareWithNode(t, "DateTimeFormat", call, all, build, func(f dateFormatWithoutFields, args []any) (Parts, error) { return use(f.DateFormat, args) })
}

func TestDateFormatAgainstNode(t *testing.T) {
	compareDatesWithNode(t, "f.formatToParts(a)", samples(3, 40, dateSample),
		func(f *DateFormat, args []any) (Parts, error) { return f.FormatToParts(args[0].(int64)) })
}

func TestToLocaleMethodsAgainstNode(t *testing.T) {
	t.Parallel()
	all := samples(1, 3, func(r *rand.Rand, s *sample) {
		s.Options["timeZone"] = "UTC"
		s.Options.maybe(r, 2, "hour12", true, false)
		s.Options.maybe(r, 4, "hourCycle", "h11", "h12", "h23", "h24")
		s.Options.maybe(r, 6, nodetest.Pick(r, "weekday", "timeZoneName", "month"), "short")
		s.Args = []any{nodetest.Pick[int64](r, 0, 9, 12, 15)*datetime.Hour + r.Int64N(20000)*datetime.Day}
	})
	inNode := `({Locale, Options, Args: [a]}) => ["", "Date", "Time"].map((kind) => new Date(a)["toLocale" + kind + "String"](Locale, Options)).join("|")`
	nodetest.Compare(t, inNode, all, func(s sample) string {
		var texts []string
		for _, caller := range []Caller{ToLocaleString, ToLocaleDateString, ToLocaleTimeString} {
			f, _ := NewDateFormat(mustFind(t, s.Locale), s.Options, datetime.Zone{}, caller)
			text, _ := f.Format(s.Args[0].(int64))
			texts = append(texts, text)
		}
		return strings.Join(texts, "|")
	})
}

func TestDateRangesAgainstNode(t *testing.T) {
	all := samples(1, 8, func(r *rand.Rand, s *sample) {
		dateSample(r, s)
		// Node leaves an offset out of most ranges.
		if name := s.Options["timeZoneName"]; name == "shortOffset" || name == "longOffset" {
			delete(s.Options, "timeZoneName")
		}
	})
	compareDatesWithNode(t, "f.formatRangeToParts(a, b)", all,
		func(f *DateFormat, args []any) (Parts, error) { return f.FormatRange(args[0].(int64), args[1].(int64)) })
}

func TestRelativeTimeAgainstNode(t *testing.T) {
	all := samples(2, 30, func(r *rand.Rand, s *sample) {
		s.Options.maybe(r, 2, "style", "short", "narrow")
		s.Options.maybe(r, 2, "numeric", "auto")
		s.Args = []any{nodetest.Pick(r, 1, 1, 1, 1, 7, 0.5, 1234.5675) * float64(r.IntN(9)-4), nodetest.Pick(r, relativeUnits...) + nodetest.Pick(r, "", "s")}
	})
	compareWithNode(t, "RelativeTimeFormat", "f.formatToParts(a, b)", all, NewRelativeTimeFormat,
		func(f *RelativeTimeFormat, args []any) (Parts, error) {
			return f.Format(args[0].(float64), args[1].(string))
		})
}

func TestDurationsAgainstNode(t *testing.T) {
	all := samples(1, 15, func(r *rand.Rand, s *sample) {
		s.Options.maybe(r, 1, "style", "long", "short", "narrow", "digital")
		// V8 joins a clock that lacks its hours to the unit before it, as in "2 days:05:00".
		s.Options.maybe(r, 4, nodetest.Pick(r, "days", "hours", "milliseconds"), "long", numeric, twoDigit)
		s.Options.maybe(r, 4, nodetest.Pick(r, "weeksDisplay", "minutesDisplay", "secondsDisplay"), "always", "auto")
		s.Options.maybe(r, 6, "fractionalDigits", 0, 2)
		var d Duration
		sign := nodetest.Pick(r, 1, 1, 1, -1)
		for i := range d {
			d[i] = float64(sign * nodetest.Pick(r, 0, 0, 0, 1, r.IntN(60), r.IntN(2000)))
		}
		s.Args = []any{d, DurationUnits}
	})
	compareWithNode(t, "DurationFormat", "f.format(Object.fromEntries(b.map((unit, i) => [unit, a[i]])))", all, NewDurationFormat,
		func(f *DurationFormat, args []any) (Parts, error) {
			parts, err := f.Format(args[0].(Duration))
			return Parts{{Value: parts.String()}}, err
		})
}

func BenchmarkDateFormat(b *testing.B) {
	locale := mustFind(b, "de-DE")
	for name, options := range map[string]object{"plain": nil, "styles": {"dateStyle": "long"}, "zone": {"timeZone": "America/Phoenix", "timeZoneName": "longGeneric"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f, _ := NewDateFormat(locale, options, datetime.Zone{}, ToLocaleString)
				f.Format(1.7e12)
			}
		})
	}
}
