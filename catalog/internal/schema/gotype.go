package schema

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/codemode/codemode/catalog/internal/encoded"

	"github.com/codemode/codemode/internal/wire/plain"
)

// GoType is the schema of a Go type.
type GoType struct {
	*Schema
	// Restricted says that a tag allows fewer values than the type can hold.
	Restricted  bool
	HasDefaults bool
}

// For returns the schema of the JSON that encoding/json reads into, or writes from,
// values of type t. Slices and maps are never null in it: see [GoType.FillEmpty].
func For(t reflect.Type, d Direction) (GoType, error) {
	g := generator{direction: d, open: map[reflect.Type]bool{}, names: map[reflect.Type]string{}}
	if t.Kind() == reflect.Pointer && d == Input {
		t = t.Elem() // a call always has an input
	}
	root := g.schema(t)
	if g.definitions != nil {
		root = append(root, plain.NewObject(g.definitions...).Named("$defs"))
	}
	g.result.Schema = standalone(new(plain.NewObject(root...)))
	return g.result, g.err
}

type generator struct {
	direction   Direction
	open        map[reflect.Type]bool   // the types that enclose the current one
	names       map[reflect.Type]string // of the types found to contain themselves
	definitions []plain.Node
	result      GoType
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
	case t == reflect.TypeFor[encoded.Bytes]():
		return ofType("string", plain.NewBool(true).Named(BytesKeyword))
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
		tagged, err := applyTags(k, f.Tag)
		if err != nil {
			g.err = fmt.Errorf("the jsonschema tag of the field %s: %w", f.Name, err)
		}
		g.result.Restricted = g.result.Restricted || tagged.restricted
		g.result.HasDefaults = g.result.HasDefaults || tagged.hasDefault
		properties = append(properties, tagged.keywords.named(f.name))
		omissible := slices.Contains(f.options, "omitempty") || slices.Contains(f.options, "omitzero")
		optional := omissible || f.behindPointer
		if g.direction == Input {
			optional = !tagged.required && (optional || tagged.hasDefault || f.Type.Kind() == reflect.Pointer)
		}
		if !optional {
			required = append(required, plain.NewString(f.name))
		}
	}
	// Closed, because encoding/json would drop a mistyped property in silence.
	return ofType("object", plain.NewObject(properties...).Named("properties"),
		plain.NewArray(required...).Named("required"), plain.NewBool(false).Named("additionalProperties"))
}
