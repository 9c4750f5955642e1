package value

import "math"

// MaxArrayLength is one more than the highest array index.
const MaxArrayLength = math.MaxUint32

// Key is a property key with its hash: an array index, any other string, or a
// symbol. Keys are compared by content, so there is no intern table to grow.
type Key struct {
	name Value
	hash uint32
}

// StaticKey returns the key of a name that is no array index, for all runs to share.
func StaticKey(name string) Key {
	s := Static(name)
	return Key{s.Value(), s.hash()}
}

// Keys that the language itself looks up.
var (
	KeyCause       = StaticKey("cause")
	KeyConstructor = StaticKey("constructor")
	KeyDone        = StaticKey("done")
	KeyLength      = StaticKey("length")
	KeyMessage     = StaticKey("message")
	KeyName        = StaticKey("name")
	KeyNext        = StaticKey("next")
	KeyPrototype   = StaticKey("prototype")
	KeyReturn      = StaticKey("return")
	KeyThen        = StaticKey("then")
	KeyThrow       = StaticKey("throw")
	KeyToString    = StaticKey("toString")
	KeyValue       = StaticKey("value")
	KeyValueOf     = StaticKey("valueOf")
)

func indexKey(i uint32) Key { return Key{Int(i), hashBits(uint64(i))} }

// IndexKey returns the key of any integer.
func (r *Run) IndexKey(i int64) Key {
	if uint64(i) < MaxArrayLength {
		return indexKey(uint32(i))
	}
	return r.StringKey(r.NumberString(float64(i)))
}

// NewKey returns the key of UTF-8 text.
func (r *Run) NewKey(name string) Key { return r.StringKey(r.NewString(name)) }

// StringKey returns the key of s.
func (r *Run) StringKey(s String) Key {
	if s.Len() > 0 && s.At(0)-'0' <= 9 {
		if i, ok := parseIndex(s); ok {
			return indexKey(i)
		}
	}
	return Key{s.Value(), r.hashString(s)}
}

func parseIndex(s String) (uint32, bool) {
	if s.Len() > 10 || s.Len() > 1 && s.At(0) == '0' {
		return 0, false
	}
	var n uint64
	for i := range s.Len() {
		digit := s.At(i) - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	return uint32(n), n < MaxArrayLength
}

// ToKey is JavaScript's ToPropertyKey.
func (r *Run) ToKey(v Value) Key {
	switch {
	case v.IsString():
		return r.StringKey(v.Str())
	case v.IsNumber():
		if i := v.Whole(); i >= 0 {
			return r.IndexKey(i)
		}
	case v.IsSymbol():
		return v.Symbol().Key()
	case v.IsObject():
		return r.ToKey(r.ToPrimitive(v, HintString))
	}
	return r.StringKey(r.ToString(v))
}

// Index returns the array index that k is, if it is one.
func (k Key) Index() (uint32, bool) { return uint32(k.name.Int()), k.name.IsInt() }

// IsSymbol reports whether k is a symbol.
func (k Key) IsSymbol() bool { return k.name.IsSymbol() }

// Raw returns k as a Number, a string or a symbol, which ToKey turns back.
func (k Key) Raw() Value { return k.name }

// KeyValue returns k as a script sees it: a string or a symbol.
func (r *Run) KeyValue(k Key) Value {
	if k.name.IsNumber() {
		return r.NumberString(k.name.Float()).Value()
	}
	return k.name
}

// SameKey reports whether a and b name the same property.
func (r *Run) SameKey(a, b Key) bool { return a.hash == b.hash && sameName(a.name, b.name) }

// compareSteps is the price of looking up a long key that was not made for the purpose.
func (k Key) compareSteps() int {
	if !k.name.IsString() {
		return 0
	}
	return k.name.Str().Len() / 16
}

// sameName compares two keys of equal hash. Making a key has paid for this.
func sameName(a, b Value) bool {
	return inlineTest(func() bool { return a == b || equalKeys(a, b) })
}

func sameText(a, b String) bool {
	return inlineTest(func() bool {
		switch {
		case a.IsASCII() && b.IsASCII():
			return a.ASCII() == b.ASCII()
		case a.IsASCII():
			return b.Is(a.ASCII())
		case b.IsASCII():
			return a.Is(b.ASCII())
		}
		return string(a.bytes()) == string(b.bytes())
	})
}

func (k Key) is(static Key) bool {
	return k.hash == static.hash && sameName(k.name, static.name)
}
