package builtins

import (
	"strings"

	"github.com/codemode/codemode/interp/value"
)

// Array's methods work on any object with a length, through the specification's
// own steps. Where one has a path for dense arrays, it comes first and falls
// into those.

var arrayConstructor *value.Object

func init() {
	arrayConstructor = defineClass(class{name: "Array", length: 1, cost: scales(2),
		call: arrayCall, construct: arrayConstruct, prototype: value.ArrayPrototype},
		method("from", 1, scales(4), arrayFrom).borrowing(value.SecondArgument),
		method("fromAsync", 1, scales(10), arrayFromAsync),
		method("isArray", 1, fixed(1), arrayIsArray).withShortcut(isArray),
		method("of", 0, scales(2), arrayOf),
	)
	define("Array.prototype", value.ArrayPrototype,
		method("at", 1, fixed(2), arrayAt),
		method("concat", 1, scales(2), arrayConcat),
		method("copyWithin", 2, scales(3), arrayCopyWithin),
		method("entries", 0, fixed(2), arrayIterate(arrayEntries)),
		method("every", 1, scales(2), arrayEvery).borrowingCallback(),
		method("fill", 1, scales(3), arrayFill),
		method("filter", 1, scales(2), arrayFilter).borrowingCallback(),
		method("find", 1, scales(2), arrayFind).borrowingCallback(),
		method("findIndex", 1, scales(2), arrayFindIndex).borrowingCallback(),
		method("findLast", 1, scales(2), arrayFindLast).borrowingCallback(),
		method("findLastIndex", 1, scales(2), arrayFindLastIndex).borrowingCallback(),
		method("flat", 0, scales(2), arrayFlat),
		method("flatMap", 1, scales(2), arrayFlatMap).borrowingCallback(),
		method("forEach", 1, scales(2), arrayForEach).borrowingCallback(),
		method("includes", 1, scales(2), arrayIncludes),
		method("indexOf", 1, scales(2), arrayIndexOf),
		method("join", 1, scales(5), arrayJoin),
		method("keys", 0, fixed(2), arrayIterate(arrayKeys)),
		method("lastIndexOf", 1, scales(2), arrayLastIndexOf),
		method("map", 1, scales(2), arrayMap).borrowingCallback(),
		method("pop", 0, fixed(1), arrayPop).withShortcut(popSimple),
		method("push", 1, scales(1), arrayPush).withShortcut(pushSimple),
		method("reduce", 1, scales(2), arrayReduce).borrowingCallback(),
		method("reduceRight", 1, scales(2), arrayReduceRight).borrowingCallback(),
		method("reverse", 0, scales(2), arrayReverse),
		method("shift", 0, scales(2), arrayShift),
		method("slice", 2, scales(3), arraySlice),
		method("some", 1, scales(2), arraySome).borrowingCallback(),
		method("sort", 1, scales(4), arraySort).borrowingCallback(),
		method("splice", 2, scales(4), arraySplice),
		method("toReversed", 0, scales(2), arrayToReversed),
		method("toSorted", 1, scales(4), arrayToSorted).borrowingCallback(),
		method("toSpliced", 2, scales(4), arrayToSpliced),
		method("toString", 0, scales(2), arrayToString),
		method("unshift", 1, scales(2), arrayUnshift),
		method("values", 0, fixed(2), arrayIterate(arrayValues)),
		method("with", 2, scales(3), arrayWith),
		alias("@@iterator", "values"),
		constant("@@unscopables", arrayUnscopables()),
	)
	realm.ArrayValues = member(value.ArrayPrototype, "values")
}

func arrayUnscopables() value.Value {
	o := value.NewSharedPrototype(nil)
	for name := range strings.FieldsSeq("at copyWithin entries fill find findIndex findLast findLastIndex " +
		"flat flatMap includes keys toReversed toSorted toSpliced values") {
		o.Install(value.StaticKey(name), value.True)
	}
	return o.Value()
}

func arrayCall(r *value.Run, _ value.Value, args value.Args) value.Value {
	return arrayConstruct(r, nil, args).Value()
}

func arrayConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	shape := r.InstanceShape(r.ProtoFor(newTarget, value.ArrayPrototype))
	if len(args) == 1 && args[0].IsNumber() {
		return &newArrayOfLength(r, shape, args[0].Float()).Object
	}
	a := r.NewShapedArray(shape, len(args))
	a.Elements = append(a.Elements, args...)
	return &a.Object
}

func isArray(_ *value.Run, _, v, _ value.Value) (value.Value, bool) {
	return value.Bool(v.Array() != nil), true
}

func arrayIsArray(_ *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Bool(args.At(0).Array() != nil)
}

func arrayOf(r *value.Run, this value.Value, args value.Args) value.Value {
	result := constructArray(r, this, int64(len(args)))
	for i, v := range args {
		createElement(r, result, int64(i), v)
	}
	return withLength(r, result, int64(len(args)))
}

func arrayFrom(r *value.Run, this value.Value, args value.Args) value.Value {
	items, mapping := args.At(0), newMapping(r, args)
	if items.IsNullish() {
		r.ThrowTypeError("%s is not iterable", r.Describe(items))
	}
	if a := items.Array(); a != nil && a.Pristine() && mapping.fn == nil && !makesOwnArrays(this) {
		return copyElements(r, &a.Object, a.Len()).Value()
	}
	iterate := r.GetMethod(items, value.SymbolIterator.Key())
	if iterate.IsUndefined() {
		r.NoteIfPromise(items, value.PromiseRead)
		source, length := arrayLike(r, items)
		result := constructArray(r, this, length)
		for i := range length {
			var item value.Value
			if !source.Regular() || source.Proto() != value.ObjectPrototype { // else it is like {length: n}
				item = r.GetIndex(source, i)
			}
			createElement(r, result, i, mapping.apply(item, i))
		}
		return withLength(r, result, length)
	}
	r.Hold(iterate)
	result, length := constructEmptyArray(r, this), int64(0)
	it := r.IteratorFrom(r.Call(iterate, items))
	if mapping.fn == nil && !makesOwnArrays(this) {
		it.AppendRest(r, result.Value().Array())
		return result.Value()
	}
	it.Each(r, func(v value.Value) bool {
		createElement(r, result, length, mapping.apply(v, length))
		length++
		return true
	})
	return withLength(r, result, length)
}

// mapper reads the optional callback of Array.from and its like. It gives nil for none.
func mapper(r *value.Run, args value.Args) *value.Function {
	if args.At(1).IsUndefined() {
		return nil
	}
	return r.Callable(args[1])
}

// mapping applies a mapper while one built-in runs.
type mapping struct {
	fn       *value.Function
	callback value.Callback
}

func newMapping(r *value.Run, args value.Args) mapping {
	fn := mapper(r, args)
	return mapping{fn, r.NewCallback(fn, args.At(2))}
}

func (m *mapping) apply(v value.Value, i int64) value.Value {
	if m.fn == nil {
		return v
	}
	return m.callback.Call(v, value.Int(i))
}
