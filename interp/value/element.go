package value

import (
	"encoding/binary"
	"math"
	"math/big"
)

// ElementType is how a typed array or a DataView keeps a number in bytes.
type ElementType uint8

// The element types.
const (
	ElementUint8 ElementType = iota
	ElementInt8
	ElementUint8Clamped
	ElementInt16
	ElementUint16
	ElementInt32
	ElementUint32
	ElementFloat32
	ElementFloat64
	ElementBigInt64
	ElementBigUint64

	// ElementTypes is their number.
	ElementTypes
)

var elementTypes = [ElementTypes]struct {
	name  string
	shift uint8
}{
	ElementUint8: {"Uint8", 0}, ElementInt8: {"Int8", 0}, ElementUint8Clamped: {"Uint8Clamped", 0},
	ElementInt16: {"Int16", 1}, ElementUint16: {"Uint16", 1},
	ElementInt32: {"Int32", 2}, ElementUint32: {"Uint32", 2}, ElementFloat32: {"Float32", 2},
	ElementFloat64: {"Float64", 3}, ElementBigInt64: {"BigInt64", 3}, ElementBigUint64: {"BigUint64", 3},
}

// String returns the name of the type's array, without "Array".
func (e ElementType) String() string { return elementTypes[e].name }

// Size returns the bytes of one element.
func (e ElementType) Size() int { return 1 << elementTypes[e].shift }

// IsBigInt reports whether the elements are BigInts, and not Numbers.
func (e ElementType) IsBigInt() bool { return e >= ElementBigInt64 }

// Load returns element i of data, which is little-endian.
func (e ElementType) Load(r *Run, data []byte, i int) Value {
	switch e {
	case ElementUint8, ElementUint8Clamped:
		return Int(int32(data[i]))
	case ElementInt8:
		return Int(int32(int8(data[i])))
	case ElementInt16:
		return Int(int32(int16(binary.LittleEndian.Uint16(data[2*i:]))))
	case ElementUint16:
		return Int(int32(binary.LittleEndian.Uint16(data[2*i:])))
	case ElementInt32:
		return Int(int32(binary.LittleEndian.Uint32(data[4*i:])))
	case ElementUint32:
		return Int(binary.LittleEndian.Uint32(data[4*i:]))
	case ElementFloat32:
		return outsideNumber(float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))))
	case ElementFloat64:
		return outsideNumber(math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:])))
	}
	return e.loadBigInt(r, binary.LittleEndian.Uint64(data[8*i:]))
}

// outsideNumber is Number for bits that a script chose: some NaNs are the marks of other types.
func outsideNumber(f float64) Value {
	if f != f {
		return NaN
	}
	return Number(f)
}

func (e ElementType) loadBigInt(r *Run, bits uint64) Value {
	if e == ElementBigInt64 {
		return r.NewBigInt(big.NewInt(int64(bits)))
	}
	return r.NewBigInt(new(big.Int).SetUint64(bits))
}

// Convert returns v as the Number or the BigInt that Store takes. It may run script code.
func (e ElementType) Convert(r *Run, v Value) Value {
	if e.IsBigInt() {
		return r.ToBigInt(v)
	}
	return Number(r.ToNumber(v))
}

// Store sets element i of data to v, which came from Convert.
func (e ElementType) Store(data []byte, i int, v Value) {
	switch e {
	case ElementUint8, ElementInt8:
		data[i] = byte(v.Int32())
	case ElementUint8Clamped:
		data[i] = clampToByte(v.Float())
	case ElementInt16, ElementUint16:
		binary.LittleEndian.PutUint16(data[2*i:], uint16(v.Int32()))
	case ElementInt32, ElementUint32:
		binary.LittleEndian.PutUint32(data[4*i:], uint32(v.Int32()))
	case ElementFloat32:
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(float32(v.Float())))
	case ElementFloat64:
		binary.LittleEndian.PutUint64(data[8*i:], storedBits(v.Float()))
	default:
		binary.LittleEndian.PutUint64(data[8*i:], lowBits(v.BigInt()))
	}
}

func clampToByte(f float64) byte {
	if f > 0 {
		return byte(math.RoundToEven(min(f, math.MaxUint8)))
	}
	return 0
}

// storedBits writes every NaN alike, so that a script's bytes are the same on any processor.
func storedBits(f float64) uint64 {
	if f != f {
		return 0x7FF8 << 48
	}
	return math.Float64bits(f)
}

// lowBits returns n modulo 2^64.
func lowBits(n *big.Int) uint64 {
	var low uint64
	if words := n.Bits(); len(words) > 0 {
		low = uint64(words[0])
		if len(words) > 1 && ^big.Word(0) == math.MaxUint32 {
			low |= uint64(words[1]) << 32
		}
	}
	if n.Sign() < 0 {
		return -low
	}
	return low
}
