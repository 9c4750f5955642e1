package builtins

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/codemode/codemode/interp/value"
)

const byteOrderMark = "\ufeff"

var (
	textCodecLibrary                           library
	textEncoderPrototype, textDecoderPrototype *value.Object

	keyFatal     = value.StaticKey("fatal")
	keyIgnoreBOM = value.StaticKey("ignoreBOM")
	keyStream    = value.StaticKey("stream")
)

func init() { textCodecLibrary.declare(defineTextCodecs, "TextEncoder", "TextDecoder") }

func defineTextCodecs() {
	textEncoderPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	textDecoderPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	textCodecLibrary.defineClass(class{name: "TextEncoder", cost: fixed(2), construct: textEncoderConstruct, prototype: textEncoderPrototype})
	define("TextEncoder.prototype", textEncoderPrototype,
		constant("encoding", value.Static(string(charsetUTF8)).Value()),
		method("encode", 0, scales(2), textEncoderEncode),
		method("encodeInto", 2, scales(2), textEncoderEncodeInto),
		toStringTag("TextEncoder"),
	)
	textCodecLibrary.defineClass(class{name: "TextDecoder", cost: fixed(5), construct: textDecoderConstruct, prototype: textDecoderPrototype})
	define("TextDecoder.prototype", textDecoderPrototype,
		field("TextDecoder", "encoding", func(r *value.Run, d *textDecoder) value.Value { return r.NewString(string(d.charset)).Value() }),
		field("TextDecoder", "fatal", func(_ *value.Run, d *textDecoder) value.Value { return value.Bool(d.fatal) }),
		field("TextDecoder", "ignoreBOM", func(_ *value.Run, d *textDecoder) value.Value { return value.Bool(d.keepBOM) }),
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
	s, target := r.ToString(args.At(0)), uint8Argument(r, "dest", args.At(1))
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
	return readAndWritten(r, read, written)
}

// charset is the web's name for an encoding.
type charset string

const (
	charsetUTF8    charset = "utf-8"
	charsetUTF16LE charset = "utf-16le"
	charsetUTF16BE charset = "utf-16be"
)

// singleByteCharsets are the others. The first label of each is its name.
var singleByteCharsets = [...]struct {
	labels string
	table  *charmap.Charmap
}{
	{"windows-1252 cp1252 latin1 iso-8859-1 iso8859-1 ascii us-ascii", charmap.Windows1252},
	{"windows-1250 cp1250", charmap.Windows1250},
	{"windows-1251 cp1251", charmap.Windows1251},
	{"windows-1253 cp1253", charmap.Windows1253},
	{"windows-1254 cp1254 latin5 iso-8859-9", charmap.Windows1254},
	{"windows-1255 cp1255", charmap.Windows1255},
	{"windows-1256 cp1256", charmap.Windows1256},
	{"windows-1257 cp1257", charmap.Windows1257},
	{"iso-8859-2 latin2", charmap.ISO8859_2},
	{"iso-8859-15", charmap.ISO8859_15},
	{"koi8-r", charmap.KOI8R},
}

type textDecoder struct {
	charset        charset
	table          *charmap.Charmap // if it has one byte for each character
	fatal, keepBOM bool
	started        bool   // the stream is past the place of a byte order mark
	pending        []byte // the start of a character that the next chunk completes
}

func (d *textDecoder) Trace(w *value.Walker) { w.Bytes(value.SizeOf[textDecoder]()) }

func textDecoderConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	decoder := textDecoder{charset: charsetUTF8}
	if !args.At(0).IsUndefined() {
		decoder.charset, decoder.table = findCharset(r, r.ToString(args[0]))
	}
	decoder.fatal = webOption(r, args.At(1), keyFatal).Truthy()
	decoder.keepBOM = webOption(r, args.At(1), keyIgnoreBOM).Truthy()
	o, _ := value.NewOpaque(r, r.InstanceShape(r.ProtoFor(newTarget, textDecoderPrototype)), decoder)
	return o
}

func findCharset(r *value.Run, given value.String) (charset, *charmap.Charmap) {
	label := strings.ToLower(value.Shorten(given.View(r.TrimBounds(given, true, true))))
	switch label {
	case "utf-8", "utf8":
		return charsetUTF8, nil
	case "utf-16le", "utf-16", "ucs-2":
		return charsetUTF16LE, nil
	case "utf-16be":
		return charsetUTF16BE, nil
	}
	for _, known := range singleByteCharsets {
		r.Step(15)
		if labels := strings.Fields(known.labels); slices.Contains(labels, label) {
			return charset(labels[0]), known.table
		}
	}
	r.Throw(r.Errorf(value.RangeErrorPrototype, "The %q encoding is not supported", label).
		Hint("The encodings are utf-8, utf-16le, utf-16be, latin1, windows-1250 to windows-1257, iso-8859-2, iso-8859-15 and koi8-r.").Value())
	return "", nil
}

func textDecoderDecode(r *value.Run, this value.Value, args value.Args) value.Value {
	d := receiver[*textDecoder](r, this, "TextDecoder")
	var chunk []byte
	if !args.At(0).IsUndefined() {
		chunk = bytesArgument(r, args[0])
	}
	if d.table != nil {
		return decodeSingleBytes(r, d.table, chunk)
	}
	more := webOption(r, args.At(1), keyStream).Truthy()
	data, valid := d.take(r, chunk, more), true
	if d.charset != charsetUTF8 {
		data, valid = d.transcode(r, data)
	} else if d.fatal {
		r.Step(len(data) / codecBytesPerStep)
		valid = utf8.Valid(data)
	}
	atStart := !d.started
	d.started = more && (d.started || len(data) > 0)
	if d.fatal && !valid {
		r.ThrowTypeError("The encoded data was not valid for encoding %s", d.charset)
	}
	if atStart && !d.keepBOM {
		data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	}
	return decodeUTF8(r, data)
}

// take adds a chunk to the stream and returns the bytes that are ready to decode.
func (d *textDecoder) take(r *value.Run, data []byte, more bool) []byte {
	if len(d.pending) > 0 {
		r.Scratch(len(d.pending) + len(data))
		data, d.pending = slices.Concat(d.pending, data), nil
	}
	if !more {
		return data
	}
	end := d.wholeCharacters(data)
	d.pending = bytes.Clone(data[end:])
	return data[:end]
}

// wholeCharacters returns the length of data without a character that is cut off at its end.
func (d *textDecoder) wholeCharacters(data []byte) int {
	if d.charset != charsetUTF8 {
		end := len(data) &^ 1
		if end > 0 && startsPair(d.unit(data[end-2:])) {
			end -= 2
		}
		return end
	}
	for i := max(len(data)-utf8.UTFMax+1, 0); i < len(data); i++ {
		if !utf8.FullRune(data[i:]) {
			return i
		}
	}
	return len(data)
}

func (d *textDecoder) unit(data []byte) rune {
	if d.charset == charsetUTF16BE {
		return rune(binary.BigEndian.Uint16(data))
	}
	return rune(binary.LittleEndian.Uint16(data))
}

func startsPair(unit rune) bool { return 0xd800 <= unit && unit < 0xdc00 }

// transcode turns UTF-16 into UTF-8, and reports whether it had nothing to replace.
func (d *textDecoder) transcode(r *value.Run, data []byte) (text []byte, valid bool) {
	r.Step(len(data) / 2)
	text, valid = scratchBytes(r, (len(data)+1)/2*3)[:0], true
	for len(data) > 0 {
		c, size := rune(-1), min(2, len(data))
		if size == 2 {
			c = d.unit(data)
		}
		switch {
		case !startsPair(c):
		case len(data) < 4:
			size = len(data)
		case utf16.DecodeRune(c, d.unit(data[2:])) != utf8.RuneError:
			c, size = utf16.DecodeRune(c, d.unit(data[2:])), 4
		}
		valid = valid && utf8.ValidRune(c)
		text, data = utf8.AppendRune(text, c), data[size:]
	}
	return text, valid
}

// decodeUTF8 replaces what is malformed.
func decodeUTF8(r *value.Run, data []byte) value.Value {
	r.Step(len(data) / codecBytesPerStep)
	if !utf8.Valid(data) {
		r.Step(2 * len(data))
		r.Scratch(2 * len(string(utf8.RuneError)) * len(data))
		data, _ = unicode.UTF8.NewDecoder().Bytes(data) // cannot fail
	}
	return r.NewStringBytes(data).Value()
}

func decodeSingleBytes(r *value.Run, table *charmap.Charmap, data []byte) value.Value {
	return buildString(r, len(data), func(i int) uint16 {
		c := table.DecodeByte(data[i])
		if c == utf8.RuneError && data[i] < 0xa0 { // the web keeps the control bytes that a table leaves unassigned
			return uint16(data[i])
		}
		return uint16(c)
	})
}
