package intl

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// Collator is an Intl.Collator. It does not change once built. The zero Collator
// has the default options, and can only CompareASCII.
type Collator struct {
	locale            resolvedLocale
	order             *collation
	usage, orderName  string
	sensitivity       string
	caseFirst         string
	numeric           bool
	ignorePunctuation bool
	ignoreAccents     bool
	ignoreCase        bool
	upperFirst        bool
	reordersASCII     bool
}

// NewCollator builds a collator from options, which may be nil.
func NewCollator(locale Locale, options Options) (Collator, error) {
	r := &reader{options: options}
	c := Collator{locale: resolvedLocale{Locale: locale}}
	c.usage = r.choiceOr("usage", "sort", "search")
	r.localeMatcher()
	c.readOrder(r)
	numeric, cases := r.flag("numeric"), []string{"false", "upper", "lower"}
	c.caseFirst = cmp.Or(c.locale.choose(r, "kf", r.choice("caseFirst", cases...), cases), c.order.caseFirst)
	c.numeric = c.locale.choose(r, "kn", numeric, []string{"true", "false"}) == "true"
	c.sensitivity = r.choiceOr("sensitivity", "variant", "base", "accent", "case")
	c.ignorePunctuation = cmp.Or(r.flag("ignorePunctuation"), c.order.ignorePunctuation) == "true"
	c.ignoreAccents = c.sensitivity == "base" || c.sensitivity == "case"
	c.ignoreCase = c.sensitivity == "base" || c.sensitivity == "accent"
	c.upperFirst = c.caseFirst == "upper"
	c.reordersASCII = c.order.reordersASCII
	return c, r.err
}

func (c *Collator) readOrder(r *reader) {
	name := c.locale.choose(r, "co", r.choice("collation", "default", "phonebk", "pinyin", "stroke"), collations)
	// JavaScript ignores an order that the language does not have.
	if c.locale.hasCollation(name) {
		c.orderName = name
	}
	if c.locale.language == "zh" {
		c.orderName = cmp.Or(c.orderName, usualHanOrders[c.locale.Group()])
	}
	name = c.orderName
	if c.usage == "search" && c.locale.language == "de" {
		name = "phonebk"
	}
	c.order = c.locale.collation(name)
}

// Resolved returns the entries of resolvedOptions.
func (c *Collator) Resolved() []Setting {
	return []Setting{{"locale", c.locale.shortTag(forCollator) + c.locale.used}, {"usage", c.usage}, {"sensitivity", c.sensitivity},
		{"ignorePunctuation", c.ignorePunctuation}, {"collation", cmp.Or(c.orderName, "default")}, {"numeric", c.numeric}, {"caseFirst", c.caseFirst}}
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
	if c.reordersASCII {
		return 0, 0, false
	}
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
			// An accent of its own can make another letter: Swedish puts å after z.
			return cmp.Compare(x, y), i + j, !isAccentAt(a, i+1) && !isAccentAt(b, j+1)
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

// isAccentAt knows the combining accents by the first byte that they have in UTF-8.
func isAccentAt(s string, i int) bool { return i < len(s) && s[i]&^1 == 0xcc }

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
