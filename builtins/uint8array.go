package builtins

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

func init() {
	realm.LoadTypedArrays = func() {}
	defineClass(class{name: "Uint8Array", length: 3, cost: scales(2), construct: bytesConstruct, prototype: value.BytesPrototype},
		constant("BYTES_PER_ELEMENT", value.Int(1)),
		method("from", 1, scales(3), bytesFrom),
		method("of", 0, scales(3), bytesOf),
		method("fromBase64", 1, scales(5), bytesFromBase64),
		method("fromHex", 1, scales(3), bytesFromHex),
	)
	define("Uint8Array.prototype", value.BytesPrototype,
		constant("BYTES_PER_ELEMENT", value.Int(1)),
		getter("length", fixed(1), bytesLength),
		getter("byteLength", fixed(1), bytesLength),
		getter("buffer", fixed(1), bytesBuffer),
		getter("byteOffset", fixed(1), bytesBuffer),
		method("fill", 1, scales(2), bytesFill),
		method("filter", 1, scales(3), bytesFilter),
		method("map", 1, scales(3), bytesMap),
		method("set", 1, scales(2), bytesSet),
		method("slice", 2, scales(2), bytesSlice),
		method("subarray", 2, fixed(2), bytesSubarray),
		method("reverse", 0, scales(1), bytesReverse),
		method("sort", 1, scales(50), bytesSort),
		method("toReversed", 0, scales(2), onBytesCopy(bytesReverse)),
		method("toSorted", 1, scales(50), onBytesCopy(bytesSort)),
		method("with", 2, scales(3), onBytesCopy(bytesWith)),
		method("toBase64", 0, scales(5), bytesToBase64),
		method("toHex", 0, scales(2), bytesToHex),
		likeArray("at", 1),
		likeArray("copyWithin", 2),
		likeArray("entries", 0),
		likeArray("every", 1),
		likeArray("find", 1),
		likeArray("findIndex", 1),
		likeArray("findLast", 1),
		likeArray("findLastIndex", 1),
		likeArray("forEach", 1),
		likeArray("includes", 1),
		likeArray("indexOf", 1),
		likeArray("join", 1),
		likeArray("keys", 0),
		likeArray("lastIndexOf", 1),
		likeArray("reduce", 1),
		likeArray("reduceRight", 1),
		likeArray("some", 1),
		likeArray("toLocaleString", 0),
		likeArray("toString", 0),
		likeArray("values", 0),
		alias("@@iterator", "values"),
		toStringTag("Uint8Array"),
	)
}

// likeArray is a method that does to bytes what Array's does to any array-like.
func likeArray(name string, length int) row {
	key := value.StaticKey(name)
	return method(name, length, scales(2), func(r *value.Run, this value.Value, args value.Args) value.Value {
		thisBytes(r, this)
		return r.Call(value.ArrayPrototype.Installed(key), this, args...)
	})
}

func thisBytes(r *value.Run, this value.Value) *value.Bytes {
	b := this.Bytes()
	if b == nil {
		throwReceiver(r, this, "Uint8Array")
	}
	return b
}

func toByte(r *value.Run, v value.Value) byte { return byte(value.Int32(r.ToNumber(v))) }

// newBytes returns a held Uint8Array of zeros.
func newBytes(r *value.Run, proto *value.Object, length float64) *value.Bytes {
	if length < 0 || length > value.MaxArrayLength {
		r.ThrowRangeError("Invalid typed array length: %s", r.Describe(value.Number(length)))
	}
	b := r.NewBytes(proto, int(length))
	r.Hold(b.Value())
	return b
}

func copyBytes(r *value.Run, data []byte) *value.Bytes {
	b := r.NewBytes(value.BytesPrototype, len(data))
	copy(b.Data, data)
	return b
}

func bytesConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	proto := r.ProtoFor(newTarget, value.BytesPrototype)
	if source := args.At(0); source.IsObject() {
		return &collectBytes(r, proto, source).Object
	}
	return &newBytes(r, proto, r.ToInteger(args.At(0))).Object
}

// listOf returns the items of an iterable, or else an array-like itself. It holds the result.
func listOf(r *value.Run, source value.Value) *value.Object {
	list := r.ToObject(source)
	if a := source.Array(); source.Bytes() == nil && (a == nil || !a.Pristine()) {
		if it, ok := r.TryIterator(source); ok {
			items := r.NewArray(0)
			r.Hold(items.Value())
			it.Each(r, func(v value.Value) bool {
				r.Append(items, v)
				return true
			})
			list = &items.Object
		}
	}
	r.Hold(list.Value())
	return list
}

func collectBytes(r *value.Run, proto *value.Object, source value.Value) *value.Bytes {
	list := listOf(r, source)
	b := newBytes(r, proto, float64(r.LengthOf(list)))
	storeBytes(r, b.Data, list)
	return b
}

// storeBytes fills data from the start of an array-like.
func storeBytes(r *value.Run, data []byte, list *value.Object) {
	if source := list.Value().Bytes(); source != nil {
		r.Step(len(data) / value.BytesPerStep)
		copy(data, source.Data)
		return
	}
	for i := range data {
		r.Step(1)
		data[i] = toByte(r, r.GetIndex(list, int64(i)))
	}
}

func bytesFrom(r *value.Run, _ value.Value, args value.Args) value.Value {
	if args.At(1).IsUndefined() {
		return collectBytes(r, value.BytesPrototype, args.At(0)).Value()
	}
	mapper, list := r.Callable(args[1]).Value(), listOf(r, args[0])
	b := newBytes(r, value.BytesPrototype, float64(r.LengthOf(list)))
	for i := range b.Data {
		r.Step(1)
		b.Data[i] = toByte(r, r.Call(mapper, args.At(2), r.GetIndex(list, int64(i)), value.Int(i)))
	}
	return b.Value()
}

func bytesOf(r *value.Run, _ value.Value, args value.Args) value.Value {
	return collectBytes(r, value.BytesPrototype, r.NewArrayOf(args...).Value()).Value()
}

func bytesLength(r *value.Run, this value.Value, _ value.Args) value.Value {
	return value.Int(len(thisBytes(r, this).Data))
}

func bytesBuffer(r *value.Run, _ value.Value, _ value.Args) value.Value {
	r.Throw(r.Errorf(value.TypeErrorPrototype, "ArrayBuffer is not supported, so a Uint8Array has no buffer or byteOffset").
		Hint("Drop `.buffer`: TextDecoder and the tools take the Uint8Array itself. In place of a DataView, " +
			"join bytes with shifts, as in b[0] << 8 | b[1]; subarray(start, end) gives a view that shares its bytes.").Value())
	return value.Undefined
}

// byteRange reads the arguments (start, end) as slice does.
func byteRange(r *value.Run, b *value.Bytes, args value.Args) (from, to int) {
	length := int64(len(b.Data))
	from = int(r.RelativeIndex(args.At(0), length, 0))
	return from, max(from, int(r.RelativeIndex(args.At(1), length, length)))
}

func bytesFill(r *value.Run, this value.Value, args value.Args) value.Value {
	b, filler := thisBytes(r, this), toByte(r, args.At(0))
	from, to := byteRange(r, b, args.From(1))
	r.Step((to - from) / 16)
	for i := from; i < to; i++ {
		b.Data[i] = filler
	}
	return this
}

func bytesFilter(r *value.Run, this value.Value, args value.Args) value.Value {
	b, keep := thisBytes(r, this), r.Callable(args.At(0)).Value()
	r.Scratch(len(b.Data))
	kept := make([]byte, 0, len(b.Data))
	for i, x := range b.Data {
		if r.Call(keep, args.At(1), value.Int(int(x)), value.Int(i), this).Truthy() {
			kept = append(kept, x)
		}
	}
	return copyBytes(r, kept).Value()
}

func bytesMap(r *value.Run, this value.Value, args value.Args) value.Value {
	b, mapper := thisBytes(r, this), r.Callable(args.At(0)).Value()
	mapped := newBytes(r, value.BytesPrototype, float64(len(b.Data)))
	for i, x := range b.Data {
		mapped.Data[i] = toByte(r, r.Call(mapper, args.At(1), value.Int(int(x)), value.Int(i), this))
	}
	return mapped.Value()
}

func bytesSet(r *value.Run, this value.Value, args value.Args) value.Value {
	b, offset := thisBytes(r, this), r.ToInteger(args.At(1))
	list := r.ToObject(args.At(0))
	length := r.LengthOf(list)
	if offset < 0 || offset+float64(length) > float64(len(b.Data)) {
		r.ThrowRangeError("offset is out of bounds")
	}
	storeBytes(r, b.Data[int(offset):][:length], list)
	return value.Undefined
}

func bytesSlice(r *value.Run, this value.Value, args value.Args) value.Value {
	b := thisBytes(r, this)
	from, to := byteRange(r, b, args)
	return copyBytes(r, b.Data[from:to]).Value()
}

func bytesSubarray(r *value.Run, this value.Value, args value.Args) value.Value {
	b := thisBytes(r, this)
	from, to := byteRange(r, b, args)
	return r.NewTypedArray(value.BytesPrototype, b.Type, b.Block, b.Offset+from, to-from).Value()
}

// onBytesCopy turns a method that works in place into one that returns a changed copy.
func onBytesCopy(change value.Native) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		duplicate := copyBytes(r, thisBytes(r, this).Data).Value()
		r.Hold(duplicate)
		return change(r, duplicate, args)
	}
}

func bytesReverse(r *value.Run, this value.Value, _ value.Args) value.Value {
	b := thisBytes(r, this)
	r.Step(len(b.Data) / 16)
	slices.Reverse(b.Data)
	return this
}

func bytesWith(r *value.Run, this value.Value, args value.Args) value.Value {
	b, index, x := thisBytes(r, this), r.ToInteger(args.At(0)), toByte(r, args.At(1))
	length := float64(len(b.Data))
	if index < 0 {
		index += length
	}
	if index < 0 || index >= length {
		r.ThrowRangeError("Invalid typed array index")
	}
	b.Data[int(index)] = x
	return this
}

var keySort = value.StaticKey("sort")

func bytesSort(r *value.Run, this value.Value, args value.Args) value.Value {
	b := thisBytes(r, this)
	if !args.At(0).IsUndefined() {
		return r.Call(value.ArrayPrototype.Installed(keySort), this, args[0])
	}
	r.Step(len(b.Data) / 4)
	var counts [256]int
	for _, x := range b.Data {
		counts[x]++
	}
	sorted := b.Data[:0]
	for x, count := range counts {
		for range count {
			sorted = append(sorted, byte(x))
		}
	}
	return this
}
