package regex

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// unicodeData has one line for each table: its names, a colon, and numbers in base 36.
//
//go:embed unicode.txt
var unicodeData string

// A table is a line of unicodeData, decoded on first use.
type table struct {
	text  string
	once  sync.Once
	spans []span
}

var tables = sync.OnceValue(func() map[string]*table {
	byName := map[string]*table{}
	for line := range strings.Lines(unicodeData) {
		if names, text, ok := strings.Cut(line, ":"); ok {
			t := &table{text: text}
			for name := range strings.FieldsSeq(names) {
				byName[name] = t
			}
		}
	}
	return byName
})

func decodeNumbers(text string) []rune {
	var numbers []rune
	for field := range strings.FieldsSeq(text) {
		n, _ := strconv.ParseInt(field, 36, 32) // a test decodes every table
		numbers = append(numbers, rune(n))
	}
	return numbers
}

// propertySpans gives the characters of \p{expression}.
func propertySpans(expression string) ([]span, bool) {
	switch name, value, _ := strings.Cut(expression, "="); name {
	case "General_Category":
		expression = "gc=" + value
	case "Script":
		expression = "sc=" + value
	case "Script_Extensions":
		expression = "scx=" + value
	}
	t := cmp.Or(tables()[expression], tables()["gc="+expression])
	if t == nil {
		return nil, false
	}
	t.once.Do(func() {
		end := rune(0)
		for gapAndLength := range slices.Chunk(decodeNumbers(t.text), 2) {
			start := end + gapAndLength[0]
			end = start + gapAndLength[1]
			t.spans = append(t.spans, span{start, end - 1})
		}
	})
	return t.spans, true
}

// HasProperty reports whether \p{property} matches c.
func HasProperty(c rune, property string) bool {
	spans, _ := propertySpans(property)
	return contains(spans, c)
}

// A folding lists, in order, the characters that match others when case is ignored.
type folding []foldEntry

type foldEntry struct {
	char  rune
	group []rune // all that match char, itself included
}

var (
	unicodeFolding = sync.OnceValue(func() folding { return loadFolding("fold/unicode") })
	legacyFolding  = sync.OnceValue(func() folding { return loadFolding("fold/legacy") })
)

// foldingFor gives simple case folding with the u flag, and upper-casing without.
func foldingFor(flags Flags) folding {
	if flags.Has(Unicode) {
		return unicodeFolding()
	}
	return legacyFolding()
}

func loadFolding(name string) folding {
	var f folding
	for text := range strings.SplitSeq(tables()[name].text, ",") {
		group := decodeNumbers(text)
		for _, c := range group {
			f = append(f, foldEntry{c, group})
		}
	}
	slices.SortFunc(f, func(a, b foldEntry) int { return cmp.Compare(a.char, b.char) })
	return f
}

// within gives the entries for the characters of s.
func (f folding) within(s span) folding {
	byChar := func(e foldEntry, c rune) int { return cmp.Compare(e.char, c) }
	from, _ := slices.BinarySearchFunc(f, s.lo, byChar)
	to := from
	for to < len(f) && f[to].char <= s.hi {
		to++
	}
	return f[from:to]
}

// equal reports whether a and b match when case is ignored.
func (f folding) equal(a, b rune) bool {
	if a == b {
		return true
	}
	entry := f.within(span{a, a})
	return len(entry) == 1 && slices.Contains(entry[0].group, b)
}
