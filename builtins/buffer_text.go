package builtins

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/codemode/codemode/interp/value"
)

// bufferEncoding is one of the ways in which a Buffer stands for a string.
type bufferEncoding struct {
	// encode returns bytes that are held, and must not be changed.
	encode func(*value.Run, value.String) []byte
	decode func(*value.Run, []byte) value.Value
}

var (
	utf8Encoding      = &bufferEncoding{encodeUTF8, decodeUTF8}
	utf16Encoding     = &bufferEncoding{encodeUTF16, decodeUTF16}
	latin1Encoding    = &bufferEncoding{encodeLatin1, decodeLatin1}
	asciiEncoding     = &bufferEncoding{encodeLatin1, decodeASCII}
	hexEncoding       = &bufferEncoding{readHexPrefix, hexString}
	base64Encoding    = &bufferEncoding{readAnyBase64, base64String}
	base64URLEncoding = &bufferEncoding{readAnyBase64, base64URLString}
)

// findEncoding returns nil if name is not that of an encoding.
func findEncoding(name value.Value) *bufferEncoding {
	if !name.IsString() || name.Str().Len() > len("base64url") {
		return nil
	}
	switch strings.ToLower(value.Shorten(name.Str())) {
	case "utf8", "utf-8":
		return utf8Encoding
	case "utf16le", "utf-16le", "ucs2", "ucs-2":
		return utf16Encoding
	case "latin1", "binary":
		return latin1Encoding
	case "ascii":
		return asciiEncoding
	case "hex":
		return hexEncoding
	case "base64":
		return base64Encoding
	case "base64url":
		return base64URLEncoding
	}
	return nil
}

func encodingArgument(r *value.Run, name value.Value) *bufferEncoding {
	if name.IsUndefined() {
		return utf8Encoding
	}
	text := r.ToString(name)
	encoding := findEncoding(text.Value())
	if encoding == nil {
		r.Throw(codedError(r, value.TypeErrorPrototype, "ERR_UNKNOWN_ENCODING", "Unknown encoding: %s", value.Shorten(text)).
			Hint("The encodings are utf8, base64, base64url, hex, latin1, ascii and utf16le.").Value())
	}
	return encoding
}

// inputEncoding is encodingArgument where anything but a name means UTF-8, as the index
// does in `texts.map(Buffer.from)`.
func inputEncoding(r *value.Run, name value.Value) *bufferEncoding {
	if !name.IsString() || name.Str().Len() == 0 {
		return utf8Encoding
	}
	return encodingArgument(r, name)
}

// splitEncoding reads up to most optional numbers and the encoding, which may come in place of any of them.
func splitEncoding(args value.Args, most int) (numbers value.Args, encoding value.Value) {
	for i := range min(most, len(args)) {
		if args[i].IsString() {
			return args[:i], args[i]
		}
	}
	return args[:min(most, len(args))], args.At(most)
}

func bufferIsEncoding(_ *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Bool(findEncoding(args.At(0)) != nil)
}

func bufferToString(r *value.Run, this value.Value, args value.Args) value.Value {
	data := clampedPart(r, thisBytes(r, this), args.From(1))
	return encodingArgument(r, args.At(0)).decode(r, data)
}

func bufferWrite(r *value.Run, this value.Value, args value.Args) value.Value {
	data := thisBytes(r, this)
	if !args.At(0).IsString() {
		throwArgumentType(r, "string", "of type string", args.At(0))
	}
	bounds, name := splitEncoding(args.From(1), 2)
	offset := optionalInteger(r, "offset", bounds.At(0), 0, len(data))
	room := min(len(data)-offset, optionalInteger(r, "length", bounds.At(1), len(data), len(data)))
	encoding := inputEncoding(r, name)
	text := encoding.encode(r, args[0].Str())
	// Only whole characters are written.
	count := min(room, len(text))
	for encoding == utf8Encoding && 0 < count && count < len(text) && !utf8.RuneStart(text[count]) {
		count--
	}
	if encoding == utf16Encoding {
		count -= count % 2
	}
	r.Step(count / value.BytesPerStep)
	return value.Int(copy(data[offset:], text[:count]))
}

// scratchBytes returns zeros that are held.
func scratchBytes(r *value.Run, size int) []byte {
	r.Scratch(size)
	return make([]byte, size)
}

func encodeUTF8(r *value.Run, s value.String) []byte {
	if s.IsASCII() {
		return s.Bytes()
	}
	text := r.UTF8(s)
	r.Scratch(len(text))
	return []byte(text)
}

func encodeUTF16(r *value.Run, s value.String) []byte {
	r.Step(s.Len() / codecBytesPerStep)
	data := scratchBytes(r, 2*s.Len())
	for i := range s.Len() {
		binary.LittleEndian.PutUint16(data[2*i:], s.At(i))
	}
	return data
}

func decodeUTF16(r *value.Run, data []byte) value.Value {
	return buildString(r, len(data)/2, func(i int) uint16 { return binary.LittleEndian.Uint16(data[2*i:]) })
}

// encodeLatin1 keeps the low byte of each code unit.
func encodeLatin1(r *value.Run, s value.String) []byte {
	r.Step(s.Len() / codecBytesPerStep)
	data := scratchBytes(r, s.Len())
	for i := range data {
		data[i] = byte(s.At(i))
	}
	return data
}

func decodeLatin1(r *value.Run, data []byte) value.Value {
	return buildString(r, len(data), func(i int) uint16 { return uint16(data[i]) })
}

func decodeASCII(r *value.Run, data []byte) value.Value {
	return buildString(r, len(data), func(i int) uint16 { return uint16(data[i] & 0x7f) })
}

func buildString(r *value.Run, length int, unit func(i int) uint16) value.Value {
	text := r.NewBuilder()
	text.Grow(length)
	r.Step(length)
	for i := range length {
		text.Unit(unit(i))
	}
	return text.String().Value()
}

// readHexPrefix reads as far as the first pair that is not hex.
func readHexPrefix(r *value.Run, s value.String) []byte {
	text := encodeUTF8(r, s)
	r.Step(len(text) / codecBytesPerStep)
	data := scratchBytes(r, len(text)/2)
	count, _ := hex.Decode(data, text)
	return data[:count]
}

// readAnyBase64 takes both alphabets, skips what is in neither, and stops at the padding.
func readAnyBase64(r *value.Run, s value.String) []byte {
	text := encodeUTF8(r, s)
	r.Step(len(text) / codecBytesPerStep)
	data := scratchBytes(r, base64.RawStdEncoding.DecodedLen(len(text)))
	if count, err := base64.StdEncoding.Decode(data, text); err == nil {
		return data[:count]
	}
	r.Step(len(text))
	digits := scratchBytes(r, len(text))[:0]
	for i := 0; i < len(text) && text[i] != '='; i++ {
		switch c := text[i]; {
		case c == '-':
			digits = append(digits, '+')
		case c == '_':
			digits = append(digits, '/')
		case c == '+' || c == '/' || value.DigitValue(c) < 36:
			digits = append(digits, c)
		}
	}
	count, _ := base64.RawStdEncoding.Decode(data, digits) // one digit too many is dropped
	return data[:count]
}

func base64String(r *value.Run, data []byte) value.Value {
	return encodeBase64(r, data, base64.StdEncoding)
}

func base64URLString(r *value.Run, data []byte) value.Value {
	return encodeBase64(r, data, base64.RawURLEncoding)
}
