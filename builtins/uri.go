package builtins

import (
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/codemode/codemode/interp/value"
)

const (
	uriMarks    = "-_.!~*'()"
	uriReserved = ";/?:@&=+$,#"
)

func init() {
	defineGlobals(
		method("encodeURI", 1, scales(3), uriEncoder(uriMarks+uriReserved)),
		method("encodeURIComponent", 1, scales(3), uriEncoder(uriMarks)),
		method("decodeURI", 1, scales(3), uriDecoder(uriReserved)),
		method("decodeURIComponent", 1, scales(3), uriDecoder("")),
		method("escape", 1, scales(3), globalEscape),
		method("unescape", 1, scales(3), globalUnescape),
	)
}

func throwMalformedURI(r *value.Run) { r.Throw(r.Errorf(uriErrorPrototype, "URI malformed").Value()) }

// asciiSet says which ASCII characters belong to it.
type asciiSet [utf8.RuneSelf]bool

func alphanumericOr(marks string) *asciiSet {
	var set asciiSet
	for c := range set {
		set[c] = value.DigitValue(byte(c)) < 36 || strings.IndexByte(marks, byte(c)) >= 0
	}
	return &set
}

func (set *asciiSet) has(c rune) bool { return c < utf8.RuneSelf && set[c] }

var leftByEscape = alphanumericOr("@*_+-./")

const upperHexDigits = "0123456789ABCDEF"

func appendHex(text []byte, b byte) []byte {
	return append(text, upperHexDigits[b>>4], upperHexDigits[b&15])
}

// codeUnit is what a string is made of: bytes if it is ASCII.
type codeUnit interface{ byte | uint16 }

// hexDigitValues is negative for a character that is no hexadecimal digit.
var hexDigitValues = func() (values [256]int8) {
	for c := range values {
		values[c] = int8(value.DigitValue(byte(c)))
		if values[c] >= 16 {
			values[c] = -1
		}
	}
	return values
}()

// hexByteAt reads two hexadecimal digits. The result is negative if they are not there.
func hexByteAt[U codeUnit](s []U, i int) int {
	if i+1 >= len(s) || s[i]|s[i+1] >= utf8.RuneSelf {
		return -1
	}
	return int(hexDigitValues[byte(s[i])])<<4 | int(hexDigitValues[byte(s[i+1])])
}

// An encoder gathers its output in a batch, as a call of the builder for each character costs more than encoding it.
const (
	escapeBatch   = 240
	longestEscape = len("%F0%9F%98%80")
)

// flushEscapes moves a batch to text, and returns it empty.
func flushEscapes(r *value.Run, text *value.Builder, batch []byte) []byte {
	r.Step(len(batch) / 2)
	text.ASCIIBytes(batch)
	return batch[:0]
}

//go:noinline
func uriEncoder(marks string) value.Native {
	unescaped := alphanumericOr(marks)
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		s, text := heldString(r, args.At(0)), r.NewBuilder()
		text.Grow(s.Len())
		batch := make([]byte, 0, escapeBatch+longestEscape)
		for i := 0; i < s.Len(); i++ {
			switch u := s.At(i); {
			case unescaped.has(rune(u)):
				batch = append(batch, byte(u))
			case u < utf8.RuneSelf:
				batch = appendHex(append(batch, '%'), byte(u))
			default:
				c, size := s.CodePointAt(i)
				if utf16.IsSurrogate(c) {
					throwMalformedURI(r)
				}
				for _, b := range utf8.AppendRune(make([]byte, 0, utf8.UTFMax), c) {
					batch = appendHex(append(batch, '%'), b)
				}
				i += size - 1
			}
			if len(batch) >= escapeBatch {
				batch = flushEscapes(r, &text, batch)
			}
		}
		flushEscapes(r, &text, batch)
		return text.String().Value()
	}
}

const escapeSize = len("%00")

// shortDecoded is how many units a decoder keeps on the stack.
const shortDecoded = 64

// decodingRoom pays for decoding s, and returns room for the result: short, if that is enough.
func decodingRoom(r *value.Run, s value.String, short []uint16) []uint16 {
	r.Step(s.Len() / 2)
	if s.Len() <= cap(short) {
		return short
	}
	r.Scratch(2 * s.Len())
	return make([]uint16, 0, s.Len())
}

//go:noinline
func uriDecoder(kept string) value.Native {
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		s := heldString(r, args.At(0))
		if r.IndexOf(s, r.Char('%'), 0) < 0 {
			return s.Value()
		}
		units := decodingRoom(r, s, make([]uint16, 0, shortDecoded))
		if s.IsASCII() {
			return r.NewStringUnits(appendDecoded(r, units, s.Bytes(), kept)).Value()
		}
		return r.NewStringUnits(appendDecoded(r, units, s.Units(), kept)).Value()
	}
}

// appendDecoded leaves the escapes of the kept characters as they are.
func appendDecoded[U codeUnit](r *value.Run, units []uint16, s []U, kept string) []uint16 {
	for i := 0; i < len(s); {
		if s[i] != '%' {
			units = append(units, uint16(s[i]))
			i++
			continue
		}
		switch b := hexByteAt(s, i+1); {
		case b < 0:
			throwMalformedURI(r)
		case b >= utf8.RuneSelf:
			c, size := escapedRuneAt(r, s, i, byte(b))
			units = utf16.AppendRune(units, c)
			i += size
			continue
		case kept != "" && strings.IndexByte(kept, byte(b)) >= 0:
			units = append(units, '%', uint16(s[i+1]), uint16(s[i+2]))
		default:
			units = append(units, uint16(b))
		}
		i += escapeSize
	}
	return units
}

// escapedRuneAt reads the escapes of a code point beyond ASCII, given the byte of the first, or throws.
func escapedRuneAt[U codeUnit](r *value.Run, s []U, start int, first byte) (c rune, size int) {
	encoded := [utf8.UTFMax]byte{first}
	count := min(bits.LeadingZeros8(^first), utf8.UTFMax)
	for i := 1; i < count; i++ {
		at := start + i*escapeSize
		b := hexByteAt(s, at+1)
		if b < 0 || s[at] != '%' {
			throwMalformedURI(r)
		}
		encoded[i] = byte(b)
	}
	c, size = utf8.DecodeRune(encoded[:count])
	if size < 2 {
		throwMalformedURI(r)
	}
	return c, size * escapeSize
}

func globalEscape(r *value.Run, _ value.Value, args value.Args) value.Value {
	s, text := heldString(r, args.At(0)), r.NewBuilder()
	text.Grow(s.Len())
	batch := make([]byte, 0, escapeBatch+longestEscape)
	for i := range s.Len() {
		switch u := s.At(i); {
		case leftByEscape.has(rune(u)):
			batch = append(batch, byte(u))
		case u <= 0xFF:
			batch = appendHex(append(batch, '%'), byte(u))
		default:
			batch = appendHex(append(batch, "%u"...), byte(u>>8))
			batch = appendHex(batch, byte(u))
		}
		if len(batch) >= escapeBatch {
			batch = flushEscapes(r, &text, batch)
		}
	}
	flushEscapes(r, &text, batch)
	return text.String().Value()
}

func globalUnescape(r *value.Run, _ value.Value, args value.Args) value.Value {
	s := heldString(r, args.At(0))
	units := decodingRoom(r, s, make([]uint16, 0, shortDecoded))
	if s.IsASCII() {
		return r.NewStringUnits(appendUnescaped(units, s.Bytes())).Value()
	}
	return r.NewStringUnits(appendUnescaped(units, s.Units())).Value()
}

func appendUnescaped[U codeUnit](units []uint16, s []U) []uint16 {
	for i := 0; i < len(s); i++ {
		u := uint16(s[i])
		if u == '%' {
			if n := hexByteAt(s, i+1); n >= 0 {
				u, i = uint16(n), i+2
			} else if n := hexByteAt(s, i+2)<<8 | hexByteAt(s, i+4); n >= 0 && s[i+1] == 'u' {
				u, i = uint16(n), i+5
			}
		}
		units = append(units, u)
	}
	return units
}
