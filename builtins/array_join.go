package builtins

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

var (
	keyJoin        = value.StaticKey("join")
	arraySeparator = value.Static(",")
)

func arrayToString(r *value.Run, this value.Value, args value.Args) value.Value {
	if this.TypedArray() != nil && args.At(0).IsString() {
		r.NoteMistake("Only a Buffer's toString takes an encoding, so this gave a list of numbers. Write Buffer.from(bytes).toString(encoding).")
	}
	o := r.ToObject(this)
	join := r.Get(o, keyJoin)
	if !join.IsCallable() {
		join = value.ObjectPrototype.Installed(value.KeyToString)
	}
	return r.Call(join, o.Value())
}

func arrayJoin(r *value.Run, this value.Value, args value.Args) value.Value {
	source, length := arrayLike(r, this)
	separator := arraySeparator
	if !args.At(0).IsUndefined() {
		separator = r.ToString(args[0])
		r.Hold(separator.Value())
	}
	return joinElements(r, source, length, separator, nil)
}

// joins are the objects being joined. As in V8, one that is inside itself joins to nothing.
type joins struct{ open []*value.Object }

func (j *joins) Trace(w *value.Walker) { w.Bytes(8 * cap(j.open)) }

func (j *joins) close() {
	last := len(j.open) - 1
	j.open[last], j.open = nil, j.open[:last]
}

// joinElements joins the elements of source. Convert, if not nil, is applied to
// each one that is not null or undefined.
func joinElements(r *value.Run, source *value.Object, length int64, separator value.String, convert func(value.Value) value.Value) value.Value {
	j := value.StateOf[joins](r)
	r.Step(len(j.open) / 8)
	if length == 0 || slices.Contains(j.open, source) {
		return value.String{}.Value()
	}
	textLength, allASCII := joinedLength(r, source.Value().Array(), separator)
	if allASCII && convert == nil && simpleArray(source, length) != nil {
		return joinASCII(r, source.Value().Array(), separator.ASCII(), textLength)
	}
	j.open = append(j.open, source)
	defer j.close()

	r.CheckStringLength(value.Product(length-1, int64(separator.Len())))
	b := r.NewBuilder()
	b.Grow(textLength)
	for i := range length {
		r.Step(2)
		if i > 0 {
			b.Append(separator)
		}
		switch v := r.GetIndex(source, i); {
		case v.IsNullish():
		case convert != nil:
			b.Append(r.ToString(convert(v)))
		case v.IsNumber():
			b.Number(v.Float())
		default:
			b.Append(r.ToString(v))
		}
	}
	return b.String().Value()
}

// joinedLength is how much of a join comes from the strings that a, which may be nil, starts with.
// It also reports whether the separator and all the elements are ASCII strings.
func joinedLength(r *value.Run, a *value.Array, separator value.String) (n int, allASCII bool) {
	if a == nil {
		return 0, false
	}
	count, allASCII := 0, separator.IsASCII()
	for _, v := range a.Elements {
		if !v.IsString() {
			break
		}
		count++
		n += v.Str().Len()
		allASCII = allASCII && v.Str().IsASCII()
	}
	r.Step(count / 2)
	return n + value.Product(max(count-1, 0), separator.Len()), allASCII && count == len(a.Elements)
}

// joinASCII writes straight into a result of that length. The array is not empty.
func joinASCII(r *value.Run, a *value.Array, separator string, length int) value.Value {
	r.CheckStringLength(length)
	r.Step(len(a.Elements))
	result, out := r.NewASCII(length)
	at := copy(out, a.Elements[0].Str().ASCII())
	for _, v := range a.Elements[1:] {
		if len(separator) == 1 {
			out[at] = separator[0]
		} else if len(separator) > 1 {
			copy(out[at:], separator)
		}
		at += len(separator)
		at += copy(out[at:], v.Str().ASCII())
	}
	return result.Value()
}
