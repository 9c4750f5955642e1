package builtins

import (
	"math"

	"github.com/codemode/codemode/interp/value"
)

var keySize, keyHasMethod, keyKeysMethod = value.StaticKey("size"), value.StaticKey("has"), value.StaticKey("keys")

var builtInHas, builtInKeys value.Value

func init() {
	setKind.define()
	builtInHas, builtInKeys = member(value.SetPrototype, "has"), member(value.SetPrototype, "values")
	define("Set.prototype", value.SetPrototype,
		method("add", 1, scales(2), setAdd).withShortcut(putInSet),
		alias("keys", "values"),
		alias("@@iterator", "values"),
		method("union", 1, scales(10), withSets(setUnion)),
		method("intersection", 1, scales(10), withSets(setIntersection)),
		method("difference", 1, scales(10), withSets(setDifference)),
		method("symmetricDifference", 1, scales(10), withSets(setSymmetricDifference)),
		method("isSubsetOf", 1, scales(10), withSets(setIsSubsetOf)),
		method("isSupersetOf", 1, scales(10), withSets(setIsSupersetOf)),
		method("isDisjointFrom", 1, scales(10), withSets(setIsDisjointFrom)),
	)
}

func putInSet(r *value.Run, this, item, _ value.Value) (value.Value, bool) {
	t := this.Set()
	if t != nil {
		t.Put(r, item, value.Undefined)
	}
	return this, t != nil
}

func setAdd(r *value.Run, this value.Value, args value.Args) value.Value {
	setKind.table(r, this).Put(r, args.At(0), value.Undefined)
	return this
}

// setLike is the argument of a method such as union: any object with size, has and keys.
type setLike struct {
	object, hasMethod, keysMethod value.Value
	size                          float64
}

func withSets(operation func(*value.Run, *value.Table, setLike) value.Value) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		set, other := setKind.table(r, this), setLike{object: args.At(0), size: math.NaN()}
		if t := setKind.pristine(other.object); t != nil {
			return operation(r, set, setLike{other.object, builtInHas, builtInKeys, float64(t.Len())})
		}
		if o := other.object.Object(); o != nil {
			other.size = math.Trunc(r.ToNumber(r.Get(o, keySize)))
		}
		if math.IsNaN(other.size) {
			r.Throw(r.Errorf(value.TypeErrorPrototype, "%s is not a Set: it has no size", r.Describe(other.object)).
				Hint("Pass new Set(items).").Value())
		}
		if other.size < 0 {
			r.ThrowRangeError("The size of a set cannot be negative")
		}
		other.hasMethod = r.Callable(r.GetV(other.object, keyHasMethod)).Value()
		r.Hold(other.hasMethod)
		other.keysMethod = r.Callable(r.GetV(other.object, keyKeysMethod)).Value()
		r.Hold(other.keysMethod)
		return operation(r, set, other)
	}
}

func (s setLike) has(r *value.Run, item value.Value) bool {
	if set := s.object.Set(); set != nil && s.hasMethod == builtInHas {
		return contains(r, set, item)
	}
	return r.Call(s.hasMethod, s.object, item).Truthy()
}

func (s setLike) keys(r *value.Run) *value.Iterator {
	var it value.Iterator
	if s.keysMethod == builtInKeys && setKind.pristine(s.object) != nil {
		it.Open(r, s.object)
	} else {
		it = r.IteratorFrom(r.Call(s.keysMethod, s.object))
	}
	r.Hold(it.Source())
	return &it
}

// every reports whether test holds for each key of s.
func (s setLike) every(r *value.Run, test func(value.Value) bool) (holds bool) {
	if set := s.object.Set(); set != nil && s.keysMethod == builtInKeys {
		return everyItem(r, set, test)
	}
	holds = true
	s.keys(r).Each(r, func(item value.Value) bool {
		holds = test(item)
		return holds
	})
	return holds
}

// everyItem reports whether test holds for each item of set, which test may change.
func everyItem(r *value.Run, set *value.Table, test func(value.Value) bool) bool {
	var cursor value.Cursor
	for item, _, ok := set.Next(r, &cursor); ok; item, _, ok = set.Next(r, &cursor) {
		if !test(item) {
			return false
		}
	}
	return true
}

func contains(r *value.Run, set *value.Table, item value.Value) bool {
	_, ok := set.Get(r, item)
	return ok
}

// newSet returns a held Set, and a test that adds to it and always holds.
func newSet(r *value.Run) (*value.Table, func(value.Value) bool) {
	set := r.NewTable(value.ClassSet, value.SetPrototype)
	r.Hold(set.Value())
	return set, func(item value.Value) bool {
		set.Put(r, item, value.Undefined)
		return true
	}
}

func setUnion(r *value.Run, set *value.Table, other setLike) value.Value {
	keys := other.keys(r)
	result, add := newSet(r)
	result.CopyFrom(r, set)
	keys.Each(r, add)
	return result.Value()
}

func setIntersection(r *value.Run, set *value.Table, other setLike) value.Value {
	result, add := newSet(r)
	if float64(set.Len()) <= other.size {
		everyItem(r, set, func(item value.Value) bool { return !other.has(r, item) || add(item) })
	} else {
		other.every(r, func(item value.Value) bool { return !contains(r, set, item) || add(item) })
	}
	return result.Value()
}

func setDifference(r *value.Run, set *value.Table, other setLike) value.Value {
	result, _ := newSet(r)
	result.CopyFrom(r, set)
	remove := func(item value.Value) bool {
		result.Delete(r, item)
		return true
	}
	if float64(set.Len()) <= other.size {
		everyItem(r, result, func(item value.Value) bool { return !other.has(r, item) || remove(item) })
	} else {
		other.every(r, remove)
	}
	return result.Value()
}

func setSymmetricDifference(r *value.Run, set *value.Table, other setLike) value.Value {
	keys := other.keys(r)
	result, add := newSet(r)
	result.CopyFrom(r, set)
	keys.Each(r, func(item value.Value) bool {
		if !contains(r, set, item) {
			return add(item)
		}
		result.Delete(r, item)
		return true
	})
	return result.Value()
}

func setIsSubsetOf(r *value.Run, set *value.Table, other setLike) value.Value {
	return value.Bool(float64(set.Len()) <= other.size && everyItem(r, set, func(item value.Value) bool { return other.has(r, item) }))
}

func setIsSupersetOf(r *value.Run, set *value.Table, other setLike) value.Value {
	return value.Bool(float64(set.Len()) >= other.size && other.every(r, func(item value.Value) bool { return contains(r, set, item) }))
}

func setIsDisjointFrom(r *value.Run, set *value.Table, other setLike) value.Value {
	if float64(set.Len()) <= other.size {
		return value.Bool(everyItem(r, set, func(item value.Value) bool { return !other.has(r, item) }))
	}
	return value.Bool(other.every(r, func(item value.Value) bool { return !contains(r, set, item) }))
}
