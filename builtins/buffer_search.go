package builtins

import (
	"bytes"
	"math"

	"github.com/codemode/codemode/interp/value"
)

func bufferIndexOf(r *value.Run, this value.Value, args value.Args) value.Value {
	return value.Int(searchBuffer(r, thisBytes(r, this), args, upward))
}

func bufferLastIndexOf(r *value.Run, this value.Value, args value.Args) value.Value {
	return value.Int(searchBuffer(r, thisBytes(r, this), args, downward))
}

func bufferIncludes(r *value.Run, this value.Value, args value.Args) value.Value {
	return value.Bool(searchBuffer(r, thisBytes(r, this), args, upward) >= 0)
}

// searchBuffer reads the arguments (value, byteOffset, encoding).
func searchBuffer(r *value.Run, data []byte, args value.Args, d direction) int {
	numbers, encoding := splitEncoding(args.From(1), 1)
	start := math.Trunc(r.ToNumber(numbers.At(0)))
	switch length := float64(len(data)); {
	case start != start && d == downward:
		start = length
	case start != start:
		start = 0
	case start < 0:
		start += length
	}
	from := int(min(max(start, 0), float64(len(data))))
	wanted := searchedBytes(r, args.At(0), encoding)
	switch {
	case len(wanted) == 0:
		return from
	case d == downward && start < 0:
		return -1
	}
	return scanBytes(r, data, wanted, from, d)
}

func searchedBytes(r *value.Run, v, encoding value.Value) []byte {
	switch {
	case v.IsString():
		return inputEncoding(r, encoding).encode(r, v.Str())
	case v.IsNumber():
		return []byte{byte(value.Int32(v.Float()))}
	case v.Bytes() == nil:
		throwArgumentType(r, "value", "a number, a string, a Buffer or a Uint8Array", v)
	}
	return v.Bytes().Data
}

// scanBytes returns the nearest place of wanted from an index on, or -1. It searches
// windows that double in size, so that it pays for the distance to the match and no more.
func scanBytes(r *value.Run, data, wanted []byte, from int, d direction) int {
	const searchedPerStep = 4
	last, find := len(data)-len(wanted), bytes.Index
	if d == downward {
		from, find = min(from, last), bytes.LastIndex
	}
	for window := max(32, len(wanted)); from >= 0 && from <= last; window *= 2 {
		low, high := from, min(from+window-1, last)
		if d == downward {
			low, high = max(from-window+1, 0), from
		}
		part := data[low : high+len(wanted)]
		r.Step(1 + len(part)/searchedPerStep)
		if i := find(part, wanted); i >= 0 {
			return low + i
		}
		from += int(d) * window
	}
	return -1
}
