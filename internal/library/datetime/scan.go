package datetime

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	numberToken
	wordToken
	symbolToken // any other single character, or a comment in parentheses
	spaceToken
)

type token struct {
	kind   tokenKind
	text   string
	number int
}

// maxDigits is how many significant digits of a number count.
const maxDigits = 9

// scanner splits a date into tokens, looking one ahead.
type scanner struct {
	rest  string
	ahead token
}

func (s *scanner) next() token {
	t := s.ahead
	s.ahead = firstToken(s.rest)
	s.rest = s.rest[len(s.ahead.text):]
	return t
}

// skip takes the next token if it is the given symbol.
func (s *scanner) skip(symbol string) bool {
	if s.ahead.text != symbol {
		return false
	}
	s.next()
	return true
}

// fixed takes the next token if it is a number of the given width and range.
func (s *scanner) fixed(width, low, high int) (int, bool) {
	if t := s.ahead; t.kind != numberToken || len(t.text) != width || t.number < low || t.number > high {
		return 0, false
	}
	return s.next().number, true
}

func firstToken(s string) token {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case size == 0 || r == 0:
		return token{}
	case '0' <= r && r <= '9':
		return numberAt(s)
	case r == '(':
		return token{kind: symbolToken, text: commentAt(s)}
	case isSpace(r) || '\n' <= r && r <= '\r':
		return token{kind: spaceToken, text: s[:size]}
	case r < 'A':
		return token{kind: symbolToken, text: s[:size]}
	}
	if end := strings.IndexFunc(s, func(r rune) bool { return r < 'A' || isSpace(r) }); end >= 0 {
		s = s[:end]
	}
	return token{kind: wordToken, text: s}
}

func isSpace(r rune) bool {
	return r == ' ' || r == '\t' || r > unicode.MaxASCII && (r == '\ufeff' || unicode.Is(unicode.Zs, r))
}

func numberAt(s string) token {
	n, end := 0, 0
	for ; end < len(s) && s[end]-'0' <= 9; end++ {
		if n < 1e8 {
			n = n*10 + int(s[end]-'0')
		}
	}
	return token{numberToken, s[:end], n}
}

func commentAt(s string) string {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case 0:
			return s[:i]
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return s[:i+1]
			}
		}
	}
	return s
}

// sign is 1 for "+", -1 for "-" and 0 for any other token.
func (t token) sign() int {
	switch t.text {
	case "+":
		return 1
	case "-":
		return -1
	}
	return 0
}

// is reports whether the token is the given lower-case word, in any case.
func (t token) is(word string) bool {
	return len(t.text) == len(word) && strings.EqualFold(t.text, word)
}

// fraction reads a number that follows a decimal point as milliseconds.
func (t token) fraction() int {
	n := t.number
	for i := len(t.text); i < 3; i++ {
		n *= 10
	}
	for i := min(len(t.text), maxDigits); i > 3; i-- {
		n /= 10
	}
	return n
}

// month returns the month (from 1) whose first three letters start the word, or 0.
func (t token) month() int {
	const months = "janfebmaraprmayjunjulaugsepoctnovdec"
	if len(t.text) < 3 {
		return 0
	}
	const lowerCase = 0x20
	start := [3]byte{t.text[0] | lowerCase, t.text[1] | lowerCase, t.text[2] | lowerCase}
	for i := 0; i < len(months); i += 3 {
		if start == [3]byte{months[i], months[i+1], months[i+2]} {
			return i/3 + 1
		}
	}
	return 0
}

var zoneWords = [...]struct {
	word  string
	hours int
}{
	{"gmt", 0}, {"utc", 0}, {"ut", 0}, {"z", 0}, {"edt", -4}, {"est", -5},
	{"cdt", -5}, {"cst", -6}, {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8},
}

// zone returns the offset, in hours, of the zone that the word names.
func (t token) zone() (hours int, ok bool) {
	for _, z := range zoneWords {
		if t.is(z.word) {
			return z.hours, true
		}
	}
	return 0, false
}
