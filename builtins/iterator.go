package builtins

import "github.com/codemode/codemode/interp/value"

var (
	iteratorConstructor      *value.Object
	iteratorWrapperPrototype = value.NewSharedPrototype(value.IteratorPrototype)
)

func init() {
	define("Iterator.prototype", value.IteratorPrototype,
		overridable("constructor", func() value.Value { return iteratorConstructor.Value() }),
		overridable("@@toStringTag", value.Static("Iterator").Value),
	)
	iteratorConstructor = defineClass(class{name: "Iterator", cost: fixed(3), construct: iteratorConstruct, prototype: value.IteratorPrototype, linked: true},
		method("from", 1, fixed(6), iteratorFrom),
		method("concat", 0, scales(6), iteratorConcat),
	)
	define("Iterator.prototype", value.IteratorPrototype,
		method("@@iterator", 0, fixed(1), returnThis),
		method("toArray", 0, scales(4), iteratorToArray),
		method("reduce", 1, scales(4), iteratorReduce),
		method("forEach", 1, scales(4), iteratorForEach),
		method("some", 1, scales(4), iteratorSome),
		method("every", 1, scales(4), iteratorEvery),
		method("find", 1, scales(4), iteratorFind),
	)
	define("Iterator Wrapper", iteratorWrapperPrototype,
		method("next", 0, fixed(2), iteratorWrapperNext),
		method("return", 0, fixed(2), iteratorWrapperReturn),
	)
}

// overridable is an accessor of Iterator.prototype whose setter gives an heir a property of its own.
func overridable(name string, get func() value.Value) row {
	key, _ := rowKey(name)
	read := func(*value.Run, value.Value, value.Args) value.Value { return get() }
	return accessor(name, fixed(2), read, func(r *value.Run, this value.Value, args value.Args) value.Value {
		o := objectReceiver(r, this, "Iterator")
		if o == value.IteratorPrototype {
			r.ThrowTypeError("Cannot assign to read only property '%s' of Iterator.prototype", r.KeyText(key))
		}
		if _, own := r.GetOwn(o, key); own {
			r.Set(o, key, args.At(0))
		} else {
			r.CreateData(o, key, args.At(0))
		}
		return value.Undefined
	})
}

func iteratorConstruct(r *value.Run, newTarget *value.Object, _ value.Args) *value.Object {
	if newTarget == iteratorConstructor {
		r.ThrowTypeError("Abstract class Iterator not directly constructable")
	}
	return r.NewObjectWithProto(r.ProtoFor(newTarget, value.IteratorPrototype))
}

// flattenable starts iterating v, which is an iterable or itself an iterator.
func flattenable(r *value.Run, v value.Value, allowString bool) value.Iterator {
	if !v.IsObject() && !(allowString && v.IsString()) {
		r.ThrowTypeError("%s is not an iterable object", r.Describe(v))
	}
	if method := r.GetMethod(v, value.SymbolIterator.Key()); !method.IsUndefined() {
		v = r.Call(method, v)
	}
	return r.IteratorFrom(v)
}

// iteratorWrapper gives the helpers to an iterator that does not inherit them.
type iteratorWrapper struct{ inner value.Iterator }

func (x *iteratorWrapper) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[iteratorWrapper]())
	w.Values(x.inner[:])
}

func iteratorFrom(r *value.Run, _ value.Value, args value.Args) value.Value {
	it := flattenable(r, args.At(0), true)
	if r.Inherits(it.Source().Object(), value.IteratorPrototype) {
		return it.Source()
	}
	o, _ := value.NewOpaque(r, iteratorWrapperPrototype.InstanceShape(), iteratorWrapper{it})
	return o.Value()
}

func iteratorWrapperNext(r *value.Run, this value.Value, _ value.Args) value.Value {
	it := receiver[*iteratorWrapper](r, this, "Iterator").inner
	return r.Call(it.NextMethod(), it.Source())
}

func iteratorWrapperReturn(r *value.Run, this value.Value, _ value.Args) value.Value {
	source := receiver[*iteratorWrapper](r, this, "Iterator").inner.Source()
	if method := r.GetMethod(source, value.KeyReturn); !method.IsUndefined() {
		return r.Call(method, source)
	}
	return r.IteratorResult(value.Undefined, true)
}

// checkedIterator starts iterating the receiver of a helper. If check throws for
// the helper's argument, it closes the receiver instead.
func checkedIterator(r *value.Run, this value.Value, check func()) value.Iterator {
	objectReceiver(r, this, "Iterator")
	unread := value.Iterator{this}
	unread.Guard(r, check)
	return r.IteratorFrom(this)
}

// iteratorSearch calls back with each item until the answer is as wanted, and returns that item.
func iteratorSearch(r *value.Run, this, callback value.Value, wanted func(answer value.Value) bool) (item value.Value, found bool) {
	it, index := checkedIterator(r, this, func() { r.Callable(callback) }), -1
	it.Each(r, func(v value.Value) bool {
		index++
		found = wanted(r.Call(callback, value.Undefined, v, value.Int(index)))
		if found {
			item = v
		}
		return !found
	})
	return item, found
}

func iteratorForEach(r *value.Run, this value.Value, args value.Args) value.Value {
	iteratorSearch(r, this, args.At(0), func(value.Value) bool { return false })
	return value.Undefined
}

func iteratorSome(r *value.Run, this value.Value, args value.Args) value.Value {
	_, found := iteratorSearch(r, this, args.At(0), value.Value.Truthy)
	return value.Bool(found)
}

func iteratorEvery(r *value.Run, this value.Value, args value.Args) value.Value {
	_, found := iteratorSearch(r, this, args.At(0), func(answer value.Value) bool { return !answer.Truthy() })
	return value.Bool(!found)
}

func iteratorFind(r *value.Run, this value.Value, args value.Args) value.Value {
	item, _ := iteratorSearch(r, this, args.At(0), value.Value.Truthy)
	return item
}

func iteratorToArray(r *value.Run, this value.Value, _ value.Args) value.Value {
	it, items := r.IteratorFrom(this), r.NewArray(0)
	it.AppendRest(r, items)
	return items.Value()
}

func iteratorReduce(r *value.Run, this value.Value, args value.Args) value.Value {
	it := checkedIterator(r, this, func() { r.Callable(args.At(0)) })
	total, index := args.At(1), 0
	if len(args) < 2 {
		var ok bool
		total, ok = it.Next(r)
		if !ok {
			r.ThrowTypeError("Reduce of a done iterator with no initial value")
		}
		index++
	}
	held := r.Hold(total)
	it.Each(r, func(item value.Value) bool {
		total = r.Call(args[0], value.Undefined, total, item, value.Int(index))
		r.Rehold(held, total)
		index++
		return true
	})
	return total
}
