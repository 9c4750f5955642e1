package check

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/parser"
)

// Locate places d at a byte offset in source, and returns d.
func Locate(d *boundary.Diagnostic, source string, offset int) *boundary.Diagnostic {
	offset = min(max(offset, 0), len(source))
	line, column := parser.Locate(source, parser.Pos(offset))
	d.Location, d.Excerpt = &boundary.Location{Line: line, Column: column}, excerpt(source, offset)
	return d
}

const (
	lineBreaks = "\n\r\u2028\u2029"
	// excerptReach is how many bytes an excerpt shows on each side of its caret.
	excerptReach = 100
)

func excerpt(source string, offset int) string {
	before, after := clip.Last(source[:offset], excerptReach), clip.First(source[offset:], excerptReach)
	if i := strings.LastIndexAny(before, lineBreaks); i >= 0 {
		_, size := utf8.DecodeRuneInString(before[i:])
		before = before[i+size:]
	} else if len(before) < offset {
		before = "…" + before
	}
	if i := strings.IndexAny(after, lineBreaks); i >= 0 {
		after = after[:i]
	} else if offset+len(after) < len(source) {
		after += "…"
	}
	before = oneColumnEach(strings.TrimPrefix(before, "\uFEFF"))
	return before + oneColumnEach(after) + "\n" + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
}

// oneColumnEach keeps tabs and other controls from moving the text away from its caret.
func oneColumnEach(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, text)
}
