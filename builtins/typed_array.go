package builtins

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

// The typed arrays share one prototype and one parent class, which has no global name.
// This file makes them; typed_array_methods.go has what they do.

var (
	typedArrayLibrary     library
	typedArrayConstructor *value.Object
	typedArrayClasses     [value.ElementTypes]typedArrayClass
)

type typedArrayClass struct {
	name                   value.String
	constructor, prototype *value.Object
}

func init() {
	names := []string{"ArrayBuffer", "DataView"}
	for e := range value.ElementTypes {
		names = append(names, e.String()+"Array")
	}
	typedArrayLibrary.declare(defineTypedArrays, names...)
	realm.LoadTypedArrays = typedArrayLibrary.load
}

func defineTypedArrays() {
	defineArrayBuffer()
	defineDataView()
	typedArrayConstructor = newClass(class{name: "TypedArray", cost: fixed(1), construct: illegalConstructor, prototype: value.TypedArrayPrototype},
		method("from", 1, scales(4), typedArrayFrom),
		method("of", 0, scales(4), typedArrayOf),
	)
	defineTypedArrayMethods()
	for e := range value.ElementTypes {
		name, prototype := e.String()+"Array", value.BytesPrototype
		if e != value.ElementUint8 {
			prototype = value.NewSharedPrototype(value.TypedArrayPrototype)
		}
		size := constant("BYTES_PER_ELEMENT", value.Int(e.Size()))
		constructor := typedArrayLibrary.defineClass(
			class{name: name, length: 3, cost: scales(3), construct: typedArrayConstruct(e), prototype: prototype, parent: typedArrayConstructor}, size)
		define(name+".prototype", prototype, size)
		typedArrayClasses[e] = typedArrayClass{value.Static(name), constructor, prototype}
	}
	defineBytesAsText()
}

func thisTypedArray(r *value.Run, this value.Value) *value.TypedArray {
	t := this.TypedArray()
	if t == nil {
		throwReceiver(r, this, "TypedArray")
	}
	return t
}

// newTypedArray returns an array of zeros, which is held.
func newTypedArray(r *value.Run, proto *value.Object, e value.ElementType, length int64) *value.TypedArray {
	if length > value.MaxArrayLength/int64(e.Size()) {
		r.ThrowRangeError("Invalid typed array length: %d", length)
	}
	t := r.NewTypedArray(proto, e, r.NewBlock(int(length)*e.Size()), 0, int(length))
	r.Hold(t.Value())
	return t
}

// copyBytes returns a Uint8Array of a copy of data.
func copyBytes(r *value.Run, data []byte) value.Value {
	return viewBytes(r, copyBlock(r, data), 0, len(data))
}

func typedArrayConstruct(e value.ElementType) value.NativeConstructor {
	return func(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
		source := args.At(0)
		if !source.IsObject() {
			length := toIndex(r, source, "typed array length")
			return &newTypedArray(r, r.ProtoFor(newTarget, typedArrayClasses[e].prototype), e, length).Object
		}
		proto := r.ProtoFor(newTarget, typedArrayClasses[e].prototype)
		r.Hold(proto.Value())
		if b, ok := value.DataOf[*arrayBuffer](source); ok {
			offset, length := viewRange(r, b.block, int64(e.Size()), args.From(1))
			return &r.NewTypedArray(proto, e, b.block, offset, length).Object
		}
		if source.TypedArray() == nil && !isListOfPrimitives(r, source) {
			source = listOf(r, source)
		}
		list, length := arrayLike(r, source)
		t := newTypedArray(r, proto, e, length)
		storeElements(r, t, 0, list, length)
		return &t.Object
	}
}

// isListOfPrimitives reports whether no script code can run while the items of v are converted.
func isListOfPrimitives(r *value.Run, v value.Value) bool {
	if a := v.Array(); a != nil && a.Pristine() {
		r.Step(len(a.Elements) / elementsPerStep)
		return !slices.ContainsFunc(a.Elements, value.Value.IsObject)
	}
	t := v.TypedArray()
	return t != nil && t.Pristine()
}

// listOf returns the items of an iterable, or else an array-like itself. It holds the result.
func listOf(r *value.Run, source value.Value) value.Value {
	iterate := r.GetMethod(source, value.SymbolIterator.Key())
	if iterate.IsUndefined() {
		r.NoteIfPromise(source, value.PromiseRead)
		return source
	}
	items := r.NewArray(0)
	r.Hold(items.Value())
	it := r.IteratorFrom(r.Call(iterate, source))
	it.AppendRest(r, items)
	return items.Value()
}

// storeElements puts the first count elements of an array-like into t, from an index on.
func storeElements(r *value.Run, t *value.TypedArray, at int, list *value.Object, count int64) {
	source := list.Value().TypedArray()
	if source != nil && source.Type.IsBigInt() != t.Type.IsBigInt() {
		r.ThrowBigIntMix("Cannot mix BigInt and other types, use explicit conversions")
	}
	if source != nil && source.Type == t.Type {
		r.Step(len(source.Data) / value.BytesPerStep)
		copy(t.Data[at*t.Type.Size():], source.Data)
		return
	}
	if source != nil && source.Block == t.Block {
		list = &copyTypedArray(r, source).Object
	}
	for i := range count {
		r.Step(1)
		if v, _ := list.Value().Element(i); v.IsNumber() && !t.Type.IsBigInt() {
			t.Type.Store(t.Data, at+int(i), v)
		} else {
			t.SetAt(r, at+int(i), r.GetIndex(list, i))
		}
	}
}

// copyTypedArray returns a held copy of t, of the built-in class.
func copyTypedArray(r *value.Run, t *value.TypedArray) *value.TypedArray {
	duplicate := newTypedArray(r, typedArrayClasses[t.Type].prototype, t.Type, int64(t.Len()))
	copy(duplicate.Data, t.Data)
	return duplicate
}

// constructTypedArray returns `new constructor(...args)`, which is held. One argument is a length.
func constructTypedArray(r *value.Run, constructor value.Value, args ...value.Value) *value.TypedArray {
	t := thisTypedArray(r, r.Construct(constructor, nil, args...).Value())
	if len(args) == 1 && float64(t.Len()) < args[0].Float() {
		r.ThrowTypeError("Derived TypedArray constructor created an array which was too small")
	}
	r.Hold(t.Value())
	return t
}

// constructDerived is constructTypedArray with the class of t, for the result of one of its methods.
func constructDerived(r *value.Run, t *value.TypedArray, args ...value.Value) *value.TypedArray {
	constructor := subclassOf(r, &t.Object, typedArrayConstructor)
	if constructor == nil {
		constructor = typedArrayClasses[t.Type].constructor
	}
	derived := constructTypedArray(r, constructor.Value(), args...)
	if derived.Type.IsBigInt() != t.Type.IsBigInt() {
		r.ThrowTypeError("Content type mismatch")
	}
	return derived
}

// deriveTypedArray returns a held array of the class of t, with at least length elements.
func deriveTypedArray(r *value.Run, t *value.TypedArray, length int) *value.TypedArray {
	if t.Pristine() {
		return newTypedArray(r, t.Proto(), t.Type, int64(length))
	}
	return constructDerived(r, t, value.Int(length))
}

func requireConstructor(r *value.Run, v value.Value) {
	if !v.IsConstructor() {
		r.ThrowTypeError("%s is not a constructor", r.Describe(v))
	}
}

func typedArrayFrom(r *value.Run, this value.Value, args value.Args) value.Value {
	requireConstructor(r, this)
	source, mapping := args.At(0), newMapping(r, args)
	direct := mapping.fn == nil && this.Object().Shared() && isListOfPrimitives(r, source)
	if !direct {
		source = listOf(r, source)
	}
	list, length := arrayLike(r, source)
	t := constructTypedArray(r, this, value.Int(length))
	if direct && length > 0 {
		storeElements(r, t, 0, list, length)
		return t.Value()
	}
	for i := range length {
		r.Step(1)
		t.SetAt(r, int(i), mapping.apply(r.GetIndex(list, i), i))
	}
	return t.Value()
}

func typedArrayOf(r *value.Run, this value.Value, args value.Args) value.Value {
	requireConstructor(r, this)
	t := constructTypedArray(r, this, value.Int(len(args)))
	r.Step(len(args))
	for i, v := range args {
		t.SetAt(r, i, v)
	}
	return t.Value()
}
