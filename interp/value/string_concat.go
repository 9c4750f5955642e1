package value

import "slices"

// Concat returns a + b. It writes into the room beside either operand when it
// can, which makes `s += x` and `s = x + s` linear over a loop.
func (r *Run) Concat(a, b String) String {
	switch {
	case a.Len() == 0:
		return b
	case b.Len() == 0:
		return a
	}
	length, wide := a.Len()+b.Len(), a.wide()|b.wide()
	r.Step(1)
	if length <= maxChunkedSize && wide == 0 {
		return r.concatShort(a, b.ASCII())
	}
	r.CheckStringLength(length)
	shift := widthShift(wide)

	if buf, size := a.buffer(), uint32(b.Len())<<shift; a.wide() == wide && !buf.shared &&
		a.offset()+uint32(a.byteLen()) == buf.end && buf.end+size <= buf.size {
		buf.end += size
		s := buf.stringAt(a.offset(), length, wide)
		r.fill(s, a.Len(), b)
		return s
	}
	if buf, size := b.buffer(), uint32(a.Len())<<shift; b.wide() == wide && !buf.shared &&
		b.offset() == buf.start && buf.start >= uint32(bufferHeader)+size {
		buf.start -= size
		s := buf.stringAt(buf.start, length, wide)
		r.fill(s, 0, a)
		return s
	}

	if a.Len() > longString && r.followedBy(a, b) {
		return a.buffer().stringAt(a.offset(), length, wide)
	}

	var s String
	if size := length << shift; size <= maxChunkedSize {
		s = r.allocString(length, wide)
	} else {
		before, after := roomToGrow(a, b, size)
		buf := r.newBuffer(before, size, after)
		buf.origin = concatenated
		s = buf.stringAt(buf.start, length, wide)
	}
	r.fill(s, 0, a)
	r.fill(s, a.Len(), b)
	return s
}

// longString is the length from which a string is worth not copying.
const longString = 256

// followedBy reports whether b has already been written after a, as by the test
// in `if ((s + x).length < limit) s += x`.
func (r *Run) followedBy(a, b String) bool {
	buf, end := a.buffer(), a.offset()+uint32(a.byteLen())
	return a.wide() >= b.wide() && end+uint32(b.Len())<<widthShift(a.bits) <= buf.end &&
		r.EqualStrings(buf.stringAt(end, b.Len(), a.wide()), b)
}

// concatShort is Concat for ASCII whose result fits a chunk. a is not empty.
func (r *Run) concatShort(a String, b string) String {
	length := a.Len() + len(b)
	if buf := a.buffer(); buf == r.chunk && a.offset()+uint32(a.Len()) == buf.end && buf.end+uint32(len(b)) <= chunkSize {
		buf.end += uint32(len(b))
		s := buf.stringAt(a.offset(), length, 0)
		copy(s.bytes()[a.Len():], b)
		return s
	}
	s := r.allocString(length, 0)
	copy(s.bytes()[copy(s.bytes(), a.ASCII()):], b)
	return s
}

// ConcatNumber returns a + f.
func (r *Run) ConcatNumber(a String, f float64) String {
	if !a.IsASCII() || a.Len() == 0 || a.Len() > maxChunkedSize-maxNumberLength {
		return r.Concat(a, r.NumberString(f))
	}
	var digits [maxNumberLength]byte
	return r.concatShort(a, textOf(r.AppendNumber(digits[:0], f)))
}

// roomToGrow guesses from the longer operand's past which end will grow next.
func roomToGrow(a, b String, size int) (before, after int) {
	room := min(size/2, 1<<20+size/8)
	switch {
	case a.Len() >= b.Len() && a.buffer().origin == concatenated:
		return min(room, int(a.buffer().start)-bufferHeader), room
	case a.Len() < b.Len() && b.buffer().origin == concatenated:
		return room, min(room, int(b.buffer().size-b.buffer().end))
	}
	return 0, 0
}

// fill writes part into the new string s from unit at.
func (r *Run) fill(s String, at int, part String) {
	if s.wide() == part.wide() {
		r.Step(part.byteLen() / (2 * BytesPerStep))
		copy(s.bytes()[at<<widthShift(s.bits):], part.bytes())
		return
	}
	r.Step(part.Len() / 8)
	widen(s.Units()[at:], part.ASCII())
}

// Join concatenates strings in one allocation. A part that is most of a long
// result is added to instead, which keeps "s = `…${s}…`" linear over a loop.
func (r *Run) Join(parts []Value) String {
	if len(parts) == 1 {
		return parts[0].Str()
	}
	length, wide := 0, int64(0)
	for _, part := range parts {
		length, wide = length+part.Str().Len(), wide|part.Str().wide()
	}
	if length > longString {
		if i := slices.IndexFunc(parts, func(part Value) bool { return part.Str().Len() > length/2 }); i >= 0 {
			return r.joinAround(parts, i)
		}
	}
	s, at := r.allocString(length, wide), 0
	for _, part := range parts {
		if wide == 0 {
			copy(s.bytes()[at:], part.Str().ASCII())
		} else {
			r.fill(s, at, part.Str())
		}
		at += part.Str().Len()
	}
	return s
}

func (r *Run) joinAround(parts []Value, i int) String {
	s := parts[i].Str()
	for _, part := range parts[i+1:] {
		s = r.Concat(s, part.Str())
	}
	for _, part := range slices.Backward(parts[:i]) {
		s = r.Concat(part.Str(), s)
	}
	return s
}

// Cycle returns the first length units of s written again and again. Only a
// length of zero allows an empty s.
func (r *Run) Cycle(s String, length int) String {
	result := r.allocString(length, s.wide())
	bytes := result.bytes()
	for filled := copy(bytes, s.bytes()); filled < len(bytes); filled *= 2 {
		copy(bytes[filled:], bytes[:filled])
	}
	return result
}
