package builtins

import (
	"github.com/codemode/codemode/interp/value"
)

func arraySlice(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	from := r.RelativeIndex(args.At(0), length, 0)
	count := max(r.RelativeIndex(args.At(1), length, length)-from, 0)
	return sliceElements(r, source, length, from, count)
}

// sliceElements returns a derived array, which is held, of count elements of source.
func sliceElements(r *value.Run, source *value.Object, length, from, count int64) value.Value {
	if a := simpleArray(source, length); a != nil && a.Pristine() {
		result := r.NewArrayOf(a.Elements[from : from+count]...).Value()
		r.Hold(result)
		return result
	}
	result := deriveArray(r, source, count)
	copyRange(r, result, 0, source, from, count)
	return withLength(r, result, count)
}

func arrayConcat(r *value.Run, this value.Value, args value.Args) value.Value {
	first := r.ToObject(this)
	result := deriveArray(r, first, 0)
	if a := simpleArray(result, 0); a != nil {
		r.Reserve(a, denseLength(first.Value())+denseLength(args...))
	}
	length := concatItem(r, result, 0, first.Value())
	for _, item := range args {
		length = concatItem(r, result, length, item)
	}
	return withLength(r, result, length)
}

// denseLength is how many elements the values are likely to add to a concatenation.
func denseLength(values ...value.Value) (n int) {
	for _, v := range values {
		if a := v.Array(); a != nil {
			n += len(a.Elements)
		} else {
			n++
		}
	}
	return n
}

// concatItem adds item, or its elements, at the given length and returns the new one.
func concatItem(r *value.Run, result *value.Object, length int64, item value.Value) int64 {
	r.Step(2)
	if !isSpreadable(r, item) {
		checkGrowth(r, length+1)
		createElement(r, result, length, item)
		return length + 1
	}
	count := r.LengthOf(item.Object())
	checkGrowth(r, length+count)
	copyRange(r, result, length, item.Object(), 0, count)
	return length + count
}

func isSpreadable(r *value.Run, v value.Value) bool {
	a := v.Array()
	if v.IsObject() && (a == nil || !a.Pristine()) {
		if wish := r.Get(v.Object(), value.SymbolIsConcatSpreadable.Key()); !wish.IsUndefined() {
			return wish.Truthy()
		}
	}
	return a != nil
}

func arrayToReversed(r *value.Run, this value.Value, _ value.Args) value.Value {
	source, length := arrayLike(r, this)
	if simpleArray(source, length) != nil { // the order of reading cannot matter
		result := copyElements(r, source, length)
		reverseValues(result.Elements)
		return result.Value()
	}
	result := newFullArray(r, length)
	for i := length - 1; i >= 0; i-- {
		r.Step(1)
		r.Append(result, r.GetIndex(source, i))
	}
	return result.Value()
}

func arrayToSpliced(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	start, count := spliceRange(r, args, length)
	result := newFullArray(r, length-count+int64(len(args.From(2))))
	appendRange(r, result, source, 0, start)
	for _, v := range args.From(2) {
		r.Append(result, v)
	}
	appendRange(r, result, source, start+count, length)
	return result.Value()
}

func arrayWith(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	position := r.ToInteger(args.At(0))
	i, ok := elementIndex(position, length)
	if !ok {
		r.ThrowRangeError("Invalid index : %s", r.Describe(value.Number(position)))
	}
	result := newFullArray(r, length)
	appendRange(r, result, source, 0, i)
	r.Append(result, args.At(1))
	appendRange(r, result, source, i+1, length)
	return result.Value()
}
