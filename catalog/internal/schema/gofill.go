package schema

import (
	"cmp"

	"github.com/codemode/codemode/internal/wire/plain"
)

// FillEmpty replaces each null that encoding/json wrote for a nil slice or map by
// the empty value that the schema promises in its place.
func (g GoType) FillEmpty(root *plain.Node) {
	g.each(root, func(r *rules, n *plain.Node) {
		if n.Kind() != plain.Null || r.nullable {
			return
		}
		switch r.types {
		case arrayType:
			*n = plain.NewArray().Named(n.Key)
		case objectType:
			*n = plain.NewObject().Named(n.Key)
		case stringType:
			*n = text(n.Key, "")
		}
	})
}

// FillDefaults gives each object the properties that it lacks and that have a default.
func (g GoType) FillDefaults(root *plain.Node) { g.each(root, fillDefaults) }

func fillDefaults(r *rules, n *plain.Node) {
	for _, p := range r.properties {
		if n.Kind() != plain.Object || n.Get(p.name) != nil {
			continue
		}
		value := p.schema.node.Get("default")
		if inner := p.schema.rules(); value == nil && inner.properties != nil && !inner.nullable {
			// A struct that is left out is still there, unless the field is a pointer.
			fields := plain.NewObject()
			fillDefaults(inner, &fields)
			if fields.Members() != nil {
				value = &fields
			}
		}
		if value != nil {
			*n = plain.NewObject(append(n.Members(), value.Named(p.name))...).Named(n.Key)
		}
	}
}

// each visits n and all that it holds, children first, with the rules that a schema of a Go type has for it.
func (s *Schema) each(n *plain.Node, visit func(*rules, *plain.Node)) {
	r := s.resolved().rules()
	if r.ref != nil && n.Kind() != plain.Null { // a pointer to a type that contains itself
		r = r.ref.rules()
	}
	inner := children(n)
	for i := range inner {
		if child := cmp.Or(r.items, r.propertyByName[inner[i].Key], r.additionalProperties); child != nil {
			child.each(&inner[i], visit)
		}
	}
	visit(r, n)
}
