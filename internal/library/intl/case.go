package intl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// HasOwnCase reports whether a language has rules of its own for upper and lower case.
func HasOwnCase(code string) bool {
	return code == "tr" || code == "az" || code == "lt" || code == "el"
}

// Lower writes a text in a language's small letters.
func Lower(code, text string) string {
	if code == "lt" {
		text = strings.ReplaceAll(text, "İ", "i\u0307") // x/text would give it two dots
	}
	return cases.Lower(language.Make(code)).String(text)
}

// Upper writes a text in a language's capitals.
func Upper(code, text string) string {
	if code == "el" {
		// x/text's rules for Greek lose the dialytika of "ϊ".
		return cases.Upper(language.Und).String(withoutGreekAccents(text))
	}
	return cases.Upper(language.Make(code)).String(text)
}

// withoutGreekAccents prepares Greek for capitals, which take no accents. The word "ή" keeps
// its own, and where an accent kept two vowels apart a dialytika now does: "Μάιος", "ΜΑΪΟΣ".
func withoutGreekAccents(text string) string {
	const accents, dialytika, iotaBelow = "\u0300\u0301\u0342", "\u0308", "\u0345"
	var plain strings.Builder
	var previous rune
	followsAccent := false
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if !unicode.Is(unicode.Greek, r) || !unicode.IsLetter(r) {
			plain.WriteString(text[:size])
			text, previous, followsAccent = text[size:], r, false
			continue
		}
		rest := strings.TrimLeftFunc(text[size:], unicode.IsMark)
		parts := norm.NFD.String(text[:len(text)-len(rest)])
		base, _ := utf8.DecodeRuneInString(parts)
		next, _ := utf8.DecodeRuneInString(rest)
		letter, hasAccent := string(base), strings.ContainsAny(parts, accents)
		switch {
		case hasAccent && unicode.ToLower(base) == 'η' && !unicode.IsLetter(previous) && !unicode.IsLetter(next):
			letter = "ή"
		case strings.Contains(parts, dialytika), followsAccent && strings.ContainsRune("ιυΙΥ", base):
			letter, hasAccent = norm.NFC.String(letter+dialytika), false
		case strings.Contains(parts, iotaBelow):
			letter += "ι"
		}
		plain.WriteString(letter)
		text, previous, followsAccent = rest, r, hasAccent
	}
	return plain.String()
}
