package builtins

import "github.com/codemode/codemode/interp/value"

var arrayIteratorPrototype = value.NewSharedPrototype(value.IteratorPrototype)

func init() {
	define("Array Iterator", arrayIteratorPrototype,
		iteratorNext(fixed(1), arrayIteratorStep),
		toStringTag("Array Iterator"),
	)
}

// arrayIteration says what an array iterator gives.
type arrayIteration uint8

const (
	arrayKeys arrayIteration = iota
	arrayValues
	arrayEntries
)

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
	source, i := it.source, it.next
	if source == nil || i >= r.LengthOf(source) {
		it.source = nil
		return value.Undefined, false
	}
	it.next = i + 1
	switch it.gives {
	case arrayKeys:
		return value.Int(i), true
	case arrayValues:
		return r.GetIndex(source, i), true
	}
	return r.NewArrayOf(value.Int(i), r.GetIndex(source, i)).Value(), true
}
