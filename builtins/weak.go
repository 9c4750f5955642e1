package builtins

import (
	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

// weakKind is what WeakMap and WeakSet differ in.
type weakKind struct {
	name      string
	prototype *value.Object
	pairs     bool
}

var (
	weakLibrary        library
	weakMaps, weakSets *weakKind
	weakRefPrototype   *value.Object
)

func init() { weakLibrary.declare(defineWeak, "WeakMap", "WeakSet", "WeakRef") }

func defineWeak() {
	weakMaps = &weakKind{"WeakMap", value.NewSharedPrototype(value.ObjectPrototype), true}
	weakSets = &weakKind{"WeakSet", value.NewSharedPrototype(value.ObjectPrototype), false}
	for _, k := range [...]*weakKind{weakMaps, weakSets} {
		weakLibrary.defineClass(class{name: k.name, cost: scales(6), construct: k.construct, prototype: k.prototype})
		define(k.name+".prototype", k.prototype,
			method("has", 1, fixed(2), k.has),
			method("delete", 1, fixed(2), k.delete),
			toStringTag(k.name),
		)
	}
	define("WeakMap.prototype", weakMaps.prototype,
		method("get", 1, fixed(2), weakMapGet),
		method("set", 2, fixed(3), weakMaps.put),
		method("getOrInsert", 2, fixed(3), weakMapGetOrInsert(false)),
		method("getOrInsertComputed", 2, fixed(3), weakMapGetOrInsert(true)),
	)
	define("WeakSet.prototype", weakSets.prototype, method("add", 1, fixed(3), weakSets.put))
	weakRefPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	weakLibrary.defineClass(class{name: "WeakRef", length: 1, cost: fixed(3), construct: weakRefConstruct, prototype: weakRefPrototype})
	define("WeakRef.prototype", weakRefPrototype,
		method("deref", 0, fixed(1), weakRefDeref),
		toStringTag("WeakRef"),
	)
}

// weakTable is the data of a WeakMap or a WeakSet.
type weakTable struct {
	kind    *weakKind
	entries *value.Table
}

func (t *weakTable) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[weakTable]())
	w.Object(&t.entries.Object)
}

func (*weakTable) Inspect(*value.Run) inspect.View { return inspect.View{Note: "<items unknown>"} }

func canBeHeldWeakly(v value.Value) bool {
	return v.IsObject() || v.IsSymbol() && !v.Symbol().Registered
}

func (t *weakTable) checkKey(r *value.Run, key value.Value) {
	if !canBeHeldWeakly(key) {
		r.ThrowTypeError("Invalid value used as a key of a %s: %s", t.kind.name, r.Describe(key))
	}
}

func (k *weakKind) table(r *value.Run, this value.Value) *weakTable {
	t := receiver[*weakTable](r, this, k.name)
	if t.kind != k {
		throwReceiver(r, this, k.name)
	}
	return t
}

func (k *weakKind) construct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	shape := r.InstanceShape(r.ProtoFor(newTarget, k.prototype))
	o, _ := value.NewOpaque(r, shape, weakTable{k, r.NewWeakTable()})
	if !args.At(0).IsNullish() {
		fillCollection(r, o, args[0], k.pairs)
	}
	return o
}

func (k *weakKind) has(r *value.Run, this value.Value, args value.Args) value.Value {
	_, ok := k.table(r, this).entries.Get(r, args.At(0))
	return value.Bool(ok)
}

func (k *weakKind) delete(r *value.Run, this value.Value, args value.Args) value.Value {
	return value.Bool(k.table(r, this).entries.Delete(r, args.At(0)))
}

func (k *weakKind) put(r *value.Run, this value.Value, args value.Args) value.Value {
	t, v := k.table(r, this), value.Undefined
	t.checkKey(r, args.At(0))
	if k.pairs {
		v = args.At(1)
	}
	t.entries.Put(r, args[0], v)
	return this
}

func weakMapGet(r *value.Run, this value.Value, args value.Args) value.Value {
	v, _ := weakMaps.table(r, this).entries.Get(r, args.At(0))
	return v
}

func weakMapGetOrInsert(computed bool) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		t := weakMaps.table(r, this)
		t.checkKey(r, args.At(0))
		return getOrInsert(r, t.entries, args, computed)
	}
}

// weakRef never lets go of its target, as JavaScript allows, so that a run repeats.
type weakRef struct{ target value.Value }

func (ref *weakRef) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[weakRef]())
	w.Value(ref.target)
}

func weakRefConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	if !canBeHeldWeakly(args.At(0)) {
		r.ThrowTypeError("Invalid WeakRef constructor: invalid target: %s", r.Describe(args.At(0)))
	}
	o, _ := value.NewOpaque(r, r.InstanceShape(r.ProtoFor(newTarget, weakRefPrototype)), weakRef{args[0]})
	return o
}

func weakRefDeref(r *value.Run, this value.Value, _ value.Args) value.Value {
	return receiver[*weakRef](r, this, "WeakRef").target
}
