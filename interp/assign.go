package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// target is a variable or a property that can be assigned.
type target interface {
	store(*value.Frame, value.Value)
	// address returns where its value lies, if reading and writing there is all that
	// loading and storing would do. Otherwise it returns nil.
	address(*value.Frame) *value.Value
}

// storeFunc is a target that has no address.
type storeFunc func(*value.Frame, value.Value)

func (fn storeFunc) store(f *value.Frame, v value.Value) { fn(f, v) }
func (storeFunc) address(*value.Frame) *value.Value      { return nil }

// reference is a variable or a property whose object and key have been evaluated.
type reference struct {
	load   operand
	target target
	// this is the receiver of a call through it.
	this operand
}

// access says which halves of a reference are wanted.
type access uint8

const (
	reads access = 1 << iota
	writes
)

// reference emits the evaluation of the object and key of e. What runs between
// that and the reference's last use is later, which may be nil.
func (c *compiler) reference(e parser.Node, later parser.Node, wanted access) (ref reference) {
	c.enter()
	defer c.leave()
	switch e := e.(type) {
	case *parser.Member:
		if super, ok := e.Object.(*parser.Super); ok {
			return c.superReference(super, &parser.StringLit{Value: e.Name})
		}
		ref.this = c.pin(c.base(e.Object, e.Optional), later)
		if wanted&reads != 0 {
			ref.load = c.loader(c.siteOf(e, ref.this))
		}
		if wanted&writes != 0 {
			ref.target = new(c.siteOf(e, ref.this))
		}
		return ref
	case *parser.Index:
		if super, ok := e.Object.(*parser.Super); ok {
			return c.superReference(super, e.Key)
		}
		object := c.pin(c.base(e.Object, e.Optional), e.Key, later)
		s := c.indexSite(e, object, c.pin(c.expr(e.Key), later))
		return reference{operand{node: s}, s, object}
	case *parser.PrivateMember:
		s := c.privateSite(e.Name, c.pin(c.base(e.Object, e.Optional), later))
		return reference{operand{node: s}, s, s.object}
	}
	id := e.(*parser.Ident)
	return reference{load: c.load(id), target: c.assigner(id)}
}

func (c *compiler) loadReference(e parser.Expr) operand {
	return c.inline(e, func() operand { return c.reference(e, nil, reads).load })
}

// pin returns o in a form that gives the same value each time it is read, even
// after the later nodes have run.
func (c *compiler) pin(o operand, later ...parser.Node) operand {
	_, isLocal := o.slot()
	stable := o.isLeaf()
	for _, n := range later {
		stable = stable && (!isLocal || n == nil || !mayAssignLocal(n))
	}
	if stable {
		return o
	}
	return inSlot(c.save(o))
}

// mayAssignLocal errs toward true. A variable that another function can assign
// is in a cell, so calls do not count.
func mayAssignLocal(n parser.Node) bool {
	const maxNodes = 32
	seen := 0
	parser.Walk(n, func(n parser.Node) bool {
		switch n.(type) {
		case *parser.Assign, *parser.Update:
			seen = maxNodes
		case *parser.Function:
			return false
		}
		seen++
		return seen < maxNodes
	})
	return seen >= maxNodes
}

// assign compiles an assignment, and may emit steps.
func (c *compiler) assign(e *parser.Assign, used bool) operand {
	switch e.Target.(type) {
	case *parser.ArrayPattern, *parser.ObjectPattern:
		if !used {
			c.bindFrom(e.Target, e.Value, false)
			return literal(value.Undefined)
		}
		slot := c.save(c.expr(e.Value))
		c.destructure(e.Target, inSlot(slot), e.Value, false)
		return taken(slot)
	}
	if e.Op == parser.OpNone {
		ref := c.reference(e.Target, e.Value, writes)
		return assigned(ref.target, c.named(e.Value, nameOf(e.Target)))
	}
	ref := c.reference(e.Target, e.Value, reads|writes)
	switch e.Op {
	case parser.OpAnd, parser.OpOr, parser.OpCoalesce:
		return c.shortCircuit(e.Op, ref.load, e.Value, func() operand {
			return assigned(ref.target, c.named(e.Value, nameOf(e.Target)))
		})
	}
	operands := c.binaryOf(c.before(ref.load, e.Value), e.Value, e.Op, position(e))
	if slot, ok := ref.target.(local); ok && e.Op == parser.OpAdd && operands.left.node == node(slot) {
		return operand{node: &localAddition{operands, int(slot)}}
	}
	return assigned(ref.target, operands.arithmetic())
}

// assigned returns a node that stores v in t, and gives it.
func assigned(t target, v operand) operand {
	switch t := t.(type) {
	case local:
		return operand{node: &localAssignment{v, int(t)}}
	case *capturedCell:
		return operand{node: &capturedAssignment{v, t.index}}
	case *memberSite:
		return operand{node: &memberAssignment{v, *t}}
	case *indexSite:
		return operand{node: &indexAssignment{v, t}}
	}
	return operand{node: &assignment{v, t}}
}

type assignment struct {
	value  operand
	target target
}

func (n *assignment) Eval(f *value.Frame) value.Value {
	v := n.value.get(f)
	n.target.store(f, v)
	return v
}

type localAssignment struct {
	value operand
	slot  int
}

func (n *localAssignment) Eval(f *value.Frame) value.Value {
	v := n.value.get(f)
	f.Slots[n.slot] = v
	return v
}

type capturedAssignment struct {
	value operand
	index int
}

func (n *capturedAssignment) Eval(f *value.Frame) value.Value {
	v := n.value.get(f)
	f.Callee.Captured[n.index].Cell().Value = v
	return v
}

type memberAssignment struct {
	value operand
	site  memberSite
}

func (n *memberAssignment) Eval(f *value.Frame) value.Value {
	v := n.value.get(f)
	object := n.site.object.get(f)
	if n.site.Has(object) {
		*n.site.Own(object) = v
	} else {
		n.site.storeIn(f, object, v)
	}
	return v
}

// localAddition is `local += x`.
type localAddition struct {
	binary
	slot int
}

func (n *localAddition) Eval(f *value.Frame) value.Value {
	sum := n.sum(f)
	f.Slots[n.slot] = sum
	return sum
}
