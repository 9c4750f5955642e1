package intl

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/internal/testkit/nodetest"
)

// object is an options object whose values are strings, ints and bools.
type object map[string]any

type property struct{ value any }

func (o object) Get(name string) Option {
	if value, ok := o[name]; ok {
		return property{value}
	}
	return nil
}

func (p property) ToString() string  { return fmt.Sprint(p.value) }
func (p property) ToNumber() float64 { return float64(p.value.(int)) }
func (p property) ToBoolean() bool   { return p.value != false }
func (p property) IsBoolean() bool   { return p.value == true || p.value == false }

// maybe sets an option one time in odds.
func (o object) maybe(r *rand.Rand, odds int, name string, values ...any) {
	if r.IntN(odds) == 0 {
		o[name] = nodetest.Pick(r, values...)
	}
}

// describeInNode and describe render a format's parts and settings alike.
const describeInNode = `((build, x) => { try { const f = build();
	return f.formatToParts(x).map((p) => p.type + ":" + p.value).join("|") + Object.entries(f.resolvedOptions()).map((e) => " " + e.join("=")).join("")
} catch (e) { return e.name } })`

func describe(parts Parts, settings []Setting) string {
	var pieces []string
	for _, part := range parts {
		pieces = append(pieces, part.Type+":"+part.Value)
	}
	text := strings.Join(pieces, "|")
	for _, setting := range settings {
		text += fmt.Sprintf(" %s=%v", setting.Name, setting.Value)
	}
	return text
}

func errorName(err error) string {
	if e, _ := errors.AsType[*Error](err); e.IsType {
		return "TypeError"
	}
	return "RangeError"
}

func TestNumberFormat(t *testing.T) {
	for _, test := range []struct {
		x       float64
		options object
		want    string
	}{
		{1234567.8915, nil, "1,234,567.892"},
		{math.Inf(-1), nil, "-∞"},
		{0.256, object{"style": "percent"}, "26%"},
		{-5.5, object{"style": "currency", "currency": "usd"}, "-$5.50"},
		{1234.5, object{"style": "currency", "currency": "JPY"}, "¥1,235"},
		{999999, object{"notation": "compact"}, "1M"},
		{1, object{"style": "unit", "unit": "megabyte-per-second", "unitDisplay": "long"}, "1 megabyte per second"},
		{1, object{"roundingIncrement": 5}, "round first"},
		{1, object{"numberingSystem": "arab"}, "use one of: latn"},
	} {
		f, err := NewNumberFormat(DefaultLocale, test.options)
		if err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v: %v", test.options, err)
		} else if err == nil && f.Format(Float(test.x)).String() != test.want {
			t.Errorf("%v: got %s, want %s", test.options, f.Format(Float(test.x)), test.want)
		}
	}
}

func TestNumberFormatAgainstNode(t *testing.T) {
	type input struct {
		X       string
		Options object
	}
	r := rand.New(rand.NewPCG(1, 1))
	var inputs []input
	for range 8000 {
		o := object{"currency": nodetest.Pick(r, "USD", "eur", "JPY", "CHF", "KWD", "CAD", "XOF", "ZZZ"),
			"unit": nodetest.Pick(r, "byte", "percent", "celsius", "foot", "mile-per-hour", "gigabit-per-second", "liter-per-acre")}
		o.maybe(r, 2, "style", "percent", "currency", "currency", "unit")
		o.maybe(r, 3, "currencyDisplay", "code", "name", "narrowSymbol")
		o.maybe(r, 4, "currencySign", "accounting")
		o.maybe(r, 2, "unitDisplay", "long", "narrow")
		o.maybe(r, 3, "notation", "compact", "compact", "scientific", "engineering")
		o.maybe(r, 3, "compactDisplay", "long")
		o.maybe(r, 8, "minimumIntegerDigits", 2, 5)
		o.maybe(r, 4, "minimumFractionDigits", 0, 1, 2, 4)
		o.maybe(r, 3, "maximumFractionDigits", 0, 1, 2, 20)
		o.maybe(r, 8, "minimumSignificantDigits", 1, 3)
		o.maybe(r, 5, "maximumSignificantDigits", 1, 2, 4)
		o.maybe(r, 3, "roundingMode", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven")
		o.maybe(r, 8, "roundingPriority", "morePrecision", "lessPrecision")
		o.maybe(r, 8, "trailingZeroDisplay", "stripIfInteger")
		o.maybe(r, 4, "useGrouping", true, false, "min2")
		o.maybe(r, 3, "signDisplay", "never", "always", "exceptZero", "negative")
		// With these, V8's resolvedOptions misreports currencySign and roundingPriority.
		if o["signDisplay"] == "never" {
			delete(o, "currencySign")
		}
		if o["notation"] == "compact" || o["roundingPriority"] != nil {
			delete(o, "trailingZeroDisplay")
		}
		x := fmt.Sprintf("%s0%se%d", nodetest.Pick(r, "", "-"), nodetest.Join(r, 5, "0", "1", "2", "5", "99"), nodetest.Pick(r, 0, r.IntN(20)-9))
		if r.IntN(40) == 0 {
			x = nodetest.Pick(r, "NaN", "Infinity", "-Infinity")
		}
		inputs = append(inputs, input{x, o})
	}
	nodetest.Compare(t, `({X, Options}) => `+describeInNode+`(() => new Intl.NumberFormat("en-US", Options), +X)`, inputs, func(in input) string {
		f, err := NewNumberFormat(DefaultLocale, in.Options)
		if err != nil {
			return errorName(err)
		}
		x, _ := strconv.ParseFloat(in.X, 64)
		return describe(f.Format(Float(x)), f.Resolved())
	})
}

func TestDateFormat(t *testing.T) {
	for _, test := range []struct {
		caller  Caller
		options object
		want    string
	}{
		{Constructor, nil, "11/14/2023"},
		{ToLocaleString, nil, "11/14/2023, 10:13:20 PM"},
		{ToLocaleDateString, object{"hour": "numeric"}, "11/14/2023, 10 PM"},
		{ToLocaleTimeString, object{"hour12": false, "timeZone": "Asia/Tokyo"}, "07:13:20"},
		{Constructor, object{"dateStyle": "full", "timeStyle": "long", "timeZone": "US/Pacific"}, "Tuesday, November 14, 2023 at 2:13:20 PM PST"},
		{Constructor, object{"year": "numeric", "day": "numeric"}, "add the option month"},
		{Constructor, object{"timeZone": "Mars"}, "Invalid time zone"},
		{ToLocaleDateString, object{"timeStyle": "short"}, "use toLocaleString()"},
	} {
		f, err := NewDateFormat(DefaultLocale, test.options, datetime.Zone{}, test.caller)
		if err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v: %v", test.options, err)
		} else if err == nil && f.Format(1.7e12).String() != test.want {
			t.Errorf("%v: got %s, want %s", test.options, f.Format(1.7e12), test.want)
		}
	}
}

func TestDateFormatAgainstNode(t *testing.T) {
	type input struct {
		Time    int64
		Options object
	}
	r := rand.New(rand.NewPCG(2, 2))
	var inputs []input
	for len(inputs) < 5000 {
		o := object{"timeZone": nodetest.Pick(r, "UTC", "America/New_York", "america/los_angeles", "Europe/London", "Europe/Moscow",
			"Asia/Kolkata", "Australia/Sydney", "America/Indiana/Knox", "Etc/GMT+5", "+05:45")}
		o.maybe(r, 4, "hour12", true, false)
		o.maybe(r, 4, "hourCycle", "h11", "h12", "h23", "h24")
		if r.IntN(8) == 0 {
			o.maybe(r, 2, "dateStyle", "full", "long", "medium", "short")
			o.maybe(r, 2, "timeStyle", "full", "long", "medium", "short")
		} else {
			for _, name := range []string{"year", "day", "hour", "minute", "second"} {
				o.maybe(r, 2, name, numeric, twoDigit)
			}
			o.maybe(r, 2, "month", numeric, twoDigit, "long", "short", "narrow")
			o.maybe(r, 3, "weekday", "long", "short", "narrow")
			o.maybe(r, 8, "era", "long", "short", "narrow")
			o.maybe(r, 8, "dayPeriod", "long", "short", "narrow")
			o.maybe(r, 8, "fractionalSecondDigits", 1, 2, 3)
			o.maybe(r, 3, "timeZoneName", "short", "long", "shortOffset", "longOffset")
		}
		if _, err := NewDateFormat(DefaultLocale, o, datetime.Zone{}, Constructor); err == nil {
			inputs = append(inputs, input{r.Int64N(18e11), o})
		}
	}
	nodetest.Compare(t, `({Time, Options}) => `+describeInNode+`(() => new Intl.DateTimeFormat("en-US", Options), Time)`, inputs, func(in input) string {
		f, _ := NewDateFormat(DefaultLocale, in.Options, datetime.Zone{}, Constructor)
		return describe(f.Format(in.Time), f.Resolved())
	})
}

func TestCollatorOrder(t *testing.T) {
	c, _ := NewCollator(DefaultLocale, object{"numeric": true})
	sorted := []string{"", "_", "😀", "9", "10", "a", "A", "b", "e", "É", "item2", "item10", "Ω", "中"}
	for i := 1; i < len(sorted); i++ {
		if c.Compare(sorted[i-1], sorted[i]) != -1 {
			t.Errorf("%q does not sort before %q", sorted[i-1], sorted[i])
		}
	}
}

func TestCollatorAgainstNode(t *testing.T) {
	type input struct {
		A, B    string
		Options object
	}
	r := rand.New(rand.NewPCG(3, 3))
	pieces := strings.Split("aAbBeEzZ00129 -_.$+\x01éÉèñÑøßæåçüłœ’—€°²яЯйωΩ中文あア한😀🚀🥳🎉٣", "")
	pieces = append(pieces, "e\u0301", "ss", "ae")
	var inputs []input
	for range 20000 {
		o := object{}
		o.maybe(r, 3, "numeric", true)
		o.maybe(r, 5, "ignorePunctuation", true)
		o.maybe(r, 4, "caseFirst", "upper", "lower")
		o.maybe(r, 3, "sensitivity", "base", "accent", "case")
		from := nodetest.Pick(r, pieces, pieces[:19], pieces[r.IntN(len(pieces)-5):][:6])
		common := nodetest.Join(r, 2, from...)
		inputs = append(inputs, input{common + nodetest.Join(r, 3, from...), nodetest.Pick(r, common, strings.ToUpper(common)) + nodetest.Join(r, 3, from...), o})
	}
	for a := range rune(128) {
		for b := range a {
			inputs = append(inputs, input{string(a), string(b), object{"ignorePunctuation": b%2 == 0}})
		}
	}
	nodetest.Compare(t, `({A, B, Options}) => String(A.localeCompare(B, "en-US", Options))`, inputs, func(in input) string {
		c, _ := NewCollator(DefaultLocale, in.Options)
		order := c.Compare(in.A, in.B)
		if fast, _, ok := c.CompareASCII(in.A, in.B); ok && fast != order {
			text, _ := json.Marshal(in)
			t.Errorf("%s: the fast path gives %d, the general path %d", text, fast, order)
		}
		return strconv.Itoa(order)
	})
}

func BenchmarkCollator(b *testing.B) {
	var c Collator
	b.Run("ASCII", func(b *testing.B) {
		for b.Loop() {
			c.CompareASCII("customer-10432", "customer-10518")
		}
	})
	b.Run("general", func(b *testing.B) {
		for b.Loop() {
			c.Compare("José Álvarez", "José Andrés")
		}
	})
}

func BenchmarkFormat(b *testing.B) {
	b.Run("number", func(b *testing.B) {
		for b.Loop() {
			f, _ := NewNumberFormat(DefaultLocale, nil)
			_ = f.Format(Float(1234567.891)).String()
		}
	})
	b.Run("date", func(b *testing.B) {
		for b.Loop() {
			f, _ := NewDateFormat(DefaultLocale, nil, datetime.Zone{}, ToLocaleString)
			_ = f.Format(1.7e12).String()
		}
	})
}
