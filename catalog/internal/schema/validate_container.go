package schema

import (
	"fmt"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/wire/plain"
)

func (v *validator) checkCount(allowed span, count int, unit string) *fault {
	if allowed.holds(count) {
		return nil
	}
	return v.fault(func() string {
		if count < allowed.min {
			return fmt.Sprintf("expected %d or more %s, got %d", allowed.min, unit, count)
		}
		return fmt.Sprintf("expected %d or fewer %s, got %d", allowed.max, unit, count)
	})
}

func (v *validator) checkItems(r *rules, n *plain.Node, evaluated marks) *fault {
	items := n.Items()
	if f := v.checkCount(r.itemCount, len(items), "items"); f != nil {
		return f
	}
	for i := 0; i < len(items) && r.item(i) != nil; i++ {
		if f := v.checkChild(r.item(i), n, i, evaluated); f != nil {
			return f
		}
	}
	return nil
}

func (v *validator) checkArray(r *rules, n *plain.Node, evaluated marks) *fault {
	if f := v.checkItems(r, n, evaluated); f != nil {
		return f
	}
	items := n.Items()
	if r.unique {
		if first, second, found := findDuplicate(v.meter, items); found {
			return v.fault(func() string { return fmt.Sprintf("expected unique items, but %d and %d are equal", first, second) })
		}
	}
	if r.contains == nil {
		return nil
	}
	matches := 0
	for i := range items {
		if v.check(r.contains, &items[i], nil) == nil {
			matches++
			evaluated.set(i)
		}
	}
	return v.checkCount(r.containsCount, matches, `items that match its "contains" schema`)
}

func children(n *plain.Node) []plain.Node {
	if n.Kind() == plain.Array {
		return n.Items()
	}
	return n.Members()
}

func (v *validator) checkChild(s *Schema, parent *plain.Node, index int, evaluated marks) *fault {
	evaluated.set(index)
	return v.inside(parent, index, v.check(s, &children(parent)[index], nil))
}

func (v *validator) checkProperties(r *rules, n *plain.Node, evaluated marks) *fault {
	members := n.Members()
	if r.properties != nil || r.patternProperties != nil || r.additionalProperties != nil || r.propertyNames != nil {
		for i := range members {
			if f := v.checkMember(r, n, i, evaluated); f != nil {
				return f
			}
		}
	}
	return v.checkRequired(r, r.required, n)
}

func (v *validator) checkObject(r *rules, n *plain.Node, evaluated marks) *fault {
	if f := v.checkProperties(r, n, evaluated); f != nil {
		return f
	}
	for _, d := range r.dependencies {
		if !v.has(n, d.trigger) {
			continue
		}
		if f := v.checkRequired(r, d.required, n); f != nil {
			return f
		}
		if f := v.check(d.schema, n, evaluated); f != nil {
			return f
		}
	}
	return v.checkCount(r.propertyCount, len(n.Members()), "properties")
}

func (v *validator) checkMember(r *rules, n *plain.Node, index int, evaluated marks) *fault {
	if isBlank(&n.Members()[index]) {
		return nil
	}
	name := n.Members()[index].Key
	if r.propertyNames != nil {
		if f := v.check(r.propertyNames, new(plain.NewString(name)), nil); f != nil {
			return v.fault(func() string { return "the property name " + quote(name) + " is not allowed" + v.reason(f) })
		}
	}
	var buffer [2]*Schema
	for _, s := range r.appendMemberSchemas(v.meter, buffer[:0], name) {
		if s == r.additionalProperties && s.rules().never {
			return v.unknownProperty(r, name)
		}
		if f := v.checkChild(s, n, index, evaluated); f != nil {
			return f
		}
	}
	return nil
}

// appendMemberSchemas appends the schemas that apply to the property called name.
func (r *rules) appendMemberSchemas(m meter.Meter, schemas []*Schema, name string) []*Schema {
	m.Step(3 + len(name)/bytesPerCompare)
	before := len(schemas)
	if s := r.propertyByName[name]; s != nil {
		schemas = append(schemas, s)
	}
	for _, p := range r.patternProperties {
		if !p.pattern.usable() {
			schemas = append(schemas, nil) // it may have been meant for this name
		} else if p.pattern.matches(m, name) {
			schemas = append(schemas, p.schema)
		}
	}
	if len(schemas) == before && r.additionalProperties != nil {
		schemas = append(schemas, r.additionalProperties)
	}
	return schemas
}

func (v *validator) has(n *plain.Node, name string) bool {
	v.meter.Step(1 + len(n.Members())*(1+len(name)/bytesPerCompare))
	return n.Get(name) != nil
}

func (v *validator) checkRequired(r *rules, names []string, n *plain.Node) *fault {
	var missing []string
	for _, name := range names {
		if !v.merging && !v.has(n, name) && !r.propertyByName[name].absentFrom(v.direction) {
			v.held.add(len(name))
			missing = append(missing, name)
		}
	}
	if missing == nil {
		return nil
	}
	return v.missingProperties(r, n, missing)
}

// unevaluated returns the schema for the children of n that nothing else looks at.
func (r *rules) unevaluated(n *plain.Node) *Schema {
	switch n.Kind() {
	case plain.Array:
		return r.unevaluatedItems
	case plain.Object:
		return r.unevaluatedProperties
	}
	return nil
}

func (v *validator) checkUnevaluated(r *rules, rest *Schema, n *plain.Node, evaluated marks) *fault {
	own := v.newMarks(len(children(n)))
	if f := v.checkRules(r, n, own); f != nil {
		return f
	}
	for i, done := range own {
		if !done {
			if f := v.checkChild(rest, n, i, own); f != nil {
				return f
			}
		}
	}
	evaluated.merge(own)
	return nil
}
