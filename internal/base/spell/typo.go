package spell

import (
	"slices"
	"unicode"
)

// SameLetters reports whether two names differ at most in case and separators.
func SameLetters(word, name string) bool { return within(word, name, 0) }

// IsTypo reports whether word is so near name that it can hardly be meant as another name.
// It is stricter than [Closest]: created_by is no typo of created_at, nor line3 of line2.
func IsTypo(word, name string) bool {
	const shortest, long = 3, 14
	edits := 1
	switch {
	case max(len(word), len(name)) < shortest:
		edits = 0
	case len(name) >= long:
		edits = 2
	}
	return within(word, name, edits) && digits(word) == digits(name)
}

func within(word, name string, edits int) bool {
	if len(word) > maxLength || len(name) > maxLength {
		return false
	}
	var wordBuffer, nameBuffer [maxLength]rune
	a, b := fold(wordBuffer[:0], word), fold(nameBuffer[:0], name)
	return len(a) > 0 && distance(a, b, edits) <= edits
}

func digits(name string) string {
	return string(slices.DeleteFunc([]rune(name), func(r rune) bool { return !unicode.IsDigit(r) }))
}
