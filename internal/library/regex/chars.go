package regex

import (
	"unicode/utf16"
	"unicode/utf8"
)

const maxUnit = 0xFFFF

// A unit is one element of a subject: a byte of ASCII or a UTF-16 code unit.
type unit interface{ byte | uint16 }

var (
	digits          = []span{{'0', '9'}}
	wordChars       = []span{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	foldedWordChars = []span{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}, {longS, longS}, {kelvinSign, kelvinSign}}
	lineTerminators = []span{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}
	whiteSpace      = []span{
		{'\t', '\r'}, {' ', ' '}, {0xA0, 0xA0}, {0x1680, 0x1680}, {0x2000, 0x200A},
		{0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF},
	}
)

// These two fold to s and k, so they are word characters under the flags iu.
const (
	longS      = 0x017F
	kelvinSign = 0x212A
)

func isDigit(c rune) bool    { return '0' <= c && c <= '9' }
func isOctal(c rune) bool    { return '0' <= c && c <= '7' }
func isLetter(c rune) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isWordChar(c rune) bool { return isLetter(c) || isDigit(c) || c == '_' }
func isLead(c rune) bool     { return c&^0x3FF == 0xD800 }
func isTrail(c rune) bool    { return c&^0x3FF == 0xDC00 }

func isLineTerminator(c rune) bool { return c == '\n' || c == '\r' || c|1 == 0x2029 }

// IsIdentifierChar reports whether c can start, or else continue, a JavaScript name.
func IsIdentifierChar(c rune, first bool) bool {
	if c < utf8.RuneSelf {
		return c == '$' || isWordChar(c) && !(first && isDigit(c))
	}
	return HasProperty(c, choose(first, "ID_Start", "ID_Continue"))
}

// splitsPair reports whether pos lies between the halves of a surrogate pair.
func splitsPair[U unit](s []U, pos int) bool {
	return pos > 0 && pos < len(s) && isTrail(rune(s[pos])) && isLead(rune(s[pos-1]))
}

// charAfter gives the character that starts at pos, and its width.
func charAfter[U unit](s []U, pos int, codePoints bool) (c rune, width int) {
	if codePoints && splitsPair(s, pos+1) {
		return utf16.DecodeRune(rune(s[pos]), rune(s[pos+1])), 2
	}
	return rune(s[pos]), 1
}

// charBefore gives the character that ends at pos, and its width.
func charBefore[U unit](s []U, pos int, codePoints bool) (c rune, width int) {
	if codePoints && splitsPair(s, pos-1) {
		return charAfter(s, pos-2, true)
	}
	return rune(s[pos-1]), 1
}

// isWordAt reports whether a word character is at pos, which may lie outside s.
func isWordAt[U unit](s []U, pos int, flags Flags) bool {
	if uint(pos) >= uint(len(s)) {
		return false
	}
	c := rune(s[pos])
	return isWordChar(c) || (c == longS || c == kelvinSign) && flags.Has(Unicode|IgnoreCase)
}
