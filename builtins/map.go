package builtins

import (
	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

// collection is what Map and Set differ in.
type collection struct {
	name              string
	class             value.Class
	prototype         *value.Object
	iteratorPrototype *value.Object
	iteratorNext      value.Value
}

var (
	mapKind = &collection{name: "Map", class: value.ClassMap, prototype: value.MapPrototype, iteratorPrototype: value.NewSharedPrototype(value.IteratorPrototype)}
	setKind = &collection{name: "Set", class: value.ClassSet, prototype: value.SetPrototype, iteratorPrototype: value.NewSharedPrototype(value.IteratorPrototype)}

	keyAddMethod, keySetMethod = value.StaticKey("add"), value.StaticKey("set")
)

func init() {
	mapKind.define(method("groupBy", 2, scales(6), mapGroupBy))
	define("Map.prototype", value.MapPrototype,
		method("get", 1, scales(1), mapGet).withShortcut(getFromMap),
		method("set", 2, scales(2), mapSet).withShortcut(putInMap),
		method("getOrInsert", 2, scales(2), mapGetOrInsert(false)),
		method("getOrInsertComputed", 2, scales(2), mapGetOrInsert(true)),
		method("keys", 0, fixed(2), mapKind.iterate(arrayKeys)),
		alias("@@iterator", "entries"),
	)
}

// define makes the constructor and the members that Map and Set have in common.
func (c *collection) define(statics ...row) {
	defineClass(class{name: c.name, cost: scales(4), construct: c.construct, prototype: c.prototype}, statics...)
	define(c.name+".prototype", c.prototype,
		method("has", 1, scales(1), c.has).withShortcut(tableHas(c.class)),
		method("delete", 1, scales(2), c.delete),
		method("clear", 0, fixed(2), c.clear),
		method("forEach", 1, scales(2), c.forEach).borrowingCallback(),
		method("values", 0, fixed(2), c.iterate(arrayValues)),
		method("entries", 0, fixed(2), c.iterate(arrayEntries)),
		getter("size", fixed(1), c.size),
		toStringTag(c.name),
	)
	name := c.name + " Iterator"
	define(name, c.iteratorPrototype,
		iteratorNext(fixed(1), func(r *value.Run, this value.Value) (value.Value, bool) {
			it := receiver[*tableIterator](r, this, name)
			if it.of != c {
				throwReceiver(r, this, name)
			}
			return it.step(r)
		}),
		toStringTag(name),
	)
	c.iteratorNext = member(c.iteratorPrototype, "next")
}

func (c *collection) table(r *value.Run, this value.Value) *value.Table {
	t := this.Table(c.class)
	if t == nil {
		throwReceiver(r, this, c.name)
	}
	return t
}

// pristine returns the table that v is, if it is of this kind and overrides nothing.
func (c *collection) pristine(v value.Value) *value.Table {
	if t := v.Table(c.class); t != nil && t.Shape() == c.prototype.InstanceShape() {
		return t
	}
	return nil
}

func (c *collection) construct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	t := r.NewTable(c.class, r.ProtoFor(newTarget, c.prototype))
	switch {
	case args.At(0).IsNullish():
	case t.Proto() != c.prototype:
		fillCollection(r, &t.Object, args[0], c == mapKind)
	case c.pristine(args[0]) != nil:
		t.CopyFrom(r, c.pristine(args[0]))
	case c == mapKind:
		r.Hold(t.Value())
		eachPair(r, args[0], func(key, v value.Value) { t.Put(r, key, v) })
	default:
		r.Hold(t.Value())
		r.Iterate(args[0], func(item value.Value) { t.Put(r, item, value.Undefined) })
	}
	return &t.Object
}

// fillCollection adds the items of iterable through the collection's own `set` or `add`.
func fillCollection(r *value.Run, o *value.Object, iterable value.Value, pairs bool) {
	r.Hold(o.Value())
	if pairs {
		set := r.Callable(r.Get(o, keySetMethod)).Value()
		r.Hold(set)
		eachPair(r, iterable, func(key, v value.Value) { r.Call(set, o.Value(), key, v) })
		return
	}
	add := r.Callable(r.Get(o, keyAddMethod)).Value()
	r.Hold(add)
	r.Iterate(iterable, func(item value.Value) { r.Call(add, o.Value(), item) })
}

//go:noinline
func tableHas(class value.Class) value.Shortcut {
	return func(r *value.Run, this, key, _ value.Value) (value.Value, bool) {
		t := this.Table(class)
		if t == nil {
			return value.Undefined, false
		}
		_, found := t.Get(r, key)
		return value.Bool(found), true
	}
}

func (c *collection) has(r *value.Run, this value.Value, args value.Args) value.Value {
	_, ok := c.table(r, this).Get(r, args.At(0))
	return value.Bool(ok)
}

func (c *collection) delete(r *value.Run, this value.Value, args value.Args) value.Value {
	return value.Bool(c.table(r, this).Delete(r, args.At(0)))
}

func (c *collection) clear(r *value.Run, this value.Value, _ value.Args) value.Value {
	c.table(r, this).Clear()
	return value.Undefined
}

func (c *collection) size(r *value.Run, this value.Value, _ value.Args) value.Value {
	return value.Int(c.table(r, this).Len())
}

func (c *collection) forEach(r *value.Run, this value.Value, args value.Args) value.Value {
	it, fn := tableIterator{of: c, table: c.table(r, this)}, r.Callable(args.At(0))
	callback := r.NewCallback(fn, args.At(1))
	for key, v, ok := it.NextEntry(r); ok; key, v, ok = it.NextEntry(r) {
		if fn.Code.Ignores(2) {
			callback.Call(v, key)
		} else {
			r.Call(fn.Value(), args.At(1), v, key, this)
		}
	}
	return value.Undefined
}

func getFromMap(r *value.Run, this, key, _ value.Value) (v value.Value, ok bool) {
	t := this.Map()
	if t != nil {
		v, _ = t.Get(r, key)
	}
	return v, t != nil
}

func putInMap(r *value.Run, this, key, v value.Value) (value.Value, bool) {
	t := this.Map()
	if t != nil {
		t.Put(r, key, v)
	}
	return this, t != nil
}

func mapGet(r *value.Run, this value.Value, args value.Args) value.Value {
	v, _ := mapKind.table(r, this).Get(r, args.At(0))
	return v
}

func mapSet(r *value.Run, this value.Value, args value.Args) value.Value {
	mapKind.table(r, this).Put(r, args.At(0), args.At(1))
	return this
}

func mapGetOrInsert(computed bool) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		return getOrInsert(r, mapKind.table(r, this), args, computed)
	}
}

func getOrInsert(r *value.Run, t *value.Table, args value.Args, computed bool) value.Value {
	key, v := args.At(0), args.At(1)
	if computed {
		r.Callable(v)
	}
	if present, ok := t.Get(r, key); ok {
		return present
	}
	if computed {
		if key.IsNumber() {
			key = value.Number(key.Float() + 0) // -0 becomes 0
		}
		v = r.Call(v, value.Undefined, key)
	}
	t.Put(r, key, v)
	return v
}

func mapGroupBy(r *value.Run, _ value.Value, args value.Args) value.Value {
	groups := r.NewTable(value.ClassMap, value.MapPrototype)
	r.Hold(groups.Value())
	groupBy(r, args, func(name value.Value) *value.Array {
		group, ok := groups.Get(r, name)
		if !ok {
			group = r.NewArray(1).Value()
			groups.Put(r, name, group)
		}
		return group.Array()
	})
	return groups.Value()
}

type tableIterator struct {
	of     *collection
	table  *value.Table // nil once it is done
	cursor value.Cursor
	gives  arrayIteration
}

func (c *collection) iterate(gives arrayIteration) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		o, _ := value.NewOpaque(r, c.iteratorPrototype.InstanceShape(), tableIterator{of: c, table: c.table(r, this), gives: gives})
		return o.Value()
	}
}

func (it *tableIterator) GivesEntries(next value.Value) bool {
	return it.gives == arrayEntries && next == it.of.iteratorNext
}

// NextEntry returns the next entry. The value of a Set's entry is its key.
func (it *tableIterator) NextEntry(r *value.Run) (key, v value.Value, ok bool) {
	if it.table == nil {
		return key, v, false
	}
	key, v, ok = it.table.Next(r, &it.cursor)
	if !ok {
		it.table = nil
	} else if it.of.class == value.ClassSet {
		v = key
	}
	return key, v, ok
}

func (it *tableIterator) step(r *value.Run) (value.Value, bool) {
	key, v, ok := it.NextEntry(r)
	if !ok {
		return value.Undefined, false
	}
	return it.gives.item(r, key, v), true
}

func (it *tableIterator) AppendRest(r *value.Run, a *value.Array, next value.Value) {
	if it.table == nil || next != it.of.iteratorNext {
		return
	}
	r.Reserve(a, it.table.Remaining(it.cursor))
	for key, v, ok := it.NextEntry(r); ok; key, v, ok = it.NextEntry(r) {
		r.Append(a, it.gives.item(r, key, v))
	}
}

func (it *tableIterator) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[tableIterator]())
	if it.table != nil {
		w.Object(&it.table.Object)
	}
}

func (it *tableIterator) Inspect(r *value.Run) inspect.View {
	name, rest, items := it.of.name+" Iterator", *it, r.NewArray(0)
	r.Hold(items.Value())
	if it.gives == arrayEntries {
		name = it.of.name + " Entries"
	}
	for item, ok := rest.step(r); ok; item, ok = rest.step(r) {
		r.Append(items, item)
	}
	return inspect.View{Name: "[" + name + "]", Items: items.Elements}
}
