package builtins

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/codemode/codemode/interp/value"
)

// The readers and writers of a Buffer, such as readUInt32BE and writeDoubleLE.

// numberFormat is how one reader and its writer keep a number.
type numberFormat struct {
	name    string
	element value.ElementType
	signed  bool
	// anySize is set for an integer of up to six bytes, whose size is an argument.
	anySize      bool
	littleEndian bool
}

const maxIntegerSize = 6

func defineBufferNumbers() {
	for _, f := range [...]numberFormat{
		{name: "Int8", element: value.ElementInt8, signed: true},
		{name: "Int16", element: value.ElementInt16, signed: true},
		{name: "Int32", element: value.ElementInt32, signed: true},
		{name: "BigInt64", element: value.ElementBigInt64, signed: true},
		{name: "Int", element: value.ElementInt32, signed: true, anySize: true},
		{name: "UInt8", element: value.ElementUint8},
		{name: "UInt16", element: value.ElementUint16},
		{name: "UInt32", element: value.ElementUint32},
		{name: "BigUInt64", element: value.ElementBigUint64},
		{name: "UInt", element: value.ElementUint32, anySize: true},
		{name: "Float", element: value.ElementFloat32},
		{name: "Double", element: value.ElementFloat64},
	} {
		if f.element.Size() == 1 {
			f.define("")
			continue
		}
		f.define("BE")
		f.littleEndian = true
		f.define("LE")
	}
}

func (f numberFormat) define(suffix string) {
	for _, member := range [...]row{method("read"+f.name+suffix, 0, fixed(2), f.read), method("write"+f.name+suffix, 1, fixed(3), f.write)} {
		define("Buffer.prototype", bufferPrototype, member)
		if other := strings.Replace(member.name, "UInt", "Uint", 1); other != member.name {
			define("Buffer.prototype", bufferPrototype, alias(other, member.name))
		}
	}
}

// place returns the bytes that the arguments (offset, byteLength) name, or throws.
func (f numberFormat) place(r *value.Run, this value.Value, args value.Args) []byte {
	data, size := thisBytes(r, this), f.element.Size()
	if f.anySize {
		size = integerArgument(r, "byteLength", args.At(1), 1, maxIntegerSize)
	}
	if size > len(data) {
		throwCoded(r, value.RangeErrorPrototype, "ERR_BUFFER_OUT_OF_BOUNDS", "Attempt to access memory outside buffer bounds")
	}
	return data[optionalInteger(r, "offset", args.At(0), 0, len(data)-size):][:size]
}

func (f numberFormat) read(r *value.Run, this value.Value, args value.Args) value.Value {
	place := f.place(r, this, args)
	if !f.anySize {
		return loadNumber(r, f.element, place, f.littleEndian)
	}
	// The integer goes into the high bytes of a word, so that a shift extends its sign.
	var word [8]byte
	high := word[len(word)-len(place):]
	copy(high, place)
	if !f.littleEndian {
		slices.Reverse(high)
	}
	bits, shift := binary.LittleEndian.Uint64(word[:]), 64-8*len(place)
	if f.signed {
		return value.Int(int64(bits) >> shift)
	}
	return value.Int(int64(bits >> shift))
}

func (f numberFormat) write(r *value.Run, this value.Value, args value.Args) value.Value {
	number := f.element.Convert(r, args.At(0))
	place := f.place(r, this, args.From(1))
	f.checkRange(r, number, len(place))
	if f.anySize {
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], uint64(int64(r.ToInteger(number))))
		copy(place, word[:])
		if !f.littleEndian {
			slices.Reverse(place)
		}
	} else {
		storeNumber(f.element, place, number, f.littleEndian)
	}
	return value.Int(int(r.ToInteger(args.At(1))) + len(place))
}

// checkRange throws for an integer that does not fit, where a typed array would wrap it.
func (f numberFormat) checkRange(r *value.Run, number value.Value, size int) {
	switch f.element {
	case value.ElementFloat32, value.ElementFloat64:
	case value.ElementBigInt64, value.ElementBigUint64:
		if n := number.BigInt(); f.signed && !n.IsInt64() || !f.signed && !n.IsUint64() {
			throwCoded(r, value.RangeErrorPrototype, "ERR_OUT_OF_RANGE", `The value of "value" is out of range. It must fit a %s. Received %s`, f.name, r.Describe(number))
		}
	default:
		low, count := 0.0, math.Ldexp(1, 8*size)
		if f.signed {
			low = -count / 2
		}
		if high := low + count - 1; number.Float() < low || number.Float() > high {
			throwOutOfRange(r, "value", low, high, number)
		}
	}
}
