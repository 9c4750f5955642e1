package regex

import (
	"errors"
	"math"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/codemode/codemode/internal/base/meter"
)

// budget is a meter.Meter that panics with itself once it is spent.
type budget struct{ steps, bytes, maxSteps, maxBytes int }

func newBudget() *budget { return &budget{maxSteps: 20_000_000, maxBytes: 64 << 20} }

func (b *budget) Step(n int) {
	b.steps += n
	if b.steps > b.maxSteps {
		panic(b)
	}
}

func (b *budget) Alloc(n int) {
	b.bytes += n
	if b.bytes > b.maxBytes {
		panic(b)
	}
}

// stops reports whether work was ended by the budget.
func (b *budget) stops(work func()) (stopped bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != b {
			panic(cause)
		} else {
			stopped = cause != nil
		}
	}()
	work()
	return false
}

func mustCompile(t testing.TB, pattern, flags string, meter meter.Meter) *Program {
	t.Helper()
	p, err := Compile(pattern, flags, meter)
	if err != nil {
		t.Fatalf("/%s/%s: %v", pattern, flags, err)
	}
	return p
}

// captured joins the groups of a match with |, writing ? for one that took no part.
func captured(subject []uint16, offsets []int) string {
	if offsets == nil {
		return "no match"
	}
	var groups []string
	for i := 0; i < len(offsets); i += 2 {
		if offsets[i] == unset {
			groups = append(groups, "?")
		} else {
			groups = append(groups, string(utf16.Decode(subject[offsets[i]:offsets[i+1]])))
		}
	}
	return strings.Join(groups, "|")
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ pattern, flags, subject, want string }{
		{`a|ab`, "", "xab", "a"},
		{`a[a-z]{2,4}?`, "", "abcdefg", "abc"},
		{`(z)((a+)?(b+)?(c))*`, "", "zaacbbbcac", "zaacbbbcac|z|ac|a|?|c"},
		{`(a*)*`, "", "b", "|?"},
		{`(a*)+`, "", "b", "|"},
		{`(?:a{2}){2,}b`, "", "aaaaab", "aaaab"},
		{`(?=(a+))a*b\1`, "", "baaabac", "aba|a"},
		{`(?!(a))\1b`, "", "b", "b|?"},
		{`(?<=(\d+)(\d+))$`, "", "1053", "|1|053"},
		{`(?<=\1(a))b`, "", "abaab", "b|a"},
		{`(?<!\$)\b\d+`, "", "$10 20", "20"},
		{`(?:(?<n>a)|(?<n>b))\k<n>`, "", "abb", "bb|?|b"},
		{`^b$`, "", "a\nb", "no match"},
		{`^b$`, "m", "a\u2028b\rc", "b"},
		{`a.+`, "", "ab\rc", "ab"},
		{`a.+`, "s", "ab\rc", "ab\rc"},
		{`\s+`, "", "a\u00a0\ufeff\u200b", "\u00a0\ufeff"},
		{`b`, "y", "ab", "no match"},
		{`.\B.`, "", "a bc", "bc"},
		{`\B`, "u", "a😀b", "no match"},
		{`^.$`, "", "😀", "no match"},
		{`^[😀-😎]$`, "u", "😁", "😁"},
		{`\ude00`, "u", "😀", "no match"},
		{`(?<=^.)b`, "u", "😀b", "b"},
		{`\p{Script=Greek}+\P{L}`, "u", "aβγ1", "βγ1"},
		{`(é)\1`, "i", "Éé", "Éé|É"},
		{`k`, "i", "\u212a", "no match"},
		{`k\b`, "iu", "\u212a", "\u212a"},
		{`[^\W]`, "iu", "ſ", "ſ"},
		{`(?i:a)b`, "", "ABAb", "Ab"},
		{`(?i:a|)+c|b`, "", "B", "no match"},
		{`a(?-i:b)(?s:.)`, "i", "AB\nAb\n", "Ab\n"},
		// The web's lenient syntax.
		{`a{,2}]\-\8\07\c`, "", "a{,2}]-8\a\\c", "a{,2}]-8\a\\c"},
		{`[\d-x]+\k\p{L}`, "", "1-xkp{L}", "1-xkp{L}"},
	} {
		b := newBudget()
		p, m := mustCompile(t, c.pattern, c.flags, b), NewMatcher(b)
		units, sticky := utf16.Encode([]rune(c.subject)), p.Flags().Has(Sticky)
		got := captured(units, m.FindUTF16(p, units, 0, sticky))
		if got == c.want && isASCII(c.subject) {
			got = captured(units, m.FindASCII(p, c.subject, 0, sticky))
		}
		if got != c.want || m.MatchString(p, c.subject) == (c.want == "no match") {
			t.Errorf("/%s/%s on %q: got %q, want %q", c.pattern, c.flags, c.subject, got, c.want)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for _, c := range []struct{ pattern, flags, says string }{
		{`(`, "", "Unterminated group"},
		{`)`, "", "Unmatched ')'"},
		{`[a`, "", "Unterminated character class"},
		{`[b-a]`, "", "Range out of order"},
		{`a**`, "", "Nothing to repeat"},
		{`a{2,1}`, "", "numbers out of order"},
		{`\`, "", "at end of pattern"},
		{`(?<a>.)(?<a>.)`, "", "Duplicate capture group name"},
		{`(?<a>.)\k<b>`, "", "Invalid named capture referenced"},
		{`(?ii:a)`, "", "Repeated flag"},
		{`\-`, "u", "Invalid escape"},
		{`\p{letter}`, "u", "Invalid property name"},
		{`a`, "gg", "Invalid flags"},
		{strings.Repeat("(", 100_000), "", "Invalid regular expression"},
	} {
		err, ok := errors.AsType[*SyntaxError](Check(c.pattern, c.flags))
		if !ok || !strings.Contains(err.Message, c.says) || len(err.Message) > 400 {
			t.Errorf("/%.20s/%s: got %.400v", c.pattern, c.flags, err)
		}
	}
	if err := Check(`[\q{ab}]`, "v"); err != ErrStringSets {
		t.Errorf("a set of strings: got %v", err)
	}
}

func TestBudgetEndsRunaways(t *testing.T) {
	for _, c := range []struct{ pattern, subject string }{
		{`^(a+)+$`, strings.Repeat("a", 50) + "!"},
		{`(a|aa)*\1[bc]`, strings.Repeat("a", 100)},
		{`(?=.*x|.*y)`, strings.Repeat("a", 100_000)},
		{`((((?:){1000}){1000}){1000}a?){1000}b|(?:(?:\b|\B){1000000}){1000000}`, "a"},
		{`^(?:(a)|b)*$`, strings.Repeat("ab", 4<<20)},
	} {
		b := newBudget()
		if !b.stops(func() { NewMatcher(b).MatchString(mustCompile(t, c.pattern, "", b), c.subject) }) {
			t.Errorf("/%s/ ended after %d steps and %d bytes", c.pattern, b.steps, b.bytes)
		}
	}
}

func TestScanningCostsLittle(t *testing.T) {
	subject := strings.Repeat("plain words, ", 10_000)
	for _, pattern := range []string{`needle\d`, `[A-Z]\w+`, `^x`, `\d+|#`, `[^!]*$`} {
		b := newBudget()
		NewMatcher(b).FindASCII(mustCompile(t, pattern, "", b), subject, 0, false)
		if b.steps > len(subject) {
			t.Errorf("/%s/ took %d steps on %d characters", pattern, b.steps, len(subject))
		}
	}
}

func TestUnicodeTables(t *testing.T) {
	for name := range tables() {
		if strings.HasPrefix(name, "fold/") {
			continue
		}
		spans, _ := propertySpans(name)
		last := rune(-2)
		for _, s := range spans {
			if s.lo <= last+1 || s.hi < s.lo || s.hi > unicode.MaxRune {
				t.Fatalf("%s: %v follows %d", name, s, last)
			}
			last = s.hi
		}
	}
	// Unicode adds digits but takes none away, so Go's older tables are a subset.
	for c := range rune(0x20000) {
		if unicode.IsDigit(c) && !HasProperty(c, "Nd") {
			t.Fatalf("%U is not a digit", c)
		}
	}
	if err := Check(`\p{fold/unicode}`, "u"); err == nil {
		t.Error("a folding table is accepted as a property")
	}
}

func BenchmarkFind(b *testing.B) {
	subject := strings.Repeat("2025-03-04 12:00:01 INFO request served in 12ms\n", 200) + "ERROR ann@example.com"
	for _, pattern := range []string{`ERROR (\S+)`, `[\w.]+@[\w.]+`, `\b(?:WARN|ERROR)\b`} {
		b.Run(pattern, func(b *testing.B) {
			meter := &budget{maxSteps: math.MaxInt, maxBytes: math.MaxInt}
			p, m := mustCompile(b, pattern, "", meter), NewMatcher(meter)
			b.SetBytes(int64(len(subject)))
			for b.Loop() {
				m.FindASCII(p, subject, 0, false)
			}
		})
	}
}

func TestMatchAllocatesNothing(t *testing.T) {
	b := newBudget()
	p, m := mustCompile(t, `(?:(\w+),?)+ took (\d+)ms`, "", b), NewMatcher(b)
	if n := testing.AllocsPerRun(10, func() { m.FindASCII(p, "a,b,c took 512ms", 0, false) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
