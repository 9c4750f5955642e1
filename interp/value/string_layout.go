package value

import "unsafe"

// String is a sequence of UTF-16 code units, stored as ASCII bytes when it can
// be and as uint16 otherwise. A slice of a wide string may be wide yet hold
// only ASCII. The zero String is empty.
//
// It has no heap header of its own: it points into a buffer, and its bits give
// its length, its width and the way back to the start of that buffer.
type String struct {
	ptr  unsafe.Pointer
	bits int64
}

const (
	offsetShift = 30
	lengthMask  = 1<<offsetShift - 1
	offsetMask  = 1<<31 - 1
	wideBit     = 1 << 61
	stringBit   = 1 << 62

	// MaxStringLength is V8's limit; a longer string is a RangeError.
	MaxStringLength = 1<<29 - 24
)

// buffer heads a block of pointer-free memory. Bytes [start, end) of the block
// are in use and never change; a string at either edge may grow outward.
type buffer struct {
	size, start, end uint32
	mark             Mark
	shared           bool // by all runs, so never written, not even its mark
	origin           bufferOrigin
	use              bufferUse
}

type bufferOrigin uint8

const (
	concatenated bufferOrigin = iota + 1 // so likely to be added to again
	copiedByWalk
)

const bufferHeader = int(unsafe.Sizeof(buffer{}))

// adoptBuffer makes a buffer of block, whose first bufferHeader bytes are free.
func adoptBuffer(block []byte) *buffer {
	b := (*buffer)(unsafe.Pointer(unsafe.SliceData(block)))
	*b = buffer{size: uint32(cap(block)), start: uint32(bufferHeader), end: uint32(len(block))}
	return b
}

// text returns the bytes of b from its header to its end.
func (b *buffer) text() string {
	return b.stringAt(uint32(bufferHeader), int(b.end)-bufferHeader, 0).ASCII()
}

// stringAt returns the string of length units that starts at byte offset.
func (b *buffer) stringAt(offset uint32, length int, wide int64) String {
	return String{unsafe.Add(unsafe.Pointer(b), offset), int64(offset)<<offsetShift | int64(length) | wide}
}

func (s String) offset() uint32  { return uint32(s.bits>>offsetShift) & offsetMask }
func (s String) buffer() *buffer { return (*buffer)(unsafe.Add(s.ptr, -int(s.offset()))) }
func (s String) wide() int64     { return s.bits & wideBit }

// widthShift turns a count of units into a count of bytes.
func widthShift(wide int64) uint { return uint(wide>>61) & 1 }

func (s String) byteLen() int { return s.Len() << widthShift(s.bits) }

// bytes is writable only while the string is being made.
func (s String) bytes() []byte { return unsafe.Slice((*byte)(s.ptr), s.byteLen()) }

// Value returns s as a value.
func (s String) Value() Value { return Value{s.ptr, s.bits | stringBit} }

// Len returns the number of code units.
func (s String) Len() int { return int(s.bits & lengthMask) }

// IsASCII reports whether s is stored as bytes. If so, ASCII gives its text;
// if not, Units does.
func (s String) IsASCII() bool { return s.bits&wideBit == 0 }

// ASCII returns, without copying, the text of a string that IsASCII.
func (s String) ASCII() string { return unsafe.String((*byte)(s.ptr), s.Len()) }

// Bytes is ASCII as a slice, which the caller must not change.
func (s String) Bytes() []byte { return unsafe.Slice((*byte)(s.ptr), s.Len()) }

// Units returns, without copying, the text of a string that is not IsASCII.
// The caller must not change it.
func (s String) Units() []uint16 { return unsafe.Slice((*uint16)(s.ptr), s.Len()) }

// At returns code unit i.
func (s String) At(i int) uint16 {
	if uint(i) >= uint(s.Len()) {
		panic("string index out of range")
	}
	if s.IsASCII() {
		return uint16(*(*byte)(unsafe.Add(s.ptr, i)))
	}
	return *(*uint16)(unsafe.Add(s.ptr, 2*i))
}

// View returns units [from, to) at no cost. It pins all that s pins, so what a
// script may keep is better taken from Run.Substring.
func (s String) View(from, to int) String {
	if uint(to) > uint(s.Len()) || uint(from) > uint(to) {
		panic("string bounds out of range")
	}
	if from == to {
		return String{}
	}
	return s.buffer().stringAt(s.offset()+uint32(from)<<widthShift(s.bits), to-from, s.wide())
}

func unitsOf(b []byte) []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/2)
}

// textOf views b as text. The result must not outlive a change to b.
func textOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func bytesOf(units []uint16) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(units))), 2*len(units))
}
