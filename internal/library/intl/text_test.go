package intl

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/testkit/nodetest"
)

func TestListsAgainstNode(t *testing.T) {
	all := samples(2, 20, func(r *rand.Rand, s *sample) {
		s.Options.maybe(r, 2, "type", "disjunction", "unit")
		s.Options.maybe(r, 2, "style", "short", "narrow")
		items := make([]string, 1+r.IntN(5))
		for i := range items {
			items[i] = nodetest.Pick(r, "a", "Iker", "hijo", "hielo", "Otto", "8", "11", "110", "שם")
		}
		s.Args = []any{items}
	})
	compareWithNode(t, "ListFormat", "f.formatToParts(a)", all, NewListFormat, func(f *ListFormat, args []any) (parts Parts, _ error) {
		items := args[0].([]string)
		f.Join(len(items), func(i int) string { return items[i] },
			func(text string) { parts = parts.add(literal, text) },
			func(i int) { parts = parts.add("element", items[i]) })
		return parts, nil
	})
}

func TestDisplayNamesAgainstNode(t *testing.T) {
	codes := map[string][]string{
		"region":        strings.Fields("US GB DE CN HK TR CI 419 001 EU XK ZZ QQ USA"),
		"language":      strings.Fields("en de zh fil no nb en-US en-GB en-IN de-CH pt-BR es-419 zh-Hans zh-Hant-HK zh-TW sr-Latn-RS fr-CD iw xx xx-US EN en_US"),
		"script":        strings.Fields("Latn Cyrl Hans Arab"),
		"currency":      strings.Fields("USD eur JPY CHF BRL XOF ZZZ US"),
		"dateTimeField": strings.Fields("year weekOfYear dayPeriod timeZoneName week"),
	}
	all := samples(2, 40, func(r *rand.Rand, s *sample) {
		nameType := nodetest.Pick(r, "region", "language", "language", "script", "currency", "dateTimeField")
		s.Options["type"] = nameType
		s.Options.maybe(r, 3, "style", "short", "narrow")
		s.Options.maybe(r, 4, "languageDisplay", "standard")
		s.Options.maybe(r, 4, "fallback", "none")
		s.Args = []any{nodetest.Pick(r, codes[nameType]...)}
	})
	compareWithNode(t, "DisplayNames", `"=" + (f.of(a) ?? "")`, all, NewDisplayNames, func(d *DisplayNames, args []any) (Parts, error) {
		name, err := d.Of(args[0].(string))
		return Parts{{Value: "=" + name}}, err
	})
}

func TestCaseAgainstNode(t *testing.T) {
	pieces := strings.Fields("i I İ ı ß į Ì J a Z . Καλημέρα Μάιος αϊτός ΐ ή ΟΔΟΣ άυλος ᾠδή ἡ ς \u0307 é")
	r := rand.New(rand.NewPCG(5, 5))
	var inputs [][2]string
	for range 400 {
		inputs = append(inputs, [2]string{nodetest.Pick(r, "tr", "az", "lt", "el"), nodetest.Pick(r, pieces...) + " " + nodetest.Pick(r, pieces[:10]...) + nodetest.Pick(r, pieces...)})
	}
	nodetest.Compare(t, `([code, text]) => text.toLocaleUpperCase(code) + text.toLocaleLowerCase(code)`, inputs,
		func(in [2]string) string { return Upper(in[0], in[1]) + Lower(in[0], in[1]) })
}

func TestSegmentsAgainstNode(t *testing.T) {
	pieces := []string{"a", "The", "don't", "é", "e\u0301", " ", " ", ". ", ".", "!", "?", ",", ":", ";", "@", "-", "a_b", "\"", ")", "\n", "\r\n", "3", "3.5", "Mr.",
		"👨‍👩‍👧", "👍🏽", "🇩🇪", "❤️", "한국어", "привет", "שלום", "مرحبا", "नमस्ते", "क्षत्रिय", "বন্ধু", "தமிழ்", "。"}
	all := samples(0, 30, func(r *rand.Rand, s *sample) {
		s.Options.maybe(r, 1, "granularity", "grapheme", "word", "sentence")
		s.Args = []any{"x" + nodetest.Join(r, 10, pieces...)}
	})
	call := `[...f.segment(a)].map((s) => s.index + s.segment.length + (s.isWordLike ? "w" : "")).join()`
	compareWithNode(t, "Segmenter", call, all, NewSegmenter, func(s *Segmenter, args []any) (Parts, error) {
		segments, err := s.Split(args[0].(string))
		var ends []string
		for _, segment := range segments {
			ends = append(ends, fmt.Sprint(segment.End, map[bool]string{true: "w"}[segment.IsWordLike]))
		}
		return Parts{{Value: strings.Join(ends, ",")}}, err
	})
}
