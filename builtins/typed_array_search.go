package builtins

import (
	"encoding/binary"

	"github.com/codemode/codemode/interp/value"
)

// scanTypedArray is searchElements for a Number in a typed array.
func scanTypedArray(r *value.Run, t *value.TypedArray, from, end int64, d direction, wanted float64) int {
	if t.Type.IsBigInt() || from == end {
		return -1
	}
	element := make([]byte, 8)[:t.Type.Size()]
	t.Type.Store(element, 0, value.Number(wanted))
	switch {
	case t.Type.Load(r, element, 0).Float() != wanted: // no element can have that value
		return -1
	case len(element) == 1:
		return scanBytes(r, t.Data, element, int(from), d)
	}
	ignored := uint64(0)
	if wanted == 0 && (t.Type == value.ElementFloat32 || t.Type == value.ElementFloat64) {
		ignored = 1 << (8*len(element) - 1) // the sign
	}
	const batch = 256
	for at := int(from); at != int(end); {
		count := min((int(end)-at)*int(d), batch)
		r.Step(count / 8)
		if i := findBits(t.Data, element, ignored, at, at+count*int(d), int(d)); i >= 0 {
			return i
		}
		at += count * int(d)
	}
	return -1
}

// findBits compares the bits of elements of two bytes or more, but for the ignored ones.
func findBits(data, element []byte, ignored uint64, from, end, step int) int {
	switch len(element) {
	case 2:
		wanted := binary.LittleEndian.Uint16(element)
		for i := from; i != end; i += step {
			if binary.LittleEndian.Uint16(data[2*i:2*i+2]) == wanted {
				return i
			}
		}
	case 4:
		wanted := binary.LittleEndian.Uint32(element) | uint32(ignored)
		for i := from; i != end; i += step {
			if binary.LittleEndian.Uint32(data[4*i:4*i+4])|uint32(ignored) == wanted {
				return i
			}
		}
	default:
		wanted := binary.LittleEndian.Uint64(element) | ignored
		for i := from; i != end; i += step {
			if binary.LittleEndian.Uint64(data[8*i:8*i+8])|ignored == wanted {
				return i
			}
		}
	}
	return -1
}
