package intl

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/testkit/nodetest"
)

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
		{1.13, object{"roundingIncrement": 5, "minimumFractionDigits": 2}, "1.15"},
		{12, object{"numberingSystem": "deva"}, "१२"},
		{1, object{"numberingSystem": "roman"}, "not supported"},
	} {
		f, err := NewNumberFormat(DefaultLocale(), test.options)
		if err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v: %v", test.options, err)
		} else if err == nil && f.Format(Float(test.x)) != test.want {
			t.Errorf("%v: got %s, want %s", test.options, f.Format(Float(test.x)), test.want)
		}
	}
}

func randomNumber(r *rand.Rand) string {
	if r.IntN(40) == 0 {
		return nodetest.Pick(r, "NaN", "Infinity", "-Infinity")
	}
	return fmt.Sprintf("%s0%se%d", nodetest.Pick(r, "", "", "-"), nodetest.Join(r, 4, "0", "1", "1", "2", "3", "5", "99"), nodetest.Pick(r, 0, r.IntN(20)-7))
}

func toDecimal(numeral any) Decimal {
	x, _ := strconv.ParseFloat(numeral.(string), 64)
	return Float(x)
}

func numberSample(r *rand.Rand, s *sample) {
	o := s.Options
	o["currency"] = nodetest.Pick(r, "USD", "eur", "EUR", "JPY", "CHF", "KWD", "CAD", "XOF", "TRY", "INR", "ZZZ", "CVE")
	isRare := o["currency"] == "KWD" || o["currency"] == "CVE"
	o["unit"] = nodetest.Pick(r, nodetest.Pick(r, units()...), "percent", "mile-per-hour", "liter-per-"+nodetest.Pick(r, units()...))
	if s.Locale != "no" && s.Locale != "no-NO" && s.Locale != "nb" { // there Node moves the currency when the digits change
		o.maybe(r, 12, "numberingSystem", "latn", "arab", "arabext", "deva", "thai", "hanidec")
	}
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
	if o["notation"] == "compact" || o["roundingPriority"] != nil || o["currencySign"] != nil || o["unit"] == "week" {
		delete(o, "trailingZeroDisplay")
	}
	// Node garbles a currency's name where the region's own currency has a special pattern.
	if locale, _ := CommonLocale(s.Locale); isRare && o["currencyDisplay"] == "name" || locale.Get("currency", "local") != "" || locale.Get("currency", strings.ToUpper(o["currency"].(string))).At(2) != "" {
		delete(o, "currencyDisplay")
	}
	// After a compact number, Node now and then picks the plural for 3.2 and not for 3,200.
	if o["notation"] == "compact" && o["currencyDisplay"] == "name" && !strings.HasPrefix(s.Locale, "en") {
		delete(o, "currencyDisplay")
	}
	if r.IntN(30) == 0 {
		o["roundingIncrement"], o["minimumFractionDigits"], o["maximumFractionDigits"] = nodetest.Pick(r, 2, 5, 10, 25, 500), 2, 2
	}
	s.Args = []any{randomNumber(r), randomNumber(r)}
}

func TestNumberFormatAgainstNode(t *testing.T) {
	compareWithNode(t, "NumberFormat", "f.formatToParts(+a)", samples(5, 60, numberSample), NewNumberFormat,
		func(f *NumberFormat, args []any) (Parts, error) { return f.FormatToParts(toDecimal(args[0])), nil })
}

func TestNumberRangesAgainstNode(t *testing.T) {
	all := samples(1, 20, func(r *rand.Rand, s *sample) {
		numberSample(r, s)
		delete(s.Options, "numberingSystem") // Node ignores it in a range
		s.Args[1] = nodetest.Pick(r, "1", "5", "-2", "1500", "99.9995", "3e6")
	})
	// Only the text is compared: Node misplaces the sources of parts after a currency's letters.
	compareWithNode(t, "NumberFormat", "f.formatRange(+a, +b)", all, NewNumberFormat, func(f *NumberFormat, args []any) (Parts, error) {
		parts, err := f.FormatRange(toDecimal(args[0]), toDecimal(args[1]))
		return Parts{{Value: parts.String()}}, err
	})
}

func TestPluralRulesAgainstNode(t *testing.T) {
	all := samples(1, 40, func(r *rand.Rand, s *sample) {
		s.Options.maybe(r, 3, "type", "ordinal")
		s.Options.maybe(r, 5, "minimumFractionDigits", 1, 2)
		s.Options.maybe(r, 9, "maximumSignificantDigits", 1, 2)
		s.Args = []any{nodetest.Pick(r, randomNumber(r), strconv.Itoa(r.IntN(125))), strconv.Itoa(200 + r.IntN(25))}
	})
	compareWithNode(t, "PluralRules", "f.select(+a) + (a > 0 ? f.selectRange(+a, +b) : '')", all, NewPluralRules, func(p *PluralRules, args []any) (Parts, error) {
		start, ofRange := toDecimal(args[0]), ""
		if !start.negative && !start.isZero() && !start.isNaN() {
			ofRange, _ = p.SelectRange(start, toDecimal(args[1]))
		}
		return Parts{{Value: p.Select(start) + ofRange}}, nil
	})
}

func BenchmarkNumberFormat(b *testing.B) {
	locale := mustFind(b, "de-DE")
	for name, options := range map[string]object{"plain": nil, "currency": {"style": "currency", "currency": "EUR"}, "unit": {"style": "unit", "unit": "day"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f, _ := NewNumberFormat(locale, options)
				f.Format(Float(1234567.891))
			}
		})
	}
}
