package builtins

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/codemode/codemode/interp/value"
)

func defineTypedArrayMethods() {
	define("TypedArray.prototype", value.TypedArrayPrototype,
		typedArrayField("buffer", func(r *value.Run, t *value.TypedArray) value.Value { return bufferOf(r, t.Block) }),
		typedArrayField("byteLength", func(_ *value.Run, t *value.TypedArray) value.Value { return value.Int(len(t.Data)) }),
		typedArrayField("byteOffset", func(_ *value.Run, t *value.TypedArray) value.Value { return value.Int(t.Offset) }),
		typedArrayField("length", func(_ *value.Run, t *value.TypedArray) value.Value { return value.Int(t.Len()) }),
		getter("@@toStringTag", fixed(1), typedArrayTag),
		method("copyWithin", 2, scales(3), typedArrayCopyWithin),
		method("fill", 1, scales(3), typedArrayFill),
		method("filter", 1, scales(3), typedArrayFilter),
		method("map", 1, scales(3), typedArrayMap),
		method("reverse", 0, scales(1), typedArrayReverse),
		method("set", 1, scales(2), typedArraySet),
		method("slice", 2, scales(2), typedArraySlice),
		method("sort", 1, scales(4), typedArraySort),
		method("subarray", 2, fixed(2), typedArraySubarray),
		method("toReversed", 0, scales(2), onTypedArrayCopy(typedArrayReverse)),
		method("toSorted", 1, scales(4), onTypedArrayCopy(typedArraySort)),
		method("with", 2, scales(3), typedArrayWith),
		likeArray("at", 1, fixed(1)),
		likeArray("entries", 0, fixed(1)),
		likeArray("every", 1, scales(1)),
		likeArray("find", 1, scales(1)),
		likeArray("findIndex", 1, scales(1)),
		likeArray("findLast", 1, scales(1)),
		likeArray("findLastIndex", 1, scales(1)),
		likeArray("forEach", 1, scales(1)),
		likeArray("includes", 1, scales(1)),
		likeArray("indexOf", 1, scales(1)),
		likeArray("join", 1, scales(1)),
		likeArray("keys", 0, fixed(1)),
		likeArray("lastIndexOf", 1, scales(1)),
		likeArray("reduce", 1, scales(1)),
		likeArray("reduceRight", 1, scales(1)),
		likeArray("some", 1, scales(1)),
		likeArray("toLocaleString", 0, scales(1)),
		likeArray("values", 0, fixed(1)),
		constant("toString", member(value.ArrayPrototype, "toString")),
		alias("@@iterator", "values"),
	)
}

func typedArrayField(name string, read func(*value.Run, *value.TypedArray) value.Value) row {
	return getter(name, fixed(1), func(r *value.Run, this value.Value, _ value.Args) value.Value {
		return read(r, thisTypedArray(r, this))
	})
}

// likeArray is a method that does to a typed array what Array's does to any array-like.
func likeArray(name string, length int, c cost) row {
	general := member(value.ArrayPrototype, name)
	return method(name, length, c, func(r *value.Run, this value.Value, args value.Args) value.Value {
		thisTypedArray(r, this)
		return r.Call(general, this, args...)
	})
}

func typedArrayTag(_ *value.Run, this value.Value, _ value.Args) value.Value {
	if t := this.TypedArray(); t != nil {
		return typedArrayClasses[t.Type].name.Value()
	}
	return value.Undefined
}

// elementBytes returns the memory of elements [from, to).
func elementBytes(t *value.TypedArray, from, to int) []byte {
	return t.Data[from*t.Type.Size() : to*t.Type.Size()]
}

func typedArrayCopyWithin(r *value.Run, this value.Value, args value.Args) value.Value {
	t := thisTypedArray(r, this)
	target := int(r.RelativeIndex(args.At(0), int64(t.Len()), 0))
	from, to := sliceRange(r, t.Len(), args.From(1))
	source := elementBytes(t, from, to)
	r.Step(len(source) / value.BytesPerStep)
	copy(elementBytes(t, target, t.Len()), source)
	return this
}

func typedArrayFill(r *value.Run, this value.Value, args value.Args) value.Value {
	t := thisTypedArray(r, this)
	var element [8]byte
	t.Type.Store(element[:], 0, t.Type.Convert(r, args.At(0)))
	from, to := sliceRange(r, t.Len(), args.From(1))
	repeatBytes(r, elementBytes(t, from, to), element[:t.Type.Size()])
	return this
}

// repeatBytes fills data with a pattern that is not empty.
func repeatBytes(r *value.Run, data, pattern []byte) {
	r.Step(len(data) / value.BytesPerStep)
	for done := copy(data, pattern); done < len(data); {
		done += copy(data[done:], data[:done])
	}
}

func typedArrayFilter(r *value.Run, this value.Value, args value.Args) value.Value {
	t := thisTypedArray(r, this)
	v := newVisit(r, this, args)
	kept, count := newTypedArray(r, typedArrayClasses[t.Type].prototype, t.Type, v.length), 0
	for i := range t.Len() {
		if element := t.At(r, i); v.holds(v.call(element, int64(i))) {
			kept.SetAt(r, count, element)
			count++
		}
	}
	result := deriveTypedArray(r, t, count)
	storeRange(r, result, kept, 0, count)
	return result.Value()
}

// storeRange puts elements [from, to) of source at the start of target.
func storeRange(r *value.Run, target, source *value.TypedArray, from, to int) {
	if target.Type == source.Type {
		r.Step(len(elementBytes(source, from, to)) / value.BytesPerStep)
		copy(target.Data, elementBytes(source, from, to))
		return
	}
	r.Step(to - from)
	for i := from; i < to; i++ {
		target.SetAt(r, i-from, source.At(r, i))
	}
}

func typedArrayMap(r *value.Run, this value.Value, args value.Args) value.Value {
	t := thisTypedArray(r, this)
	v := newVisit(r, this, args)
	result := deriveTypedArray(r, t, t.Len())
	for i := range t.Len() {
		result.SetAt(r, i, v.call(t.At(r, i), int64(i)))
	}
	return result.Value()
}

func typedArrayReverse(r *value.Run, this value.Value, _ value.Args) value.Value {
	t := thisTypedArray(r, this)
	r.Step(t.Len() / 8)
	reverseElements(t.Data, t.Type.Size())
	return this
}

// reverseElements swaps words from the two ends, and reverses the elements within each.
func reverseElements(data []byte, size int) {
	for ; len(data) >= 16; data = data[8 : len(data)-8] {
		end := data[len(data)-8:]
		first, last := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(end)
		binary.LittleEndian.PutUint64(data, reverseWord(last, size))
		binary.LittleEndian.PutUint64(end, reverseWord(first, size))
	}
	slices.Reverse(data)
	for ; len(data) > 0; data = data[size:] {
		slices.Reverse(data[:size])
	}
}

func reverseWord(word uint64, size int) uint64 {
	const evenPairs = 0x0000FFFF0000FFFF
	switch size {
	case 8:
		return word
	case 4:
		return bits.RotateLeft64(word, 32)
	case 2:
		return bits.RotateLeft64(word&evenPairs<<16|word>>16&evenPairs, 32)
	}
	return bits.ReverseBytes64(word)
}

// reverseEach reverses each group of size bytes in data.
func reverseEach(r *value.Run, data []byte, size int) {
	r.Step(len(data) / 4)
	for group := range slices.Chunk(data, size) {
		slices.Reverse(group)
	}
}

func typedArraySet(r *value.Run, this value.Value, args value.Args) value.Value {
	t, offset := thisTypedArray(r, this), r.ToInteger(args.At(1))
	if offset >= 0 {
		list, length := arrayLike(r, args.At(0))
		if offset+float64(length) <= float64(t.Len()) {
			storeElements(r, t, int(offset), list, length)
			return value.Undefined
		}
	}
	r.ThrowRangeError("offset is out of bounds")
	return value.Undefined
}

func typedArraySlice(r *value.Run, this value.Value, args value.Args) value.Value {
	t := thisTypedArray(r, this)
	from, to := sliceRange(r, t.Len(), args)
	result := deriveTypedArray(r, t, to-from)
	storeRange(r, result, t, from, to)
	return result.Value()
}

func typedArraySubarray(r *value.Run, this value.Value, args value.Args) value.Value {
	t := thisTypedArray(r, this)
	from, to := sliceRange(r, t.Len(), args)
	offset := t.Offset + from*t.Type.Size()
	if t.Pristine() {
		return r.NewTypedArray(t.Proto(), t.Type, t.Block, offset, to-from).Value()
	}
	return constructDerived(r, t, bufferOf(r, t.Block), value.Int(offset), value.Int(to-from)).Value()
}

// onTypedArrayCopy turns a method that works in place into one that returns a changed copy.
func onTypedArrayCopy(change value.Native) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		return change(r, copyTypedArray(r, thisTypedArray(r, this)).Value(), args)
	}
}

func typedArrayWith(r *value.Run, this value.Value, args value.Args) value.Value {
	t := thisTypedArray(r, this)
	position, element := r.ToInteger(args.At(0)), t.Type.Convert(r, args.At(1))
	i, ok := elementIndex(position, int64(t.Len()))
	if !ok {
		r.ThrowRangeError("Invalid typed array index")
	}
	result := copyTypedArray(r, t)
	result.SetAt(r, int(i), element)
	return result.Value()
}
