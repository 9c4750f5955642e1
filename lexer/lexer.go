// Package lexer turns strict JavaScript into tokens with positions and decoded
// values. It is not API.
//
// The parser drives it, because only the grammar knows whether a slash starts a
// regular expression and whether a closing brace resumes a template.
package lexer

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Lexer reads tokens from a source. An Illegal token ends the input: what the
// lexer gives after one is unspecified.
type Lexer struct {
	source string
	input  *parse.Input
	// scanner never sees a template. Its stack of open templates therefore stays
	// empty, and a copy of it is a checkpoint.
	scanner js.Lexer
}

// Scan returns a lexer for source, which must be valid UTF-8, from offset start.
func Scan(source string, start int) Lexer {
	// The spare byte takes the library's terminator and saves it a second copy.
	input := parse.NewInputBytes(append(make([]byte, 0, len(source)+1), source...))
	l := Lexer{source: source, input: input, scanner: *js.NewLexer(input)}
	l.seek(start)
	return l
}

// Mark is a place that a Lexer can return to.
type Mark struct {
	scanner js.Lexer
	offset  int
}

// Mark returns the current place.
func (l *Lexer) Mark() Mark { return Mark{l.scanner, l.input.Offset()} }

// Reset returns to m.
func (l *Lexer) Reset(m Mark) {
	l.scanner = m.scanner
	l.seek(m.offset)
}

func (l *Lexer) seek(offset int) {
	l.input.Move(offset - l.input.Offset())
	l.input.Skip()
}

// Next reads the next token into t.
func (l *Lexer) Next(t *Token) {
	*t = Token{}
	for {
		start := l.input.Offset()
		t.Start = int32(start)
		if start == len(l.source) {
			t.Kind, t.End = EOF, t.Start
			return
		}
		if l.source[start] == '`' {
			l.Template(t)
			return
		}
		if c := l.source[start]; c >= utf8.RuneSelf || c == '#' {
			l.maskFirstLetter(start)
		}
		switch kind, _ := l.scanner.Next(); kind {
		case js.WhitespaceToken, js.CommentToken:
		case js.LineTerminatorToken, js.CommentLineTerminatorToken:
			t.AfterNewline = true
		default:
			end := min(l.input.Offset(), len(l.source)) // the library steps past the end on an error there
			t.Kind, t.End, t.Text = kind, int32(end), l.source[start:end]
			if !js.IsPunctuator(kind) {
				l.decode(t)
			}
			return
		}
	}
}

func (l *Lexer) decode(t *Token) {
	switch {
	case t.IsWord() || t.Kind == PrivateName:
		if !isPlainName(l.source[t.Start:min(int(t.End)+1, len(l.source))]) {
			l.name(t)
		}
	case t.Kind == String:
		value, err := Unescape(t.Text[1 : len(t.Text)-1])
		t.Text = value
		if err != nil {
			t.refuse(1+err.Offset, err.Message)
		}
	case js.IsNumeric(t.Kind):
		t.Kind = Number
		if js.IsIdentifierContinue(l.input.Bytes()[t.End:]) {
			t.refuse(0, "a number cannot be followed directly by a name or a stray digit; to call a method on one, write (1).toFixed()")
		}
	case t.Text == "@":
		t.Kind = At
	case t.Kind == Illegal:
		t.Text, t.Unfinished = explain(l.source[t.Start:])
	}
}

// refuse makes t Illegal, offset bytes into it.
func (t *Token) refuse(offset int, message string) {
	t.Kind, t.Text = Illegal, message
	t.Start += int32(offset)
	t.End = max(t.End, t.Start)
}

// RegExp reads t, the slash just returned by Next, again as a regular expression.
func (l *Lexer) RegExp(t *Token) {
	if kind, _ := l.scanner.RegExp(); kind != RegExp {
		t.refuse(0, "this regular expression has no closing / on its line")
		return
	}
	t.Kind, t.End = RegExp, int32(l.input.Offset())
	t.Text = l.source[t.Start:t.End]
}

// Template reads t, a backtick or the brace that ends a substitution, again as
// the start of template text.
func (l *Lexer) Template(t *Token) {
	first := int(t.Start) + 1
	for i := first; i < len(l.source); i++ {
		switch c := l.source[i]; {
		case c == '\\':
			i++
			continue
		case c == '`':
			t.Kind, t.End = TemplateEnd, int32(i+1)
		case c == '$' && strings.HasPrefix(l.source[i:], "${"):
			t.Kind, t.End = TemplateOpen, int32(i+2)
		default:
			continue
		}
		t.Text = l.source[first:i]
		l.seek(int(t.End))
		return
	}
	t.refuse(0, "this template literal has no closing backtick")
	t.Unfinished = true
}

// Split cuts t, the token just returned by Next, after its first byte. That is
// how `>>` closes two lists of type arguments.
func (l *Lexer) Split(t *Token) {
	t.End = t.Start + 1
	l.seek(int(t.End))
}

// explain says why no token starts at the beginning of rest.
func explain(rest string) (message string, unfinished bool) {
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case r == '"' || r == '\'':
		return fmt.Sprintf("this string has no closing %c on its line; text of several lines needs backticks or \\n", r), false
	case r == '/':
		return "this comment has no closing */", true
	case r == '0' && len(rest) > 1 && '0' <= rest[1] && rest[1] <= '9':
		return "a number cannot start with 0; drop the zero, or write 0o17 for octal", false
	case r == '.' || '0' <= r && r <= '9':
		return "this number has no digits in its exponent", false
	case r == '#':
		return "unexpected '#'; a JavaScript comment starts with //", false
	case r == '\\':
		return `unexpected '\' outside a string; if the script was escaped twice, send real line breaks and plain quotes`, false
	case r == '\x1b':
		return "unexpected escape character, as in a terminal's colour codes; send the script as plain text", false
	case r == '?' || r == '~':
		return fmt.Sprintf("'%c=' is not an operator", r), false
	case unicode.Is(unicode.Quotation_Mark, r):
		return fmt.Sprintf(`%c (%U) is a typographic quote; write a plain " or ' instead`, r, r), false
	case unicode.Is(unicode.Dash, r):
		return fmt.Sprintf("%c (%U) is a typographic dash; write a plain - instead", r, r), false
	case unicode.IsGraphic(r):
		return fmt.Sprintf("unexpected character %c (%U) outside a string", r, r), false
	}
	return fmt.Sprintf("unexpected invisible character %U; delete it", r), false
}
