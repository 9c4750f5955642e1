package builtins

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

func arraySort(r *value.Run, this value.Value, args value.Args) value.Value {
	compare := comparator(r, args.At(0))
	o, length := arrayLike(r, this)
	// A copy is sorted, so the comparator may do what it likes to the original.
	present := r.NewArray(denseLength(this))
	r.Hold(present.Value())
	for i := range length {
		r.Step(1)
		if v, ok := r.FindIndex(o, i); ok {
			r.Append(present, v)
		}
	}
	sortValues(r, present.Elements, compare)
	done := int64(0)
	if a := simpleArray(o, length); a != nil {
		done = int64(copy(a.Elements, present.Elements))
	}
	for i := done; i < length; i++ {
		v, ok := present.Value().Element(i)
		setElement(r, o, i, v, ok)
	}
	return o.Value()
}

func arrayToSorted(r *value.Run, this value.Value, args value.Args) value.Value {
	compare := comparator(r, args.At(0))
	source, length := arrayLike(r, this)
	result := copyElements(r, source, length)
	sortValues(r, result.Elements, compare)
	return result.Value()
}

// comparator returns nil for the default order.
func comparator(r *value.Run, v value.Value) *value.Function {
	if !v.IsUndefined() && !v.IsCallable() {
		r.ThrowTypeError("The comparison function must be either a function or undefined: %s", r.Describe(v))
	}
	return v.Function()
}

// sortValues sorts values that are held and that no script can reach. Undefined goes last.
func sortValues(r *value.Run, values []value.Value, compare *value.Function) {
	values = slices.DeleteFunc(values, value.Value.IsUndefined)
	switch {
	case len(values) < 2:
	case compare != nil:
		sortByComparator(r, values, compare)
	case len(values) <= fewStrings && !slices.ContainsFunc(values, isNotString):
		mergeSort(r, values, func(a, b value.Value) bool {
			r.Step(1)
			return r.CompareStrings(a.Str(), b.Str()) < 0
		})
	default:
		sortByText(r, values)
	}
}

// fewStrings is how many strings are sorted sooner than their keys are made.
const fewStrings = 8

func isNotString(v value.Value) bool { return !v.IsString() }

// minRankedSort is the length from which reading ranks costs less than the calls that it saves.
const minRankedSort = 8

func sortByComparator(r *value.Run, values []value.Value, compare *value.Function) {
	callback := r.NewCallback(compare, value.Undefined)
	less := func(a, b value.Value) bool {
		r.Step(2)
		order := callback.Call(a, b)
		if order.IsNumber() {
			return order.Float() < 0
		}
		return isNegative(r, order)
	}
	var keys sortKeys
	if compare.Code.Ranking != nil && len(values) >= minRankedSort {
		keys = sortByRank(r, values, compare.Code.Ranking)
	}
	if keys == nil {
		mergeSort(r, values, less)
	}
	for start, end := keys.nextTie(0); start < end; start, end = keys.nextTie(end) {
		mergeSort(r, values[start:end], less)
	}
}

// isNegative reads a comparator's answer that is no Number.
func isNegative(r *value.Run, order value.Value) bool {
	if order == value.True {
		r.NoteMistake("A comparator gave a boolean, which does not sort. Give a number, as in `(a, b) => a - b` or `a.localeCompare(b)`.")
	}
	if order.IsBigInt() { // as `a.id - b.id` is, for long identifiers from JSON
		return order.BigInt().Sign() < 0
	}
	return r.ToNumber(order) < 0
}

// sorter is a stable merge sort that ends with the same values whatever less
// answers. As V8 does, it only ever asks whether a later value is less than an
// earlier one, so `a > b ? 1 : -1` orders ties as it does there.
type sorter struct {
	less  func(later, earlier value.Value) bool
	spare []value.Value
}

// maxInsertionSort is the length up to which moving values costs less than the
// comparisons that it saves.
const maxInsertionSort = 32

func mergeSort(r *value.Run, values []value.Value, less func(later, earlier value.Value) bool) {
	s := sorter{less: less}
	if len(values) > maxInsertionSort {
		spare := r.NewArrayOf(values[:len(values)/2]...)
		r.Hold(spare.Value())
		s.spare = spare.Elements
	}
	s.sort(values)
}

func (s *sorter) sort(values []value.Value) {
	if len(values) <= maxInsertionSort {
		s.insert(values, s.leadingRun(values))
		return
	}
	middle := len(values) / 2
	s.sort(values[:middle])
	s.sort(values[middle:])
	if s.less(values[middle], values[middle-1]) {
		s.merge(values, middle)
	}
}

// leadingRun returns how many values at the start are in order, once it has
// reversed them if they descend.
func (s *sorter) leadingRun(values []value.Value) int {
	descending, n := s.less(values[1], values[0]), 2
	for n < len(values) && s.less(values[n], values[n-1]) == descending {
		n++
	}
	if descending {
		slices.Reverse(values[:n])
	}
	return n
}

// insert sorts values, the first of which are sorted, by binary insertion.
func (s *sorter) insert(values []value.Value, sorted int) {
	for i := sorted; i < len(values); i++ {
		v, low, high := values[i], 0, i
		for low < high {
			if middle := (low + high) / 2; s.less(v, values[middle]) {
				high = middle
			} else {
				low = middle + 1
			}
		}
		copy(values[low+1:], values[low:i])
		values[low] = v
	}
}

func (s *sorter) merge(values []value.Value, middle int) {
	left, right := s.spare[:copy(s.spare, values[:middle])], values[middle:]
	at := 0
	if s.less(right[len(right)-1], left[0]) {
		at, right = copy(values, right), nil
	}
	for ; len(left) > 0 && len(right) > 0; at++ {
		if s.less(right[0], left[0]) {
			values[at], right = right[0], right[1:]
		} else {
			values[at], left = left[0], left[1:]
		}
	}
	copy(values[at:], left)
}
