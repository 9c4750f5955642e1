package schema

import "unicode"

// IsIdentifier reports whether name can follow a dot in JavaScript.
func IsIdentifier(name string) bool {
	for i, r := range name {
		if !IsIdentifierPart(r) || i == 0 && unicode.IsDigit(r) {
			return false
		}
	}
	return name != ""
}

// IsIdentifierPart reports whether r is a letter, a digit, _ or $.
func IsIdentifierPart(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}
