package value

import (
	"unicode/utf16"
	"unicode/utf8"
)

// measure returns the length and width that UTF-8 text has as a String.
func measure(text string) (length int, wide int64) {
	i := ASCIIPrefix(text)
	if i == len(text) {
		return i, 0
	}
	for length = i; i < len(text); {
		if text[i] < utf8.RuneSelf {
			run := ASCIIPrefix(text[i:])
			i, length = i+run, length+run
			continue
		}
		c, size := decodeWTF8(text[i:])
		i, length = i+size, length+1
		if c > 0xFFFF {
			length++
		}
	}
	return length, wideBit
}

// ASCIIPrefix returns how many bytes at the start of text are ASCII.
func ASCIIPrefix(text string) int {
	rest := text
	for len(rest) >= 8 {
		word := uint64(rest[0]) | uint64(rest[1])<<8 | uint64(rest[2])<<16 | uint64(rest[3])<<24 |
			uint64(rest[4])<<32 | uint64(rest[5])<<40 | uint64(rest[6])<<48 | uint64(rest[7])<<56
		if word&0x8080808080808080 != 0 {
			break
		}
		rest = rest[8:]
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

func decodeWTF8(text string) (rune, int) {
	if len(text) >= 3 && text[0] == 0xED && text[1]&0xE0 == 0xA0 && text[2]&0xC0 == 0x80 {
		return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(text)
}

// decode fills a new string that was measured from text.
func (s String) decode(text string) {
	if s.IsASCII() {
		copy(s.bytes(), text)
	} else {
		decodeUnits(s.Units(), text)
	}
}

// decodeUnits fills the start of units from text, and returns how many it took.
func decodeUnits(units []uint16, text string) (n int) {
	for text != "" {
		if text[0] < utf8.RuneSelf {
			run := ASCIIPrefix(text)
			widen(units[n:], text[:run])
			n, text = n+run, text[run:]
			continue
		}
		c, size := decodeWTF8(text)
		text = text[size:]
		if c > 0xFFFF {
			var high rune
			high, c = utf16.EncodeRune(c)
			units[n] = uint16(high)
			n++
		}
		units[n] = uint16(c)
		n++
	}
	return n
}

func allASCII(units []uint16) bool {
	for _, u := range units {
		if u >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func narrow(text []byte, units []uint16) {
	text = text[:len(units)]
	for i, u := range units {
		text[i] = byte(u)
	}
}

func widen(units []uint16, text string) {
	for ; len(text) >= 4; units, text = units[4:], text[4:] {
		u := units[:4]
		u[0], u[1], u[2], u[3] = uint16(text[0]), uint16(text[1]), uint16(text[2]), uint16(text[3])
	}
	for i := range len(text) {
		units[i] = uint16(text[i])
	}
}

// CodePointAt returns the code point at unit i and how many units it takes. A
// lone surrogate stands for itself.
func (s String) CodePointAt(i int) (c rune, size int) {
	c = rune(s.At(i))
	if c&0xFC00 == 0xD800 && i+1 < s.Len() {
		if low := rune(s.At(i + 1)); low&0xFC00 == 0xDC00 {
			return utf16.DecodeRune(c, low), 2
		}
	}
	return c, 1
}

// UTF8 returns s as Go text, with U+FFFD for each lone surrogate. ASCII is copied only
// if it would pin much more than itself, so clone a result that outlives the run.
func (r *Run) UTF8(s String) string { return r.encode(s, false) }

// WTF8 is UTF8 that keeps lone surrogates, so that NewString gives s back.
func (r *Run) WTF8(s String) string { return r.encode(s, true) }

// peek is UTF8 for text that is not kept.
func (r *Run) peek(s String) string {
	if s.IsASCII() {
		return s.ASCII()
	}
	return r.UTF8(s)
}

func (r *Run) encode(s String, keepSurrogates bool) string {
	if s.IsASCII() {
		if s.pinsMuch() {
			s = r.copyString(s)
		}
		return s.ASCII()
	}
	size := 0
	for _, u := range s.Units() {
		size++
		if u >= utf8.RuneSelf {
			size += 2
		}
	}
	r.Step(s.Len() / 2)
	r.Alloc(size)
	return textOf(s.appendUTF8(make([]byte, 0, size), keepSurrogates))
}

func (s String) appendUTF8(text []byte, keepSurrogates bool) []byte {
	for i := 0; i < s.Len(); {
		c, size := s.CodePointAt(i)
		i += size
		if keepSurrogates && utf16.IsSurrogate(c) {
			text = append(text, 0xED, 0x80|byte(c>>6)&0x3F, 0x80|byte(c)&0x3F)
		} else {
			text = utf8.AppendRune(text, c)
		}
	}
	return text
}
