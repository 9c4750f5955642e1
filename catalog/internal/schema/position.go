package schema

import (
	"slices"
	"strconv"

	"github.com/codemode/codemode/internal/base/meter"
)

// applicable returns the rules of the given schemas and of all that may apply to the same
// value through references and combinations, each once. It leaves out the branches of
// unions that ruledOut, which may be nil, accepts.
func applicable(m meter.Meter, schemas []*Schema, ruledOut func(*Schema) bool) []*rules {
	if len(schemas) == 1 && schemas[0].rules().alone != nil {
		m.Step(stepsPerCheck)
		return schemas[0].rules().alone
	}
	var found []*rules
	seen := map[*Schema]bool{nil: true}
	schemas = slices.Clip(schemas)
	for i := 0; i < len(schemas); i++ {
		m.Step(stepsPerEntry)
		if seen[schemas[i]] {
			continue
		}
		seen[schemas[i]] = true
		r := schemas[i].rules()
		found = append(found, r)
		for _, s := range [...]*Schema{r.ref, r.then, r.otherwise} {
			if s != nil {
				schemas = append(schemas, s)
			}
		}
		schemas = append(schemas, r.allOf...)
		for _, branch := range slices.Concat(r.anyOf, r.oneOf) {
			if ruledOut == nil || !ruledOut(branch) {
				schemas = append(schemas, branch)
			}
		}
		for _, d := range r.dependencies {
			schemas = append(schemas, d.schema)
		}
	}
	return found
}

// at returns the rules that may apply at a position, which is given as property names and
// decimal array indexes.
func (s *Schema) at(m meter.Meter, position []string) []*rules {
	candidates := applicable(m, []*Schema{s}, nil)
	for _, step := range position {
		var next []*Schema
		for _, r := range candidates {
			next = r.appendMemberSchemas(m, next, step)
			if index, err := strconv.Atoi(step); err == nil && index >= 0 {
				next = append(next, r.item(index))
			}
		}
		candidates = applicable(m, next, nil)
	}
	return candidates
}

// WantsInteger reports whether s takes integers, and no other numbers, at a
// position given as property names and decimal array indexes.
func (s *Schema) WantsInteger(m meter.Meter, position []string) bool {
	var types typeSet
	for _, r := range s.at(meter.OrFree(m), position) {
		types |= r.types
	}
	return types&(integerType|numberType) == integerType
}

// PropertyNames returns the names of the properties that s declares for an object at a position.
func (s *Schema) PropertyNames(position ...string) []string {
	return propertyNames(s.at(meter.OrFree(nil), position))
}

func propertyNames(all []*rules) []string {
	var names []string
	seen := map[string]bool{}
	for _, r := range all {
		for _, p := range r.properties {
			if !seen[p.name] {
				seen[p.name] = true
				names = append(names, p.name)
			}
		}
	}
	return names
}
