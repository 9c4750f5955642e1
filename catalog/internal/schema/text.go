package schema

import (
	"strings"
	"unicode"
)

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
