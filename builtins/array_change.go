package builtins

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

func pushSimple(r *value.Run, this, v, _ value.Value) (value.Value, bool) {
	a := this.Array()
	if a == nil || !a.Simple() {
		return value.Undefined, false
	}
	r.Append(a, v)
	return value.Int(len(a.Elements)), true
}

func arrayPush(r *value.Run, this value.Value, args value.Args) value.Value {
	if a := this.Array(); a != nil && a.Simple() {
		for _, v := range args {
			r.Append(a, v)
		}
		return value.Int(len(a.Elements))
	}
	o, length := arrayLike(r, this)
	return replaceRange(r, o, length, length, 0, args)
}

func popSimple(r *value.Run, this, _, _ value.Value) (value.Value, bool) {
	a := this.Array()
	if a == nil || !a.Simple() {
		return value.Undefined, false
	}
	last, ok := this.Element(a.Len() - 1)
	if ok {
		r.Resize(a, len(a.Elements)-1)
	}
	return last, ok
}

func arrayPop(r *value.Run, this value.Value, _ value.Args) value.Value {
	if last, ok := popSimple(r, this, value.Undefined, value.Undefined); ok {
		return last
	}
	o, length := arrayLike(r, this)
	return removeElement(r, o, length, length-1)
}

func arrayShift(r *value.Run, this value.Value, _ value.Args) value.Value {
	if first, ok := this.Element(0); ok && len(this.Array().Elements) > 1 && this.Array().Simple() {
		r.DropFront(this.Array(), 1)
		return first
	}
	o, length := arrayLike(r, this)
	return removeElement(r, o, length, 0)
}

func removeElement(r *value.Run, o *value.Object, length, i int64) value.Value {
	if length == 0 {
		withLength(r, o, 0)
		return value.Undefined
	}
	v := r.GetIndex(o, i)
	r.Hold(v)
	replaceRange(r, o, length, i, 1, nil)
	return v
}

func arrayUnshift(r *value.Run, this value.Value, args value.Args) value.Value {
	o, length := arrayLike(r, this)
	return replaceRange(r, o, length, 0, 0, args)
}

func arraySplice(r *value.Run, this value.Value, args value.Args) value.Value {
	o, length := arrayLike(r, this)
	start, count := spliceRange(r, args, length)
	removed := sliceElements(r, o, length, start, count)
	replaceRange(r, o, length, start, count, args.From(2))
	return removed
}

// spliceRange reads the first two arguments of splice.
func spliceRange(r *value.Run, args value.Args, length int64) (start, count int64) {
	start = r.RelativeIndex(args.At(0), length, 0)
	if len(args) == 1 {
		return start, length - start
	}
	count = min(r.ToLength(args.At(1)), length-start)
	checkGrowth(r, length-count+int64(len(args.From(2))))
	return start, count
}

// replaceRange puts items in place of count elements from start, and returns the new length.
func replaceRange(r *value.Run, o *value.Object, length, start, count int64, items []value.Value) value.Value {
	added := int64(len(items))
	newLength := length - count + added
	if a := simpleArray(o, length); a != nil {
		resizeRange(r, a, int(start), int(count), len(items))
		copy(a.Elements[start:], items)
		return value.Int(newLength)
	}
	checkGrowth(r, newLength)
	if added != count {
		moveElements(r, o, start+added, start+count, length-start-count, added > count)
	}
	for i := length - 1; i >= newLength; i-- {
		setElement(r, o, i, value.Undefined, false)
	}
	for i, v := range items {
		setElement(r, o, start+int64(i), v, true)
	}
	withLength(r, o, newLength)
	return value.Int(newLength)
}

// resizeRange turns count elements of a dense array into room for `room`. It moves
// the side that has fewer elements, so that both ends of a queue are cheap.
func resizeRange(r *value.Run, a *value.Array, start, count, room int) {
	length, growth := len(a.Elements), room-count
	if growth == 0 {
		return
	}
	after := length - start - count
	r.Step(min(start, after) / elementsPerStep)
	switch {
	case start < after && growth > 0:
		r.GrowFront(a, growth)
		copy(a.Elements, a.Elements[growth:growth+start])
	case start < after:
		copy(a.Elements[-growth:], a.Elements[:start])
		r.DropFront(a, -growth)
	case growth > 0:
		r.Resize(a, length+growth)
		copy(a.Elements[start+room:], a.Elements[start+count:length])
	default:
		copy(a.Elements[start+room:], a.Elements[start+count:])
		r.Resize(a, length+growth)
	}
}

// moveElements copies count elements within o, holes included.
func moveElements(r *value.Run, o *value.Object, to, from, count int64, lastFirst bool) {
	d := upward
	if lastFirst {
		d = downward
	}
	for i, end := d.span(count); i != end; i += int64(d) {
		v, present := r.FindIndex(o, from+i)
		setElement(r, o, to+i, v, present)
	}
}

func arrayCopyWithin(r *value.Run, this value.Value, args value.Args) value.Value {
	o, length := arrayLike(r, this)
	to := r.RelativeIndex(args.At(0), length, 0)
	from := r.RelativeIndex(args.At(1), length, 0)
	count := max(min(r.RelativeIndex(args.At(2), length, length)-from, length-to), 0)
	if a := simpleArray(o, length); a != nil {
		r.Step(int(count) / elementsPerStep)
		copy(a.Elements[to:], a.Elements[from:from+count])
		return this
	}
	moveElements(r, o, to, from, count, from < to && to < from+count)
	return o.Value()
}

func arrayFill(r *value.Run, this value.Value, args value.Args) value.Value {
	o, length := arrayLike(r, this)
	v, from := args.At(0), r.RelativeIndex(args.At(1), length, 0)
	to := max(r.RelativeIndex(args.At(2), length, length), from)
	if a := this.Array(); a != nil && !a.Dense() && to-from > a.Len()/2 {
		r.TryDense(a) // `new Array(n)` leaves a large one sparse
	}
	if a := simpleArray(o, length); a != nil {
		part := a.Elements[from:to]
		r.Step(len(part) / elementsPerStep)
		for i := range part {
			part[i] = v
		}
		return this
	}
	for i := from; i < to; i++ {
		setElement(r, o, i, v, true)
	}
	return o.Value()
}

// reverseValues goes through the stack, where a store needs no barrier for Go's collector.
func reverseValues(values []value.Value) {
	const batch = 32
	for ; len(values) >= 2*batch; values = values[batch : len(values)-batch] {
		front, back := (*[batch]value.Value)(values), (*[batch]value.Value)(values[len(values)-batch:])
		var newFront, newBack [batch]value.Value
		for i := range batch {
			newFront[i], newBack[i] = back[batch-1-i], front[batch-1-i]
		}
		*front, *back = newFront, newBack
	}
	slices.Reverse(values)
}

func arrayReverse(r *value.Run, this value.Value, _ value.Args) value.Value {
	o, length := arrayLike(r, this)
	if a := simpleArray(o, length); a != nil {
		r.Step(len(a.Elements) / elementsPerStep)
		reverseValues(a.Elements)
		return this
	}
	mark := r.Hold(value.Undefined)
	for low, high := int64(0), length-1; low < high; low, high = low+1, high-1 {
		lower, hasLower := r.FindIndex(o, low)
		r.Rehold(mark, lower)
		upper, hasUpper := r.FindIndex(o, high)
		if hasLower || hasUpper {
			setElement(r, o, low, upper, hasUpper)
			setElement(r, o, high, lower, hasLower)
		}
	}
	return o.Value()
}
