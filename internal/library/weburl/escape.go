package weburl

import (
	"encoding/hex"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// escapeSet says which printable ASCII characters a part of a URL must escape.
// Control characters and all beyond ASCII are always escaped.
type escapeSet string

const (
	inAnyPart      escapeSet = ""
	inFragment     escapeSet = " \"<>`"
	inQuery        escapeSet = " \"#<>"
	inSpecialQuery           = inQuery + "'"
	inPath                   = inQuery + "?^`{}"
	inUserinfo               = inPath + `/:;=@[\]|`
	inForm                   = inUserinfo + "$%&+,!'()~"
)

func (set escapeSet) has(c byte) bool {
	return !isLetter(c) && !isDigit(c) && (c < ' ' || c > '~' || strings.IndexByte(string(set), c) >= 0)
}

func escape(s string, set escapeSet) string {
	return string(appendEscaped(make([]byte, 0, 64), s, set))
}

func appendEscaped(b []byte, s string, set escapeSet) []byte {
	const digits = "0123456789ABCDEF"
	for i := range len(s) {
		switch c := s[i]; {
		case c == ' ' && set == inForm:
			b = append(b, '+')
		case set.has(c):
			b = append(b, '%', digits[c>>4], digits[c&15])
		default:
			b = append(b, c)
		}
	}
	return b
}

// unescape decodes percent-escapes as UTF-8, leaving a malformed escape as it is.
func unescape(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	b := []byte(s)
	size := 0
	for i := 0; i < len(b); i, size = i+1, size+1 {
		b[size] = b[i]
		if b[i] == '%' && i+2 < len(b) {
			if _, err := hex.Decode(b[size:], b[i+1:i+3]); err == nil {
				i += 2
			}
		}
	}
	b = b[:size]
	if !utf8.Valid(b) {
		b, _ = unicode.UTF8.NewDecoder().Bytes(b) // replaces what is malformed; cannot fail
	}
	return string(b)
}

// ParseForm yields the names and values of application/x-www-form-urlencoded text.
func ParseForm(text string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for field := range strings.SplitSeq(text, "&") {
			name, value, _ := strings.Cut(strings.ReplaceAll(field, "+", " "), "=")
			if field != "" && !yield(unescape(name), unescape(value)) {
				return
			}
		}
	}
}

// AppendField appends one "name=value" of application/x-www-form-urlencoded text.
func AppendField(form []byte, name, value string) []byte {
	return appendEscaped(append(appendEscaped(form, name, inForm), '='), value, inForm)
}
