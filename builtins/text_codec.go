package builtins

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/codemode/codemode/interp/value"
)

var (
	textEncoderPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	textDecoderPrototype = value.NewSharedPrototype(value.ObjectPrototype)

	utf8Name, latinName = value.Static("utf-8"), value.Static("windows-1252")

	keyFatal     = value.StaticKey("fatal")
	keyIgnoreBOM = value.StaticKey("ignoreBOM")
	keyStream    = value.StaticKey("stream")

	encodeIntoShape = value.SharedShape(value.ObjectPrototype, value.StaticKey("read"), value.StaticKey("written"))
)

func init() {
	defineClass(class{name: "TextEncoder", cost: fixed(2), construct: textEncoderConstruct, prototype: textEncoderPrototype})
	define("TextEncoder.prototype", textEncoderPrototype,
		constant("encoding", utf8Name.Value()),
		method("encode", 0, scales(2), textEncoderEncode),
		method("encodeInto", 2, scales(2), textEncoderEncodeInto),
		toStringTag("TextEncoder"),
	)
	defineClass(class{name: "TextDecoder", cost: fixed(5), construct: textDecoderConstruct, prototype: textDecoderPrototype})
	define("TextDecoder.prototype", textDecoderPrototype,
		getter("encoding", fixed(1), func(r *value.Run, this value.Value, _ value.Args) value.Value {
			if receiver[*textDecoder](r, this, "TextDecoder").latin {
				return latinName.Value()
			}
			return utf8Name.Value()
		}),
		getter("fatal", fixed(1), func(r *value.Run, this value.Value, _ value.Args) value.Value {
			return value.Bool(receiver[*textDecoder](r, this, "TextDecoder").fatal)
		}),
		getter("ignoreBOM", fixed(1), func(r *value.Run, this value.Value, _ value.Args) value.Value {
			return value.Bool(receiver[*textDecoder](r, this, "TextDecoder").keepBOM)
		}),
		method("decode", 0, scales(3), textDecoderDecode),
		toStringTag("TextDecoder"),
	)
}

func textEncoderConstruct(r *value.Run, newTarget *value.Object, _ value.Args) *value.Object {
	return r.NewObjectWithProto(r.ProtoFor(newTarget, textEncoderPrototype))
}

func textEncoderEncode(r *value.Run, _ value.Value, args value.Args) value.Value {
	text := ""
	if !args.At(0).IsUndefined() {
		text = r.UTF8(r.ToString(args[0]))
	}
	b := r.NewBytes(value.BytesPrototype, len(text))
	copy(b.Data, text)
	return b.Value()
}

func textEncoderEncodeInto(r *value.Run, _ value.Value, args value.Args) value.Value {
	s, target := r.ToString(args.At(0)), bytesArgument(r, args.At(1))
	read, written := 0, 0
	// Each unit takes at least a byte, and one more unit may complete a pair.
	text := r.UTF8(s.View(0, min(s.Len(), len(target)+1)))
	r.Step(len(text) / 2)
	for _, c := range text {
		if written+utf8.RuneLen(c) > len(target) {
			break
		}
		read, written = read+utf16.RuneLen(c), written+utf8.EncodeRune(target[written:], c)
	}
	result := r.NewShaped(encodeIntoShape, 2)
	result.Slots()[0], result.Slots()[1] = value.Int(read), value.Int(written)
	return result.Value()
}

func bytesArgument(r *value.Run, v value.Value) []byte {
	if v.Bytes() == nil {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "Expected a Uint8Array, not %s", r.Describe(v)).
			Hint("Make one with Uint8Array.from(numbers), Uint8Array.fromBase64(text) or new TextEncoder().encode(text).").Value())
	}
	return v.Bytes().Data
}

type textDecoder struct {
	fatal, keepBOM bool
	latin          bool   // windows-1252, which is what the web means by Latin-1 and ASCII
	started        bool   // the stream is past the place of a byte order mark
	pending        []byte // the start of a character that the next chunk completes
}

func (d *textDecoder) Trace(w *value.Walker) { w.Bytes(value.SizeOf[textDecoder]()) }

func textDecoderConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	decoder := textDecoder{latin: !args.At(0).IsUndefined() && namesLatin(r, r.ToString(args[0]))}
	decoder.fatal, decoder.keepBOM = optionFlag(r, args.At(1), keyFatal), optionFlag(r, args.At(1), keyIgnoreBOM)
	o, _ := value.NewOpaque(r, r.InstanceShape(r.ProtoFor(newTarget, textDecoderPrototype)), decoder)
	return o
}

// namesLatin tells the two encodings apart, and throws for any other.
func namesLatin(r *value.Run, label value.String) bool {
	switch name := value.Shorten(label.View(r.TrimBounds(label, true, true))); strings.ToLower(name) {
	case "utf-8", "utf8":
	case "latin1", "iso-8859-1", "windows-1252", "cp1252", "ascii", "us-ascii":
		return true
	default:
		r.Throw(r.Errorf(value.RangeErrorPrototype, `The %q encoding is not supported; only "utf-8" and "latin1" are`, name).
			Hint("For UTF-16, join each pair of bytes with String.fromCharCode(low | high << 8).").Value())
	}
	return false
}

func decodeLatin(r *value.Run, data []byte) value.Value {
	text := r.NewBuilder()
	text.Grow(len(data))
	r.Step(len(data))
	for _, b := range data {
		c := charmap.Windows1252.DecodeByte(b)
		if c == utf8.RuneError { // the web keeps the five bytes that Windows leaves unassigned
			c = rune(b)
		}
		text.Unit(uint16(c))
	}
	return text.String().Value()
}

func optionFlag(r *value.Run, options value.Value, key value.Key) bool {
	return !options.IsNull() && optionValue(r, options, key).Truthy()
}

func textDecoderDecode(r *value.Run, this value.Value, args value.Args) value.Value {
	d := receiver[*textDecoder](r, this, "TextDecoder")
	var chunk []byte
	if !args.At(0).IsUndefined() {
		chunk = bytesArgument(r, args[0])
	}
	if d.latin {
		return decodeLatin(r, chunk)
	}
	data := d.take(r, chunk, optionFlag(r, args.At(1), keyStream))
	r.Step(len(data) / codecBytesPerStep)
	if !utf8.Valid(data) {
		if d.fatal {
			r.ThrowTypeError("The encoded data was not valid for encoding utf-8")
		}
		r.Step(2 * len(data))
		r.Scratch(2 * len(string(utf8.RuneError)) * len(data))
		data, _ = unicode.UTF8.NewDecoder().Bytes(data) // replaces what is malformed; cannot fail
	}
	return r.NewStringBytes(data).Value()
}

// take adds a chunk to the stream and returns the bytes that are ready to decode.
func (d *textDecoder) take(r *value.Run, data []byte, more bool) []byte {
	if len(d.pending) > 0 {
		r.Scratch(len(d.pending) + len(data))
		data, d.pending = slices.Concat(d.pending, data), nil
	}
	for i := max(len(data)-utf8.UTFMax+1, 0); more && i < len(data); i++ {
		if !utf8.FullRune(data[i:]) {
			data, d.pending = data[:i], bytes.Clone(data[i:])
		}
	}
	atStart := !d.started
	d.started = more && (d.started || len(data) > 0)
	if atStart && !d.keepBOM {
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	return data
}
