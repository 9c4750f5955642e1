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

// A BigInt of up to so many words has them in the same allocation.
const shortWords, mediumWords = 3, 11

// ComputeBigInt returns what compute makes of two BigInts in z. It must not keep its arguments.
func (r *Run) ComputeBigInt(a, b Value, compute func(z, x, y *big.Int)) Value {
	if r.bigInts == nil {
		r.bigInts = new(bigIntScratch)
	}
	z := &r.bigInts.result
	compute(z, a.bigIntIn(&r.bigInts.x), b.bigIntIn(&r.bigInts.y))
	switch words := z.Bits(); {
	case cap(words) > 4*mediumWords:
		large := *z
		*z = big.Int{}
		return r.NewBigInt(&large)
	case len(words) > mediumWords:
		return r.NewBigInt(new(big.Int).Set(z))
	case z.IsInt64():
		return r.BigIntOf(z.Int64())
	}
	result := r.newInlineBigInt(len(z.Bits()))
	result.n.Set(z)
	return result.value()
}

// newInlineBigInt returns a zero that has room beside it for up to mediumWords.
func (r *Run) newInlineBigInt(words int) *bigInt {
	if words <= shortWords {
		r.Alloc(SizeOf[inline[bigInt, [shortWords]big.Word]]())
		x := new(inline[bigInt, [shortWords]big.Word])
		x.head.n.SetBits(x.values[:0])
		return &x.head
	}
	r.Alloc(SizeOf[inline[bigInt, [mediumWords]big.Word]]())
	x := new(inline[bigInt, [mediumWords]big.Word])
	x.head.n.SetBits(x.values[:0])
	return &x.head
}

// Words returns the BigInt that v must be, if it is not negative and takes at most two words.
func (v Value) Words() (high, low uint, ok bool) {
	if n, isSmall := v.SmallBigInt(); isSmall {
		return 0, uint(n), n >= 0
	}
	switch n := &v.bigInt().n; {
	case n.Sign() < 0 || len(n.Bits()) > 2:
		return 0, 0, false
	case len(n.Bits()) == 2:
		high = uint(n.Bits()[1])
	}
	return high, uint(v.bigInt().n.Bits()[0]), true
}

// BigIntOfWords undoes Words.
func (r *Run) BigIntOfWords(high, low uint) Value {
	if high == 0 && low <= maxSmallBigInt {
		return smallBigInt(int64(low))
	}
	b := r.newInlineBigInt(2)
	b.n.SetBits(append(b.n.Bits(), big.Word(low), big.Word(high)))
	return b.value()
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
	long, short := max(aBits, bBits)/64+1, min(aBits, bBits)/64+1
	if short > 64 { // from there on Go's method is better than quadratic
		short = int(8 * math.Sqrt(float64(short)))
	}
	r.Step(4 + Product(long, short)/4)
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
