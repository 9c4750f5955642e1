package value

import (
	"math"
	"unsafe"
)

// Value is any JavaScript value. The zero Value is undefined. Comparing with ==
// tests identity, so equal strings, numbers or BigInts may differ.
//
// A Number is a tag and its bits (see Number). A string is a pointer to its text and large
// positive bits (see String). A small BigInt has large negative bits. Every other kind has
// small, odd, negative bits, which are no doubled integer, and as a float would be a NaN
// that no arithmetic produces.
type Value struct {
	ptr  unsafe.Pointer
	bits int64
}

const (
	objectBits = -1 - 2*iota
	symbolBits
	bigIntBits
	nullBits
	falseBits
	trueBits
	accessorBits
	cellBits
	scratchBits
	holeBits
	firstSignalBits
)

// The constant values.
var (
	Undefined = Value{}
	Null      = Value{bits: nullBits}
	True      = Value{bits: trueBits}
	False     = Value{bits: falseBits}
	NaN       = Number(math.NaN())
)

// Hole returns the marker of a missing array element or an uninitialized
// variable. It must never reach a script.
func Hole() Value { return Value{bits: holeBits} }

// Signal returns the nth marker that the evaluator may use for control flow.
func Signal(n int) Value { return Value{bits: firstSignalBits - 2*int64(n)} }

// Bool returns b as a value.
func Bool(b bool) Value {
	if b {
		return Value{bits: trueBits}
	}
	return Value{bits: falseBits}
}

// A small BigInt needs no memory: its bits are its value plus smallBigIntBits, which
// keeps them below those of the other kinds.
const maxSmallBigInt, smallBigIntBits = 1<<61 - 1, -1 << 62

var smallBigIntTag byte

func smallBigInt(n int64) Value {
	if n == 0 {
		return Value{bits: smallBigIntBits} // no pointer, so that it is falsy
	}
	return Value{unsafe.Pointer(&smallBigIntTag), smallBigIntBits + n}
}

// SmallBigInt returns the BigInt that v is, if it needs at most 61 bits and a sign.
func (v Value) SmallBigInt() (int64, bool) { return v.bits - smallBigIntBits, v.isSmallBigInt() }

func (v Value) isSmallBigInt() bool { return v.bits <= smallBigIntBits+maxSmallBigInt && !v.isFloat() }

// Type is the type of a value as the specification has it.
type Type uint8

// The types.
const (
	TypeUndefined Type = iota
	TypeNull
	TypeBoolean
	TypeNumber
	TypeString
	TypeSymbol
	TypeBigInt
	TypeObject
)

// Type returns the type of v.
func (v Value) Type() Type {
	switch {
	case v.IsNumber():
		return TypeNumber
	case v.bits > 0:
		return TypeString
	}
	switch v.bits {
	case objectBits:
		return TypeObject
	case symbolBits:
		return TypeSymbol
	case bigIntBits:
		return TypeBigInt
	case nullBits:
		return TypeNull
	case trueBits, falseBits:
		return TypeBoolean
	}
	if v.bits <= smallBigIntBits+maxSmallBigInt {
		return TypeBigInt
	}
	return TypeUndefined
}

// IsUndefined reports whether v is undefined.
func (v Value) IsUndefined() bool { return v == Value{} }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.bits == nullBits }

// IsNullish reports whether v is null or undefined.
func (v Value) IsNullish() bool { return v.ptr == nil && (v.bits == 0 || v.bits == nullBits) }

// IsBool reports whether v is true or false.
func (v Value) IsBool() bool { return v.bits == trueBits || v.bits == falseBits }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return v.bits>>62 == 1 && v.ptr != unsafe.Pointer(&numberTags.float) }

// IsSymbol reports whether v is a symbol.
func (v Value) IsSymbol() bool { return v.bits == symbolBits }

// IsBigInt reports whether v is a BigInt.
func (v Value) IsBigInt() bool { return v.bits == bigIntBits || v.isSmallBigInt() }

// IsObject reports whether v is an object, which may be a function.
func (v Value) IsObject() bool { return v.bits == objectBits }

// IsHole reports whether v is the Hole marker.
func (v Value) IsHole() bool { return v.bits == holeBits }

// Is reports whether v is the given hole or signal, in one comparison.
func (v Value) Is(marker Value) bool { return v.bits == marker.bits }

// Str returns the string that v must be.
func (v Value) Str() String { return String{v.ptr, v.bits &^ stringBit} }

// Truthy is JavaScript's ToBoolean.
func (v Value) Truthy() bool {
	if v.ptr == nil { // of these, the empty string and 0n among them, only true is true
		return v.bits == trueBits
	}
	if v.isFloat() {
		return uint64(v.bits)<<1-1 < 0x7FF<<53 // neither -0 nor NaN
	}
	return v.bits != 0
}

// Object returns the object that v is, or nil.
func (v Value) Object() *Object {
	if v.bits != objectBits {
		return nil
	}
	return (*Object)(v.ptr)
}

// Value returns o as a value.
func (o *Object) Value() Value { return Value{unsafe.Pointer(o), objectBits} }

// Symbol returns the symbol that v must be.
func (v Value) Symbol() *Symbol { return (*Symbol)(v.ptr) }

// Value returns s as a value.
func (s *Symbol) Value() Value { return Value{unsafe.Pointer(s), symbolBits} }

func (v Value) bigInt() *bigInt { return (*bigInt)(v.ptr) }
func (b *bigInt) value() Value  { return Value{unsafe.Pointer(b), bigIntBits} }

func (v Value) accessor() *accessor { return (*accessor)(v.ptr) }
func (a *accessor) value() Value    { return Value{unsafe.Pointer(a), accessorBits} }

// IsCell reports whether v, from a slot, holds a cell.
func (v Value) IsCell() bool { return v.bits == cellBits }

// Cell returns the cell that v must hold.
func (v Value) Cell() *Cell { return (*Cell)(v.ptr) }

// Ref returns c in the form that a slot holds.
func (c *Cell) Ref() Value { return Value{unsafe.Pointer(c), cellBits} }

func (v Value) scratch() *scratch { return (*scratch)(v.ptr) }
func (s *scratch) value() Value   { return Value{unsafe.Pointer(s), scratchBits} }

// as returns the struct that begins with the Object v, if v has that class.
func as[T any](v Value, class Class) *T {
	if v.bits != objectBits || (*Object)(v.ptr).class != class {
		return nil
	}
	return (*T)(v.ptr)
}

// IsArray reports whether v is an array. Go makes better code of it than of a test for nil.
func (v Value) IsArray() bool { return v.bits == objectBits && (*Object)(v.ptr).class == ClassArray }

// IsCallable reports whether v is a function.
func (v Value) IsCallable() bool {
	return v.bits == objectBits && (*Object)(v.ptr).class == ClassFunction
}

// HasElement reports whether v is a dense array that has element i.
func (v Value) HasElement(i int64) bool {
	return v.IsArray() && uint64(i) < uint64(len((*Array)(v.ptr).Elements)) && (*Array)(v.ptr).Elements[i].bits != holeBits
}

// ElementAt returns an element for which HasElement holds.
func (v Value) ElementAt(i int64) Value { return (*Array)(v.ptr).Elements[i] }

// Array returns the array that v is, or nil.
func (v Value) Array() *Array { return as[Array](v, ClassArray) }

// Function returns the function that v is, or nil.
func (v Value) Function() *Function { return as[Function](v, ClassFunction) }

// Promise returns the promise that v is, or nil.
func (v Value) Promise() *Promise { return as[Promise](v, ClassPromise) }

// ErrorObject returns the error that v is, or nil.
func (v Value) ErrorObject() *ErrorObject { return as[ErrorObject](v, ClassError) }

// Wrapper returns the boxed primitive that v is, or nil.
func (v Value) Wrapper() *Wrapper { return as[Wrapper](v, ClassWrapper) }

// Date returns the date that v is, or nil.
func (v Value) Date() *Date { return as[Date](v, ClassDate) }

// Map returns the Map that v is, or nil.
func (v Value) Map() *Table { return as[Table](v, ClassMap) }

// Set returns the Set that v is, or nil.
func (v Value) Set() *Table { return as[Table](v, ClassSet) }

// Table returns the Map or the Set that v is, if it has that class, or nil.
func (v Value) Table(class Class) *Table { return as[Table](v, class) }

// TypedArray returns the typed array that v is, or nil.
func (v Value) TypedArray() *TypedArray { return as[TypedArray](v, ClassTypedArray) }

func (v Value) opaque() *opaque { return as[opaque](v, ClassOpaque) }

// slot returns the storage of property i, which the object's shape must have.
func (o *Object) slot(i int) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(o.slots), i*ValueSize))
}

// Slots returns the values of the object's named properties, in shape order.
func (o *Object) Slots() []Value { return unsafe.Slice(o.slots, len(o.shape.props)) }

func (o *Object) setSlots(slots []Value) {
	o.slots, o.capacity = unsafe.SliceData(slots), uint32(cap(slots))
}

// clearGroups clears slots, and those after them up to a multiple of slotGroup, which their capacity must reach.
func clearGroups(slots []Value) {
	start := unsafe.Pointer(unsafe.SliceData(slots))
	for offset := (len(slots) - 1) &^ (slotGroup - 1) * ValueSize; offset >= 0; offset -= slotGroup * ValueSize {
		// One by one, as the barrier for a whole array would be a call.
		group := (*[slotGroup]Value)(unsafe.Add(start, offset))
		group[0], group[1], group[2], group[3] = Value{}, Value{}, Value{}, Value{}
	}
}

// extendBackward returns values with the n before it, which must lie in the same allocation.
func extendBackward(values []Value, n int) []Value {
	start := (*Value)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(values)), -n*ValueSize))
	return unsafe.Slice(start, cap(values)+n)[:len(values)+n]
}

// ValueSize is the number of bytes that one stored Value costs.
const ValueSize = int(unsafe.Sizeof(Value{}))

// SizeOf returns the bytes to charge for one T. Charges assume a 64-bit machine.
func SizeOf[T any]() int {
	var zero T
	return (int(unsafe.Sizeof(zero)) + 15) &^ 15
}

// makeHoles turns values that are all undefined into holes.
func makeHoles(values []Value) {
	for i := range values {
		values[i].bits = holeBits
	}
}
