package value

import (
	"math"
	"math/big"
	"strconv"
)

// MaxBigIntBits bounds a BigInt, since one operation on it cannot be interrupted.
const MaxBigIntBits = 1 << 20

// bigInt is a BigInt that is not small.
type bigInt struct {
	n    big.Int
	mark Mark
}

func (b *bigInt) size() int { return SizeOf[bigInt]() + 8*cap(b.n.Bits()) }

// BigInt returns the BigInt that v must be. The caller must not change it.
func (v Value) BigInt() *big.Int {
	if n, ok := v.SmallBigInt(); ok {
		return big.NewInt(n)
	}
	return &v.bigInt().n
}

// BigIntOf returns n as a BigInt.
func (r *Run) BigIntOf(n int64) Value {
	return inlineValue(func() Value {
		if isSmall(n) {
			return smallBigInt(n)
		}
		return r.NewBigInt(big.NewInt(n))
	})
}

func isSmall(n int64) bool { return -maxSmallBigInt <= n && n <= maxSmallBigInt }

// NewBigInt takes n, which must not change afterward.
func (r *Run) NewBigInt(n *big.Int) Value {
	if n.IsInt64() && isSmall(n.Int64()) {
		return smallBigInt(n.Int64())
	}
	r.CheckBigIntBits(n.BitLen())
	b := &bigInt{n: *n}
	r.Alloc(b.size())
	return b.value()
}

// bigIntScratch is reused by each operation, so that one on short BigInts makes one allocation.
type bigIntScratch struct{ result, x, y big.Int }

// shortBigInt has its words beside it.
type shortBigInt = inline[bigInt, [3]big.Word]

// ComputeBigInt returns what compute makes of two BigInts in z. It must not keep its arguments.
func (r *Run) ComputeBigInt(a, b Value, compute func(z, x, y *big.Int)) Value {
	if r.bigInts == nil {
		r.bigInts = new(bigIntScratch)
	}
	z := &r.bigInts.result
	compute(z, a.bigIntIn(&r.bigInts.x), b.bigIntIn(&r.bigInts.y))
	var short *shortBigInt
	switch {
	case cap(z.Bits()) > 4*len(short.values):
		large := *z
		*z = big.Int{}
		return r.NewBigInt(&large)
	case len(z.Bits()) > len(short.values):
		return r.NewBigInt(new(big.Int).Set(z))
	case z.IsInt64():
		return r.BigIntOf(z.Int64())
	}
	r.Alloc(SizeOf[shortBigInt]())
	short = new(shortBigInt)
	short.head.n.SetBits(short.values[:0]).Set(z)
	return short.head.value()
}

func (v Value) bigIntIn(scratch *big.Int) *big.Int {
	if n, ok := v.SmallBigInt(); ok {
		return scratch.SetInt64(n)
	}
	return &v.bigInt().n
}

// CheckBigIntBits throws if no BigInt can be that large.
func (r *Run) CheckBigIntBits(bits int) {
	if bits > MaxBigIntBits {
		r.ThrowRangeError("Maximum BigInt size exceeded")
	}
}

// PayProduct pays for multiplying or dividing numbers of the given sizes in bits.
func (r *Run) PayProduct(aBits, bBits int) {
	long, short := float64(max(aBits, bBits)/64+1), float64(min(aBits, bBits)/64+1)
	r.Step(4 + int(long*min(short, 8*math.Sqrt(short))/4))
}

// CompareBigInts orders a and b, giving -1, 0 or 1.
func (r *Run) CompareBigInts(a, b *big.Int) int {
	r.Step(1 + a.BitLen()/512)
	return a.Cmp(b)
}

// FormatBigInt writes n in the given base.
func (r *Run) FormatBigInt(n *big.Int, base int) string {
	if n.IsInt64() {
		r.Step(3)
		return strconv.FormatInt(n.Int64(), base)
	}
	r.Step(10 + n.BitLen()/4)
	r.PayProduct(n.BitLen(), n.BitLen())
	return n.Text(base)
}

// ParseBigInt is JavaScript's StringToBigInt.
func (r *Run) ParseBigInt(s String) (*big.Int, bool) {
	text := r.UTF8(s.View(r.TrimBounds(s, true, true)))
	base, digits := radixOf(text), text
	switch {
	case text == "":
		return new(big.Int), true
	case base != 10:
		text, digits = text[2:], text[2:]
	case text[0] == '+' || text[0] == '-':
		digits = text[1:]
	}
	r.Step(10 + len(text))
	if digits == "" || DigitPrefix(digits, base) != len(digits) {
		return nil, false
	}
	r.CheckBigIntBits(len(digits))
	r.Step(Product(len(digits)/16, len(digits)/128))
	return new(big.Int).SetString(text, base)
}

// ToBigInt is the specification's ToBigInt, which refuses a Number.
func (r *Run) ToBigInt(v Value) Value {
	v = r.ToPrimitive(v, HintNumber)
	switch v.Type() {
	case TypeBigInt:
		return v
	case TypeBoolean:
		return r.NewBigInt(big.NewInt(int64(r.ToNumber(v))))
	case TypeString:
		n, ok := r.ParseBigInt(v.Str())
		if !ok {
			r.ThrowSyntaxError("Cannot convert %s to a BigInt", Shorten(v.Str()))
		}
		return r.NewBigInt(n)
	}
	r.ThrowTypeError("Cannot convert %s to a BigInt", r.Describe(v))
	return Undefined
}

// ThrowBigIntMix throws the TypeError for a BigInt where a Number is needed.
func (r *Run) ThrowBigIntMix(message string) {
	r.Throw(r.Errorf(TypeErrorPrototype, "%s", message).
		Hint("Convert one side with Number(x) or BigInt(x). Integers beyond 2^53 come from tools and from JSON.parse as BigInt; String(x) keeps them exact.").Value())
}
