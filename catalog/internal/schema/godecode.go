package schema

import (
	"encoding"
	"encoding/json"
	"reflect"

	"github.com/codemode/codemode/internal/wire/plain"
)

// Refusal is a value in an input that encoding/json cannot read into its Go type.
type Refusal struct {
	// Path is such as input.items[2].id, and Value such as: the string "x".
	Path, Value string
	Type        reflect.Type
	Err         error
}

// FindRefusal returns the first value in n that cannot be read into its place in type t, or
// nil. It is needed since encoding/json does not say where a type's own decoder failed.
func FindRefusal(t reflect.Type, n *plain.Node) *Refusal {
	finder := refusalFinder{fields: map[reflect.Type]map[string]reflect.Type{}}
	refusal := finder.find(t, n, reflect.SliceOf(t), new(plain.NewArray(*n)))
	if refusal != nil {
		refusal.Path = Input.String() + refusal.Path
	}
	return refusal
}

type refusalFinder struct {
	fields map[reflect.Type]map[string]reflect.Type
}

// find tries a single value as the only child of its container, where its tags apply.
func (f refusalFinder) find(t reflect.Type, n *plain.Node, containerType reflect.Type, container *plain.Node) *Refusal {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	inner := children(n)
	if len(inner) == 0 || t.Kind() == reflect.Interface || implements[json.Unmarshaler](t) || implements[encoding.TextUnmarshaler](t) {
		if err := tryDecoding(containerType, container); err != nil {
			return &Refusal{Value: describeValue(n), Type: t, Err: err}
		}
		return nil
	}
	for i := range inner {
		if refusal := f.findInChild(t, &inner[i]); refusal != nil {
			refusal.Path = accessor(n, i) + refusal.Path
			return refusal
		}
	}
	return nil
}

func (f refusalFinder) findInChild(t reflect.Type, child *plain.Node) *Refusal {
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return f.find(t.Elem(), child, t, new(plain.NewArray(*child)))
	case reflect.Map:
		keys := reflect.MapOf(t.Key(), reflect.TypeFor[json.RawMessage]())
		if err := tryDecoding(keys, new(plain.NewObject(plain.NewNull().Named(child.Key)))); err != nil {
			return &Refusal{Value: "the key " + quote(child.Key), Type: t.Key(), Err: err}
		}
		return f.find(t.Elem(), child, t, new(plain.NewObject(*child)))
	case reflect.Struct:
		if field := f.fieldsOf(t)[child.Key]; field != nil {
			return f.find(field, child, t, new(plain.NewObject(*child)))
		}
	}
	return nil
}

func (f refusalFinder) fieldsOf(t reflect.Type) map[string]reflect.Type {
	if f.fields[t] == nil {
		f.fields[t] = map[string]reflect.Type{}
		for _, field := range jsonFields(t) {
			f.fields[t][field.name] = field.Type
		}
	}
	return f.fields[t]
}

func tryDecoding(t reflect.Type, n *plain.Node) error {
	return json.Unmarshal(n.AppendJSON(nil), reflect.New(t).Interface())
}
