package intl

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// Collator is an Intl.Collator. It does not change once built, and the zero
// Collator has the default options.
type Collator struct {
	locale, usage     string
	sensitivity       string
	caseFirst         string
	numeric           bool
	ignorePunctuation bool
	ignoreAccents     bool
	ignoreCase        bool
	upperFirst        bool
}

// NewCollator builds a collator from options, which may be nil.
func NewCollator(locale string, options Options) (Collator, error) {
	r := &reader{options: options}
	c := Collator{locale: locale}
	c.usage = r.choiceOr("usage", "sort", "search")
	r.localeMatcher()
	r.choice("collation", "default")
	c.numeric = r.flag("numeric")
	c.caseFirst = r.choiceOr("caseFirst", "false", "upper", "lower")
	c.sensitivity = r.choiceOr("sensitivity", "variant", "base", "accent", "case")
	c.ignorePunctuation = r.flag("ignorePunctuation")
	c.ignoreAccents = c.sensitivity == "base" || c.sensitivity == "case"
	c.ignoreCase = c.sensitivity == "base" || c.sensitivity == "accent"
	c.upperFirst = c.caseFirst == "upper"
	return c, r.err
}

// Resolved returns the entries of resolvedOptions.
func (c *Collator) Resolved() []Setting {
	return []Setting{{"locale", c.locale}, {"usage", c.usage}, {"sensitivity", c.sensitivity},
		{"ignorePunctuation", c.ignorePunctuation}, {"collation", "default"}, {"numeric", c.numeric}, {"caseFirst", c.caseFirst}}
}

// The ASCII characters that count, in order. Each capital ranks with its small letter.
const (
	asciiPunctuation = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%"
	asciiOrder       = asciiPunctuation + "`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
	notASCII         = 0xff
)

// asciiRank gives each byte its place in asciiOrder, from 1; 0 means ignored.
var asciiRank = func() (rank [256]uint8) {
	for i := range len(asciiOrder) {
		rank[asciiOrder[i]] = uint8(i + 1)
	}
	copy(rank['A':'Z'+1], rank['a':])
	for i := utf8.RuneSelf; i < len(rank); i++ {
		rank[i] = notASCII
	}
	return rank
}()

// CompareASCII is the fast path of Compare. It succeeds whenever the order is
// settled before either text leaves ASCII, and reports how many bytes it read.
func (c *Collator) CompareASCII(a, b string) (order, read int, ok bool) {
	ignored := uint8(0)
	if c.ignorePunctuation {
		ignored = uint8(len(asciiPunctuation))
	}
	i, j, byCase := 0, 0, 0
	for {
		for i < len(a) && asciiRank[a[i]] <= ignored {
			i++
		}
		for j < len(b) && asciiRank[b[j]] <= ignored {
			j++
		}
		x, y := rankAt(a, i), rankAt(b, j)
		switch {
		case x == notASCII || y == notASCII:
			return 0, i + j, false
		case x == 0 && y == 0:
			return c.caseOrder(byCase), i + j, true
		case c.numeric && x != 0 && y != 0 && isDigit(a[i]) && isDigit(b[j]):
			m, n := leadingDigits(a[i:]), leadingDigits(b[j:])
			i, j = i+len(m), j+len(n)
			if order := compareNumerals(m, n); order != 0 {
				// A number may go on in the digits of another script.
				return order, i + j, rankAt(a, i) != notASCII && rankAt(b, j) != notASCII
			}
			continue
		case x != y:
			return cmp.Compare(x, y), i + j, true
		case byCase == 0:
			byCase = cmp.Compare(b[j], a[i])
		}
		i, j = i+1, j+1
	}
}

// caseOrder applies the options to an order that puts small letters first.
func (c *Collator) caseOrder(order int) int {
	switch {
	case c.ignoreCase:
		return 0
	case c.upperFirst:
		return -order
	}
	return order
}

func rankAt(s string, i int) uint8 {
	if i < len(s) {
		return asciiRank[s[i]]
	}
	return 0
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func leadingDigits(s string) string {
	end := 0
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	return s[:end]
}

func compareNumerals(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}
