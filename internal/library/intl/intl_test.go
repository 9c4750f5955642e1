package intl

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/internal/library/intl/cldr"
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

var scale = flag.Int("scale", 1, "how many times the usual number of cases to compare with Node")

func mustFind(t testing.TB, text string) Locale {
	tag, err := ParseTag(text)
	if err != nil {
		t.Fatal(err)
	}
	locale, err := FindLocale(tag)
	if err != nil {
		t.Fatal(err)
	}
	return locale
}

// sample is one use of a class of Intl.
type sample struct {
	Locale  string
	Options object
	Args    []any
}

// samples makes perLocale samples for every locale, and many more for each language.
func samples(perLocale, perLanguage int, generate func(r *rand.Rand, s *sample)) (all []sample) {
	r := rand.New(rand.NewPCG(1, uint64(*scale)))
	for _, tag := range cldr.Tags() {
		if strings.HasPrefix(tag, "sr-") && (strings.HasSuffix(tag, "ME") || strings.HasSuffix(tag, "XK")) {
			continue // Node mixes up the two scripts of these
		}
		count := perLocale
		if !strings.Contains(tag, "-") || tag == "zh-Hant" || tag == "sr-Latn" {
			count = perLanguage
		}
		for range count * *scale {
			s := sample{Locale: tag, Options: object{}}
			generate(r, &s)
			all = append(all, s)
		}
	}
	return all
}

type service interface{ Resolved() []Setting }

// compareWithNode checks that a class builds the same settings and the same parts here
// and in Node, where call is an expression of the object f and the arguments a and b.
func compareWithNode[S service](t *testing.T, class, call string, all []sample, build func(Locale, Options) (S, error), use func(S, []any) (Parts, error)) {
	t.Parallel()
	inNode := `({Locale, Options, Args: [a, b]}) => { try {
		const f = new Intl.` + class + `(Locale, Options), result = ` + call + `;
		const parts = Array.isArray(result) ? result : [{ type: "", value: result }];
		return parts.map((p) => Object.values(p).join(":")).join("|") + Object.entries(f.resolvedOptions()).map((e) => " " + e.join("=")).join("")
	} catch (e) { return e.name } }`
	nodetest.Compare(t, inNode, all, func(s sample) string {
		f, err := build(mustFind(t, s.Locale), s.Options)
		if err != nil {
			return errorName(err)
		}
		parts, err := use(f, s.Args)
		if err != nil {
			return errorName(err)
		}
		if len(parts) != 1 || parts[0].Type != "" {
			parts = parts.Tidy()
		}
		return describe(parts, f.Resolved())
	})
}

func describe(parts Parts, settings []Setting) string {
	var pieces []string
	for _, part := range parts {
		piece := part.Type + ":" + part.Value
		if part.Note != "" {
			piece += ":" + part.Note
		}
		pieces = append(pieces, piece)
	}
	text := strings.Join(pieces, "|")
	for _, setting := range settings {
		if list, ok := setting.Value.([]string); ok {
			setting.Value = strings.Join(list, ",")
		}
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

func TestEveryLocaleOfNodeIsFoundOrRefused(t *testing.T) {
	tags := append(cldr.Tags(), "EN-gb", "iw-IL", "tl-PH", "en-UK", "es-DE", "zh-Hans-TW", "no-NO", "deu", "sh", "de-DE-1996", "en-x-a", "fr-t-en",
		"th-TH-u-ca-gregory-nu-thai", "de-u-hc-h12-kn", "en_US", "e", "en-", "", "en-u", "abcd")
	nodetest.Compare(t, `(tag) => { try { return Intl.getCanonicalLocales(tag) + " " + Intl.DateTimeFormat(tag).resolvedOptions().locale } catch (e) { return e.name } }`,
		tags, func(text string) string {
			tag, err := ParseTag(text)
			if err != nil {
				return errorName(err)
			}
			f, _ := NewDateFormat(mustFind(t, text), nil, datetime.Zone{}, Constructor)
			return fmt.Sprint(tag, " ", f.Resolved()[0].Value)
		})
	for _, text := range []string{"am-ET", "hi-Latn-IN", "pa-PK", "shared", "xx"} {
		tag, _ := ParseTag(text)
		if _, err := FindLocale(tag); err == nil {
			t.Errorf("%s is taken for another locale", text)
		}
	}
}
