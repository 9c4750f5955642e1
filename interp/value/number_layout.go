package value

import (
	"math"
	"unsafe"
)

// A Number has one of two forms. A safe integer is always kept as
// one, doubled, because moving a float to and from the integer registers takes several
// times as long as the arithmetic. Any other Number, -0 among them, is its IEEE bits.

// numberTags are what the pointer of a Number leads to, by its form.
var numberTags struct{ integer, float byte }

func integerTag() unsafe.Pointer { return unsafe.Pointer(&numberTags.integer) }
func floatTag() unsafe.Pointer   { return unsafe.Pointer(&numberTags.float) }

func fitsInteger(n int64) bool { return uint64(n+MaxSafeInteger) <= 2*MaxSafeInteger }

// Number returns f as a value. A NaN read from outside bytes must be replaced
// by math.NaN first.
func Number(f float64) Value {
	n, bits := int64(f), math.Float64bits(f)
	if math.Float64bits(float64(n)) == bits && uint64(n+MaxSafeInteger) <= 2*MaxSafeInteger {
		return Value{unsafe.Pointer(&numberTags.integer), n << 1}
	}
	return Value{unsafe.Pointer(&numberTags.float), int64(bits)}
}

// Int returns n as a Number.
func Int[N int | int32 | int64 | uint32](n N) Value {
	if unsafe.Sizeof(n) < 8 || fitsInteger(int64(n)) {
		return Value{integerTag(), int64(n) << 1}
	}
	return Value{floatTag(), int64(math.Float64bits(float64(n)))}
}

// IsNumber reports whether v is a Number.
func (v Value) IsNumber() bool { return uintptr(v.ptr)-uintptr(unsafe.Pointer(&numberTags)) < 2 }

// IsInt reports whether v is a Number that is kept as an integer.
func (v Value) IsInt() bool { return v.ptr == integerTag() }

func (v Value) isFloat() bool { return v.ptr == floatTag() }

// Int returns the integer that v must be.
func (v Value) Int() int64 { return v.bits >> 1 }

// Float returns the Number that v must be.
func (v Value) Float() float64 {
	if v.ptr == unsafe.Pointer(&numberTags.integer) {
		return float64(v.bits >> 1)
	}
	return math.Float64frombits(uint64(v.bits))
}

// Int32 is JavaScript's ToInt32 for the Number that v must be.
func (v Value) Int32() int32 {
	if v.ptr == unsafe.Pointer(&numberTags.integer) {
		return int32(v.bits >> 1)
	}
	return v.floatInt32()
}

//go:noinline
func (v Value) floatInt32() int32 { return Int32(v.Float()) }

// Whole returns the whole number below 2^53 that v is, or a negative one for any other value.
func (v Value) Whole() int64 {
	if v.IsInt() {
		return v.Int()
	}
	return -1
}

// IsCounter reports whether v is an integer of up to 31 bits, as Count needs.
func (v Value) IsCounter() bool { return v.IsInt() && int64(int32(v.bits)) == v.bits }

// Count adds a small n to an integer that is far from its limits, in place.
func (v *Value) Count(n int64) { v.bits += n << 1 }

// setInt replaces the integer that v must be with one that fits.
func (v *Value) setInt(n int64) { v.bits = n << 1 }

// asFloat gives an integer the other form, which no script may get hold of.
func (v Value) asFloat() Value { return Value{floatTag(), int64(math.Float64bits(v.Float()))} }
