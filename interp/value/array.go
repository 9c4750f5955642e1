package value

import "slices"

// Array is a JavaScript array. A dense one keeps its elements in Elements, with
// a Hole for each missing one. A sparse one keeps them as properties.
type Array struct {
	Object
	Elements     []Value
	sparseLength uint32
	dropped      uint32 // storage before Elements that DropFront or GrowFront left
}

const (
	arraySize = 64
	// maxGap is how far past the end a write may go without making an array sparse.
	maxGap = 1 << 10

	restricted = flagFixed | flagSparse | flagFrozenLength
)

// NewArray returns an empty array with room for capacity elements.
func (r *Run) NewArray(capacity int) *Array {
	r.Alloc(arraySize + capacity*ValueSize)
	a, elements := AllocInline[Array](capacity)
	a.shape, a.class, a.Elements = ArrayShape, ClassArray, elements[:0]
	return a
}

// NewArrayOf returns an array of a copy of values.
func (r *Run) NewArrayOf(values ...Value) *Array {
	a := r.NewArray(len(values))
	a.Elements = append(a.Elements, values...)
	return a
}

// NewPair returns the array [first, second].
func (r *Run) NewPair(first, second Value) Value {
	a := r.NewArray(2)
	a.Elements = append(a.Elements, first, second)
	return a.Value()
}

// NewHoles returns an array of that length with no elements.
func (r *Run) NewHoles(length int) *Array {
	a := r.NewArray(length)
	a.Elements = a.Elements[:length]
	makeHoles(a.Elements)
	return a
}

// NewShapedArray is NewArray with another prototype or with named properties.
func (r *Run) NewShapedArray(shape *Shape, capacity int) *Array {
	if total := capacity + len(shape.props); total > capacity && total <= maxInlineValues {
		a := r.NewArray(total)
		a.setSlots(a.Elements[capacity:total:total])
		a.shape, a.Elements = shape, a.Elements[:0:capacity]
		return a
	}
	a := r.NewArray(capacity)
	r.initObject(&a.Object, ClassArray, shape)
	return a
}

// Dense reports whether Elements holds the whole array.
func (a *Array) Dense() bool { return a.flags&flagSparse == 0 }

// Simple reports whether a built-in may work on Elements directly: the array is
// dense and unrestricted, and a hole means undefined.
func (a *Array) Simple() bool { return a.flags&restricted == 0 && a.shape.proto == ArrayPrototype }

// Pristine reports whether a is dense and overrides nothing that it inherits.
func (a *Array) Pristine() bool { return a.shape == ArrayShape }

// Len returns the length.
func (a *Array) Len() int64 { return int64(len(a.Elements)) + int64(a.sparseLength) }

// Element returns v[i] if v is a dense array that has it.
func (v Value) Element(i int64) (Value, bool) {
	if v.HasElement(i) {
		return v.ElementAt(i), true
	}
	return Undefined, false
}

// HasWritableElement reports whether v is a Simple array that reaches as far as i.
func (v Value) HasWritableElement(i int64) bool {
	return inlineTest(func() bool { return v.IsArray() && uint64(i) < uint64(len(v.Array().Elements)) && v.Array().Simple() })
}

// TrySetElement assigns a[i] if that needs no lookup, and reports whether it did.
func (r *Run) TrySetElement(a *Array, i int64, v Value) bool {
	switch {
	case !a.Simple() || uint64(i) > uint64(len(a.Elements)):
		return false
	case int(i) == len(a.Elements):
		r.Append(a, v)
	default:
		a.Elements[i] = v
	}
	return true
}

// Append adds v to a dense array.
func (r *Run) Append(a *Array, v Value) {
	inlineStatement(func() {
		if len(a.Elements) == cap(a.Elements) {
			r.Reserve(a, 1)
		}
		a.Elements = append(a.Elements, v)
	})
}

// Reserve makes room in a dense array for n more elements. It may move
// Elements, so read that field again after anything that can run script code.
func (r *Run) Reserve(a *Array, n int) {
	if length := len(a.Elements); length+n > cap(a.Elements) {
		r.reallocate(a, max(length+n, grownCapacity(length)), 0)
	}
}

func (r *Run) reallocate(a *Array, capacity, front int) {
	old := a.Elements
	r.Alloc((capacity + front) * ValueSize)
	a.Elements, a.dropped = make([]Value, front+len(old), front+capacity)[front:], uint32(front)
	copy(a.Elements, old)
	if len(old) <= 8 {
		clear(old) // inline storage would pin the old values unseen
	}
}

// DropFront removes the first n elements of a dense array without moving the rest.
func (r *Run) DropFront(a *Array, n int) {
	r.Step(n / 8)
	clear(a.Elements[:n])
	a.Elements = a.Elements[n:]
	a.dropped += uint32(n)
	if len(a.Elements) == 0 {
		a.Elements, a.dropped = nil, 0
	}
}

// GrowFront adds n elements before the first of a dense array, for the caller to
// fill. It leaves room for more, so that a loop of unshift is linear.
func (r *Run) GrowFront(a *Array, n int) {
	if length := len(a.Elements); int(a.dropped) < n {
		r.reallocate(a, 1+min(cap(a.Elements), 2*length), n+2+length/4)
	}
	a.Elements = extendBackward(a.Elements, n)
	a.dropped -= uint32(n)
}

// Resize sets the length of a dense array, adding holes or dropping elements.
func (r *Run) Resize(a *Array, length int) {
	old := len(a.Elements)
	if length <= old {
		r.Step((old - length) / 8)
		clear(a.Elements[length:])
		a.Elements = a.Elements[:length]
		if cap(a.Elements) > 64+4*length {
			r.reallocate(a, 2*length, 0)
		}
		return
	}
	r.Reserve(a, length-old)
	r.Step((length - old) / 8)
	a.Elements = a.Elements[:length]
	for i := old; i < length; i++ {
		a.Elements[i] = Hole()
	}
}

// SetLength sets the length of an array whose length is writable. It throws if
// an element in the way cannot be deleted.
func (r *Run) SetLength(a *Array, length uint32) {
	if a.Dense() && a.flags&flagSealedElements == 0 && int(length) <= max(len(a.Elements), r.limits.Memory/(2*ValueSize)) {
		r.Resize(a, int(length))
		return
	}
	r.makeSparse(a)
	if length < a.sparseLength {
		r.truncateSparse(a, length)
	}
	a.sparseLength = length
}

// truncateSparse deletes the elements from length on, last first. It goes by
// the indices or by the keys, whichever are fewer, so that pop is cheap.
func (r *Run) truncateSparse(a *Array, length uint32) {
	if int(a.sparseLength-length) <= len(a.shape.props) {
		for ; a.sparseLength > length; a.sparseLength-- {
			r.Delete(&a.Object, indexKey(a.sparseLength-1))
		}
		return
	}
	mark := r.Hold(a.Value())
	for _, key := range slices.Backward(r.OwnKeys(&a.Object, StringKeys)) {
		if index, ok := key.Index(); ok && index >= length {
			a.sparseLength = index + 1
			r.Delete(&a.Object, key)
		}
	}
	r.Release(mark)
}

func (a *Array) elementAttrs() Attrs {
	switch {
	case a.flags&flagFrozenElements != 0:
		return Enumerable
	case a.flags&flagSealedElements != 0:
		return Enumerable | Writable
	}
	return Plain
}

func (a *Array) lengthAttrs() Attrs {
	if a.flags&flagFrozenLength != 0 {
		return 0
	}
	return Writable
}

func (r *Run) toArrayLength(v Value) uint32 {
	length := uint32(Int32(r.ToNumber(v)))
	if float64(length) != r.ToNumber(v) {
		r.ThrowRangeError("Invalid array length")
	}
	return length
}

func (r *Run) defineLength(a *Array, p Property) {
	if p.Attrs&Writable == 0 {
		a.flags |= flagFrozenLength
	}
	r.SetLength(a, uint32(p.Value.Float()))
}

func (r *Run) defineElement(a *Array, index uint32, p Property) {
	if length := len(a.Elements); a.Dense() && p.Attrs == a.elementAttrs() && int(index) <= length+maxGap {
		if int(index) >= length {
			r.Resize(a, int(index)+1)
		}
		a.Elements[index] = p.Value
		return
	}
	r.makeSparse(a)
	r.Put(&a.Object, indexKey(index), p.Value, p.Attrs)
	a.sparseLength = max(a.sparseLength, index+1)
	if s := a.shape; len(s.props) == cap(s.props) && len(s.props) > int(a.sparseLength/8) {
		r.TryDense(a)
	}
}

func (r *Run) makeSparse(a *Array) {
	if !a.Dense() {
		return
	}
	r.toDictionary(&a.Object)
	r.Step(len(a.Elements) / 4)
	for i, v := range a.Elements {
		if !v.IsHole() {
			r.add(&a.Object, indexKey(uint32(i)), v, a.elementAttrs(), 0)
		}
	}
	clear(a.Elements)
	a.flags |= flagSparse
	a.Elements, a.sparseLength, a.dropped = nil, uint32(len(a.Elements)), 0
}

// TryDense undoes makeSparse for an array that has filled up, as one written
// from its far end does.
func (r *Run) TryDense(a *Array) {
	if a.flags != flagSparse {
		return
	}
	props, slots := a.shape.props, a.Slots()
	r.Step(len(props))
	for _, p := range props {
		if !p.name.IsHole() && (!p.name.IsNumber() || p.attrs != Plain) {
			return
		}
	}
	r.Resize(a, int(a.sparseLength))
	for i, p := range props {
		if index, ok := p.key().Index(); ok {
			a.Elements[index] = slots[i]
		}
	}
	a.shape, a.flags, a.sparseLength = r.InstanceShape(a.Proto()), 0, 0
	a.setSlots(nil)
}
