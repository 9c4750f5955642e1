package value

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
)

// The seeds are random so that a script cannot pick colliding keys. Nothing that
// a script can observe, steps included, may depend on a hash.
var (
	hashSeed          = maphash.MakeSeed()
	lowSeed, highSeed = maphash.Comparable(hashSeed, 0), maphash.Comparable(hashSeed, 1)
)

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func hashWords(a, b, c uint64) uint32 {
	return uint32(fold(fold(a^lowSeed, b^highSeed)^c, 0x9E3779B97F4A7C15))
}

func hashBits(x uint64) uint32 { return hashWords(x, 0, 0) }

// hashBytes mixes up to 16 bytes itself: most keys are that short, and the
// library's call then costs more than the hashing.
func hashBytes(text []byte) uint32 {
	return inlineHash(func() uint32 {
		var a, b uint64
		switch n := len(text); {
		case n > 16:
			return uint32(maphash.Bytes(hashSeed, text))
		case n >= 8:
			a, b = binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[n-8:])
		case n >= 4:
			a, b = uint64(binary.LittleEndian.Uint32(text)), uint64(binary.LittleEndian.Uint32(text[n-4:]))
		case n > 0:
			a = uint64(text[0]) | uint64(text[n/2])<<8 | uint64(text[n-1])<<16
		}
		return hashWords(a, b, uint64(len(text)))
	})
}

// hash is the same for equal strings of either width.
func (s String) hash() uint32 {
	if s.IsASCII() || !allASCII(s.Units()) {
		return hashBytes(s.bytes())
	}
	text := make([]byte, s.Len())
	narrow(text, s.Units())
	return hashBytes(text)
}

func (r *Run) hashString(s String) uint32 {
	if s.IsASCII() {
		r.Step(1 + s.Len()/BytesPerStep)
		return hashBytes(s.Bytes())
	}
	r.Step(2 + s.Len()/3)
	return s.hash()
}
