package intl

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/codemode/codemode/internal/library/intl/cldr"
)

var collations = []string{"phonebk", "pinyin", "stroke"}

// collation is one locale's order of text.
type collation struct {
	caseFirst, ignorePunctuation string // the options' defaults
	reordersASCII                bool
	// scripts come first, in this order.
	scripts []*unicode.RangeTable
	moved   tailoring
	// hanTable is the language whose table in x/text weighs Chinese characters, or "".
	hanTable string
	// reversesAccents compares accents from the end of a word, as in Canada's French.
	reversesAccents bool
}

// hasCollation reports whether the locale has an order of that name besides its usual one.
func (l *localeData) hasCollation(name string) bool {
	return name == "phonebk" && l.language == "de" || (name == "pinyin" || name == "stroke") && l.language == "zh"
}

// collation returns the order of that name, or the usual one for "".
func (l *localeData) collation(name string) *collation {
	return l.collations.get(name, func() *collation {
		record := l.Get("number", "collation")
		c := &collation{caseFirst: record.At(0), ignorePunctuation: record.At(1), reordersASCII: record.At(2) != "", reversesAccents: l.tag == "fr-CA"}
		for script := range strings.FieldsSeq(record.At(3)) {
			c.scripts = append(c.scripts, unicode.Scripts[script])
		}
		c.moved = readTailoring(cmp.Or(l.Get("tailoring", name), l.Get("tailoring", "usual")))
		if table, ok := hanTables[cmp.Or(name, l.Group())]; ok {
			c.hanTable = table
			c.moved.addHan(cldr.Shared().Get("han", table))
		}
		return c
	})
}

// hanTables names the table of x/text for each order of Chinese characters, and for each group that has one.
var hanTables = map[string]string{"pinyin": "zh", "stroke": "zh-Hant", "ja-Jpan": "ja", "ko-Kore": "ko"}

var usualHanOrders = map[string]string{"zh-Hans": "pinyin", "zh-Hant": "stroke"}

// scriptRank places a character's script: from 1 for those that come first, and then the rest.
func (c *collation) scriptRank(r rune) byte {
	if unicode.Is(unicode.Katakana, r) || r == 'ー' {
		r = 'あ'
	}
	if c.hanTable == "ko" && unicode.Is(unicode.Han, r) {
		r = '가' // Korean sorts it with the syllable that it is read as
	}
	for i, script := range c.scripts {
		if unicode.Is(script, r) {
			return byte(i + 1)
		}
	}
	return byte(len(c.scripts) + 1)
}
