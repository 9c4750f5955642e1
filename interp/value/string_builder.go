package value

import (
	"unicode/utf16"
	"unicode/utf8"
)

// spareSize is the size of the block that a run lends to its builders.
const spareSize = 256

// Builder makes a string piece by piece and pays as it grows. Its memory counts
// as live until String is called or the built-in that made it returns.
type Builder struct {
	r     *Run
	block []byte // a buffer's header, then the text
	wide  bool
	held  int
}

// NewBuilder returns an empty builder.
func (r *Run) NewBuilder() Builder {
	block := r.spare
	r.spare = nil
	if block == nil {
		r.Alloc(spareSize)
		block = make([]byte, spareSize)
	}
	return Builder{r: r, block: block[:bufferHeader], held: r.Hold(Undefined)}
}

// Len returns the number of code units so far.
func (b *Builder) Len() int {
	if b.wide {
		return (len(b.block) - bufferHeader) / 2
	}
	return len(b.block) - bufferHeader
}

// Grow makes room for n more units.
func (b *Builder) Grow(n int) {
	b.r.CheckStringLength(n)
	b.extend(n)
	b.Truncate(b.Len() - n)
}

// GrowWide is Grow for units that are not all ASCII.
func (b *Builder) GrowWide(n int) {
	b.r.CheckStringLength(b.Len() + n)
	if !b.wide {
		b.makeWide()
	}
	b.Grow(n)
}

// Truncate keeps the first n units.
func (b *Builder) Truncate(n int) {
	if b.wide {
		n *= 2
	}
	b.block = b.block[:bufferHeader+n]
}

// extend adds n units and returns their bytes.
func (b *Builder) extend(n int) []byte {
	return inlineBytes(func() []byte {
		used, size := len(b.block), n
		if b.wide {
			size *= 2
		}
		if used+size > cap(b.block) {
			b.makeRoom(n, size)
		}
		b.block = b.block[:used+size]
		return b.block[used:]
	})
}

// makeRoom is for n more units of that size in all.
func (b *Builder) makeRoom(n, size int) {
	used := len(b.block)
	b.r.CheckStringLength(b.Len() + n)
	old := b.replaceBlock(max(used+size, used+min(used, 1<<20+used/4)))
	copy(b.block[bufferHeader:], old[bufferHeader:])
}

func (b *Builder) replaceBlock(size int) (old []byte) {
	size = (size + 15) &^ 15
	b.r.chargeBuffer(size)
	old, b.block = b.block, make([]byte, size)
	if cap(old) == spareSize {
		b.r.spare = old
	}
	b.r.held[b.held] = adoptBuffer(b.block).stringAt(0, 1, 0).Value()
	return old
}

func (b *Builder) makeWide() {
	length := b.Len()
	b.r.Step(length / 8)
	text := b.block[bufferHeader:]
	if size := bufferHeader + 2*length; size > cap(b.block) {
		b.replaceBlock(size + size/4)
	}
	b.block, b.wide = b.block[:bufferHeader+2*length], true
	units := unitsOf(b.block[bufferHeader:])
	for i := length - 1; i >= 0; i-- { // backward, as the two may overlap
		units[i] = uint16(text[i])
	}
}

// Byte appends one ASCII character.
func (b *Builder) Byte(c byte) {
	if b.wide || len(b.block) == cap(b.block) {
		b.Unit(uint16(c))
		return
	}
	b.block = append(b.block, c)
}

// Unit appends one code unit.
func (b *Builder) Unit(u uint16) {
	if !b.wide && u >= utf8.RuneSelf {
		b.makeWide()
	}
	if tail := b.extend(1); b.wide {
		unitsOf(tail)[0] = u
	} else {
		tail[0] = byte(u)
	}
}

// Rune appends one code point.
func (b *Builder) Rune(c rune) {
	if c > 0xFFFF {
		var high rune
		high, c = utf16.EncodeRune(c)
		b.Unit(uint16(high))
	}
	b.Unit(uint16(c))
}

// ASCII appends text that is known to be ASCII.
func (b *Builder) ASCII(text string) {
	if tail := b.extend(len(text)); b.wide {
		b.r.Step(len(text) / 8)
		widen(unitsOf(tail), text)
	} else {
		copy(tail, text)
	}
}

// ASCIIBytes is ASCII for bytes.
func (b *Builder) ASCIIBytes(text []byte) { b.ASCII(textOf(text)) }

// Text appends UTF-8 text, read as NewString reads it.
func (b *Builder) Text(text string) {
	length, wide := measure(text)
	if wide == 0 {
		b.ASCII(text)
		return
	}
	if !b.wide {
		b.makeWide()
	}
	b.r.Step(len(text) / 2)
	decodeUnits(unitsOf(b.extend(length)), text)
}

// TextBytes is Text for bytes.
func (b *Builder) TextBytes(text []byte) { b.Text(textOf(text)) }

// Append appends s.
func (b *Builder) Append(s String) {
	if s.IsASCII() {
		b.ASCII(s.ASCII())
		return
	}
	if !b.wide {
		b.r.Step(s.Len() / 8)
		if allASCII(s.Units()) {
			narrow(b.extend(s.Len()), s.Units())
			return
		}
		b.makeWide()
	}
	copy(b.extend(s.Len()), s.bytes())
}

// Number appends f as ToString writes it.
func (b *Builder) Number(f float64) {
	var digits [maxNumberLength]byte
	b.ASCIIBytes(b.r.AppendNumber(digits[:0], f))
}

// String returns the result and ends the builder's life.
func (b *Builder) String() String {
	var wide int64
	if b.wide {
		wide = wideBit
	}
	var s String
	if cap(b.block) == spareSize || len(b.block) < cap(b.block)/2 {
		s = b.r.allocString(b.Len(), wide)
		copy(s.bytes(), b.block[bufferHeader:])
	} else {
		s = adoptBuffer(b.block).stringAt(uint32(bufferHeader), b.Len(), wide)
	}
	if cap(b.block) == spareSize {
		b.r.spare = b.block
	}
	b.r.held[b.held] = Undefined
	if b.held == len(b.r.held)-1 {
		b.r.held = b.r.held[:b.held]
	}
	return s
}
