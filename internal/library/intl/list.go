package intl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/library/intl/cldr"
)

// ListFormat is an Intl.ListFormat. It does not change once built.
type ListFormat struct {
	locale          Locale
	listType, style string
	// patterns joins a pair, and the start, the middle and the end of a longer list.
	patterns cldr.Record
}

// NewListFormat builds a format from options, which may be nil.
func NewListFormat(locale Locale, options Options) (*ListFormat, error) {
	r := &reader{options: options}
	r.localeMatcher()
	listType := r.choiceOr("type", "conjunction", "disjunction", "unit")
	return newListFormat(locale, listType, r.choiceOr("style", "long", "short", "narrow")), r.err
}

func newListFormat(locale Locale, listType, style string) *ListFormat {
	return &ListFormat{locale, listType, style, locale.Get("phrase", "list/"+listType+"/"+style)}
}

// Join lays out a list of count items. It calls text for the words around them and item for
// each of them, in order. start gives the first few letters of an item.
func (f *ListFormat) Join(count int, start func(i int) string, text func(string), item func(i int)) {
	var last, closing string
	for i := range count {
		var before, between, after string
		switch {
		case i == count-1:
		case count == 2:
			before, between, after = around(f.patterns.At(0))
		case i == 0:
			before, between, after = around(f.patterns.At(1))
		case i == count-2:
			before, between, after = around(f.patterns.At(3))
		default:
			before, between, after = around(f.patterns.At(2))
		}
		if i == count-2 {
			between = f.beforeLast(between, start(count-1))
		}
		text(last + before)
		item(i)
		last, closing = between, after+closing
	}
	text(closing)
}

// beforeLast adapts a conjunction to the word that follows it: "padre e hijo", "siete u ocho".
func (f *ListFormat) beforeLast(conjunction, word string) string {
	word = strings.ToLower(word)
	starts := func(prefix string) bool { return strings.HasPrefix(word, prefix) }
	first, _ := utf8.DecodeRuneInString(word)
	switch language := f.locale.language; {
	case language == "es" && conjunction == " y " && (starts("i") || starts("hi") && !starts("hia") && !starts("hie")):
		return " e "
	case language == "es" && conjunction == " o " && (starts("o") || starts("ho") || starts("8") || starts("11 ") || word == "11"):
		return " u "
	case language == "he" && conjunction == " ו" && word != "" && !unicode.Is(unicode.Hebrew, first):
		return " ו-"
	}
	return conjunction
}

// Resolved returns the entries of resolvedOptions.
func (f *ListFormat) Resolved() []Setting {
	return []Setting{{"locale", f.locale.tag}, {"type", f.listType}, {"style", f.style}}
}
