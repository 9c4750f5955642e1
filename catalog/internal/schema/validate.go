package schema

import (
	"errors"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	stepsPerCheck   = 8
	stepsPerEntry   = 20 // of a map, or for a fault
	bytesPerCompare = 64 // for one step
	mapEntryBytes   = 96
	// maxNesting bounds the recursion: schemas inside schemas, times levels of data.
	maxNesting = 8000
)

// Validate returns nil if n satisfies s, and otherwise an error that says where and
// how it does not. All its work is charged to m, which may be nil.
func (s *Schema) Validate(m meter.Meter, n *plain.Node, d Direction) error {
	return newValidator(m, d).validate(s, n)
}

func newValidator(m meter.Meter, d Direction) *validator {
	m = meter.OrFree(m)
	return &validator{meter: m, held: holding{meter: m}, direction: d}
}

func (v *validator) validate(s *Schema, n *plain.Node) error {
	f := v.check(s, n, nil)
	switch {
	case v.tooDeep:
		return errors.New("the schema and the value are nested too deeply to check")
	case f != nil:
		return errors.New(v.explain(f))
	}
	return nil
}

type validator struct {
	meter     meter.Meter
	held      holding
	direction Direction
	nesting   int
	tooDeep   bool
	// merging says that the object being checked is part of a merge patch.
	merging bool
	// verdicts keeps validation linear. Only through a $ref can one schema meet
	// one value twice, and the second time it is looked up here.
	verdicts map[meeting]verdict
	// unfinished holds the nodes of a sketch that have a blank somewhere inside.
	unfinished map[*plain.Node]bool
}

type meeting struct {
	schema  *Schema
	value   *plain.Node
	marking bool
}

type verdict struct {
	fault     *fault
	evaluated marks
}

// holding charges for memory that the run cannot see. A run forgets such charges
// whenever it measures itself, so each one is for the whole.
type holding struct {
	meter       meter.Meter
	bytes, paid int
}

func (h *holding) add(bytes int) {
	h.meter.Step(stepsPerEntry)
	h.bytes += bytes
	if h.bytes > h.paid {
		h.paid = h.bytes + h.bytes/4
		h.meter.Alloc(h.paid)
	}
}

// marks say which children of a value some keyword has evaluated. They are nil
// unless an unevaluatedItems or unevaluatedProperties will ask.
type marks []bool

func (ms marks) set(i int) {
	if ms != nil {
		ms[i] = true
	}
}

func (ms marks) merge(other marks) {
	for i, set := range other {
		if set {
			ms.set(i)
		}
	}
}

func (v *validator) newMarks(count int) marks {
	if count == 0 {
		return nil
	}
	v.meter.Step(count)
	v.meter.Alloc(count)
	return make(marks, count)
}

func (v *validator) check(s *Schema, n *plain.Node, evaluated marks) *fault {
	r := s.rules()
	v.meter.Step(stepsPerCheck)
	if v.nesting == maxNesting {
		v.tooDeep = true
	}
	if v.tooDeep || isBlank(n) || (r.nullable || r.openAPI.nullIsAbsent || v.merging) && n.Kind() == plain.Null {
		return nil
	}
	v.nesting++
	wasMerging := v.merging
	v.merging = n.Kind() == plain.Object && (wasMerging || r.openAPI.mergePatch)
	var f *fault
	if v.unfinished[n] {
		f = v.checkUnfinished(r, n)
	} else if rest := r.unevaluated(n); rest != nil {
		f = v.checkUnevaluated(r, rest, n, evaluated)
	} else {
		f = v.checkRules(r, n, evaluated)
	}
	v.merging = wasMerging
	v.nesting--
	return f
}

func (v *validator) checkRules(r *rules, n *plain.Node, evaluated marks) *fault {
	f := v.checkIdentity(r, n)
	if f != nil {
		return f
	}
	switch n.Kind() {
	case plain.Number:
		f = v.checkNumber(r, n)
	case plain.String:
		f = v.checkString(r, n)
	case plain.Array:
		f = v.checkArray(r, n, evaluated)
	case plain.Object:
		f = v.checkObject(r, n, evaluated)
	}
	if f != nil {
		return f
	}
	return v.checkCombinations(r, n, evaluated)
}

// checkIdentity applies the keywords that say what n is: type, enum and const.
func (v *validator) checkIdentity(r *rules, n *plain.Node) *fault {
	if n.Kind() == plain.Number {
		v.meter.Step(len(n.Text()))
	}
	if f := v.checkType(r, n); f != nil {
		return f
	}
	for _, c := range r.choices {
		if !c.admits(v.meter, n) {
			return v.mismatch(n, c.String)
		}
	}
	return nil
}

func (v *validator) checkType(r *rules, n *plain.Node) *fault {
	if r.never {
		return v.fault(func() string { return "no value is allowed here" })
	}
	if !r.types.admits(n) {
		return v.mismatch(n, r.typeNames)
	}
	return nil
}

func (v *validator) checkNumber(r *rules, n *plain.Node) *fault {
	if r.bounds == nil && r.multipleOf == nil {
		return nil
	}
	d := parseDecimal(n.Text())
	for i := range r.bounds {
		if b := &r.bounds[i]; !b.admits(d) {
			return v.mismatch(n, func() string { return "a number " + b.String() })
		}
	}
	if r.multipleOf != nil && !d.isMultipleOf(v.meter, r.multipleOf.value) {
		return v.mismatch(n, func() string { return "a multiple of " + r.multipleOf.literal })
	}
	return nil
}

func (v *validator) checkString(r *rules, n *plain.Node) *fault {
	if r.length != (span{}) {
		v.meter.Step(len(n.Text()) / plain.BytesPerStep)
		if f := v.checkCount(r.length, utf8.RuneCountInString(n.Text()), "characters"); f != nil {
			return f
		}
	}
	if r.pattern != nil && r.pattern.usable() && !r.pattern.matches(v.meter, n.Text()) {
		return v.mismatch(n, func() string { return "a string that matches " + quote(r.pattern.source) })
	}
	return nil
}

// checkConjunction applies the schemas that always hold beside r.
func (v *validator) checkConjunction(r *rules, n *plain.Node, evaluated marks) *fault {
	if f := v.checkReference(r.ref, n, evaluated); f != nil {
		return f
	}
	for _, s := range r.allOf {
		if f := v.check(s, n, evaluated); f != nil {
			return f
		}
	}
	return nil
}

func (v *validator) checkCombinations(r *rules, n *plain.Node, evaluated marks) *fault {
	if f := v.checkConjunction(r, n, evaluated); f != nil {
		return f
	}
	if f := v.checkUnion(r, r.anyOf, false, n, evaluated); f != nil {
		return f
	}
	if f := v.checkUnion(r, r.oneOf, !r.openAPI.overlapping, n, evaluated); f != nil {
		return f
	}
	if r.not != nil && v.check(r.not, n, nil) == nil {
		return v.mismatch(n, func() string { return "a value that does not match the schema " + excerpt(r.not.node) })
	}
	switch {
	case r.when == nil:
		return nil
	case v.try(r.when, n, evaluated) == nil:
		return v.check(r.then, n, evaluated)
	}
	return v.check(r.otherwise, n, evaluated)
}

// try checks a schema that is allowed to fail, in which case it has evaluated nothing.
func (v *validator) try(s *Schema, n *plain.Node, evaluated marks) *fault {
	own := v.newMarks(len(evaluated))
	f := v.check(s, n, own)
	if f == nil {
		evaluated.merge(own)
	}
	return f
}

func (v *validator) checkReference(target *Schema, n *plain.Node, evaluated marks) *fault {
	if target == nil {
		return nil
	}
	key := meeting{target, n, evaluated != nil}
	result, known := v.verdicts[key]
	if !known {
		if v.verdicts == nil {
			v.verdicts = map[meeting]verdict{}
		}
		v.held.add(mapEntryBytes + len(evaluated))
		v.verdicts[key] = verdict{} // a schema that comes round to itself adds nothing
		result.evaluated = v.newMarks(len(evaluated))
		result.fault = v.check(target, n, result.evaluated)
		v.verdicts[key] = result
	}
	v.meter.Step(stepsPerCheck + len(evaluated))
	evaluated.merge(result.evaluated)
	return result.fault
}

func (v *validator) checkUnion(r *rules, branches []*Schema, exclusive bool, n *plain.Node, evaluated marks) *fault {
	var faults []*fault
	matches := 0
	for _, s := range branches {
		if f := v.try(s, n, evaluated); f != nil {
			faults = append(faults, f)
		} else {
			matches++
			if !exclusive && evaluated == nil {
				break
			}
		}
	}
	switch {
	case matches == 0 && faults != nil:
		if i := v.discriminated(r.openAPI.discriminator, branches, n); i >= 0 {
			return faults[i]
		}
		return v.noBranch(n, branches, faults)
	case matches > 1 && exclusive:
		return v.fault(func() string { return "matches more than one alternative, and must match exactly one" })
	}
	return nil
}
