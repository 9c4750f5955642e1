package schema

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/codemode/codemode/internal/wire/plain"
)

// For returns the schema of the JSON that encoding/json reads into, or writes from,
// values of type t. Slices and maps are never null in it: see [Schema.FillEmpty].
func For(t reflect.Type, d Direction) (*Schema, error) {
	g := generator{direction: d, open: map[reflect.Type]bool{}, names: map[reflect.Type]string{}}
	if t.Kind() == reflect.Pointer && d == Input {
		t = t.Elem() // a call always has an input
	}
	root := g.schema(t)
	if g.definitions != nil {
		root = append(root, plain.NewObject(g.definitions...).Named("$defs"))
	}
	return standalone(new(plain.NewObject(root...))), g.err
}

type generator struct {
	direction   Direction
	open        map[reflect.Type]bool   // the types that enclose the current one
	names       map[reflect.Type]string // of the types found to contain themselves
	definitions []plain.Node
	err         error
}

// keywords are the members of a schema under construction.
type keywords []plain.Node

func ofType(name string, more ...plain.Node) keywords {
	return append(keywords{text("type", name)}, more...)
}

func text(key, value string) plain.Node { return plain.NewString(value).Named(key) }

func integer(key string, n int) plain.Node { return plain.NewNumber(strconv.Itoa(n)).Named(key) }

func (k keywords) named(key string) plain.Node { return plain.NewObject(k...).Named(key) }

func (k keywords) orNull() keywords { return append(k, plain.NewBool(true).Named("nullable")) }

func (g *generator) schema(t reflect.Type) keywords {
	// Every cycle of types passes through a named one, or through a struct that embeds one.
	if g.open[t] && g.names[t] == "" && (t.Name() != "" || t.Kind() == reflect.Struct) {
		g.name(t)
	}
	if g.names[t] == "" {
		g.open[t] = true
		body := g.body(t)
		delete(g.open, t)
		if g.names[t] == "" {
			return body
		}
		g.definitions = append(g.definitions, body.named(g.names[t]))
	}
	return keywords{text("$ref", "#/$defs/"+g.names[t])}
}

func (g *generator) name(t reflect.Type) {
	name := typeName(t.Name())
	for _, other := range g.names {
		if other == name {
			name += "_" + strconv.Itoa(len(g.names))
		}
	}
	g.names[t] = name
}

func implements[Interface any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[Interface]())
}

func (g *generator) encodesAsText(t reflect.Type) bool {
	if g.direction == Input {
		return implements[encoding.TextUnmarshaler](t)
	}
	return implements[encoding.TextMarshaler](t)
}

func (g *generator) encodesItself(t reflect.Type) bool {
	if g.direction == Input {
		return implements[json.Unmarshaler](t)
	}
	return implements[json.Marshaler](t)
}

func (g *generator) body(t reflect.Type) keywords {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return ofType("string", text("format", "date-time"))
	case t == reflect.TypeFor[big.Int]():
		return ofType("integer")
	case t == reflect.TypeFor[json.Number]():
		return ofType("number")
	case g.encodesItself(t):
		return nil
	case g.encodesAsText(t):
		return ofType("string")
	}
	switch t.Kind() {
	case reflect.Pointer:
		return g.schema(t.Elem()).orNull()
	case reflect.Slice, reflect.Array:
		return g.array(t)
	case reflect.Map:
		return g.dictionary(t)
	case reflect.Struct:
		return g.object(t)
	case reflect.Interface:
		if g.direction == Output || t.NumMethod() == 0 {
			return nil
		}
	}
	k := scalar(t)
	if k == nil {
		g.err = fmt.Errorf("JSON cannot hold a value of type %s", t)
	}
	return k
}

// scalar returns nil if t is not a boolean, a number or a string.
func scalar(t reflect.Type) keywords {
	switch t.Kind() {
	case reflect.Bool:
		return ofType("boolean")
	case reflect.String:
		return ofType("string")
	case reflect.Float32, reflect.Float64:
		return ofType("number")
	case reflect.Int, reflect.Int32, reflect.Int64:
		return ofType("integer")
	case reflect.Int8, reflect.Int16:
		return ofType("integer", integer("minimum", -1<<(t.Bits()-1)), integer("maximum", 1<<(t.Bits()-1)-1))
	case reflect.Uint, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return ofType("integer", integer("minimum", 0))
	case reflect.Uint8, reflect.Uint16:
		return ofType("integer", integer("minimum", 0), integer("maximum", 1<<t.Bits()-1))
	}
	return nil
}

func (g *generator) array(t reflect.Type) keywords {
	item := t.Elem()
	if t.Kind() == reflect.Slice && item.Kind() == reflect.Uint8 && !g.encodesItself(item) && !g.encodesAsText(item) {
		return ofType("string", text("contentEncoding", "base64"))
	}
	k := ofType("array", g.schema(item).named("items"))
	if t.Kind() == reflect.Array {
		k = append(k, integer("minItems", t.Len()), integer("maxItems", t.Len()))
	}
	return k
}

func (g *generator) dictionary(t reflect.Type) keywords {
	k := ofType("object", g.schema(t.Elem()).named("additionalProperties"))
	switch key := t.Key(); {
	case key.Kind() == reflect.String || g.encodesAsText(key):
	case reflect.Int <= key.Kind() && key.Kind() <= reflect.Uintptr:
		k = append(k, keywords{text("pattern", `^-?\d+$`)}.named("propertyNames"))
	default:
		g.err = fmt.Errorf("JSON cannot hold the keys of %s", t)
	}
	return k
}

func (g *generator) object(t reflect.Type) keywords {
	var properties, required []plain.Node
	for _, f := range jsonFields(t) {
		k := g.schema(f.Type)
		if f.quoted() {
			k = ofType("string")
			if f.Type.Kind() == reflect.Pointer {
				k = k.orNull()
			}
		}
		if description := f.Tag.Get("jsonschema"); description != "" {
			k = append(k, text("description", description))
		}
		properties = append(properties, k.named(f.name))
		omissible := slices.Contains(f.options, "omitempty") || slices.Contains(f.options, "omitzero")
		if !omissible && !f.behindPointer && (g.direction == Output || f.Type.Kind() != reflect.Pointer) {
			required = append(required, plain.NewString(f.name))
		}
	}
	// Closed, because encoding/json would drop a mistyped property in silence.
	return ofType("object", plain.NewObject(properties...).Named("properties"),
		plain.NewArray(required...).Named("required"), plain.NewBool(false).Named("additionalProperties"))
}

// FillEmpty replaces each null that encoding/json wrote for a nil slice or map by
// the empty value that s, a schema from [For], promises in its place.
func (s *Schema) FillEmpty(n *plain.Node) {
	r := s.resolved().rules()
	if n.Kind() == plain.Null && !r.nullable {
		switch r.types {
		case arrayType:
			*n = plain.NewArray().Named(n.Key)
		case objectType:
			*n = plain.NewObject().Named(n.Key)
		case stringType:
			*n = text(n.Key, "")
		}
	}
	if r.ref != nil {
		r = r.ref.rules()
	}
	inner := children(n)
	for i := range inner {
		if child := cmp.Or(r.items, r.propertyByName[inner[i].Key], r.additionalProperties); child != nil {
			child.FillEmpty(&inner[i])
		}
	}
}
