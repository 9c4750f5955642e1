package intl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/library/intl/cldr"
)

// pluralCategory is in the order of the forms in the data.
type pluralCategory uint8

const (
	pluralOther pluralCategory = 0
	// exactlyOne is no category, but French has a compact form for it: "mille".
	exactlyOne pluralCategory = 6
)

var pluralNames = [...]string{"other", "one", "few", "many", "two", "zero"}

// pluralForms is a text's forms, with bars between them.
type pluralForms string

func (f pluralForms) own(category pluralCategory) string {
	return cldr.Field(string(f), "|", int(category))
}

func (f pluralForms) pick(category pluralCategory) string {
	return cmp.Or(f.own(category), f.own(pluralOther))
}

// pluralRules has a condition for each category: any of several lists of relations must all hold.
type pluralRules [len(pluralNames)][][]relation

// relation is a test such as "i % 100 != 12..14".
type relation struct {
	operand byte
	modulus int64 // 0 for none
	negated bool
	ranges  [][2]int64
}

func (l *localeData) pluralRules(ruleType string) *pluralRules {
	return l.plurals.get(ruleType, func() *pluralRules {
		var rules pluralRules
		for category, condition := range l.Get("number", "plural/"+ruleType).Fields() {
			if condition == "" {
				continue
			}
			for alternative := range strings.SplitSeq(condition, " or ") {
				var all []relation
				for text := range strings.SplitSeq(alternative, " and ") {
					all = append(all, parseRelation(strings.Fields(text)))
				}
				rules[category] = append(rules[category], all)
			}
		}
		return &rules
	})
}

func parseRelation(words []string) relation {
	r := relation{operand: words[0][0], negated: words[len(words)-2] == "!="}
	if words[1] == "%" {
		r.modulus = lastDigits(words[2])
	}
	for item := range strings.SplitSeq(words[len(words)-1], ",") {
		low, high, _ := strings.Cut(item, "..")
		r.ranges = append(r.ranges, [2]int64{lastDigits(low), lastDigits(cmp.Or(high, low))})
	}
	return r
}

// lastDigits reads a numeral. Of a long one it keeps what rules can tell: its last digits, and that it is large.
func lastDigits(numeral string) int64 {
	const kept = 15
	numeral = strings.TrimLeft(numeral, "0")
	if numeral == "" {
		return 0
	}
	if len(numeral) > kept {
		numeral = "1" + numeral[len(numeral)-kept:]
	}
	n, _ := strconv.ParseInt(numeral, 10, 64)
	return n
}

// operands is a number as plural rules see it.
type operands struct {
	whole, fraction string // as shown
	exponent        int
}

func (r *relation) holds(o operands) bool {
	var n int64
	switch r.operand {
	case 'n', 'i':
		if r.operand == 'n' && lastDigits(o.fraction) != 0 {
			return r.negated
		}
		n = lastDigits(o.whole)
	case 'v':
		n = int64(len(o.fraction))
	case 'f':
		n = lastDigits(o.fraction)
	case 't':
		n = lastDigits(strings.TrimRight(o.fraction, "0"))
	case 'e':
		n = int64(o.exponent)
	}
	if r.modulus != 0 {
		n %= r.modulus
	}
	return r.negated != slices.ContainsFunc(r.ranges, func(bounds [2]int64) bool { return bounds[0] <= n && n <= bounds[1] })
}

// category chooses the form that goes with a number.
func (rules *pluralRules) category(n rounded) pluralCategory {
	if n.special != "" {
		return pluralOther
	}
	o := operands{exponent: n.exponent}
	o.whole, o.fraction = n.scale(n.exponent).split(1, max(n.minFraction, 0)-n.exponent)
	for category, alternatives := range slices.Backward(rules[:]) {
		for _, all := range alternatives {
			if !slices.ContainsFunc(all, func(r relation) bool { return !r.holds(o) }) {
				return pluralCategory(category)
			}
		}
	}
	return pluralOther
}

// rangeCategory chooses the form that goes with a range, from those of its ends.
func (l *localeData) rangeCategory(start, end pluralCategory) pluralCategory {
	for _, rule := range l.Get("number", "plural/ranges").Fields() {
		if rule[0] == '0'+byte(start) && rule[1] == '0'+byte(end) {
			return pluralCategory(rule[2] - '0')
		}
	}
	return pluralOther
}

// PluralRules is an Intl.PluralRules. It does not change once built.
type PluralRules struct {
	ruleType string
	number   NumberFormat // rounds the numbers
}

// NewPluralRules builds rules from options, which may be nil.
func NewPluralRules(locale Locale, options Options) (*PluralRules, error) {
	r := &reader{options: options}
	p := &PluralRules{number: plainNumberFormat(resolvedLocale{Locale: locale}, locale.system())}
	r.localeMatcher()
	p.ruleType = r.choiceOr("type", "cardinal", "ordinal")
	p.number.readNotation(r)
	return p, r.err
}

func (p *PluralRules) category(d Decimal) pluralCategory {
	return p.number.locale.pluralRules(p.ruleType).category(p.number.round(d))
}

// Select names the category of a number.
func (p *PluralRules) Select(d Decimal) string { return pluralNames[p.category(d)] }

// SelectRange names the category of a range.
func (p *PluralRules) SelectRange(start, end Decimal) (string, error) {
	return pluralNames[p.number.locale.rangeCategory(p.category(start), p.category(end))], checkRange(start, end)
}

// Resolved returns the entries of resolvedOptions.
func (p *PluralRules) Resolved() []Setting {
	f := &p.number
	var categories []string
	for _, name := range [...]string{"zero", "one", "two", "few", "many"} {
		if f.locale.pluralRules(p.ruleType)[slices.Index(pluralNames[:], name)] != nil {
			categories = append(categories, name)
		}
	}
	return slices.Concat([]Setting{{"locale", f.locale.shortTag(forPluralRules)}, {"type", p.ruleType}, {"notation", f.notation}},
		f.digitSettings(), []Setting{{"pluralCategories", append(categories, "other")}}, f.roundingSettings())
}
