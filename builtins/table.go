// Package builtins is the standard library of the JavaScript subset. It is not
// API: hosts use package codemode.
//
// Each file defines one object as a table with one row for each member. The
// objects are built once, are read-only, and are shared by all runs.
package builtins

import (
	"strings"
	"sync"

	"github.com/codemode/codemode/interp/value"
)

var realm = &value.Realm{Globals: value.NewSharedPrototype(value.ObjectPrototype)}

// Realm returns the standard library.
func Realm() *value.Realm { return realm }

// cost is what a built-in declares. Every call pays steps. One that scales also
// pays, as it goes, for work that grows with its input.
type cost struct {
	steps  int
	scales bool
}

// nativeStack is the Go stack that a built-in may take beyond what any call does.
const nativeStack = 256

func fixed(steps int) cost  { return cost{steps, false} }
func scales(steps int) cost { return cost{steps, true} }

// row is one member of a built-in object. A name such as "@@iterator" stands
// for a well-known symbol.
type row struct {
	name           string
	cost           cost
	length         int
	call           value.Native
	shortcut       value.Shortcut
	borrows        value.SlotSet
	step           func(*value.Run, value.Value) (value.Value, bool)
	getter, setter value.Native
	constant       value.Value
	aliasOf        string
}

func method(name string, length int, c cost, call value.Native) row {
	return row{name: name, length: length, cost: c, call: call}
}

// withShortcut gives a method a quick path for calls with as many arguments as its length, or with one of two.
func (row row) withShortcut(shortcut value.Shortcut) row {
	row.shortcut = shortcut
	return row
}

// borrowing marks a method that only calls or matches with what is in those slots, and neither keeps it nor hands it on.
func (row row) borrowing(slots value.SlotSet) row {
	row.borrows = slots
	return row
}

func (row row) borrowingCallback() row { return row.borrowing(value.FirstArgument) }

func getter(name string, c cost, get value.Native) row { return accessor(name, c, get, nil) }

// field is a getter that reads the data of an object from value.NewOpaque.
func field[T any](class, name string, read func(*value.Run, T) value.Value) row {
	return getter(name, fixed(1), func(r *value.Run, this value.Value, _ value.Args) value.Value {
		return read(r, receiver[T](r, this, class))
	})
}

func accessor(name string, c cost, get, set value.Native) row {
	return row{name: name, cost: c, getter: get, setter: set}
}

// constant's value must be shared: a Number, a static string or a built-in.
func constant(name string, v value.Value) row { return row{name: name, constant: v} }

// alias gives the function of an earlier row a second name.
func alias(name, of string) row { return row{name: name, aliasOf: of} }

func toStringTag(tag string) row { return constant("@@toStringTag", value.Static(tag).Value()) }

// iteratorNext is the `next` of a built-in iterator. Loops call step directly,
// so it must check its receiver.
func iteratorNext(c cost, step func(r *value.Run, this value.Value) (value.Value, bool)) row {
	next := func(r *value.Run, this value.Value, _ value.Args) value.Value {
		v, ok := step(r, this)
		return r.IteratorResult(v, !ok)
	}
	return row{name: "next", cost: c, call: next, step: step}
}

// declaration records a function's cost for the accounting test.
type declaration struct {
	owner, name string
	cost        cost
}

var (
	declarations []declaration
	declaring    sync.Mutex // two libraries may be built at once
)

func declare(owner, name string, c cost) {
	declaring.Lock()
	defer declaring.Unlock()
	declarations = append(declarations, declaration{owner, name, c})
}

// define adds rows to a shared object. Call it from init or from a library's build; several
// files may add to one object. The owner is the object's name, such as "Array.prototype".
func define(owner string, o *value.Object, rows ...row) {
	for i := range rows {
		row := &rows[i]
		key, name := rowKey(row.name)
		switch {
		case row.call != nil:
			o.Install(key, row.function(name, row.call))
		case row.getter != nil:
			o.InstallAccessor(key, row.function(value.Static("get "+name.ASCII()), row.getter),
				row.function(value.Static("set "+name.ASCII()), row.setter))
		case row.aliasOf != "":
			o.Install(key, member(o, row.aliasOf))
			continue
		default:
			o.Install(key, row.constant)
			continue
		}
		declare(owner, row.name, row.cost)
	}
}

func (row *row) function(name value.String, call value.Native) value.Value {
	if call == nil {
		return value.Undefined
	}
	code := &value.Code{
		Native: call, Shortcut: row.shortcut, Borrows: row.borrows, Step: row.step,
		Name: name, Length: row.length, Cost: row.cost.steps, Stack: nativeStack,
	}
	return value.NewSharedFunction(code, value.FunctionPrototype).Value()
}

var wellKnownSymbols = map[string]*value.Symbol{
	"asyncIterator":      value.SymbolAsyncIterator,
	"hasInstance":        value.SymbolHasInstance,
	"isConcatSpreadable": value.SymbolIsConcatSpreadable,
	"iterator":           value.SymbolIterator,
	"toPrimitive":        value.SymbolToPrimitive,
	"toStringTag":        value.SymbolToStringTag,
	"unscopables":        value.SymbolUnscopables,
}

// rowKey returns the key of a row and the name of its function.
func rowKey(name string) (value.Key, value.String) {
	if symbol, ok := strings.CutPrefix(name, "@@"); ok {
		return wellKnownSymbols[symbol].Key(), value.Static("[Symbol." + symbol + "]")
	}
	key := value.StaticKey(name)
	return key, key.Raw().Str()
}

// member returns what has already been defined on o.
func member(o *value.Object, name string) value.Value {
	key, _ := rowKey(name)
	return o.Installed(key)
}

// class describes a constructor.
type class struct {
	name   string
	length int
	cost   cost
	// call is what it does without `new`; nil throws. A nil construct refuses `new`.
	call      value.Native
	construct value.NativeConstructor
	shortcut  value.Shortcut
	prototype *value.Object
	// parent is the constructor that it extends, if any.
	parent *value.Object
	// linked says that the prototype has its `constructor` already.
	linked bool
}

// newClass makes a constructor and links it with its prototype.
func newClass(c class, statics ...row) *value.Object {
	if c.call == nil {
		c.call = func(r *value.Run, _ value.Value, _ value.Args) value.Value {
			r.ThrowTypeError("Constructor %s requires 'new'", c.name)
			return value.Undefined
		}
	}
	if c.parent == nil {
		c.parent = value.FunctionPrototype
	}
	code := &value.Code{
		Native: c.call, NativeConstruct: c.construct, Shortcut: c.shortcut,
		Name: value.Static(c.name), Length: c.length, Cost: c.cost.steps, Stack: nativeStack,
	}
	constructor := &value.NewSharedFunction(code, c.parent).Object
	constructor.Install(value.KeyPrototype, c.prototype.Value())
	if !c.linked {
		c.prototype.Install(value.KeyConstructor, constructor.Value())
	}
	declare("globalThis", c.name, c.cost)
	define(c.name, constructor, statics...)
	return constructor
}

// defineClass is newClass for a global constructor.
func defineClass(c class, statics ...row) *value.Object {
	constructor := newClass(c, statics...)
	defineGlobals(constant(c.name, constructor.Value()))
	return constructor
}

func newNamespace(name string, rows ...row) *value.Object {
	o := value.NewSharedPrototype(value.ObjectPrototype)
	define(name, o, rows...)
	return o
}

// defineNamespace makes a global object such as Math.
func defineNamespace(name string, rows ...row) *value.Object {
	o := newNamespace(name, rows...)
	defineGlobals(constant(name, o.Value()))
	return o
}

func defineGlobals(rows ...row) { define("globalThis", realm.Globals, rows...) }

// throwReceiver throws for a method that was called on the wrong kind of object.
func throwReceiver(r *value.Run, this value.Value, class string) {
	r.ThrowTypeError("Method of %s.prototype called on incompatible receiver %s", class, r.Describe(this))
}

// receiver returns the data of this, an object from value.NewOpaque, or throws.
func receiver[T any](r *value.Run, this value.Value, class string) T {
	data, ok := value.DataOf[T](this)
	if !ok {
		throwReceiver(r, this, class)
	}
	return data
}

// thisPrimitive returns the primitive of the given type that this is or wraps, or throws.
func thisPrimitive(r *value.Run, this value.Value, t value.Type, class string) value.Value {
	v := this
	if w := this.Wrapper(); w != nil {
		v = w.Primitive
	}
	if v.Type() != t {
		throwReceiver(r, this, class)
	}
	return v
}

// objectReceiver returns the object that this is, or throws.
func objectReceiver(r *value.Run, this value.Value, class string) *value.Object {
	if !this.IsObject() {
		throwReceiver(r, this, class)
	}
	return this.Object()
}
