package value

import (
	"bytes"
	"cmp"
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

// CharacterAt returns the code point that starts at unit i, as a string.
func (r *Run) CharacterAt(s String, i int) String {
	if u := s.At(i); u < utf8.RuneSelf {
		return asciiCharacters[u]
	}
	_, size := s.CodePointAt(i)
	return r.Substring(s, i, i+size)
}

// Substring returns units [from, to) of s. It shares the buffer, but copies a small part
// of a large one while the allowance lasts. That grows with the strings that are made, so
// a loop of slices stays linear. The heap walk frees what the other parts pin.
func (r *Run) Substring(s String, from, to int) String {
	part := s.View(from, to)
	switch {
	case part.Len() == 0:
		return part
	case part.Len() == 1:
		return r.Char(part.At(0))
	case !part.IsASCII() && part.Len() <= maxChunkedSize && int(part.buffer().size) <= r.limits.Memory/8:
		return r.NewStringUnits(part.Units()) // short ASCII is worth narrowing, if there is room for it all
	case !part.pinsMuch() || part.byteLen() > r.copyAllowance:
		return part
	}
	r.copyAllowance -= part.byteLen()
	return r.copyString(part)
}

// smallPart is the share of a buffer, inverted, below which a string pins much.
const smallPart = 8

func (s String) pinsMuch() bool {
	return s.Len() > 0 && s.buffer().size > minSlicedSize && s.byteLen() < int(s.buffer().size)/smallPart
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
	if !r.chunk.hasRoom(size, wide) {
		r.chunk = r.newBuffer(0, 0, chunkSize-bufferHeader)
	}
	return r.chunk.carve(length, wide)
}

// hasRoom reports whether a chunk, which may be nil, can take a string of size bytes.
func (b *buffer) hasRoom(size int, wide int64) bool {
	return b != nil && b.end+uint32(widthShift(wide))+uint32(size) <= chunkSize
}

// carve returns a string of the next bytes of a chunk, for the caller to fill.
func (b *buffer) carve(length int, wide int64) String {
	align := uint32(widthShift(wide))
	offset := (b.end + align) &^ align
	b.end = offset + uint32(length)<<align
	return b.stringAt(offset, length, wide)
}

// newBuffer returns a buffer with size bytes in use and room around them.
func (r *Run) newBuffer(before, size, after int) *buffer {
	r.chargeBuffer(bufferSize(before, size, after))
	return makeBuffer(before, size, after)
}

func (r *Run) chargeBuffer(total int) {
	r.Alloc(total)
	if total > minSlicedSize {
		r.copyAllowance = min(r.copyAllowance+total/smallPart, r.limits.Memory/smallPart)
	}
	if total <= maxSmallSize && total != chunkSize {
		r.smallStrings.fresh += total
	}
}

func bufferSize(before, size, after int) int {
	return (bufferHeader + before&^1 + size + after + 15) &^ 15
}

func makeBuffer(before, size, after int) *buffer {
	start := bufferHeader + before&^1
	b := adoptBuffer(make([]byte, start+size, bufferSize(before, size, after)))
	b.start = uint32(start)
	return b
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
		if common > 0 && a.Bytes()[0] != b.Bytes()[0] {
			return cmp.Compare(a.Bytes()[0], b.Bytes()[0])
		}
		r.Step(common / (4 * BytesPerStep))
		return bytes.Compare(a.Bytes(), b.Bytes())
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
