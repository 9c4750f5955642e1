package value

import (
	"bytes"
	"cmp"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// Short strings are carved from a common chunk, which spares most of them an
	// allocation. The chunk is small because any one of them pins all of it.
	chunkSize      = 128
	maxChunkedSize = 56

	// BytesPerStep is how much a bulk copy, comparison or hash does for one step.
	BytesPerStep = 32
)

// Static returns text as a string that all runs may share and none pays for.
func Static(text string) String {
	length, wide := measure(text)
	if length == 0 {
		return String{}
	}
	b := adoptBuffer(make([]byte, bufferHeader+length<<widthShift(wide)))
	b.shared = true
	s := b.stringAt(b.start, length, wide)
	s.decode(text)
	return s
}

var asciiCharacters = func() (characters [utf8.RuneSelf]String) {
	var all [utf8.RuneSelf]byte
	for i := range all {
		all[i] = byte(i)
	}
	whole := Static(string(all[:]))
	for i := range characters {
		characters[i] = whole.View(i, i+1)
	}
	return characters
}()

// NewString copies UTF-8 text, which may hold lone surrogates as WTF-8 does.
// A byte that is not valid becomes U+FFFD.
func (r *Run) NewString(text string) String {
	length, wide := measure(text)
	if wide != 0 {
		r.Step(len(text) / 2)
	}
	s := r.allocString(length, wide)
	s.decode(text)
	return s
}

// NewStringBytes is NewString for bytes.
func (r *Run) NewStringBytes(text []byte) String { return r.NewString(textOf(text)) }

// NewStringPieces is NewString for text that is cut between characters.
func (r *Run) NewStringPieces(pieces [][]byte) String {
	length, wide := 0, int64(0)
	for _, piece := range pieces {
		n, pieceWide := measure(textOf(piece))
		length, wide = length+n, wide|pieceWide
		if pieceWide != 0 {
			r.Step(len(piece) / 4)
		}
	}
	s, at := r.allocString(length, wide), 0
	for _, piece := range pieces {
		if wide == 0 {
			at += copy(s.bytes()[at:], piece)
		} else {
			at += decodeUnits(s.Units()[at:], textOf(piece))
		}
	}
	return s
}

// NewASCII returns a string of the given length and its bytes, which the caller
// must fill with ASCII before anything reads the string.
func (r *Run) NewASCII(length int) (String, []byte) {
	s := r.allocString(length, 0)
	return s, s.bytes()
}

// NewStringUnits copies code units.
func (r *Run) NewStringUnits(units []uint16) String {
	r.Step(len(units) / 8)
	if allASCII(units) {
		s, text := r.NewASCII(len(units))
		narrow(text, units)
		return s
	}
	s := r.allocString(len(units), wideBit)
	copy(s.Units(), units)
	return s
}

// Char returns the string of one code unit.
func (r *Run) Char(unit uint16) String {
	if unit < utf8.RuneSelf {
		return asciiCharacters[unit]
	}
	return r.wideChar(unit)
}

func (r *Run) wideChar(unit uint16) String {
	s := r.allocString(1, wideBit)
	s.Units()[0] = unit
	return s
}

// Substring returns units [from, to) of s. It shares the buffer, unless that
// would let a small part pin a large whole.
func (r *Run) Substring(s String, from, to int) String {
	part := s.View(from, to)
	switch {
	case part.Len() == 0:
		return part
	case part.Len() == 1:
		return r.Char(part.At(0))
	case !part.IsASCII() && part.Len() <= maxChunkedSize:
		return r.NewStringUnits(part.Units()) // short ASCII is worth narrowing
	}
	if size := int(part.buffer().size); size <= 1024 || part.byteLen() >= size/8 {
		return part
	}
	return r.copyString(part)
}

func (r *Run) copyString(s String) String {
	if !s.IsASCII() {
		return r.NewStringUnits(s.Units())
	}
	clone, text := r.NewASCII(s.Len())
	copy(text, s.ASCII())
	return clone
}

// CheckStringLength throws if no string can be that long.
func (r *Run) CheckStringLength(length int) {
	if uint(length) > MaxStringLength {
		r.ThrowRangeError("Invalid string length")
	}
}

func (r *Run) allocString(length int, wide int64) String {
	if length == 0 {
		return String{}
	}
	r.CheckStringLength(length)
	size := length << widthShift(wide)
	if size > maxChunkedSize {
		b := r.newBuffer(0, size, 0)
		return b.stringAt(b.start, length, wide)
	}
	align := uint32(widthShift(wide))
	if r.chunk == nil || r.chunk.end+align+uint32(size) > chunkSize {
		r.chunk = r.newBuffer(0, 0, chunkSize-bufferHeader)
	}
	offset := (r.chunk.end + align) &^ align
	r.chunk.end = offset + uint32(size)
	return r.chunk.stringAt(offset, length, wide)
}

// newBuffer returns a buffer with size bytes in use and room around them.
func (r *Run) newBuffer(before, size, after int) *buffer {
	start := bufferHeader + before&^1
	total := (start + size + after + 15) &^ 15
	r.Alloc(total)
	b := adoptBuffer(make([]byte, start+size, total))
	b.start = uint32(start)
	return b
}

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

// UTF8 returns s as Go text, with U+FFFD for each lone surrogate. ASCII is not
// copied, so clone a result that outlives the run.
func (r *Run) UTF8(s String) string { return r.encode(s, false) }

// WTF8 is UTF8 that keeps lone surrogates, so that NewString gives s back.
func (r *Run) WTF8(s String) string { return r.encode(s, true) }

func (r *Run) encode(s String, keepSurrogates bool) string {
	if s.IsASCII() {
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

// Is reports whether s is the given short ASCII text.
func (s String) Is(text string) bool {
	if s.IsASCII() {
		return s.ASCII() == text
	}
	return s.Len() == len(text) && string(s.appendUTF8(nil, true)) == text
}

// EqualStrings reports whether a and b have the same units.
func (r *Run) EqualStrings(a, b String) bool {
	switch {
	case a.Len() != b.Len():
		return false
	case a.wide() != b.wide():
		return r.CompareStrings(a, b) == 0
	}
	x, y := a.bytes(), b.bytes()
	if last := len(x) - 1; last >= 0 && x[last] != y[last] { // names and ids mostly differ at the end
		return false
	}
	r.Step(len(x) / (4 * BytesPerStep))
	return bytes.Equal(x, y)
}

// CompareStrings orders a and b by code unit, giving -1, 0 or 1.
func (r *Run) CompareStrings(a, b String) int {
	common := min(a.Len(), b.Len())
	if a.IsASCII() && b.IsASCII() {
		r.Step(common / (4 * BytesPerStep))
		return bytes.Compare(a.bytes(), b.bytes())
	}
	i := 0
	for i < common && a.At(i) == b.At(i) {
		i++
	}
	r.Step(i / 4)
	if i < common {
		return cmp.Compare(a.At(i), b.At(i))
	}
	return cmp.Compare(a.Len(), b.Len())
}

// IsSpace reports whether a code unit is white space or a line terminator.
func IsSpace(u uint16) bool {
	if u < utf8.RuneSelf {
		return u == ' ' || u-'\t' <= '\r'-'\t'
	}
	switch u {
	case 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF:
		return true
	}
	return u >= 0x2000 && u <= 0x200A
}

// TrimBounds returns the range of s that is left without the white space at
// its start, its end or both.
func (r *Run) TrimBounds(s String, start, end bool) (from, to int) {
	to = s.Len()
	for start && from < to && IsSpace(s.At(from)) {
		from++
	}
	for end && from < to && IsSpace(s.At(to-1)) {
		to--
	}
	r.Step((s.Len() - (to - from)) / 4)
	return from, to
}
