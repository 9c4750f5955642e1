package builtins

import "github.com/codemode/codemode/interp/value"

var (
	arrayIteratorPrototype = value.NewSharedPrototype(value.IteratorPrototype)
	arrayIteratorNext      value.Value
)

func init() {
	define("Array Iterator", arrayIteratorPrototype,
		iteratorNext(fixed(1), arrayIteratorStep),
		toStringTag("Array Iterator"),
	)
	arrayIteratorNext = member(arrayIteratorPrototype, "next")
}

// arrayIteration says what an array iterator gives.
type arrayIteration uint8

const (
	arrayKeys arrayIteration = iota
	arrayValues
	arrayEntries
)

// item returns the part of an entry that is wanted.
func (gives arrayIteration) item(r *value.Run, key, v value.Value) value.Value {
	switch gives {
	case arrayKeys:
		return key
	case arrayValues:
		return v
	}
	return r.NewPair(key, v)
}

type arrayIterator struct {
	source *value.Object // nil once it is done
	next   int64
	gives  arrayIteration
}

func (it *arrayIterator) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[arrayIterator]())
	w.Object(it.source)
}

func arrayIterate(gives arrayIteration) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		o, _ := value.NewOpaque(r, arrayIteratorPrototype.InstanceShape(), arrayIterator{source: r.ToObject(this), gives: gives})
		return o.Value()
	}
}

func arrayIteratorStep(r *value.Run, this value.Value) (value.Value, bool) {
	it := receiver[*arrayIterator](r, this, "Array Iterator")
	index, v, ok := it.NextEntry(r)
	if !ok {
		return value.Undefined, false
	}
	return it.gives.item(r, index, v), true
}

func (it *arrayIterator) GivesEntries(next value.Value) bool {
	return it.gives == arrayEntries && next == arrayIteratorNext
}

// NextEntry returns the next index, and its element unless only keys are wanted.
func (it *arrayIterator) NextEntry(r *value.Run) (index, v value.Value, ok bool) {
	source, i := it.source, it.next
	if source == nil || i >= r.LengthOf(source) {
		it.source = nil
		return index, v, false
	}
	it.next = i + 1
	if it.gives != arrayKeys {
		v = r.GetIndex(source, i)
	}
	return value.Int(i), v, true
}

// AppendRest serves a spread of the keys, values or entries of a dense or a typed array.
func (it *arrayIterator) AppendRest(r *value.Run, a *value.Array, next value.Value) {
	if it.source == nil || next != arrayIteratorNext {
		return
	}
	dense, typed := it.source.Value().Array(), it.source.Value().TypedArray()
	if (dense == nil || !dense.Simple()) && (typed == nil || !typed.Pristine()) {
		return
	}
	r.Reserve(a, int(max(r.LengthOf(it.source)-it.next, 0)))
	for index, v, ok := it.NextEntry(r); ok; index, v, ok = it.NextEntry(r) {
		r.Step(1)
		r.Append(a, it.gives.item(r, index, v))
	}
}
