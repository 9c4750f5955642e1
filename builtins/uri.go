package builtins

import (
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

func writeHex(text *value.Builder, prefix string, n uint16, digits int) {
	escape := append(make([]byte, 0, len("%uFFFF")), prefix...)
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		escape = append(escape, "0123456789ABCDEF"[n>>shift&15])
	}
	text.ASCIIBytes(escape)
}

// readHex reads that many hexadecimal digits at unit start.
func readHex(s value.String, start, digits int) (n uint16, ok bool) {
	if start+digits > s.Len() {
		return 0, false
	}
	for i := start; i < start+digits; i++ {
		digit := value.DigitValue(byte(min(s.At(i), utf8.RuneSelf)))
		if digit >= 16 {
			return 0, false
		}
		n = n<<4 | uint16(digit)
	}
	return n, true
}

//go:noinline
func uriEncoder(marks string) value.Native {
	unescaped := alphanumericOr(marks)
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		s, text := heldString(r, args.At(0)), r.NewBuilder()
		for i := 0; i < s.Len(); {
			r.Step(1)
			c, size := s.CodePointAt(i)
			i += size
			if unescaped.has(c) {
				text.Byte(byte(c))
				continue
			}
			if utf16.IsSurrogate(c) {
				throwMalformedURI(r)
			}
			for _, b := range utf8.AppendRune(make([]byte, 0, utf8.UTFMax), c) {
				r.Step(2)
				writeHex(&text, "%", uint16(b), 2)
			}
		}
		return text.String().Value()
	}
}

//go:noinline
func uriDecoder(kept string) value.Native {
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		s := heldString(r, args.At(0))
		if indexOf(r, s, r.Char('%'), 0) < 0 {
			return s.Value()
		}
		text := r.NewBuilder()
		for i := 0; i < s.Len(); {
			r.Step(1)
			if s.At(i) != '%' {
				text.Unit(s.At(i))
				i++
				continue
			}
			start, bytes := i, make([]byte, 0, utf8.UTFMax)
			for ; !utf8.FullRune(bytes); i += 3 {
				b, ok := readHex(s, i+1, 2)
				r.Step(2)
				if !ok || s.At(i) != '%' {
					throwMalformedURI(r)
				}
				bytes = append(bytes, byte(b))
			}
			switch c, _ := utf8.DecodeRune(bytes); {
			case !utf8.Valid(bytes):
				throwMalformedURI(r)
			case strings.ContainsRune(kept, c):
				text.Append(s.View(start, i))
			default:
				text.Rune(c)
			}
		}
		return text.String().Value()
	}
}

func globalEscape(r *value.Run, _ value.Value, args value.Args) value.Value {
	s, text := heldString(r, args.At(0)), r.NewBuilder()
	r.Step(3 * s.Len())
	for i := range s.Len() {
		switch u := s.At(i); {
		case leftByEscape.has(rune(u)):
			text.Unit(u)
		case u <= 0xFF:
			writeHex(&text, "%", u, 2)
		default:
			writeHex(&text, "%u", u, 4)
		}
	}
	return text.String().Value()
}

func globalUnescape(r *value.Run, _ value.Value, args value.Args) value.Value {
	s, text := heldString(r, args.At(0)), r.NewBuilder()
	for i := 0; i < s.Len(); i++ {
		u := s.At(i)
		r.Step(1)
		if u == '%' {
			r.Step(2)
			if n, ok := readHex(s, i+2, 4); ok && s.At(i+1) == 'u' {
				u, i = n, i+5
			} else if n, ok := readHex(s, i+1, 2); ok {
				u, i = n, i+2
			}
		}
		text.Unit(u)
	}
	return text.String().Value()
}
