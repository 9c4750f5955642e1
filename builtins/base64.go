package builtins

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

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

// throwWebError throws what the web calls a DOMException: an Error with a name of its own.
func throwWebError(r *value.Run, name, message, hint string) {
	e := r.Errorf(value.ErrorPrototype, "%s", message).Hint(hint)
	r.Put(&e.Object, value.KeyName, r.NewString(name).Value(), value.Hidden)
	r.Throw(e.Value())
}

// requiredArgument returns the first argument. The web's functions tell a missing one from undefined.
func requiredArgument(r *value.Run, args value.Args) value.Value {
	if len(args) == 0 {
		r.ThrowTypeError("%s needs an argument", r.Callee().Code.Name.ASCII())
	}
	return args[0]
}

func atob(r *value.Run, _ value.Value, args value.Args) value.Value {
	data, ok := decodeBase64(r, heldString(r, requiredArgument(r, args)), base64.StdEncoding, "loose")
	if !ok {
		throwWebError(r, "InvalidCharacterError", "The string to be decoded is not correctly encoded.",
			`For text with "-" and "_", use Uint8Array.fromBase64(text, { alphabet: "base64url" }).`)
	}
	b := r.NewBuilder()
	b.Grow(len(data))
	r.Step(len(data) / 2)
	for _, c := range data {
		b.Unit(uint16(c))
	}
	return b.String().Value()
}

func btoa(r *value.Run, _ value.Value, args value.Args) value.Value {
	s := heldString(r, requiredArgument(r, args))
	r.Step(s.Len() / codecBytesPerStep)
	r.Scratch(s.Len())
	data := make([]byte, s.Len())
	for i := range data {
		if s.At(i) > 0xff {
			throwWebError(r, "InvalidCharacterError", "Invalid character",
				"btoa takes only Latin-1. For any text, use new TextEncoder().encode(text).toBase64().")
		}
		data[i] = byte(s.At(i))
	}
	return encodeBase64(r, data, base64.StdEncoding)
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

func bytesFromBase64(r *value.Run, _ value.Value, args value.Args) value.Value {
	s, encoding := encodedText(r, args.At(0)), base64Alphabet(r, args.At(1))
	data, ok := decodeBase64(r, s, encoding, optionWord(r, args.At(1), keyLastChunkHandling, "loose", "strict", "stop-before-partial"))
	if !ok {
		r.Throw(r.Errorf(value.SyntaxErrorPrototype, "Found a character or padding that is not valid in base64").
			Hint(`For text with "-" and "_", pass { alphabet: "base64url" }.`).Value())
	}
	return copyBytes(r, data).Value()
}

func bytesToBase64(r *value.Run, this value.Value, args value.Args) value.Value {
	b, encoding := thisBytes(r, this), base64Alphabet(r, args.At(0))
	if optionValue(r, args.At(0), keyOmitPadding).Truthy() {
		encoding = encoding.WithPadding(base64.NoPadding)
	}
	return encodeBase64(r, b.Data, encoding)
}

func bytesFromHex(r *value.Run, _ value.Value, args value.Args) value.Value {
	text := r.UTF8(encodedText(r, args.At(0)))
	r.Step(len(text) / codecBytesPerStep)
	r.Scratch(len(text) / 2)
	data, err := hex.DecodeString(text)
	if err != nil {
		r.ThrowSyntaxError("Input string must contain hex characters in even length")
	}
	return copyBytes(r, data).Value()
}

func bytesToHex(r *value.Run, this value.Value, _ value.Args) value.Value {
	data := thisBytes(r, this).Data
	r.Step(len(data) / codecBytesPerStep)
	s, text := r.NewASCII(hex.EncodedLen(len(data)))
	hex.Encode(text, data)
	return s.Value()
}
