package builtins

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

// elementsPerStep is how many values a bulk copy or fill handles for one step.
const elementsPerStep = 4

// arrayLike returns v as an object, which is held, and its length.
func arrayLike(r *value.Run, v value.Value) (*value.Object, int64) {
	if a := v.Array(); a != nil {
		return &a.Object, a.Len()
	}
	if t := v.TypedArray(); t != nil {
		return &t.Object, int64(t.Len())
	}
	o := r.ToObject(v)
	r.Hold(o.Value())
	return o, r.LengthOf(o)
}

// simpleArray returns o if it is a Simple array that still has that length, else nil.
func simpleArray(o *value.Object, length int64) *value.Array {
	if a := o.Value().Array(); a != nil && a.Simple() && int64(len(a.Elements)) == length {
		return a
	}
	return nil
}

func checkArrayLength(r *value.Run, length float64) {
	if length != float64(uint32(min(max(length, 0), value.MaxArrayLength))) {
		r.ThrowRangeError("Invalid array length")
	}
}

// checkGrowth throws if no array-like object can have that length.
func checkGrowth(r *value.Run, length int64) {
	if length > value.MaxSafeInteger {
		r.ThrowTypeError("Invalid array length")
	}
}

// newArrayOfLength returns an array of holes, which is held.
func newArrayOfLength(r *value.Run, shape *value.Shape, length float64) *value.Array {
	checkArrayLength(r, length)
	const surelyDense = 1 << 10
	if shape == value.ArrayShape && length <= surelyDense {
		a := r.NewHoles(int(length))
		r.Hold(a.Value())
		return a
	}
	a := r.NewShapedArray(shape, 0)
	r.Hold(a.Value())
	r.SetLength(a, uint32(length))
	return a
}

// makesOwnArrays reports whether constructor is one other than Array.
func makesOwnArrays(constructor value.Value) bool {
	return constructor.Object() != arrayConstructor && constructor.IsConstructor()
}

// constructArray returns `new constructor(length)`, or a plain array if that is
// no constructor. The result is held.
func constructArray(r *value.Run, constructor value.Value, length int64) *value.Object {
	if !makesOwnArrays(constructor) {
		return &newArrayOfLength(r, value.ArrayShape, float64(length)).Object
	}
	o := r.Construct(constructor, nil, value.Int(length))
	r.Hold(o.Value())
	return o
}

// constructEmptyArray is constructArray with no argument.
func constructEmptyArray(r *value.Run, constructor value.Value) *value.Object {
	if !makesOwnArrays(constructor) {
		return constructArray(r, constructor, 0)
	}
	o := r.Construct(constructor, nil)
	r.Hold(o.Value())
	return o
}

// deriveArray makes the result of a method such as map: an instance of the
// source's class if that extends Array, else a plain array. The result is held.
func deriveArray(r *value.Run, source *value.Object, length int64) *value.Object {
	a := source.Value().Array()
	if a != nil && a.Pristine() && length <= a.Len() {
		result := r.NewHoles(int(length))
		r.Hold(result.Value())
		return &result.Object
	}
	var constructor value.Value
	if a != nil {
		constructor = r.Get(source, value.KeyConstructor)
		if o := constructor.Object(); o != nil && !r.Inherits(o, arrayConstructor) {
			constructor = value.Undefined
		} else if !constructor.IsUndefined() && !constructor.IsConstructor() {
			r.ThrowTypeError("object.constructor is not a constructor")
		}
	}
	return constructArray(r, constructor, length)
}

// createElement defines o[i] as a literal would, whatever o inherits.
func createElement(r *value.Run, o *value.Object, i int64, v value.Value) {
	r.Step(1)
	if array := o.Value(); array.HasWritableElement(i) {
		array.Array().Elements[i] = v
	} else if !array.IsArray() || !r.TrySetElement(array.Array(), i, v) {
		r.Step(3)
		r.CreateData(o, r.IndexKey(i), v)
	}
}

// setElement assigns o[i], or deletes it if there is no value for it.
func setElement(r *value.Run, o *value.Object, i int64, v value.Value, present bool) {
	r.Step(3)
	if present {
		r.SetIndex(o, i, v)
	} else {
		r.Delete(o, r.IndexKey(i))
	}
}

// withLength assigns o.length, and returns o.
func withLength(r *value.Run, o *value.Object, length int64) value.Value {
	if simpleArray(o, length) == nil {
		r.Set(o, value.KeyLength, value.Int(length))
	}
	return o.Value()
}

// copyRange copies count elements of source into the new array result, keeping holes.
func copyRange(r *value.Run, result *value.Object, to int64, source *value.Object, from, count int64) {
	if s, t := source.Value().Array(), result.Value().Array(); s != nil && t != nil && s != t && s.Simple() && t.Simple() &&
		from+count <= s.Len() && to <= t.Len() {
		r.Step(int(count) / elementsPerStep)
		r.Reserve(t, int(to+count-t.Len()))
		t.Elements = t.Elements[:max(to+count, t.Len())]
		copy(t.Elements[to:], s.Elements[from:from+count])
		return
	}
	for i := range count {
		if v, ok := r.FindIndex(source, from+i); ok {
			createElement(r, result, to+i, v)
		}
	}
}

// appendRange adds elements [from, to) of source to a new array, with undefined for a hole.
func appendRange(r *value.Run, result *value.Array, source *value.Object, from, to int64) {
	if a := source.Value().Array(); a != nil && from < to && to <= int64(len(a.Elements)) {
		r.Step(int(to-from) / elementsPerStep)
		if part := a.Elements[from:to]; !slices.ContainsFunc(part, value.Value.IsHole) {
			r.Reserve(result, len(part))
			result.Elements = append(result.Elements, part...)
			return
		}
	}
	for i := from; i < to; i++ {
		r.Step(1)
		r.Append(result, r.GetIndex(source, i))
	}
}

// newFullArray returns an empty array that is held, with room for the length it will get.
func newFullArray(r *value.Run, length int64) *value.Array {
	checkArrayLength(r, float64(length))
	// A length that cannot be reached must still fail where the copying does.
	a := r.NewArray(int(min(length, int64(r.Limits().Memory/(2*value.ValueSize)))))
	r.Hold(a.Value())
	return a
}

// copyElements returns a plain array, which is held, of the elements of source.
func copyElements(r *value.Run, source *value.Object, length int64) *value.Array {
	result := newFullArray(r, length)
	appendRange(r, result, source, 0, length)
	return result
}
