package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/interp/value"
)

// miss is the latest read of a property that gave undefined. When that value
// then causes an error, the miss says what the object did have.
type miss struct {
	object, key value.Value
	end         int32 // of the expression that read it
}

// mayBeMistake leaves out ordinary objects, and reading past the end of a string.
func (m *miss) mayBeMistake() bool {
	return m.object.Promise() != nil || m.object.IsString() && m.key.IsString()
}

const maxCandidates, maxKeysShown = 200, 20

func (m *miss) hints(r *value.Run) []string {
	if hints := value.MisuseHints(m.object); hints != nil {
		return hints
	}
	if a := m.object.Array(); a != nil && m.key.IsNumber() {
		return []string{fmt.Sprintf("The array has length %d.", a.Len())}
	}
	name := r.KeyText(r.ToKey(m.key))
	own, all := memberNames(r, m.object)
	hints := m.advice(r, name, all)
	switch o := m.object.Object(); {
	case o != nil && o.Shared() && len(hints) > 0:
		return hints
	case o != nil && o.Shared():
		return []string{fmt.Sprintf("This built-in has no '%s'. It has: %s.", name, listNames(own))}
	case o == nil || o.Class() != value.ClassObject:
		return append(hints, fmt.Sprintf("The value is %s, which has no property '%s'.", kindOf(r, m.object), name))
	case slices.Contains(own, name):
		return []string{fmt.Sprintf("The property '%s' exists, but its value is undefined.", name)}
	case len(own) == 0:
		return append(hints, "The object has no keys.")
	}
	return append(hints, fmt.Sprintf("The object has no '%s'. Its keys are: %s.", name, listNames(own)))
}

// advice says what to write in place of name, given the names that the object has.
func (m *miss) advice(r *value.Run, name string, names []string) (hints []string) {
	if hint, ok := r.Realm.Missing(m.owner(r) + "." + name); ok {
		return []string{hint}
	}
	if word := foreignMembers[name]; slices.Contains(names, word) {
		return []string{spell.DidYouMean(word)}
	}
	if t := m.object.Map(); t != nil {
		if _, ok := t.Get(r, m.key); ok {
			return []string{"A Map's entries are not its properties: read one with map.get(key)."}
		}
	}
	way := m.conversion(r, name)
	if near := spell.Closest(name, names); len(near) > 0 && (way == "" || m.object.IsObject()) {
		hints = append(hints, spell.DidYouMean(near...))
	}
	if way != "" {
		hints = append(hints, way)
	}
	return hints
}

// owner is the object's name in the table of missing names: "JSON", or "Array.prototype" for an array.
func (m *miss) owner(r *value.Run) string {
	globals := r.Realm.Globals
	for i := 0; m.object.IsObject() && m.object.Object().Shared() && i < globals.Shape().Len(); i++ {
		r.Step(1)
		if r.Get(globals, globals.Shape().Key(i)) == m.object {
			return r.KeyText(globals.Shape().Key(i))
		}
	}
	return value.Shorten(r.ConstructorName(r.ToObject(m.object))) + ".prototype"
}

// Methods of other languages that models reach for, with JavaScript's word.
var foreignMembers = map[string]string{
	"append": "push", "add": "push", "extend": "push", "contains": "includes", "has": "includes", "size": "length",
	"len": "length", "count": "length", "length": "size", "strip": "trim", "lower": "toLowerCase", "upper": "toUpperCase",
	"includes": "has", "push": "add", "remove": "delete", "put": "set", "flatten": "flat", "select": "map", "where": "filter",
	"lstrip": "trimStart", "rstrip": "trimEnd", "index": "indexOf", "any": "some", "all": "every", "items": "entries",
}

// conversion says how to get the kind of value that the member belongs to.
func (m *miss) conversion(r *value.Run, name string) string {
	belongsTo := func(prototype *value.Object) bool {
		_, ok := r.GetOwn(prototype, r.ToKey(m.key))
		return ok
	}
	_, iterable := r.Lookup(value.LookupStart(m.object), value.SymbolIterator.Key())
	switch o := m.object.Object(); {
	case o == nil && belongsTo(value.DatePrototype):
		return fmt.Sprintf("'%s' belongs to dates: write new Date(x).%s.", name, name)
	case o == nil && belongsTo(value.NumberPrototype):
		return fmt.Sprintf("'%s' belongs to numbers: write Number(x).%s.", name, name)
	case iterable != nil && o != nil && m.key.IsNumber():
		return "Only an array has positions: spread the value first, as in [...x][0]."
	case !belongsTo(value.ArrayPrototype) && belongsTo(value.StringPrototype):
		return fmt.Sprintf("'%s' belongs to strings: use a property that holds text, or String(x) or JSON.stringify(x).", name)
	case !belongsTo(value.ArrayPrototype) || name == "length" && o != nil && o.Class() != value.ClassObject:
		return ""
	case iterable != nil:
		return fmt.Sprintf("'%s' belongs to arrays: spread the value first, as in [...x].%s.", name, name)
	case o != nil:
		return fmt.Sprintf("'%s' belongs to arrays: use a property that holds one, or Object.keys(x), Object.values(x) or Object.entries(x).", name)
	}
	return ""
}

func listNames(names []string) string {
	if len(names) > maxKeysShown {
		return strings.Join(names[:maxKeysShown], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}

func kindOf(r *value.Run, v value.Value) string {
	switch {
	case v.IsNullish():
		return r.Describe(v)
	case v.IsCallable():
		return "a function"
	case v.IsObject():
		return "an instance of " + value.Shorten(r.ConstructorName(v.Object()))
	}
	return "the " + value.TypeOf(v).ASCII() + " " + r.Describe(v)
}

// memberNames lists the first names that v has itself, and those with the ones it inherits.
func memberNames(r *value.Run, v value.Value) (own, all []string) {
	if v.IsString() || v.Array() != nil {
		all = append(all, "length")
	}
	const maxPrototypes = 8
	for o, depth := value.LookupStart(v), 0; o != nil && depth < maxPrototypes; o, depth = o.Proto(), depth+1 {
		for i := range min(o.Shape().Len(), maxCandidates-len(all)) {
			if key := o.Shape().Key(i); key.Raw().IsString() || key.Raw().IsNumber() {
				all = append(all, r.KeyText(key))
				r.Step(2 * len(all[len(all)-1]))
			}
		}
		if depth == 0 {
			own = slices.Clone(all)
		}
	}
	r.Step(len(all) * spell.StepsPerCandidate)
	return own, all
}
