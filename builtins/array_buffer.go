package builtins

import (
	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

var (
	arrayBufferPrototype   = value.NewSharedPrototype(value.ObjectPrototype)
	arrayBufferConstructor *value.Object

	keyMaxByteLength = value.StaticKey("maxByteLength")
)

func defineArrayBuffer() {
	arrayBufferConstructor = typedArrayLibrary.defineClass(
		class{name: "ArrayBuffer", length: 1, cost: scales(3), construct: arrayBufferConstruct, prototype: arrayBufferPrototype},
		method("isView", 1, fixed(1), arrayBufferIsView),
	)
	size := func(_ *value.Run, b *arrayBuffer) value.Value { return value.Int(len(b.block.Data)) }
	never := func(*value.Run, *arrayBuffer) value.Value { return value.False }
	define("ArrayBuffer.prototype", arrayBufferPrototype,
		field("ArrayBuffer", "byteLength", size),
		field("ArrayBuffer", "maxByteLength", size),
		field("ArrayBuffer", "resizable", never),
		field("ArrayBuffer", "detached", never),
		method("slice", 2, scales(3), arrayBufferSlice),
		toStringTag("ArrayBuffer"),
	)
}

type arrayBuffer struct{ block *value.Block }

func (b *arrayBuffer) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[arrayBuffer]())
	b.block.Trace(w)
}

// PlainData gives the bytes.
func (b *arrayBuffer) PlainData(r *value.Run) value.Value {
	return viewBytes(r, b.block, 0, len(b.block.Data))
}

// Inspect shows the bytes in hex.
func (b *arrayBuffer) Inspect(r *value.Run) inspect.View {
	return inspect.View{Fields: []inspect.Field{
		{Name: "Uint8Contents", Value: b.PlainData(r), Internal: true, Hex: true},
		{Name: "byteLength", Value: value.Int(len(b.block.Data)), Internal: true},
	}}
}

// viewBytes returns a Uint8Array over a part of block.
func viewBytes(r *value.Run, block *value.Block, offset, length int) value.Value {
	return r.NewTypedArray(value.BytesPrototype, value.ElementUint8, block, offset, length).Value()
}

// bufferOf returns the ArrayBuffer of block, which it makes on first use.
func bufferOf(r *value.Run, block *value.Block) value.Value {
	if block.Buffer == nil {
		typedArrayLibrary.load()
		block.Buffer, _ = value.NewOpaque(r, arrayBufferPrototype.InstanceShape(), arrayBuffer{block})
	}
	return block.Buffer.Value()
}

func copyBlock(r *value.Run, data []byte) *value.Block {
	block := r.NewBlock(len(data))
	copy(block.Data, data)
	return block
}

// bytesIn returns the memory of an ArrayBuffer or of any view of one.
func bytesIn(v value.Value) ([]byte, bool) {
	if t := v.TypedArray(); t != nil {
		return t.Data, true
	}
	if b, ok := value.DataOf[*arrayBuffer](v); ok {
		return b.block.Data, true
	}
	if view, ok := value.DataOf[*dataView](v); ok {
		return view.data, true
	}
	return nil, false
}

// bytesArgument is bytesIn for an argument that can be nothing else.
func bytesArgument(r *value.Run, v value.Value) []byte {
	data, ok := bytesIn(v)
	if !ok {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "Expected an ArrayBuffer or a view of one such as a Uint8Array, not %s", r.Describe(v)).
			Hint(value.MisuseHints(v)...).
			Hint("Make one with new TextEncoder().encode(text), Uint8Array.fromBase64(text) or Uint8Array.from(numbers).").Value())
	}
	return data
}

// toIndex is JavaScript's ToIndex. The subject names v in the error.
func toIndex(r *value.Run, v value.Value, subject string) int64 {
	index := r.ToInteger(v)
	if index < 0 || index > value.MaxSafeInteger {
		r.ThrowRangeError("Invalid %s: %s", subject, r.Describe(value.Number(index)))
	}
	return int64(index)
}

// sliceRange reads the arguments (start, end) as slice does.
func sliceRange(r *value.Run, length int, args value.Args) (from, to int) {
	from = int(r.RelativeIndex(args.At(0), int64(length), 0))
	return from, max(from, int(r.RelativeIndex(args.At(1), int64(length), int64(length))))
}

func arrayBufferConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	size := toIndex(r, args.At(0), "array buffer length")
	if options := args.At(1).Object(); options != nil && !r.Get(options, keyMaxByteLength).IsUndefined() {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "A resizable ArrayBuffer is not supported").
			Hint("Make a larger Uint8Array and copy with set(), or collect the parts for Buffer.concat.").Value())
	}
	proto := r.ProtoFor(newTarget, arrayBufferPrototype)
	if size > value.MaxArrayLength {
		r.ThrowRangeError("Array buffer allocation failed")
	}
	block := r.NewBlock(int(size))
	block.Buffer, _ = value.NewOpaque(r, r.InstanceShape(proto), arrayBuffer{block})
	return block.Buffer
}

func arrayBufferIsView(_ *value.Run, _ value.Value, args value.Args) value.Value {
	_, isDataView := value.DataOf[*dataView](args.At(0))
	return value.Bool(isDataView || args.At(0).TypedArray() != nil)
}

func arrayBufferSlice(r *value.Run, this value.Value, args value.Args) value.Value {
	data := receiver[*arrayBuffer](r, this, "ArrayBuffer").block.Data
	from, to := sliceRange(r, len(data), args)
	subclass := subclassOf(r, this.Object(), arrayBufferConstructor)
	if subclass == nil {
		return bufferOf(r, copyBlock(r, data[from:to]))
	}
	result := r.Construct(subclass.Value(), nil, value.Int(to-from)).Value()
	target := receiver[*arrayBuffer](r, result, "ArrayBuffer").block.Data
	if result == this || len(target) < to-from {
		r.ThrowTypeError("The ArrayBuffer subclass did not make a new buffer that is long enough")
	}
	r.Step((to - from) / value.BytesPerStep)
	copy(target, data[from:to])
	return result
}

// subclassOf returns the constructor of o if that extends base, else nil.
func subclassOf(r *value.Run, o, base *value.Object) *value.Object {
	constructor := r.Get(o, value.KeyConstructor)
	if !constructor.IsUndefined() && !constructor.IsObject() {
		r.ThrowTypeError("The .constructor property is not an object")
	}
	if !constructor.IsObject() || !r.Inherits(constructor.Object(), base) {
		return nil
	}
	return constructor.Object()
}
