package lexer

import (
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2/js"

	"github.com/codemode/codemode/internal/library/regex"
)

// isPlainName reports whether text, a name and the byte after it, is ASCII with no
// escape. The library is trusted with those alone: its Unicode tables are Go's, which
// are older than JavaScript's, and it does not look inside escapes.
func isPlainName(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == '\\' || c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// maskFirstLetter has the library see underscores where a name starts with a letter beyond
// ASCII. It would refuse the newest ones, and each refusal reads all the source before it.
func (l *Lexer) maskFirstLetter(offset int) {
	if l.source[offset] == '#' {
		offset++
	}
	if r, size := utf8.DecodeRuneInString(l.source[offset:]); r >= utf8.RuneSelf && regex.IsIdentifierChar(r, true) {
		copy(l.input.Bytes()[offset:], "____"[:size])
	}
}

// name reads t again as a name that may hold escapes and any letter of Unicode.
func (l *Lexer) name(t *Token) {
	var text []byte
	end := int(t.Start)
	t.Kind = Name
	if l.source[end] == '#' {
		t.Kind, text = PrivateName, []byte{'#'}
		end++
	}
	for first := true; ; first = false {
		r, size := utf8.DecodeRuneInString(l.source[end:])
		if strings.HasPrefix(l.source[end:], `\u`) {
			var problem string
			r, size, problem = unicodeEscape(l.source[end+1:])
			if problem != "" || !regex.IsIdentifierChar(r, first) {
				t.refuse(end-int(t.Start), "this escape stands for no character that a name can have")
				return
			}
			t.Escaped = true
			size++
		} else if !regex.IsIdentifierChar(r, first) {
			if first {
				t.Kind = Illegal
				t.Text, _ = explain(l.source[t.Start:])
				return
			}
			break
		}
		text = utf8.AppendRune(text, r)
		end += size
	}
	t.Text, t.End = string(text), int32(end)
	if keyword, ok := js.Keywords[t.Text]; ok && !t.Escaped {
		t.Kind = keyword
	}
	l.seek(end)
}
