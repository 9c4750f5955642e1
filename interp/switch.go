package interp

import (
	"math/bits"
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// switchStatement emits a jump to the case that matches, and then all the bodies in order.
func (c *compiler) switchStatement(s *parser.Switch) {
	c.within(targetSwitch, nil, func(t *jumpTarget) {
		c.until(&t.exit, func() {
			labels, otherwise := make([]label, len(s.Cases)), &t.exit
			if i := slices.IndexFunc(s.Cases, func(clause parser.Case) bool { return clause.Test == nil }); i >= 0 {
				otherwise = &labels[i]
			}
			if isTabular(s) {
				c.jumpByTable(s, labels, otherwise)
			} else {
				c.jumpByTests(s, labels, otherwise)
			}
			c.caseBodies(s, labels)
		})
	})
}

func (c *compiler) caseBodies(s *parser.Switch, labels []label) {
	// Only the longest run of cases that fall into each other is paid for in advance.
	before, most := c.unpaid, c.unpaid
	for i, clause := range s.Cases {
		c.mark(&labels[i])
		c.branch(func() { c.statements(clause.Body) })
		most = max(most, c.unpaid)
		if c.unreachable {
			c.unpaid = before
		}
	}
	c.unpaid = most
}

func (c *compiler) jumpByTests(s *parser.Switch, labels []label, otherwise *label) {
	subject := inSlot(c.save(c.expr(s.Subject)))
	c.enterScope(s.Scope)
	for i, clause := range s.Cases {
		if clause.Test != nil {
			c.unpaid++
			c.jumpIf(strictEquality(binary{left: subject, right: c.expr(clause.Test)}, true), true, &labels[i])
		}
	}
	c.jump(otherwise)
}

// isTabular reports whether s has several cases, and each is a string or a Number.
func isTabular(s *parser.Switch) bool {
	const minCases = 3
	return len(s.Cases) >= minCases && !slices.ContainsFunc(s.Cases, func(clause parser.Case) bool {
		switch clause.Test.(type) {
		case nil, *parser.StringLit, *parser.NumberLit:
			return false
		}
		return true
	})
}

func (c *compiler) jumpByTable(s *parser.Switch, labels []label, otherwise *label) {
	subject := c.expr(s.Subject)
	if s.Scope != nil {
		subject = taken(c.save(subject))
		c.enterScope(s.Scope)
	}
	c.charge(len(s.Cases) * 2 * value.SizeOf[tableCase]())
	t := &caseTable{subject: subject, buckets: make([]*tableCase, 2<<bits.Len(uint(len(s.Cases)))), otherwise: tableCase{label: otherwise}}
	unpaid := c.unpaid
	for i, clause := range slices.Backward(s.Cases) { // so that the first of equal cases is found
		if clause.Test != nil {
			k, _ := c.expr(clause.Test).constant()
			bucket := t.bucket(k)
			*bucket = &tableCase{value: k, label: &labels[i], collision: *bucket}
		}
		labels[i].reached = true
	}
	otherwise.reached = true
	c.push(draft{step: step{run: operand{node: t}, use: switched}})
	c.unpaid, c.unreachable = unpaid, true
}

// caseTable finds the case of a switch by a hash that is the same in every run, as the steps depend on it.
type caseTable struct {
	subject   operand
	buckets   []*tableCase // a power of two
	otherwise tableCase
}

type tableCase struct {
	value     value.Value
	first     *step
	collision *tableCase
	label     *label
}

func (t *caseTable) bucket(v value.Value) **tableCase {
	return inlineCase(func() **tableCase {
		var hash int
		if v.IsInt() {
			hash = int(v.Int())
		} else if s := v.Str(); v.IsString() && s.Len() > 0 {
			hash = s.Len()*11 + int(s.At(0)) + int(s.At(s.Len()/2))*5 + int(s.At(s.Len()-1))*3
		}
		return &t.buckets[hash&(len(t.buckets)-1)]
	})
}

// Eval runs the sequence on from the case that matches. A sequence calls find in its place.
func (t *caseTable) Eval(f *value.Frame) value.Value { return t.find(f).Eval(f) }

// find returns the step at which to go on.
func (t *caseTable) find(f *value.Frame) *step {
	r, v := f.Run, t.subject.get(f)
	for k := *t.bucket(v); k != nil; k = k.collision {
		r.Step(1)
		if k.value == v || r.StrictEqual(k.value, v) {
			return k.first
		}
	}
	return t.otherwise.first
}

// link looks up the step at each label.
func (t *caseTable) link(entry func(at int) *step) {
	for _, k := range append(t.buckets, &t.otherwise) {
		for ; k != nil; k = k.collision {
			k.first, k.label = entry(k.label.at), nil
		}
	}
}
