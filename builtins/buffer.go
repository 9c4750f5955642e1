package builtins

import (
	"bytes"
	"math"

	"github.com/codemode/codemode/interp/value"
)

// Node's Buffer: a Uint8Array with more methods. Each has memory of its own, where Node
// takes small ones from a pool.

var (
	bufferLibrary   library
	bufferPrototype *value.Object
	bufferJSONShape *value.Shape

	keyData = value.StaticKey("data")
	keyType = value.StaticKey("type")
)

func init() { bufferLibrary.declare(defineBuffer, "Buffer") }

func defineBuffer() {
	typedArrayLibrary.load()
	bufferPrototype = value.NewSharedPrototype(value.BytesPrototype)
	bufferJSONShape = value.SharedShape(value.ObjectPrototype, keyType, keyData)
	bufferLibrary.defineClass(class{name: "Buffer", length: 3, cost: scales(4), call: bufferCall, construct: bufferConstruct,
		prototype: bufferPrototype, parent: typedArrayClasses[value.ElementUint8].constructor},
		method("alloc", 3, scales(3), bufferAlloc),
		alias("allocUnsafe", "alloc"),
		alias("allocUnsafeSlow", "alloc"),
		method("byteLength", 2, scales(3), bufferByteLength),
		method("compare", 2, scales(2), bufferCompareTwo),
		method("concat", 2, scales(3), bufferConcat),
		method("from", 3, scales(4), bufferFrom),
		method("isBuffer", 1, fixed(1), bufferIsBuffer),
		method("isEncoding", 1, fixed(5), bufferIsEncoding),
	)
	define("Buffer.prototype", bufferPrototype,
		method("compare", 5, scales(3), bufferCompare),
		method("copy", 4, scales(3), bufferCopy),
		method("equals", 1, scales(2), bufferEquals),
		method("fill", 4, scales(4), bufferFill),
		method("includes", 3, scales(4), bufferIncludes),
		method("indexOf", 3, scales(4), bufferIndexOf),
		method("lastIndexOf", 3, scales(4), bufferLastIndexOf),
		method("slice", 2, fixed(2), typedArraySubarray),
		method("swap16", 0, scales(1), bufferSwapper(2)),
		method("swap32", 0, scales(1), bufferSwapper(4)),
		method("swap64", 0, scales(1), bufferSwapper(8)),
		method("toJSON", 0, scales(3), bufferToJSON),
		method("toString", 3, scales(4), bufferToString),
		alias("toLocaleString", "toString"),
		method("write", 4, scales(4), bufferWrite),
	)
	defineBufferNumbers()
}

// newBuffer returns a Buffer of zeros, which is held.
func newBuffer(r *value.Run, length int64) *value.TypedArray {
	return newTypedArray(r, bufferPrototype, value.ElementUint8, length)
}

// bufferCall is the old way to make a Buffer, with or without `new`.
func bufferCall(r *value.Run, this value.Value, args value.Args) value.Value {
	if args.At(0).IsNumber() {
		return bufferAlloc(r, this, args[:1])
	}
	return bufferFrom(r, this, args)
}

func bufferConstruct(r *value.Run, _ *value.Object, args value.Args) *value.Object {
	return bufferCall(r, value.Undefined, args).Object()
}

func bufferAlloc(r *value.Run, _ value.Value, args value.Args) value.Value {
	size := args.At(0)
	if !size.IsNumber() {
		throwArgumentType(r, "size", "of type number", size)
	}
	if !(size.Float() >= 0 && size.Float() <= value.MaxArrayLength) {
		throwOutOfRange(r, "size", 0, value.MaxArrayLength, size)
	}
	b := newBuffer(r, int64(size.Float()))
	if !args.At(1).IsUndefined() {
		fillBuffer(r, b.Data, args[1], args.At(2))
	}
	return b.Value()
}

func bufferFrom(r *value.Run, _ value.Value, args value.Args) value.Value {
	source := args.At(0)
	if b, ok := value.DataOf[*arrayBuffer](source); ok {
		offset, length := viewRange(r, b.block, 1, args.From(1))
		return r.NewTypedArray(bufferPrototype, value.ElementUint8, b.block, offset, length).Value()
	}
	source = bufferSource(r, source)
	if source.IsString() {
		data := inputEncoding(r, args.At(1)).encode(r, source.Str())
		b := newBuffer(r, int64(len(data)))
		copy(b.Data, data)
		return b.Value()
	}
	list, length := arrayLike(r, source)
	b := newBuffer(r, length)
	storeElements(r, b, 0, list, length)
	return b.Value()
}

// bufferSource returns the string or the array-like that v stands for, which is held.
func bufferSource(r *value.Run, v value.Value) value.Value {
	source := v
	switch o := v.Object(); {
	case o == nil || v.Array() != nil || v.TypedArray() != nil:
	case v.Wrapper() != nil:
		source = v.Wrapper().Primitive
	case r.Has(o, value.KeyLength):
	default:
		source = value.Undefined
		if kind := r.Get(o, keyType); kind.IsString() && kind.Str().Is("Buffer") { // as toJSON wrote it
			source = r.Get(o, keyData)
		}
	}
	if !source.IsString() && (!source.IsObject() || source.IsCallable()) {
		throwArgumentType(r, "value", "a string, a Buffer, an ArrayBuffer or an array of bytes", v)
	}
	r.Hold(source)
	return source
}

func bufferByteLength(r *value.Run, _ value.Value, args value.Args) value.Value {
	if data, ok := bytesIn(args.At(0)); ok {
		return value.Int(len(data))
	}
	if !args.At(0).IsString() {
		throwArgumentType(r, "string", "of type string or an instance of Buffer or ArrayBuffer", args.At(0))
	}
	encoding := findEncoding(args.At(1))
	if encoding == nil {
		encoding = utf8Encoding
	}
	return value.Int(len(encoding.encode(r, args[0].Str())))
}

func bufferConcat(r *value.Run, _ value.Value, args value.Args) value.Value {
	if args.At(0).Array() == nil {
		throwArgumentType(r, "list", "an instance of Array", args.At(0))
	}
	parts := copyElements(r, args[0].Object(), args[0].Array().Len()).Elements
	total := 0
	for _, part := range parts {
		total += len(uint8Argument(r, "list[i]", part))
	}
	b := newBuffer(r, int64(optionalInteger(r, "length", args.At(1), total, math.MaxInt32)))
	rest := b.Data
	for _, part := range parts {
		rest = rest[copy(rest, part.Bytes().Data):]
	}
	return b.Value()
}

func bufferIsBuffer(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Bool(args.At(0).Bytes() != nil && r.Inherits(args[0].Object(), bufferPrototype))
}

func compareBytes(r *value.Run, a, b []byte) int {
	r.Step(min(len(a), len(b)) / value.BytesPerStep)
	return bytes.Compare(a, b)
}

func bufferCompareTwo(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Int(compareBytes(r, uint8Argument(r, "buf1", args.At(0)), uint8Argument(r, "buf2", args.At(1))))
}

func bufferEquals(r *value.Run, this value.Value, args value.Args) value.Value {
	return value.Bool(compareBytes(r, thisBytes(r, this), uint8Argument(r, "otherBuffer", args.At(0))) == 0)
}

// bufferPart returns data[start:end] for the arguments (start, end), whose names begin with prefix.
func bufferPart(r *value.Run, data []byte, prefix string, args value.Args) []byte {
	start := optionalInteger(r, prefix+"Start", args.At(0), 0, math.MaxInt32)
	end := optionalInteger(r, prefix+"End", args.At(1), len(data), len(data))
	return data[min(start, end):end]
}

func bufferCompare(r *value.Run, this value.Value, args value.Args) value.Value {
	target := bufferPart(r, uint8Argument(r, "target", args.At(0)), "target", args.From(1))
	return value.Int(compareBytes(r, bufferPart(r, thisBytes(r, this), "source", args.From(3)), target))
}

// clampedPart returns data[start:end] for the arguments (start, end), whatever their range.
func clampedPart(r *value.Run, data []byte, args value.Args) []byte {
	start, end := r.ToLength(args.At(0)), int64(len(data))
	if !args.At(1).IsUndefined() {
		end = min(end, r.ToLength(args[1]))
	}
	return data[min(start, end):end]
}

func bufferCopy(r *value.Run, this value.Value, args value.Args) value.Value {
	source, target := thisBytes(r, this), uint8Argument(r, "target", args.At(0))
	for i, name := range [...]string{"targetStart", "sourceStart", "sourceEnd"} {
		if bound := args.At(i + 1); bound.IsNumber() && bound.Float() < 0 {
			throwOutOfRange(r, name, 0, value.MaxArrayLength, bound)
		}
	}
	target = clampedPart(r, target, value.Args{args.At(1)})
	source = clampedPart(r, source, args.From(2))
	r.Step(min(len(source), len(target)) / value.BytesPerStep)
	return value.Int(copy(target, source))
}

func bufferFill(r *value.Run, this value.Value, args value.Args) value.Value {
	data := thisBytes(r, this)
	bounds, encoding := splitEncoding(args.From(1), 2)
	fillBuffer(r, bufferPart(r, data, "fill", bounds), args.At(0), encoding)
	return this
}

func fillBuffer(r *value.Run, data []byte, filler, encoding value.Value) {
	pattern, isBytes := bytesIn(filler)
	switch {
	case filler.IsString() && filler.Str().Len() > 0:
		pattern = inputEncoding(r, encoding).encode(r, filler.Str())
	case !isBytes:
		pattern = []byte{byte(value.Int32(r.ToNumber(filler)))}
	}
	if len(pattern) == 0 {
		throwCoded(r, value.TypeErrorPrototype, "ERR_INVALID_ARG_VALUE", "The argument 'value' is invalid. Received %s", r.Describe(filler))
	}
	repeatBytes(r, data, pattern)
}

func bufferSwapper(size int) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		data := thisBytes(r, this)
		if len(data)%size != 0 {
			throwCoded(r, value.RangeErrorPrototype, "ERR_INVALID_BUFFER_SIZE", "Buffer size must be a multiple of %d-bits", 8*size)
		}
		reverseEach(r, data, size)
		return this
	}
}

func bufferToJSON(r *value.Run, this value.Value, _ value.Args) value.Value {
	length := len(thisBytes(r, this))
	numbers := copyElements(r, this.Object(), int64(length))
	o := r.NewShaped(bufferJSONShape, 2)
	o.Slots()[0], o.Slots()[1] = r.NewString("Buffer").Value(), numbers.Value()
	return o.Value()
}
