package fuzz

import (
	"slices"
	"testing"
	"unicode/utf16"

	"github.com/codemode/codemode/internal/library/regex"
	"github.com/codemode/codemode/interp/value"
)

// FuzzRegex checks the engine's short cuts against its plainest path: a search must find
// what trying each position in turn finds, in either form of subject.
func FuzzRegex(f *testing.F) {
	f.Add(`(?<user>[\w.]+)@(\w+)\.com\b`, "i", "to: Ann.B@example.com")
	f.Add(`^(a+)+$|(?<=b{2,3}?)c\1`, "m", "aaaaaaaaaaaaaaaaaaaaaaaaaaaa!\nbbc")
	f.Add(`\p{Lu}[^\P{Script=Greek}\d]*.\u{1F600}`, "isu", "xΣςσ\n😀")
	f.Add(`(?:(?<n>a)|(?<n>b))*?\k<n>(?!c)(?i:d|)]{\8\cJ`, "", "abbD]{8\n")
	f.Add(`.*needle\s*$`, "", "hay needle ")
	f.Fuzz(func(t *testing.T, pattern, flags, subject string) {
		metered(t, func(r *value.Run) {
			program, err := regex.Compile(pattern, flags, r)
			if checked := regex.Check(pattern, flags); (checked == nil) != (err == nil) {
				t.Fatalf("Check gives %v, and Compile %v", checked, err)
			}
			if err != nil {
				return
			}
			matcher, units := regex.NewMatcher(r), utf16.Encode([]rune(subject))
			want := slices.Clone(tryEachPosition(matcher, program, units))
			for span := range slices.Chunk(want, 2) {
				if span[0] > span[1] || span[1] > len(units) || (span[0] < 0) != (span[1] < 0) {
					t.Fatalf("the groups are %v", want)
				}
			}
			if got := matcher.FindUTF16(program, units, 0, false); !slices.Equal(got, want) {
				t.Fatalf("a search finds %v, want %v", got, want)
			}
			if slices.ContainsFunc(units, func(u uint16) bool { return u >= 0x80 }) {
				return
			}
			if got := matcher.FindASCII(program, subject, 0, false); !slices.Equal(got, want) {
				t.Fatalf("a search of ASCII finds %v, want %v", got, want)
			}
		})
	})
}

func tryEachPosition(m *regex.Matcher, p *regex.Program, subject []uint16) []int {
	for start := 0; start <= len(subject); start++ {
		insidePair := start < len(subject) && 0xDC00 <= subject[start] && subject[start] <= 0xDFFF
		if insidePair && p.Flags().Has(regex.Unicode) {
			continue
		}
		if groups := m.FindUTF16(p, subject, start, true); groups != nil {
			return groups
		}
	}
	return nil
}
