package builtins

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codemode/codemode/interp/value"
)

// Bytes as text: atob, btoa, and the base64 and hex methods of Uint8Array.

func init() {
	defineGlobals(
		method("atob", 1, scales(5), atob),
		method("btoa", 1, scales(5), btoa),
	)
}

// codecBytesPerStep is how much of its input an encoder or a decoder gets through in a step.
const codecBytesPerStep = 4

var (
	keyAlphabet          = value.StaticKey("alphabet")
	keyLastChunkHandling = value.StaticKey("lastChunkHandling")
	keyOmitPadding       = value.StaticKey("omitPadding")
)

func defineBytesAsText() {
	define("Uint8Array", typedArrayClasses[value.ElementUint8].constructor,
		method("fromBase64", 1, scales(5), bytesFromBase64),
		method("fromHex", 1, scales(3), bytesFromHex),
	)
	define("Uint8Array.prototype", value.BytesPrototype,
		method("setFromBase64", 1, scales(8), bytesSetFromBase64),
		method("setFromHex", 1, scales(5), bytesSetFromHex),
		method("toBase64", 0, scales(5), bytesToBase64),
		method("toHex", 0, scales(2), bytesToHex),
	)
}

// thisBytes returns the memory of the Uint8Array that this is, or throws.
func thisBytes(r *value.Run, this value.Value) []byte {
	b := this.Bytes()
	if b == nil {
		throwReceiver(r, this, "Uint8Array")
	}
	return b.Data
}

func atob(r *value.Run, _ value.Value, args value.Args) value.Value {
	data, ok := decodeBase64(r, heldString(r, requiredArgument(r, args)), base64.StdEncoding, "loose")
	if !ok {
		throwDOMException(r, "InvalidCharacterError", "The string to be decoded is not correctly encoded.",
			`For text with "-" and "_", use Uint8Array.fromBase64(text, { alphabet: "base64url" }).`)
	}
	return decodeLatin1(r, data)
}

func btoa(r *value.Run, _ value.Value, args value.Args) value.Value {
	s := heldString(r, requiredArgument(r, args))
	r.Step(s.Len() / codecBytesPerStep)
	if !s.IsASCII() && slices.ContainsFunc(s.Units(), func(unit uint16) bool { return unit > 0xff }) {
		throwDOMException(r, "InvalidCharacterError", "Invalid character",
			`btoa takes only Latin-1. For any text, use Buffer.from(text).toString("base64").`)
	}
	return base64String(r, encodeLatin1(r, s))
}

func encodeBase64(r *value.Run, data []byte, encoding *base64.Encoding) value.Value {
	r.Step(len(data) / codecBytesPerStep)
	s, text := r.NewASCII(encoding.EncodedLen(len(data)))
	encoding.Encode(text, data)
	return s.Value()
}

// decodeBase64 skips white space. lastChunk says what becomes of a last group
// of fewer than four characters, as the option lastChunkHandling does.
func decodeBase64(r *value.Run, s value.String, encoding *base64.Encoding, lastChunk string) ([]byte, bool) {
	r.Step(2 * s.Len() / codecBytesPerStep)
	r.Scratch(2 * s.Len())
	text := slices.DeleteFunc([]byte(r.UTF8(s)), func(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' && c != '\v' })
	switch partial := len(text) % 4; {
	case lastChunk == "strict":
		encoding = encoding.Strict()
	case partial == 0:
	case lastChunk == "loose":
		encoding = encoding.WithPadding(base64.NoPadding)
	default:
		// The group is left out, but it must be one that could be completed.
		filler := "AAA"
		if bytes.HasSuffix(text, []byte("=")) {
			filler = "==="
		}
		data, err := encoding.AppendDecode(nil, append(text, filler[:4-partial]...))
		return data[:min(len(data), len(text)/4*3)], err == nil
	}
	data, err := encoding.AppendDecode(nil, text)
	return data, err == nil
}

// optionValue reads one option of an argument that is an object or undefined.
func optionValue(r *value.Run, options value.Value, key value.Key) value.Value {
	if options.IsUndefined() {
		return options
	}
	if !options.IsObject() {
		r.ThrowTypeError("Options must be an object, not %s", r.Describe(options))
	}
	return r.Get(options.Object(), key)
}

// optionWord reads an option that is one of some words, by default the first.
func optionWord(r *value.Run, options value.Value, key value.Key, words ...string) string {
	v := optionValue(r, options, key)
	for _, word := range words {
		if v.IsUndefined() || v.IsString() && v.Str().Is(word) {
			return word
		}
	}
	r.ThrowTypeError("Invalid option %s; use one of: %s", r.KeyText(key), strings.Join(words, ", "))
	return ""
}

func base64Alphabet(r *value.Run, options value.Value) *base64.Encoding {
	if optionWord(r, options, keyAlphabet, "base64", "base64url") == "base64url" {
		return base64.URLEncoding
	}
	return base64.StdEncoding
}

func encodedText(r *value.Run, v value.Value) value.String {
	if !v.IsString() {
		r.ThrowTypeError("The input must be a string, not %s", r.Describe(v))
	}
	return v.Str()
}

// base64Arguments reads the arguments (text, options) of a decoder.
func base64Arguments(r *value.Run, args value.Args) (s value.String, encoding *base64.Encoding, lastChunk string) {
	s, encoding = encodedText(r, args.At(0)), base64Alphabet(r, args.At(1))
	return s, encoding, optionWord(r, args.At(1), keyLastChunkHandling, "loose", "strict", "stop-before-partial")
}

func mustDecodeBase64(r *value.Run, s value.String, encoding *base64.Encoding, lastChunk string) []byte {
	data, ok := decodeBase64(r, s, encoding, lastChunk)
	if !ok {
		r.Throw(r.Errorf(value.SyntaxErrorPrototype, "Found a character or padding that is not valid in base64").
			Hint(`For text with "-" and "_", pass { alphabet: "base64url" }.`).Value())
	}
	return data
}

func bytesFromBase64(r *value.Run, _ value.Value, args value.Args) value.Value {
	s, encoding, lastChunk := base64Arguments(r, args)
	return copyBytes(r, mustDecodeBase64(r, s, encoding, lastChunk))
}

// bytesSetFromBase64 writes the groups that fit. Those before a fault are written too.
func bytesSetFromBase64(r *value.Run, this value.Value, args value.Args) value.Value {
	target := thisBytes(r, this)
	s, encoding, lastChunk := base64Arguments(r, args)
	read, written := 0, 0
	for written < len(target) && read < s.Len() {
		end, digits := base64Group(r, s, read)
		if digits-1 > len(target)-written {
			break
		}
		mark := r.Hold(value.Undefined)
		data := mustDecodeBase64(r, s.View(read, end), encoding, lastChunk)
		r.Release(mark)
		if len(data) == 0 && digits > 0 { // stop-before-partial
			break
		}
		read = end
		written += copy(target[written:], data)
	}
	return readAndWritten(r, read, written)
}

// base64Group returns the end of the next four digits, or else of the text, and how many digits it found.
func base64Group(r *value.Run, s value.String, from int) (end, digits int) {
	for end = from; end < s.Len() && digits < 4; end++ {
		r.Step(2)
		switch c := s.At(end); {
		case c <= ' ':
		case c < utf8.RuneSelf && (value.DigitValue(byte(c)) < 36 || strings.ContainsRune("+/-_", rune(c))):
			digits++
		default: // padding, or a fault
			return s.Len(), digits
		}
	}
	return end, digits
}

func bytesToBase64(r *value.Run, this value.Value, args value.Args) value.Value {
	data, encoding := thisBytes(r, this), base64Alphabet(r, args.At(0))
	if optionValue(r, args.At(0), keyOmitPadding).Truthy() {
		encoding = encoding.WithPadding(base64.NoPadding)
	}
	return encodeBase64(r, data, encoding)
}

// decodeHex fills target from the start of s, as far as both go, and returns the number of bytes.
func decodeHex(r *value.Run, target []byte, s value.String) int {
	count := min(len(target), s.Len()/2)
	if s.Len()%2 != 0 || copy(target, readHexPrefix(r, s.View(0, 2*count))) < count {
		r.ThrowSyntaxError("Input string must contain hex characters in even length")
	}
	return count
}

func bytesFromHex(r *value.Run, _ value.Value, args value.Args) value.Value {
	s := encodedText(r, args.At(0))
	b := newTypedArray(r, value.BytesPrototype, value.ElementUint8, int64(s.Len()/2))
	decodeHex(r, b.Data, s)
	return b.Value()
}

func bytesSetFromHex(r *value.Run, this value.Value, args value.Args) value.Value {
	count := decodeHex(r, thisBytes(r, this), encodedText(r, args.At(0)))
	return readAndWritten(r, 2*count, count)
}

func bytesToHex(r *value.Run, this value.Value, _ value.Args) value.Value {
	return hexString(r, thisBytes(r, this))
}

func hexString(r *value.Run, data []byte) value.Value {
	r.Step(len(data) / codecBytesPerStep)
	s, text := r.NewASCII(hex.EncodedLen(len(data)))
	hex.Encode(text, data)
	return s.Value()
}

// readAndWritten is the result of a method that fills a Uint8Array from a string.
func readAndWritten(r *value.Run, read, written int) value.Value {
	result := r.NewObject()
	r.Put(result, r.NewKey("read"), value.Int(read), value.Plain)
	r.Put(result, r.NewKey("written"), value.Int(written), value.Plain)
	return result.Value()
}
