package builtins

import (
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/interp/value"
)

var stringIteratorPrototype = value.NewSharedPrototype(value.IteratorPrototype)

func init() {
	defineClass(class{name: "String", length: 1, cost: fixed(1),
		call: stringCall, shortcut: primitiveToString, construct: stringConstruct, prototype: value.StringPrototype},
		method("fromCharCode", 1, scales(2), stringFromCharCode),
		method("fromCodePoint", 1, scales(2), stringFromCodePoint),
		method("raw", 1, scales(4), stringRaw),
	)
	define("String.prototype", value.StringPrototype,
		method("toString", 0, fixed(1), stringValueOf),
		method("valueOf", 0, fixed(1), stringValueOf),
		method("at", 1, fixed(2), stringAt),
		method("charAt", 1, fixed(2), stringCharAt).withShortcut(charWithin),
		method("charCodeAt", 1, fixed(2), stringCharCodeAt).withShortcut(unitWithin),
		method("codePointAt", 1, fixed(2), stringCodePointAt),
		method("slice", 2, scales(3), stringSlice).withShortcut(sliceWithin),
		method("substring", 2, scales(3), stringSubstring).withShortcut(sliceWithin),
		method("substr", 2, scales(3), stringSubstr),
		method("concat", 1, scales(2), stringConcat),
		method("repeat", 1, scales(3), stringRepeat),
		method("padStart", 1, scales(4), stringPad(true)),
		method("padEnd", 1, scales(4), stringPad(false)),
		method("trim", 0, scales(2), stringTrim(true, true)),
		method("trimStart", 0, scales(2), stringTrim(true, false)),
		method("trimEnd", 0, scales(2), stringTrim(false, true)),
		alias("trimLeft", "trimStart"),
		alias("trimRight", "trimEnd"),
		method("@@iterator", 0, fixed(2), stringIterate),
	)
	define("String Iterator", stringIteratorPrototype,
		iteratorNext(fixed(1), stringIteratorStep),
		toStringTag("String Iterator"),
	)
}

// thisString converts the receiver of a String method.
func thisString(r *value.Run, this value.Value) value.String {
	if this.IsString() {
		return this.Str()
	}
	checkCoercible(r, this)
	return heldString(r, this)
}

func checkCoercible(r *value.Run, this value.Value) {
	if this.IsNullish() {
		r.ThrowTypeError("String.prototype.%s called on null or undefined", r.Callee().Code.Name.ASCII())
	}
}

// clampedIndex reads a position as substring does.
func clampedIndex(r *value.Run, v value.Value, length, fallback int) int {
	if v.IsUndefined() {
		return fallback
	}
	return int(min(r.ToLength(v), int64(length)))
}

func primitiveToString(r *value.Run, _, v, _ value.Value) (value.Value, bool) {
	if v.IsNumber() {
		return r.ToString(v).Value(), true
	}
	return v, v.IsString()
}

func stringCall(r *value.Run, _ value.Value, args value.Args) value.Value {
	switch {
	case len(args) == 0:
		return value.String{}.Value()
	case args[0].IsSymbol():
		return r.CallMethod(args[0], value.KeyToString)
	}
	return r.ToString(args[0]).Value()
}

func stringConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	var s value.String
	if len(args) > 0 {
		s = heldString(r, args[0])
	}
	return &r.NewWrapper(r.ProtoFor(newTarget, value.StringPrototype), s.Value()).Object
}

func stringFromCharCode(r *value.Run, _ value.Value, args value.Args) value.Value {
	if len(args) == 1 {
		return r.Char(uint16(value.Int32(r.ToNumber(args[0])))).Value()
	}
	r.Step(len(args))
	text := r.NewBuilder()
	for _, arg := range args {
		if c := arg.Whole(); 0 <= c && c < utf8.RuneSelf {
			text.Byte(byte(c))
		} else {
			text.Unit(uint16(value.Int32(r.ToNumber(arg))))
		}
	}
	return text.String().Value()
}

func stringFromCodePoint(r *value.Run, _ value.Value, args value.Args) value.Value {
	r.Step(len(args))
	text := r.NewBuilder()
	for _, arg := range args {
		c := r.ToNumber(arg)
		if c != math.Trunc(c) || c < 0 || c > unicode.MaxRune {
			r.ThrowRangeError("Invalid code point %s", r.Describe(value.Number(c)))
		}
		text.Rune(rune(c))
	}
	return text.String().Value()
}

var keyRaw = value.StaticKey("raw")

func stringRaw(r *value.Run, _ value.Value, args value.Args) value.Value {
	chunks, count := arrayLike(r, r.Get(r.ToObject(args.At(0)), keyRaw))
	r.Hold(chunks.Value())
	text := r.NewBuilder()
	for i := range count {
		r.Step(2)
		text.Append(r.ToString(r.GetIndex(chunks, i)))
		if i+1 < count && i+1 < int64(len(args)) {
			text.Append(r.ToString(args[i+1]))
		}
	}
	return text.String().Value()
}

func stringValueOf(r *value.Run, this value.Value, _ value.Args) value.Value {
	return thisPrimitive(r, this, value.TypeString, "String")
}

// stringPosition reads the receiver and the index of a method such as charAt.
func stringPosition(r *value.Run, this value.Value, args value.Args) (s value.String, i int, ok bool) {
	s = thisString(r, this)
	at := r.ToInteger(args.At(0))
	return s, int(at), at >= 0 && at < float64(s.Len())
}

func stringAt(r *value.Run, this value.Value, args value.Args) value.Value {
	s := thisString(r, this)
	at := r.ToInteger(args.At(0))
	if at < 0 {
		at += float64(s.Len())
	}
	if at < 0 || at >= float64(s.Len()) {
		return value.Undefined
	}
	return r.Char(s.At(int(at))).Value()
}

func charWithin(r *value.Run, this, at, _ value.Value) (value.Value, bool) {
	if s, i := this.Str(), at.Whole(); this.IsString() && uint64(i) < uint64(s.Len()) {
		return r.Char(s.At(int(i))).Value(), true
	}
	return value.Undefined, false
}

func unitWithin(_ *value.Run, this, at, _ value.Value) (value.Value, bool) {
	if s, i := this.Str(), at.Whole(); this.IsString() && uint64(i) < uint64(s.Len()) {
		return value.Int(int(s.At(int(i)))), true
	}
	return value.Undefined, false
}

func stringCharAt(r *value.Run, this value.Value, args value.Args) value.Value {
	if s, i, ok := stringPosition(r, this, args); ok {
		return r.Char(s.At(i)).Value()
	}
	return value.String{}.Value()
}

func stringCharCodeAt(r *value.Run, this value.Value, args value.Args) value.Value {
	if s, i, ok := stringPosition(r, this, args); ok {
		return value.Int(int(s.At(i)))
	}
	return value.NaN
}

func stringCodePointAt(r *value.Run, this value.Value, args value.Args) value.Value {
	if s, i, ok := stringPosition(r, this, args); ok {
		c, _ := s.CodePointAt(i)
		return value.Int(c)
	}
	return value.Undefined
}

func sliceWithin(r *value.Run, this, start, end value.Value) (value.Value, bool) {
	if end.IsUndefined() {
		end = value.Int(this.Str().Len())
	}
	if s, from, to := this.Str(), start.Whole(), end.Whole(); this.IsString() && 0 <= from && from <= to && to <= int64(s.Len()) {
		return r.Substring(s, int(from), int(to)).Value(), true
	}
	return value.Undefined, false
}

func stringSlice(r *value.Run, this value.Value, args value.Args) value.Value {
	s := thisString(r, this)
	length := int64(s.Len())
	from := r.RelativeIndex(args.At(0), length, 0)
	return r.Substring(s, int(from), int(max(from, r.RelativeIndex(args.At(1), length, length)))).Value()
}

func stringSubstring(r *value.Run, this value.Value, args value.Args) value.Value {
	s := thisString(r, this)
	from, to := clampedIndex(r, args.At(0), s.Len(), 0), clampedIndex(r, args.At(1), s.Len(), s.Len())
	return r.Substring(s, min(from, to), max(from, to)).Value()
}

func stringSubstr(r *value.Run, this value.Value, args value.Args) value.Value {
	s := thisString(r, this)
	from := int(r.RelativeIndex(args.At(0), int64(s.Len()), 0))
	return r.Substring(s, from, from+clampedIndex(r, args.At(1), s.Len()-from, s.Len()-from)).Value()
}

func stringConcat(r *value.Run, this value.Value, args value.Args) value.Value {
	s := thisString(r, this)
	held := r.Hold(s.Value())
	r.Step(2 * len(args))
	for _, arg := range args {
		s = r.Concat(s, r.ToString(arg))
		r.Rehold(held, s.Value())
	}
	return s.Value()
}

func stringRepeat(r *value.Run, this value.Value, args value.Args) value.Value {
	s := thisString(r, this)
	count := r.ToInteger(args.At(0))
	if count < 0 || math.IsInf(count, 1) {
		r.ThrowRangeError("Invalid count value: %s", r.Describe(args.At(0)))
	}
	return r.Cycle(s, int(min(count*float64(s.Len()), value.MaxStringLength+1))).Value()
}

//go:noinline
func stringPad(atStart bool) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		s := thisString(r, this)
		missing := int(r.ToLength(args.At(0))) - s.Len()
		if missing <= 0 {
			return s.Value()
		}
		filler := r.Char(' ')
		if !args.At(1).IsUndefined() {
			filler = r.ToString(args[1])
		}
		if filler.Len() == 0 {
			return s.Value()
		}
		if filler.Len() == 1 && filler.IsASCII() && s.IsASCII() {
			return padASCII(r, s.ASCII(), filler.ASCII()[0], missing, atStart)
		}
		if atStart {
			return r.Concat(r.Cycle(filler, missing), s).Value()
		}
		return r.Concat(s, r.Cycle(filler, missing)).Value()
	}
}

func padASCII(r *value.Run, text string, filler byte, missing int, atStart bool) value.Value {
	padded, out := r.NewASCII(missing + len(text))
	if atStart {
		copy(out[missing:], text)
	} else {
		out = out[copy(out, text):]
	}
	if missing > 32 {
		repeatBytes(r, out[:missing], []byte{filler})
		return padded.Value()
	}
	for i := range out[:missing] {
		out[i] = filler
	}
	return padded.Value()
}

//go:noinline
func stringTrim(start, end bool) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		s := thisString(r, this)
		from, to := r.TrimBounds(s, start, end)
		return r.Substring(s, from, to).Value()
	}
}

type stringIterator struct {
	text value.String
	next int
}

func (it *stringIterator) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[stringIterator]())
	w.Value(it.text.Value())
}

func stringIterate(r *value.Run, this value.Value, _ value.Args) value.Value {
	o, _ := value.NewOpaque(r, stringIteratorPrototype.InstanceShape(), stringIterator{text: thisString(r, this)})
	return o.Value()
}

func stringIteratorStep(r *value.Run, this value.Value) (value.Value, bool) {
	it := receiver[*stringIterator](r, this, "String Iterator")
	if it.next >= it.text.Len() {
		return value.Undefined, false
	}
	character := r.CharacterAt(it.text, it.next)
	it.next += character.Len()
	return character.Value(), true
}
