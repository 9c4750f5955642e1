package schema

import (
	"slices"

	"github.com/codemode/codemode/internal/base/meter"
)

// Optionals has, for each property that some object in a schema may lack, the rules of those objects.
type Optionals map[string][][]*rules

// Optionals finds the optional properties of s, at any depth.
func (s *Schema) Optionals() Optionals {
	optionals, seen := Optionals{}, map[*Schema]bool{nil: true}
	for pending := []*Schema{s}; len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		object := applicable(meter.OrFree(nil), pending[:1], nil)
		for _, r := range object {
			pending = append(append(pending, r.items, r.additionalProperties), r.prefixItems...)
			for _, p := range r.properties {
				pending = append(pending, p.schema)
				if !slices.ContainsFunc(object, func(r *rules) bool { return slices.Contains(r.required, p.name) }) {
					optionals[p.name] = append(optionals[p.name], object)
				}
			}
		}
	}
	return optionals
}

// Has reports whether name is optional in an object that lists most of the keys. Not all are
// asked for, as replies often have more than their descriptions.
func (o Optionals) Has(name string, keys []string) bool {
	return slices.ContainsFunc(o[name], func(object []*rules) bool {
		listed := 0
		for _, key := range keys {
			if slices.ContainsFunc(object, func(r *rules) bool { return r.propertyByName[key] != nil }) {
				listed++
			}
		}
		return 2*listed > len(keys)
	})
}
