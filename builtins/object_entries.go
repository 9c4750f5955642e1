package builtins

import "github.com/codemode/codemode/interp/value"

var keyProto = value.StaticKey("__proto__")

//go:noinline
func objectKeyLister(filter value.KeyFilter) value.Native {
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		return r.OwnNames(r.ToObject(args.At(0)), filter).Value()
	}
}

func objectValues(r *value.Run, _ value.Value, args value.Args) value.Value {
	o := r.ToObject(args.At(0))
	if o.Regular() {
		return r.NewArrayOf(o.Slots()...).Value()
	}
	return listProperties(r, o, arrayValues)
}

func objectEntries(r *value.Run, _ value.Value, args value.Args) value.Value {
	return listProperties(r, r.ToObject(args.At(0)), arrayEntries)
}

func listProperties(r *value.Run, o *value.Object, gives arrayIteration) value.Value {
	shape := o.Shape()
	list := r.NewArray(shape.Len())
	r.Hold(list.Value())
	if !o.Plain() {
		r.EachEntry(o, value.StringKeys, func(key value.Key, v value.Value) {
			if gives == arrayEntries {
				v = gives.item(r, r.KeyValue(key), v)
			}
			r.Append(list, v)
		})
		return list.Value()
	}
	r.Step(shape.Len() / 2)
	for i := range shape.Len() {
		if name := shape.Key(i).Raw(); !name.IsHole() {
			list.Elements = append(list.Elements, gives.item(r, name, o.Slots()[i]))
		}
	}
	return list.Value()
}

// takesAnyKey reports whether, of all that o has or inherits, only __proto__ can intercept a store.
func takesAnyKey(o *value.Object) bool {
	return o.Plain() && o.Extensible() && o.Proto() == value.ObjectPrototype
}

func objectAssign(r *value.Run, _ value.Value, args value.Args) value.Value {
	target := r.ToObject(args.At(0))
	r.Hold(target.Value())
	for _, source := range args.From(1) {
		r.Step(1)
		if from := source.Object(); from != nil && from.Plain() && takesAnyKey(target) {
			if _, intercepted := r.GetOwn(from, keyProto); !intercepted {
				r.CopyProperties(target, source, nil)
				continue
			}
		}
		if !source.IsNullish() {
			r.EachEntry(r.ToObject(source), value.StringKeys|value.SymbolKeys, func(key value.Key, v value.Value) { r.Set(target, key, v) })
		}
	}
	return target.Value()
}

func objectFromEntries(r *value.Run, _ value.Value, args value.Args) value.Value {
	const maxGuess = 16 // keys may repeat, and many make a dictionary
	o := r.NewShaped(value.ObjectShape, max(3, min(denseLength(args.At(0)), maxGuess)))
	r.Hold(o.Value())
	eachPair(r, args.At(0), func(key, v value.Value) { r.Put(o, r.ToKey(key), v, value.Plain) })
	return o.Value()
}

// eachPair visits the [key, value] items of an iterable.
func eachPair(r *value.Run, iterable value.Value, visit func(key, v value.Value)) {
	heldKey, heldValue := r.Hold(value.Undefined), r.Hold(value.Undefined)
	if t := mapKind.pristine(iterable); t != nil { // no array need be made for each entry
		r.Hold(iterable)
		var cursor value.Cursor
		for key, v, ok := t.Next(r, &cursor); ok; key, v, ok = t.Next(r, &cursor) {
			r.Rehold(heldKey, key)
			r.Rehold(heldValue, v)
			visit(key, v)
		}
		r.Release(heldKey)
		return
	}
	r.Iterate(iterable, func(item value.Value) {
		pair := item.Object()
		if pair == nil {
			r.ThrowTypeError("Iterator value %s is not an entry object", r.Describe(item))
		}
		r.Step(1)
		r.NoteIfPromise(item, value.PromiseRead)
		key := r.GetIndex(pair, 0)
		r.Rehold(heldKey, key)
		v := r.GetIndex(pair, 1)
		r.Rehold(heldValue, v)
		visit(key, v)
	})
	r.Release(heldKey)
}

func objectGroupBy(r *value.Run, _ value.Value, args value.Args) value.Value {
	groups := r.NewObjectWithProto(nil)
	r.Hold(groups.Value())
	groupBy(r, args, func(name value.Value) *value.Array {
		key := r.ToKey(name)
		if p, ok := r.GetOwn(groups, key); ok {
			return p.Value.Array()
		}
		group := r.NewArray(1)
		r.Put(groups, key, group.Value(), value.Plain)
		return group
	})
	return groups.Value()
}

// groupBy appends each item to the group of the name that the callback gives it.
func groupBy(r *value.Run, args value.Args, groupOf func(name value.Value) *value.Array) {
	callback, index := r.NewCallback(r.Callable(args.At(1)), value.Undefined), 0
	r.Iterate(args.At(0), func(item value.Value) {
		r.Append(groupOf(callback.Call(item, value.Int(index))), item)
		index++
	})
}
