package schema

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// Shorten cuts s between characters after at most limit bytes, and marks the cut.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// OneLine turns each run of white space and control characters into one space.
func OneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// Comment writes text as a JSDoc comment that the text cannot end, followed by a
// new line. Without text there is no comment.
func Comment(text, indent string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = OneLine(line)
		if line != "" {
			lines = append(lines, strings.ReplaceAll(line, "*/", `*\/`))
		}
	}
	switch len(lines) {
	case 0:
		return ""
	case 1:
		return indent + "/** " + lines[0] + " */\n"
	}
	margin := "\n" + indent + " * "
	return indent + "/**" + margin + strings.Join(lines, margin) + "\n" + indent + " */\n"
}
