package engine

import (
	"fmt"
	"math"
	"strconv"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/internal/wire/stored"
	"github.com/codemode/codemode/interp/value"
)

const (
	maxSafeInteger = 1<<53 - 1
	flattenSteps   = 2
)

var keyToJSON = value.StaticKey("toJSON")

// flattener turns a script's value into plain data: primitives, arrays, plain
// objects, Maps with string keys and Uint8Arrays. It copies all of it, since a getter or a
// toJSON that runs later in the walk may change what has been passed.
type flattener struct {
	r *value.Run
	destination

	path    []pathStep
	size    int // a lower bound on the encoded size
	pending []*value.Promise
	// nonFinite is the path of the first number that became null.
	nonFinite string
}

// destination says where data is going, and so what it may hold.
type destination struct {
	// name starts the paths in messages.
	name string
	// call is set for a tool's input.
	call *call
	// lenient turns NaN and Infinity into null, where they would be refused.
	lenient bool
}

// pathStep is a container and the key or index that the walk has taken in it.
type pathStep struct {
	container *value.Object
	key       value.Value
}

// plain returns v if that is plain data already, and otherwise a copy that is. Either way no
// script code can change the result before the caller has encoded it.
func (f *flattener) plain(v value.Value) value.Value {
	if f.isPlain(v, 0) {
		return v
	}
	f.size = 0
	return f.flatten(v)
}

// visit pays for one value.
func (f *flattener) visit() {
	f.r.Step(flattenSteps)
	// Shared parts are written once for each use, so small data can stand for a huge text.
	f.size += 2
	if f.size > f.r.Limits().Memory {
		f.r.Abort(value.ErrMemory)
	}
}

func (f *flattener) flatten(v value.Value) value.Value {
	f.visit()
	switch v.Type() {
	case value.TypeNumber:
		return f.number(v)
	case value.TypeString:
		return f.text(v.Str()).Value()
	case value.TypeSymbol:
		f.refuse("is a symbol, which is not data")
	case value.TypeObject:
		mark := f.r.Hold(v)
		v = f.object(v)
		f.r.Release(mark)
	}
	return v
}

func (f *flattener) number(v value.Value) value.Value {
	switch n := math.Abs(v.Float()); {
	case n <= maxSafeInteger:
	case n <= math.MaxFloat64:
		if f.call != nil && f.call.wantsInteger(f.position()) {
			throwKind(f.r, boundary.InvalidToolInput, fmt.Sprintf("%s is %s, a Number beyond 2^53 that may already be rounded, and %s wants an exact integer",
				f.pathText(), f.r.Describe(v), f.call.tool.Path()), "Write it as a BigInt, as in 9007199254740993n, or pass on the value that a tool gave.")
		}
	case f.lenient:
		if f.nonFinite == "" {
			f.nonFinite = f.pathText() + " was " + f.r.Describe(v)
		}
		return value.Null
	default:
		f.refuse("is "+f.r.Describe(v)+", which is not data", "Check the arithmetic or the conversion that produced it.")
	}
	return v
}

// text replaces lone surrogates, which UTF-8 cannot carry.
func (f *flattener) text(s value.String) value.String {
	if f.isWellFormed(s) {
		return s
	}
	return f.r.NewString(f.r.UTF8(s))
}

func (f *flattener) object(v value.Value) value.Value {
	o := v.Object()
	switch o.Class() {
	case value.ClassFunction:
		f.refuse("is a function, which is not data", "Call it and use what it returns, or leave it out.")
	case value.ClassPromise:
		return f.promise(v.Promise())
	case value.ClassWrapper:
		return f.flatten(v.Wrapper().Primitive)
	case value.ClassTypedArray:
		return f.typedArray(v.TypedArray())
	}
	if toJSON := f.r.Get(o, keyToJSON); toJSON.IsCallable() {
		converted := f.r.Call(toJSON, v, f.currentKey())
		f.r.Hold(converted)
		if converted != v {
			return f.standIn(converted)
		}
	}
	if data, ok := value.DataOf[value.Convertible](v); ok {
		return f.standIn(data.PlainData(f.r))
	}
	return f.container(o)
}

// standIn flattens what a toJSON or a promise gave, which may again be such a thing.
func (f *flattener) standIn(v value.Value) value.Value {
	f.r.Nest()
	v = f.flatten(v)
	f.r.Unnest()
	return v
}

func (f *flattener) promise(p *value.Promise) value.Value {
	p.Handled = true
	switch p.State {
	case value.Fulfilled:
		return f.standIn(p.Result)
	case value.Rejected:
		f.r.Throw(p.Result)
	}
	f.r.Alloc(value.ValueSize)
	f.pending = append(f.pending, p)
	return p.Value()
}

// typedArray gives bytes for a Uint8Array, and numbers for any other type.
func (f *flattener) typedArray(t *value.TypedArray) value.Value {
	if t.Type != value.ElementUint8 {
		return f.container(&t.Object)
	}
	f.size += len(t.Data)
	b := f.r.NewBytes(value.BytesPrototype, len(t.Data))
	copy(b.Data, t.Data)
	return b.Value()
}

func (f *flattener) container(o *value.Object) (v value.Value) {
	if len(f.path) == stored.MaxDepth {
		f.refuseDepth(o)
	}
	f.path = append(f.path, pathStep{container: o})
	switch o.Class() {
	case value.ClassArray:
		v = f.array(o.Value().Array())
	case value.ClassSet, value.ClassArguments, value.ClassTypedArray:
		v = f.array(f.items(o))
	case value.ClassMap:
		v = f.table(o.Value().Map())
	case value.ClassError:
		v = f.errorFields(o)
	case value.ClassOpaque:
		f.path = f.path[:len(f.path)-1]
		if ns, ok := namespaceOf(o.Value()); ok {
			f.refuse("is the namespace "+check.Spelling(ns)+", which is not data", check.ListMembers(f.r, ns))
		}
		f.refuse("is "+f.r.Describe(o.Value())+", which is not data", "Spread an iterator into an array, as in [...x], or convert the object with String(x).")
	default:
		v = f.properties(o)
	}
	f.path = f.path[:len(f.path)-1]
	return v
}

func (f *flattener) child(key, v value.Value) value.Value {
	f.path[len(f.path)-1].key = key
	return f.flatten(v)
}

// heldArray returns an empty array that is held until the end of the enclosing object.
func (f *flattener) heldArray(capacity int) *value.Array {
	a := f.r.NewArray(capacity)
	f.r.Hold(a.Value())
	return a
}

func (f *flattener) heldObject() *value.Object {
	o := f.r.NewObject()
	f.r.Hold(o.Value())
	return o
}

func (f *flattener) items(iterable *value.Object) *value.Array {
	items := f.heldArray(0)
	f.r.Iterate(iterable.Value(), func(v value.Value) { f.r.Append(items, v) })
	return items
}

func (f *flattener) array(a *value.Array) value.Value {
	flat := f.heldArray(len(a.Elements))
	for i := range a.Len() {
		f.r.Append(flat, f.child(value.Int(i), f.r.GetIndex(&a.Object, i)))
	}
	return flat.Value()
}

func (f *flattener) properties(o *value.Object) value.Value {
	flat := f.heldObject()
	f.r.EachEntry(o, value.StringKeys, func(key value.Key, v value.Value) {
		v = f.child(key.Raw(), v)
		if name := key.Raw(); name.IsString() && !f.isWellFormed(name.Str()) {
			f.r.Hold(v)
			key = f.r.StringKey(f.text(name.Str()))
		}
		f.r.Put(flat, key, v, value.Plain)
	})
	return flat.Value()
}

// table keeps a Map as a Map, since an object would sort keys such as "2024".
func (f *flattener) table(t *value.Table) value.Value {
	for cursor := (value.Cursor{}); ; {
		key, _, more := t.Next(f.r, &cursor)
		if !more {
			break
		}
		if !key.IsString() {
			return f.array(f.items(&t.Object))
		}
	}
	flat := f.r.NewTable(value.ClassMap, value.MapPrototype)
	f.r.Hold(flat.Value())
	for cursor := (value.Cursor{}); ; {
		key, v, more := t.Next(f.r, &cursor)
		if !more {
			return flat.Value()
		}
		flat.Put(f.r, f.text(f.r.ToString(key)).Value(), f.child(key, v))
	}
}

func (f *flattener) errorFields(o *value.Object) value.Value {
	fields := f.heldObject()
	for _, key := range [...]value.Key{value.KeyName, value.KeyMessage} {
		f.r.Put(fields, key, f.child(key.Raw(), f.r.Get(o, key)), value.Plain)
	}
	return fields.Value()
}

// currentKey is the argument that JSON.stringify would give to toJSON.
func (f *flattener) currentKey() value.Value {
	if len(f.path) == 0 {
		return value.String{}.Value()
	}
	return f.r.ToString(f.path[len(f.path)-1].key).Value()
}

// refuseDepth tells a cycle from data that is only deep. Looking this late costs ordinary data nothing.
func (f *flattener) refuseDepth(o *value.Object) {
	path := append(f.path, pathStep{container: o})
	f.r.Step(len(path) * len(path) / 8)
	for end, step := range path {
		for start := range end {
			if path[start].container == step.container {
				f.path = path[:start]
				target := f.pathText()
				f.path = path[:end]
				f.refuse("refers back to "+target+", and data cannot hold a cycle", "Leave out the back reference, or use an id in its place.")
			}
		}
	}
	f.refuse(fmt.Sprintf("is nested more than %d levels deep", stored.MaxDepth))
}

func (f *flattener) refuse(problem string, hints ...string) {
	throwKind(f.r, boundary.InvalidDataValue, f.pathText()+" "+problem, hints...)
}

// pathText spells the walk's position as a script would: result.rows[2].id.
func (f *flattener) pathText() string {
	const maxSteps = 24
	text := f.name
	for _, step := range f.path[:min(len(f.path), maxSteps)] {
		if name := step.key; name.IsString() && identifier.Valid(value.Shorten(name.Str())) {
			text += "." + value.Shorten(name.Str())
		} else {
			text += "[" + f.r.Describe(name) + "]"
		}
	}
	if len(f.path) > maxSteps {
		text += "…"
	}
	return text
}

// position is the walk's position as [catalog.Tool.WantsInteger] takes it.
func (f *flattener) position() []string {
	f.r.Step(4 * len(f.path))
	names := make([]string, len(f.path))
	for i, step := range f.path {
		if step.key.IsString() {
			names[i] = f.r.UTF8(step.key.Str())
		} else {
			names[i] = strconv.FormatInt(int64(step.key.Float()), 10)
		}
	}
	return names
}
