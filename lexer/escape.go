package lexer

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// EscapeError is a bad escape sequence, Offset bytes into the text.
type EscapeError struct {
	Offset  int
	Message string
}

// NormalizeNewlines turns CRLF and CR into LF, as a template literal does.
func NormalizeNewlines(raw string) string {
	return strings.ReplaceAll(strings.ReplaceAll(raw, "\r\n", "\n"), "\r", "\n")
}

// Unescape returns the value, as WTF-8, of the text inside a string or template.
func Unescape(raw string) (string, *EscapeError) {
	if strings.IndexByte(raw, '\\') < 0 && strings.IndexByte(raw, '\r') < 0 {
		return raw, nil
	}
	value := make([]byte, 0, len(raw))
	for i := 0; i < len(raw); {
		switch raw[i] {
		case '\r':
			value = append(value, '\n')
			i += carriageReturnSize(raw[i:])
		case '\\':
			r, size, problem := escape(raw[i+1:])
			if problem != "" {
				return "", &EscapeError{i, problem}
			}
			if r != lineContinuation {
				value = appendWTF8(value, r)
			}
			i += 1 + size
		default:
			value = append(value, raw[i])
			i++
		}
	}
	return string(value), nil
}

func carriageReturnSize(s string) int {
	if strings.HasPrefix(s, "\r\n") {
		return 2
	}
	return 1
}

// lineContinuation is the value of a backslash before a line break.
const lineContinuation rune = -1

// escape decodes the start of s, the text after a backslash.
func escape(s string) (r rune, size int, problem string) {
	r, size = utf8.DecodeRuneInString(s)
	switch r {
	case 'b', 'f', 'n', 'r', 't', 'v':
		return rune("\b\f\n\r\t\v"[strings.IndexRune("bfnrtv", r)]), 1, ""
	case '\r':
		return lineContinuation, carriageReturnSize(s), ""
	case '\n', '\u2028', '\u2029':
		return lineContinuation, size, ""
	case 'x':
		if r, ok := codePoint(s[1:], 2); ok {
			return r, 3, ""
		}
		return 0, 0, `\x needs two hexadecimal digits; write \\ for a backslash`
	case 'u':
		return unicodeEscape(s)
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		if r == '0' && (len(s) == 1 || s[1] < '0' || s[1] > '9') {
			return 0, 1, ""
		}
		return 0, 0, `an octal escape such as \1 or \033 is not allowed; write \x1b for a character or \\ for a backslash`
	}
	return r, size, ""
}

func unicodeEscape(s string) (r rune, size int, problem string) {
	if r, ok := codePoint(s[1:], 4); ok {
		return r, 5, ""
	}
	if digits, braced := strings.CutPrefix(s, "u{"); braced {
		count := strings.IndexByte(digits, '}')
		if r, ok := codePoint(digits, count); ok {
			return r, count + 3, ""
		}
	}
	return 0, 0, `\u needs four hexadecimal digits or a code point such as \u{1F600}; write \\ for a backslash`
}

// codePoint reads the first count bytes of s as hexadecimal.
func codePoint(s string, count int) (rune, bool) {
	if count < 0 || count > len(s) {
		return 0, false
	}
	n, err := strconv.ParseUint(s[:count], 16, 32)
	return rune(n), err == nil && n <= unicode.MaxRune
}

// appendWTF8 appends r, joining a low surrogate to a high one before it.
func appendWTF8(text []byte, r rune) []byte {
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(text, r)
	}
	if n := len(text) - 3; r >= 0xDC00 && n >= 0 && text[n] == 0xED && text[n+1]&0xF0 == 0xA0 {
		high := 0xD000 | rune(text[n+1]&0x3F)<<6 | rune(text[n+2]&0x3F)
		return utf8.AppendRune(text[:n], utf16.DecodeRune(high, r))
	}
	return append(text, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}
