package intl

import (
	"cmp"
	"strings"

	"github.com/codemode/codemode/internal/library/intl/cldr"
)

// numberingSystem is a set of digits, with a locale's symbols for them.
type numberingSystem struct {
	name   string
	digits string // ten of one width; "" for ASCII's
	*numberSymbols
}

// numberSymbols is how a locale writes numbers.
type numberSymbols struct {
	decimal, group, minus, plus, percent string
	exponential, infinity, nan           string
	approximately                        string
	currencyDecimal, currencyGroup       string
	rangePattern, timeSeparator          string
	minGrouping                          int // digits that must stand before the first separator
	patterns                             [4]numberPattern
	short, long, money                   compactPatterns
}

// The places of numberSymbols.patterns.
const (
	decimalPattern = iota
	percentPattern
	currencyPattern
	accountingPattern
)

func numberingSystems() []string { return cldr.Keys("digits") }

func (l *localeData) usualSystem() numberingSystem {
	return l.findSystem(l.Get("number", "default").At(0))
}

func (l *localeData) findSystem(name string) numberingSystem {
	system := numberingSystem{name: name}
	if name != "latn" {
		system.digits = string(cldr.Shared().Get("digits", name))
	}
	if l.Get("number", "symbols/"+name) == "" {
		name = "latn"
	}
	system.numberSymbols = l.numbers.get(name, func() *numberSymbols { return l.readSymbols(name) })
	return system
}

func (l *localeData) readSymbols(system string) *numberSymbols {
	record := func(kind string) cldr.Record {
		return cmp.Or(l.Get("number", kind+"/"+system), l.Get("number", kind+"/latn"))
	}
	s := &numberSymbols{minGrouping: int(l.Get("number", "default").At(1)[0] - '0')}
	symbols := record("symbols")
	for i, symbol := range []*string{&s.decimal, &s.group, &s.minus, &s.plus, &s.percent, &s.exponential, &s.infinity, &s.nan,
		&s.approximately, &s.currencyDecimal, &s.currencyGroup, &s.rangePattern, &s.timeSeparator} {
		*symbol = symbols.At(i)
	}
	for i, pattern := range record("patterns").Fields() {
		s.patterns[i] = parseNumberPattern(pattern)
	}
	s.short, s.long, s.money = record("short").Fields(), record("long").Fields(), record("money").Fields()
	return s
}

// readSystem reads the numberingSystem option, for chooseSystem.
func (r *reader) readSystem() string {
	if name, given := r.text("numberingSystem"); given {
		return r.oneOf("numberingSystem", name, numberingSystems())
	}
	return ""
}

// chooseSystem returns the system that the option names, or the tag, or else the locale's usual one.
func (l *resolvedLocale) chooseSystem(r *reader, option string) numberingSystem {
	if option == "" && l.keywords == nil {
		return l.system()
	}
	if name := l.choose(r, "nu", option, numberingSystems()); name != "" {
		return l.findSystem(name)
	}
	return l.system()
}

// localize rewrites ASCII digits in the system's own.
func (s *numberingSystem) localize(numeral string) string {
	if s.digits == "" {
		return numeral
	}
	width := len(s.digits) / 10
	text := make([]byte, 0, width*len(numeral))
	for _, digit := range []byte(numeral) {
		text = append(text, s.digits[int(digit-'0')*width:][:width]...)
	}
	return string(text)
}

// affixes is what a pattern puts around the digits. In it, - stands for the sign,
// % and ¤ for their symbols, and quotes protect text.
type affixes struct {
	before, after string
	hidesDigits   bool
}

func (a affixes) hasSign() bool {
	return strings.Contains(a.before, "-") || strings.Contains(a.after, "-")
}

// numberPattern is a pattern such as "¤#,##0.00;(¤#,##0.00)".
type numberPattern struct {
	positive, negative affixes
	hasNegative        bool
	// groupSize counts the digits of each group but the last, which always has three.
	groupSize int
}

func parseNumberPattern(pattern string) numberPattern {
	positive, negative, hasNegative := strings.Cut(pattern, ";")
	p := numberPattern{hasNegative: hasNegative, groupSize: 3}
	var body string
	p.positive, body = splitAffixes(positive)
	p.negative, _ = splitAffixes(negative)
	if strings.Contains(body, ",##,") {
		p.groupSize = 2
	}
	return p
}

func splitAffixes(pattern string) (a affixes, body string) {
	start, end := strings.IndexAny(pattern, "#0"), strings.LastIndexAny(pattern, "#0")+1
	if start < 0 {
		return affixes{before: pattern, hidesDigits: true}, ""
	}
	return affixes{before: pattern[:start], after: pattern[end:]}, pattern[start:end]
}

// compactPatterns has the forms, such as "00K", for each power of ten from a thousand up.
type compactPatterns []string

// at returns the forms for a magnitude, and the power of ten that they take out of a number.
func (c compactPatterns) at(magnitude int) (forms pluralForms, exponent int) {
	magnitude = min(magnitude, len(c)+2)
	if magnitude < 3 {
		return "", 0
	}
	forms = pluralForms(c[magnitude-3])
	pattern, _, _ := strings.Cut(forms.own(pluralOther), ";")
	if pattern == "0" || pattern == "" {
		return "", 0
	}
	return forms, magnitude + 1 - strings.Count(pattern, "0")
}
