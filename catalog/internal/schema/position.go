package schema

import (
	"slices"
	"strconv"

	"github.com/codemode/codemode/internal/base/meter"
)

// applicable returns the rules of the given schemas and of all that may apply to
// the same value through references and combinations, each once.
func applicable(m meter.Meter, schemas []*Schema) []*rules {
	var found []*rules
	seen := map[*Schema]bool{nil: true}
	for i := 0; i < len(schemas); i++ {
		m.Step(stepsPerEntry)
		if s := schemas[i]; !seen[s] {
			seen[s] = true
			r := s.rules()
			found = append(found, r)
			schemas = append(schemas, slices.Concat([]*Schema{r.ref, r.then, r.otherwise}, r.allOf, r.anyOf, r.oneOf)...)
		}
	}
	return found
}

// WantsInteger reports whether s takes integers, and no other numbers, at a
// position given as property names and decimal array indexes.
func (s *Schema) WantsInteger(m meter.Meter, position []string) bool {
	m = meter.OrFree(m)
	candidates := applicable(m, []*Schema{s})
	for _, step := range position {
		var next []*Schema
		for _, r := range candidates {
			next = r.appendMemberSchemas(m, next, step)
			if index, err := strconv.Atoi(step); err == nil && index >= 0 {
				next = append(next, r.item(index))
			}
		}
		candidates = applicable(m, next)
	}
	var types typeSet
	for _, r := range candidates {
		types |= r.types
	}
	return types&(integerType|numberType) == integerType
}

// PropertyNames returns the names of the properties that s declares for an object.
func (s *Schema) PropertyNames() []string {
	var names []string
	for _, r := range applicable(meter.OrFree(nil), []*Schema{s}) {
		for _, p := range r.properties {
			names = append(names, p.name)
		}
	}
	return names
}
