// Package identifier says which names can be written after a dot, for messages,
// signatures and aliases. The lexer accepts a few more.
package identifier

import "unicode"

// Valid reports whether name can follow a dot in JavaScript.
func Valid(name string) bool {
	for i, r := range name {
		if !IsPart(r) || i == 0 && unicode.IsDigit(r) {
			return false
		}
	}
	return name != ""
}

// IsPart reports whether r is a letter, a digit, _ or $.
func IsPart(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}
