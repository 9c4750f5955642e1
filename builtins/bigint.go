package builtins

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"

	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineClass(class{name: "BigInt", length: 1, cost: scales(4),
		call: bigIntCall, shortcut: integerToBigInt, construct: bigIntConstruct, prototype: value.BigIntPrototype},
		method("asIntN", 2, scales(8), bigIntAsIntN),
		method("asUintN", 2, scales(8), bigIntAsUintN),
	)
	define("BigInt.prototype", value.BigIntPrototype,
		method("toString", 0, scales(2), bigIntToString),
		method("valueOf", 0, fixed(1), bigIntValueOf),
		toStringTag("BigInt"),
	)
}

func integerToBigInt(r *value.Run, _, v, _ value.Value) (value.Value, bool) {
	if !v.IsInt() {
		return v, false
	}
	return r.BigIntOf(v.Int()), true
}

func bigIntCall(r *value.Run, _ value.Value, args value.Args) value.Value {
	v := r.ToPrimitive(args.At(0), value.HintNumber)
	if !v.IsNumber() {
		return r.ToBigInt(v)
	}
	f := v.Float()
	if !isInteger(f) {
		r.Throw(r.Errorf(value.RangeErrorPrototype, "The number %s cannot be converted to a BigInt because it is not an integer", r.Describe(v)).
			Hint("Round it first, as in BigInt(Math.round(x)).").Value())
	}
	if math.Abs(f) < math.MaxInt64 {
		return r.BigIntOf(int64(f))
	}
	r.Step(20)
	n, _ := big.NewFloat(f).Int(nil)
	return r.NewBigInt(n)
}

// bigIntConstruct exists because BigInt counts as a constructor, though `new` fails.
func bigIntConstruct(r *value.Run, _ *value.Object, _ value.Args) *value.Object {
	r.Throw(r.Errorf(value.TypeErrorPrototype, "BigInt is not a constructor").Hint("Call it without `new`.").Value())
	return nil
}

func bigIntAsIntN(r *value.Run, _ value.Value, args value.Args) value.Value {
	return wrapBigInt(r, args, true)
}

func bigIntAsUintN(r *value.Run, _ value.Value, args value.Args) value.Value {
	return wrapBigInt(r, args, false)
}

// wrapBigInt keeps the low bits of a BigInt, in two's complement.
func wrapBigInt(r *value.Run, args value.Args, signed bool) value.Value {
	width := r.ToInteger(args.At(0))
	if width < 0 || width > value.MaxSafeInteger {
		r.ThrowRangeError("Invalid value: not (convertible to) a safe integer")
	}
	v := r.ToBigInt(args.At(1))
	bits := int(min(width, math.MaxInt32))
	if 0 < bits && bits <= 64 {
		unused := 64 - bits
		top := lowWord(v) << unused
		if signed {
			return r.BigIntOf(int64(top) >> unused)
		}
		return r.BigIntOfWords(0, uint(top>>unused))
	}
	return r.ComputeBigInt(v, r.BigIntOf(1), func(z, n, one *big.Int) {
		r.Step(n.BitLen() / 256)
		if bits > n.BitLen() && (signed || n.Sign() >= 0) {
			z.Set(n)
			return
		}
		r.CheckBigIntBits(bits)
		r.Alloc((bits + n.BitLen()) / 8)
		z.And(n, z.Sub(z.Lsh(one, uint(bits)), one))
		if signed && bits > 0 && z.BitLen() == bits {
			z.Sub(z, new(big.Int).Lsh(one, uint(bits)))
		}
	})
}

// lowWord returns a BigInt modulo 2^64.
func lowWord(v value.Value) uint64 {
	if n, ok := v.SmallBigInt(); ok {
		return uint64(n)
	}
	var word [8]byte
	value.ElementBigUint64.Store(word[:], 0, v)
	return binary.LittleEndian.Uint64(word[:])
}

func bigIntToString(r *value.Run, this value.Value, args value.Args) value.Value {
	v, radix := bigIntValueOf(r, this, nil), radixArgument(r, args.At(0))
	if n, ok := v.SmallBigInt(); ok {
		digits := strconv.AppendInt(make([]byte, 0, 64), n, radix)
		r.Step(len(digits) / 2)
		return r.NewStringBytes(digits).Value()
	}
	return r.NewString(r.FormatBigInt(v.BigInt(), radix)).Value()
}

func bigIntValueOf(r *value.Run, this value.Value, _ value.Args) value.Value {
	return thisPrimitive(r, this, value.TypeBigInt, "BigInt")
}
