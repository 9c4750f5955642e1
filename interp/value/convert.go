package value

import "math"

// MaxSafeInteger is 2^53 - 1, the greatest length of an array-like object.
const MaxSafeInteger = 1<<53 - 1

// Hint is the type that ToPrimitive prefers.
type Hint uint8

// The hints.
const (
	HintDefault Hint = iota
	HintNumber
	HintString
)

var hintNames = [...]String{Static("default"), Static("number"), Static("string")}

// ToPrimitive is JavaScript's ToPrimitive.
func (r *Run) ToPrimitive(v Value, hint Hint) Value {
	if !v.IsObject() {
		return v
	}
	if d := v.Date(); d != nil && hint == HintNumber && d.shape == DatePrototype.shape.instances {
		return Number(d.Time) // a plain date, as in `a < b` or `b - a`
	}
	r.NoteIfPromise(v, PromiseConverted)
	method := r.GetMethod(v, SymbolToPrimitive.Key())
	if method.IsUndefined() {
		return r.OrdinaryToPrimitive(v.Object(), hint)
	}
	result := r.Call(method, v, hintNames[hint].Value())
	if result.IsObject() {
		r.ThrowTypeError("Cannot convert object to primitive value")
	}
	return result
}

// OrdinaryToPrimitive tries valueOf and toString in the order that hint asks for.
func (r *Run) OrdinaryToPrimitive(o *Object, hint Hint) Value {
	keys := [2]Key{KeyValueOf, KeyToString}
	if hint == HintString {
		keys[0], keys[1] = keys[1], keys[0]
	}
	for _, key := range keys {
		if method := r.Get(o, key); method.IsCallable() {
			if result := r.Call(method, o.Value()); !result.IsObject() {
				return result
			}
		}
	}
	r.ThrowTypeError("Cannot convert object to primitive value")
	return Undefined
}

// ToNumber is JavaScript's ToNumber.
func (r *Run) ToNumber(v Value) float64 {
	return inlineFloat(func() float64 {
		if v.IsNumber() {
			return v.Float()
		}
		return r.convertToNumber(v)
	})
}

func (r *Run) convertToNumber(v Value) float64 {
	switch v.Type() {
	case TypeUndefined:
		return math.NaN()
	case TypeString:
		return r.StringToNumber(v.Str())
	case TypeObject:
		return r.ToNumber(r.ToPrimitive(v, HintNumber))
	case TypeSymbol:
		r.ThrowTypeError("Cannot convert a Symbol value to a number")
	case TypeBigInt:
		r.ThrowBigIntMix("Cannot convert a BigInt value to a number")
	}
	if v == True {
		return 1
	}
	return 0
}

// ToNumeric returns v as a Number or a BigInt.
func (r *Run) ToNumeric(v Value) Value {
	if v.IsNumber() {
		return v
	}
	v = r.ToPrimitive(v, HintNumber)
	if v.IsBigInt() {
		return v
	}
	return Number(r.ToNumber(v))
}

// ToInteger is JavaScript's ToIntegerOrInfinity.
func (r *Run) ToInteger(v Value) float64 {
	if v.IsInt() {
		return float64(v.Int())
	}
	f := r.ToNumber(v)
	if f != f {
		return 0
	}
	return math.Trunc(f) + 0
}

// ToLength is JavaScript's ToLength.
func (r *Run) ToLength(v Value) int64 {
	if v.IsInt() {
		return max(v.Int(), 0)
	}
	return int64(min(max(r.ToInteger(v), 0), MaxSafeInteger))
}

// RelativeIndex reads a position as slice does: from the end if it is negative,
// clamped to [0, length], and fallback if it is undefined.
func (r *Run) RelativeIndex(v Value, length, fallback int64) int64 {
	if v.IsUndefined() {
		return fallback
	}
	i := v.Int()
	if !v.IsInt() {
		i = int64(min(max(r.ToInteger(v), -MaxSafeInteger), MaxSafeInteger))
	}
	if i < 0 {
		return max(length+i, 0)
	}
	return min(i, length)
}

// Int32 is JavaScript's ToInt32 for a Number.
func Int32(f float64) int32 {
	if f > -(1<<63) && f < 1<<63 {
		return int32(int64(f))
	}
	return wrapInt32(f)
}

func wrapInt32(f float64) int32 {
	bits := math.Float64bits(f)
	// Infinity and NaN have the highest exponent, so they too shift to zero.
	n := int32((bits&(1<<52-1) | 1<<52) << (bits>>52&0x7FF - 1075))
	if f < 0 {
		return -n
	}
	return n
}

var nullName, trueName, falseName = Static("null"), Static("true"), Static("false")

// ToString is JavaScript's ToString.
func (r *Run) ToString(v Value) String {
	if v.IsString() {
		return v.Str()
	}
	return r.convertToString(v)
}

func (r *Run) convertToString(v Value) String {
	if v.IsInt() {
		return r.intString(v.Int())
	}
	switch v.Type() {
	case TypeNumber:
		return r.NumberString(v.Float())
	case TypeNull:
		return nullName
	case TypeBoolean:
		if v == True {
			return trueName
		}
		return falseName
	case TypeBigInt:
		return r.NewString(r.FormatBigInt(v.BigInt(), 10))
	case TypeObject:
		return r.ToString(r.ToPrimitive(v, HintString))
	case TypeSymbol:
		r.ThrowTypeError("Cannot convert a Symbol value to a string")
	}
	return typeNames[TypeUndefined]
}

// ToObject is JavaScript's ToObject.
func (r *Run) ToObject(v Value) *Object {
	if v.IsObject() {
		return v.Object()
	}
	if v.IsNullish() {
		r.ThrowTypeError("Cannot convert undefined or null to object")
	}
	return &r.NewWrapper(LookupStart(v), v).Object
}

// StrictEqual is the === operator.
func (r *Run) StrictEqual(a, b Value) bool {
	switch {
	case a.IsString():
		return a == b || b.IsString() && a.Str().Len() == b.Str().Len() && r.EqualStrings(a.Str(), b.Str())
	case a.IsNumber():
		return b.IsNumber() && a.Float() == b.Float()
	case a == b:
		return true
	}
	return a.bits == bigIntBits && b.bits == bigIntBits && r.CompareBigInts(a.BigInt(), b.BigInt()) == 0
}

// SameValueZero is the equality of includes, Map and Set.
func (r *Run) SameValueZero(a, b Value) bool {
	return r.StrictEqual(a, b) || a.IsNumber() && b.IsNumber() && a.Float() != a.Float() && b.Float() != b.Float()
}

// SameValue is Object.is.
func (r *Run) SameValue(a, b Value) bool {
	if a.IsNumber() && a.Float() == 0 {
		return a == b
	}
	return r.SameValueZero(a, b)
}
