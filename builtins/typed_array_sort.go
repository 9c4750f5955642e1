package builtins

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/codemode/codemode/interp/value"
)

func typedArraySort(r *value.Run, this value.Value, args value.Args) value.Value {
	compare, t := comparator(r, args.At(0)), thisTypedArray(r, this)
	if compare == nil {
		sortNumbers(r, t)
		return this
	}
	elements := copyElements(r, &t.Object, int64(t.Len())).Elements
	sortValues(r, elements, compare)
	for i, v := range elements {
		t.SetAt(r, i, v)
	}
	return this
}

const signBit = 1 << 63

// sortNumbers sorts by keys: unsigned integers in the order of the elements that they stand for.
func sortNumbers(r *value.Run, t *value.TypedArray) {
	n := t.Len()
	r.Step(n * (3 + min(bits.Len(uint(n)), 8*t.Type.Size())/2))
	r.Scratch(8 * n)
	keys := make([]uint64, n)
	for i := range keys {
		keys[i] = sortKey(r, t, i)
	}
	slices.Sort(keys)
	for i, key := range keys {
		storeSortKey(t, i, key)
	}
}

// sortKey puts -0 before 0, and NaN last.
func sortKey(r *value.Run, t *value.TypedArray, i int) uint64 {
	if t.Type.IsBigInt() {
		return binary.LittleEndian.Uint64(t.Data[8*i:]) ^ bigIntBias(t)
	}
	return orderedBits(t.At(r, i).Float())
}

func storeSortKey(t *value.TypedArray, i int, key uint64) {
	switch {
	case t.Type.IsBigInt():
		binary.LittleEndian.PutUint64(t.Data[8*i:], key^bigIntBias(t))
	case key&signBit == 0:
		t.Type.Store(t.Data, i, value.Number(math.Float64frombits(^key)))
	default:
		t.Type.Store(t.Data, i, value.Number(math.Float64frombits(key&^signBit)))
	}
}

func bigIntBias(t *value.TypedArray) uint64 {
	if t.Type == value.ElementBigInt64 {
		return signBit
	}
	return 0
}
