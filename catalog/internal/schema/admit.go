package schema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/internal/wire/plain"
)

// Admission says how [Schema.Admit] is to treat an input.
type Admission struct {
	// Write says that the tool may change something, so that nothing doubtful may pass.
	Write bool
	// Sketch says that the input is known only in part. A node of kind [plain.Missing] is
	// then a blank: it may turn out to be any value, or be left out of its object. There is
	// an error only if no way to fill in the blanks would do.
	Sketch bool
}

// Admitted is what [Schema.Admit] has to say of an input that it accepts.
type Admitted struct {
	// Changed says that properties have been removed from the input.
	Changed bool
	Warning string
}

// Admit is [Schema.Validate] for an input that a model wrote. JSON Schema lets any property
// through that a schema does not mention, but a tool ignores it, and so would carry out a
// write with dry_run for dryRun. Models also write null for what they mean to leave out.
// Admit may change n, even if it refuses it.
func (s *Schema) Admit(m meter.Meter, n *plain.Node, how Admission) (admitted Admitted, err error) {
	if n.Kind() == plain.Null && !how.Write && s.needsNoInput(m) {
		*n = plain.NewObject()
		return Admitted{Changed: true}, nil
	}
	v := how.validator(m, n)
	if refusal := v.validate(s, n); refusal != nil {
		if v.tooDeep || !v.dropNulls([]*Schema{s}, n) {
			return admitted, refusal
		}
		v = how.validator(m, n)
		err = v.validate(s, n)
		switch {
		case how.Write && err == nil:
			return admitted, fmt.Errorf("%w. To give no value, leave the property out", refusal)
		case how.Write:
			return admitted, refusal
		case err != nil:
			return admitted, err
		}
		admitted.Changed = true
	}
	misspelt, unlisted := v.findStrays([]*Schema{s}, n, true)
	switch {
	case misspelt != nil:
		return admitted, errors.New(v.explain(misspelt))
	case unlisted != nil && how.Write:
		return admitted, errors.New(v.explain(unlisted))
	case unlisted != nil:
		admitted.Warning = v.explain(unlisted) + " The call was made, but the tool has probably ignored it."
	}
	return admitted, nil
}

// needsNoInput reports whether s takes an empty object, which a call with no input sends, but not null.
func (s *Schema) needsNoInput(m meter.Meter) bool {
	return s.Validate(m, new(plain.NewNull()), Input) != nil && s.Validate(m, new(plain.NewObject()), Input) == nil
}

func (how Admission) validator(m meter.Meter, n *plain.Node) *validator {
	v := newValidator(m, Input)
	if how.Sketch {
		v.findBlanks(n)
	}
	return v
}

// rulesFor returns the rules that may apply to n, for which any of the schemas may be meant.
func (v *validator) rulesFor(schemas []*Schema, n *plain.Node) []*rules {
	return applicable(v.meter, schemas, func(branch *Schema) bool { return v.rulesOut(branch, n) })
}

// childSchemas returns what the rules for n have for one of its children.
func (v *validator) childSchemas(all []*rules, n *plain.Node, index int) (schemas []*Schema) {
	for _, r := range all {
		if n.Kind() == plain.Object {
			schemas = r.appendMemberSchemas(v.meter, schemas, n.Members()[index].Key)
		} else if item := r.item(index); item != nil {
			schemas = append(schemas, item)
		}
	}
	v.meter.Step(len(all))
	return schemas
}

// dropNulls removes, at any depth, each optional property that is null and may not be.
func (v *validator) dropNulls(schemas []*Schema, n *plain.Node) (dropped bool) {
	nodes := children(n)
	if len(schemas) == 0 || len(nodes) == 0 {
		return false
	}
	all := v.rulesFor(schemas, n)
	kept := 0
	for i := range nodes {
		child := &nodes[i]
		inner := v.childSchemas(all, n, i)
		if n.Kind() == plain.Object && child.Kind() == plain.Null && v.isOptional(all, child.Key) && !v.anyAdmits(inner, child) {
			dropped = true
			continue
		}
		dropped = v.dropNulls(inner, child) || dropped
		nodes[kept] = *child
		kept++
	}
	if kept < len(nodes) {
		*n = plain.NewObject(nodes[:kept]...).Named(n.Key)
	}
	return dropped
}

func (v *validator) isOptional(all []*rules, name string) bool {
	return slices.ContainsFunc(all, func(r *rules) bool {
		v.meter.Step(stepsPerCheck + len(r.required))
		return r.propertyByName[name] != nil && !slices.Contains(r.required, name)
	})
}

func (v *validator) anyAdmits(schemas []*Schema, n *plain.Node) bool {
	// A copy, since verdicts are kept by address and the nodes of the input are being moved.
	value := new(*n)
	return slices.ContainsFunc(schemas, func(s *Schema) bool { return v.check(s, value, nil) == nil })
}

// findStrays looks for properties that the schemas neither list nor allow for. It returns
// the first near miss at any depth, and a fault for the other ones at the top.
func (v *validator) findStrays(schemas []*Schema, n *plain.Node, top bool) (misspelt, unlisted *fault) {
	nodes := children(n)
	if len(schemas) == 0 || len(nodes) == 0 {
		return nil, nil
	}
	all := v.rulesFor(schemas, n)
	exhaustive := n.Kind() == plain.Object && listsAllProperties(all)
	var strays []string
	for i := range nodes {
		child := &nodes[i]
		if exhaustive && !isBlank(child) && !v.mentions(all, child.Key) {
			if meant := v.meantBy(all, n, child.Key); meant != "" {
				return v.fault(func() string { return misspeltProperty(child.Key, meant) }), nil
			}
			strays = append(strays, child.Key)
		}
		if len(children(child)) == 0 {
			continue
		}
		if f, _ := v.findStrays(v.childSchemas(all, n, i), child, false); f != nil {
			return v.inside(n, i, f), nil
		}
	}
	if strays == nil || !top {
		return nil, nil
	}
	return nil, v.unlistedProperties(all, strays)
}

// listsAllProperties reports whether the rules list an object's properties, and none of
// them says that there may be more.
func listsAllProperties(all []*rules) bool {
	return slices.ContainsFunc(all, func(r *rules) bool { return r.properties != nil }) &&
		!slices.ContainsFunc(all, (*rules).allowsMore)
}

func (r *rules) allowsMore() bool {
	allows := func(s *Schema) bool { return s != nil && !s.rules().never }
	return r.danglingRef || r.propertyNames != nil || allows(r.additionalProperties) || allows(r.unevaluatedProperties) ||
		slices.ContainsFunc(r.anyOf, isAnyObject) || slices.ContainsFunc(r.oneOf, isAnyObject)
}

// isAnyObject reports whether s is such as {} or {"type": "object"}.
func isAnyObject(s *Schema) bool {
	r := s.resolved().rules()
	return !r.never && r.assertions == 0 || r.assertions == 1 && r.types&objectType != 0
}

func (v *validator) mentions(all []*rules, name string) bool {
	return slices.ContainsFunc(all, func(r *rules) bool {
		v.meter.Step(3 + len(name)/bytesPerCompare)
		if r.propertyByName[name] != nil {
			return true
		}
		v.meter.Step(len(r.required) + len(r.dependencies))
		return slices.Contains(r.required, name) || r.when.rules().propertyByName[name] != nil ||
			slices.ContainsFunc(r.dependencies, func(d dependency) bool { return d.trigger == name || slices.Contains(d.required, name) }) ||
			slices.ContainsFunc(r.patternProperties, func(p patternProperty) bool { return !p.pattern.usable() || p.pattern.matches(v.meter, name) })
	})
}

// meantBy returns the listed property of which name is a near miss, or "". A name with other
// letters is none if the object has the listed property too, as one with id and ids may.
func (v *validator) meantBy(all []*rules, n *plain.Node, name string) (meant string) {
	for _, r := range all {
		v.meter.Step(len(r.properties) * spell.StepsPerCandidate)
		for _, p := range r.properties {
			switch {
			case !spell.IsTypo(name, p.name):
			case spell.SameLetters(name, p.name):
				return p.name
			case meant == "" && !v.has(n, p.name):
				meant = p.name
			}
		}
	}
	return meant
}

func (v *validator) unlistedProperties(all []*rules, names []string) *fault {
	return v.fault(func() string {
		known := propertyNames(all)
		text := "unknown " + list(len(names), " and ", func(i int) string { return "property " + quote(names[i]) })
		if known == nil {
			return text + ". The tool takes none."
		}
		if near := v.closest(names[0], known); near != "" {
			return text + ". " + spell.DidYouMean(quote(near))
		}
		return text + ". The tool takes " + list(len(known), ", ", func(i int) string { return quote(known[i]) }) + "."
	})
}
