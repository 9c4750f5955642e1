package builtins

import (
	"math"

	"github.com/codemode/codemode/interp/value"
)

func arrayAt(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	if i, ok := elementIndex(r.ToInteger(args.At(0)), length); ok {
		return r.GetIndex(source, i)
	}
	return value.Undefined
}

// elementIndex counts a negative position from the end, and reports whether it is in range.
func elementIndex(position float64, length int64) (int64, bool) {
	if position < 0 {
		position += float64(length)
	}
	return int64(position), position >= 0 && position < float64(length)
}

func arrayIncludes(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	if length == 0 {
		return value.False
	}
	wanted, from := args.At(0), r.RelativeIndex(args.At(1), length, 0)
	// Only these two tell includes from indexOf: a hole is undefined, and NaN is found.
	if a := simpleArray(source, length); a != nil && !wanted.IsUndefined() && r.StrictEqual(wanted, wanted) {
		return value.Bool(scanElements(r, a.Elements, int(from), wanted) >= 0)
	}
	if t := this.TypedArray(); t != nil && wanted.IsNumber() && !math.IsNaN(wanted.Float()) {
		return value.Bool(scanTypedArray(r, t, from, length, upward, wanted.Float()) >= 0)
	}
	for i := from; i < length; i++ {
		r.Step(1)
		if r.SameValueZero(wanted, r.GetIndex(source, i)) {
			return value.True
		}
	}
	return value.False
}

func arrayIndexOf(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	if length == 0 {
		return value.Int(-1)
	}
	from := r.RelativeIndex(args.At(1), length, 0)
	if a := simpleArray(source, length); a != nil {
		return value.Int(scanElements(r, a.Elements, int(from), args.At(0)))
	}
	return searchElements(r, source, from, length, upward, args.At(0))
}

func arrayLastIndexOf(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	from := float64(length - 1)
	if length > 0 && len(args) > 1 {
		from = min(from, r.ToInteger(args[1]))
		if from < 0 {
			from = max(from+float64(length), -1)
		}
	}
	return searchElements(r, source, int64(from), -1, downward, args.At(0))
}

func searchElements(r *value.Run, source *value.Object, from, end int64, d direction, wanted value.Value) value.Value {
	if t := source.Value().TypedArray(); t != nil && wanted.IsNumber() {
		return value.Int(scanTypedArray(r, t, from, end, d, wanted.Float()))
	}
	for i := from; i != end; i += int64(d) {
		r.Step(1)
		if v, ok := r.FindIndex(source, i); ok && r.StrictEqual(wanted, v) {
			return value.Int(i)
		}
	}
	return value.Int(-1)
}

// scanElements returns the first index from `from` on of an element that === wanted, or -1.
func scanElements(r *value.Run, elements []value.Value, from int, wanted value.Value) int {
	const batch = 32
	for ; from < len(elements); from += batch {
		part := elements[from:min(from+batch, len(elements))]
		r.Step(len(part) / elementsPerStep)
		if i := indexOfValue(r, part, wanted); i >= 0 {
			return from + i
		}
	}
	return -1
}

func indexOfValue(r *value.Run, values []value.Value, wanted value.Value) int {
	switch {
	case wanted.IsNumber() && (!wanted.IsInt() || wanted.Int() == 0): // zero has two forms, and NaN equals nothing
		for i, v := range values {
			if v.Float() == wanted.Float() && v.IsNumber() {
				return i
			}
		}
	case wanted.IsString() && wanted.Str().Len() > 0:
		s, last := wanted.Str(), wanted.Str().Len()-1
		unit := s.At(last) // names and ids mostly differ at the end
		for i, v := range values {
			if v.IsString() && v.Str().Len() == s.Len() && v.Str().At(last) == unit {
				r.Step(1)
				if r.EqualStrings(s, v.Str()) {
					return i
				}
			}
		}
	case wanted.IsString() || wanted.IsBigInt():
		for i, v := range values {
			r.Step(1)
			if r.StrictEqual(wanted, v) {
				return i
			}
		}
	default:
		for i, v := range values {
			if v == wanted {
				return i
			}
		}
	}
	return -1
}
