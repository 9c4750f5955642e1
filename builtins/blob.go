package builtins

import (
	"bytes"
	"strings"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

var (
	blobLibrary                  library
	blobPrototype, filePrototype *value.Object

	keyLastModified = value.StaticKey("lastModified")
)

func init() { blobLibrary.declare(defineBlob, "Blob", "File", "FormData") }

func defineBlob() {
	blobPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	filePrototype = value.NewSharedPrototype(blobPrototype)
	parent := blobLibrary.defineClass(class{name: "Blob", cost: scales(5), construct: blobConstruct, prototype: blobPrototype})
	define("Blob.prototype", blobPrototype,
		field("Blob", "size", func(_ *value.Run, b *blob) value.Value { return value.Int(len(b.data)) }),
		field("Blob", "type", func(_ *value.Run, b *blob) value.Value { return b.mediaType.Value() }),
		method("arrayBuffer", 0, scales(5), blobReader(blobBuffer)),
		method("bytes", 0, scales(5), blobReader(copyBytes)),
		method("text", 0, scales(5), blobReader(blobText)),
		method("slice", 0, fixed(4), blobSlice),
		toStringTag("Blob"),
	)
	blobLibrary.defineClass(class{name: "File", length: 2, cost: scales(10), construct: fileConstruct, prototype: filePrototype, parent: parent})
	define("File.prototype", filePrototype,
		field("File", "name", func(_ *value.Run, b *blob) value.Value { return b.name }),
		field("File", "lastModified", func(_ *value.Run, b *blob) value.Value { return b.lastModified }),
		toStringTag("File"),
	)
	defineFormData()
}

// blob is a Blob or a File. Its data is a part of block, which never changes and which its slices share.
type blob struct {
	data      []byte
	block     *value.Block
	mediaType value.String
	// These are undefined but in a File.
	name, lastModified value.Value
}

func (b *blob) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[blob]())
	if b.block != nil {
		b.block.Trace(w)
	}
	w.Value(b.mediaType.Value())
	w.Value(b.name)
}

// PlainData gives the bytes, or {name, type, data} for a File.
func (b *blob) PlainData(r *value.Run) value.Value {
	if !b.name.IsString() {
		return copyBytes(r, b.data)
	}
	file := r.NewObject()
	r.Put(file, value.KeyName, b.name, value.Plain)
	r.Put(file, keyType, b.mediaType.Value(), value.Plain)
	r.Put(file, keyData, copyBytes(r, b.data), value.Plain)
	return file.Value()
}

// Inspect leaves out the bytes.
func (b *blob) Inspect(*value.Run) inspect.View {
	fields := []inspect.Field{{Name: "size", Value: value.Int(len(b.data))}, {Name: "type", Value: b.mediaType.Value()}}
	if b.name.IsString() {
		fields = append(fields, inspect.Field{Name: "name", Value: b.name}, inspect.Field{Name: "lastModified", Value: b.lastModified})
	}
	return inspect.View{Fields: fields}
}

func (b *blob) clone(r *value.Run) value.Value {
	proto := blobPrototype
	if b.name.IsString() {
		proto = filePrototype
	}
	o, _ := value.NewOpaque(r, proto.InstanceShape(), *b)
	return o.Value()
}

// newBlob returns a held blob of the parts.
func newBlob(r *value.Run, proto *value.Object, parts value.Value) (*value.Object, *blob) {
	o, b := value.NewOpaque(r, r.InstanceShape(proto), blob{})
	r.Hold(o.Value())
	if parts.IsUndefined() {
		return o, b
	}
	if !parts.IsObject() {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "The parts of a Blob must be a list, not %s", r.Describe(parts)).
			Hint("Put it in an array, as in new Blob([text]).").Value())
	}
	list := r.NewArray(0)
	r.Hold(list.Value())
	r.Iterate(parts, func(part value.Value) {
		if _, ok := blobPartBytes(part); !ok {
			part = r.ToString(part).Value()
		}
		r.Append(list, part)
	})
	r.Scratch(len(list.Elements) * value.SizeOf[[]byte]())
	pieces, size := make([][]byte, len(list.Elements)), 0
	for i, part := range list.Elements {
		if part.IsString() {
			pieces[i] = encodeUTF8(r, part.Str())
		} else {
			pieces[i], _ = blobPartBytes(part)
		}
		size += len(pieces[i])
	}
	b.block = r.NewBlock(size)
	b.data = b.block.Data[:0]
	for _, piece := range pieces {
		b.data = append(b.data, piece...)
	}
	return o, b
}

func blobPartBytes(part value.Value) ([]byte, bool) {
	if b, ok := value.DataOf[*blob](part); ok {
		return b.data, true
	}
	return bytesIn(part)
}

// mediaType is in lower case, or empty if it is not printable ASCII.
func mediaType(r *value.Run, v value.Value) value.String {
	if v.IsUndefined() {
		return value.String{}
	}
	text := r.UTF8(r.ToString(v))
	r.Step(len(text))
	if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' }) {
		return value.String{}
	}
	return r.NewString(strings.ToLower(text))
}

func blobConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	o, b := newBlob(r, r.ProtoFor(newTarget, blobPrototype), args.At(0))
	b.mediaType = mediaType(r, webOption(r, args.At(1), keyType))
	return o
}

func fileConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	requireArguments(r, args, 2)
	o, b := newBlob(r, r.ProtoFor(newTarget, filePrototype), args[0])
	b.name = wellFormedString(r, args[1]).Value()
	b.mediaType = mediaType(r, webOption(r, args.At(2), keyType))
	if modified := webOption(r, args.At(2), keyLastModified); modified.IsUndefined() {
		b.lastModified = value.Number(r.Host.Now())
	} else {
		b.lastModified = value.Number(r.ToInteger(modified))
	}
	return o
}

func blobReader(read func(*value.Run, []byte) value.Value) value.Native {
	return promising(func(r *value.Run, this value.Value, _ value.Args) value.Value {
		return read(r, receiver[*blob](r, this, "Blob").data)
	})
}

func blobBuffer(r *value.Run, data []byte) value.Value { return bufferOf(r, copyBlock(r, data)) }

func blobText(r *value.Run, data []byte) value.Value {
	return decodeUTF8(r, bytes.TrimPrefix(data, []byte(byteOrderMark)))
}

func blobSlice(r *value.Run, this value.Value, args value.Args) value.Value {
	b := receiver[*blob](r, this, "Blob")
	from, to := sliceRange(r, len(b.data), args)
	part := blob{data: b.data[from:to], block: b.block, mediaType: mediaType(r, args.At(2))}
	return part.clone(r)
}
