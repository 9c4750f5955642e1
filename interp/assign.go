package interp

import (
	"math/big"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// reference is a variable or a property whose object and key have been evaluated.
type reference struct {
	load  operand
	store store
	// this is the receiver of a call through it.
	this operand
}

// reference emits the evaluation of target's object and key. What runs between
// that and the reference's last use is later, which may be nil.
func (c *compiler) reference(target parser.Node, later parser.Node) reference {
	c.enter()
	defer c.leave()
	switch e := target.(type) {
	case *parser.Member:
		if super, ok := e.Object.(*parser.Super); ok {
			return c.superReference(super, &parser.StringLit{Value: e.Name})
		}
		object := c.pin(c.base(e.Object, e.Optional), later)
		writer := c.siteOf(e, object)
		reader := *writer
		return reference{reader.loader(c.r), func(f *value.Frame, v value.Value) {
			o := object.get(f)
			if p := writer.Own(o); p != nil {
				*p = v
			} else {
				writer.store(f, o, v)
			}
		}, object}
	case *parser.Index:
		if super, ok := e.Object.(*parser.Super); ok {
			return c.superReference(super, e.Key)
		}
		object := c.pin(c.base(e.Object, e.Optional), e.Key, later)
		s := c.indexSite(e, object, c.pin(c.expr(e.Key), later))
		return reference{s.loader(), s.storer(), object}
	case *parser.PrivateMember:
		s := c.privateSite(e.Name, c.pin(c.base(e.Object, e.Optional), later))
		return reference{computed(s.load), s.store, s.object}
	}
	id := target.(*parser.Ident)
	return reference{load: c.load(id), store: c.assigner(id)}
}

func (c *compiler) loadReference(e parser.Expr) operand {
	return c.inline(e, func() operand { return c.reference(e, nil).load })
}

// pin returns o in a form that gives the same value each time it is read, even
// after the later nodes have run.
func (c *compiler) pin(o operand, later ...parser.Node) operand {
	stable := o.eval == nil
	for _, n := range later {
		stable = stable && (o.isConstant() || n == nil || !mayAssignLocal(n))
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
	ref := c.reference(e.Target, e.Value)
	write := func(v operand) operand {
		if slot := localSlot(e.Target, false); slot >= 0 {
			return computed(storeSlot(slot, v))
		}
		return computed(storeWith(ref.store, v))
	}
	plain := func() operand { return write(c.named(e.Value, nameOf(e.Target))) }
	switch e.Op {
	case parser.OpNone:
		if slot := localSlot(e.Target, false); slot >= 0 && !used {
			c.put(slot, c.named(e.Value, nameOf(e.Target)))
			return literal(value.Undefined)
		}
		return plain()
	case parser.OpAnd, parser.OpOr, parser.OpCoalesce:
		return c.shortCircuit(e.Op, ref.load, e.Value, plain)
	}
	left := c.before(ref.load, e.Value)
	s := &binarySite{left, c.expr(e.Value), e.Op, position(e)}
	if e.Op == parser.OpAdd && left.isSlot() && left.slot == localSlot(e.Target, false) {
		return computed(s.addInPlace())
	}
	return write(computed(s.arithmetic()))
}

// addInPlace is `local += x`.
//
//go:noinline
func (s *binarySite) addInPlace() node {
	return func(f *value.Frame) (sum value.Value) {
		if a := f.Slots[s.left.slot]; !a.IsNumber() {
			sum = s.apply(f, a, s.right.after(f, a))
		} else if b := s.right.get(f); b.IsNumber() {
			sum = value.Number(a.Float() + b.Float())
		} else {
			sum = s.apply(f, a, b)
		}
		f.Slots[s.left.slot] = sum
		return sum
	}
}

func updateBigInt(f *value.Frame, write store, old value.Value, delta int64, prefix bool) value.Value {
	r := f.Run
	mark := r.Hold(old)
	next := r.NewBigInt(bigIntOp(r, parser.OpAdd, old.BigInt(), big.NewInt(delta)))
	write(f, next)
	r.Release(mark)
	if prefix {
		return next
	}
	return old
}

// update compiles ++ or --, and may emit steps.
func (c *compiler) update(e *parser.Update) operand {
	ref, prefix, pos := c.reference(e.Target, nil), e.Prefix, position(e)
	delta := 1.0
	if e.Op == parser.OpSub {
		delta = -1
	}
	general := func(f *value.Frame) value.Value {
		old := ref.load.get(f)
		next := value.Number(old.Float() + delta)
		if !old.IsNumber() {
			f.Pos = pos
			old = f.Run.ToNumeric(old)
			next = value.Number(old.Float() + delta)
			if old.IsBigInt() {
				return updateBigInt(f, ref.store, old, int64(delta), prefix)
			}
		}
		ref.store(f, next)
		if prefix {
			return next
		}
		return old
	}
	slot := localSlot(e.Target, false)
	if slot < 0 {
		return computed(general)
	}
	return computed(func(f *value.Frame) value.Value {
		p := &f.Slots[slot]
		old := *p
		if !old.IsNumber() {
			return general(f)
		}
		p.SetFloat(old.Float() + delta)
		if prefix {
			return *p
		}
		return old
	})
}

//go:noinline
func storeWith(write store, o operand) node {
	return func(f *value.Frame) value.Value {
		v := o.get(f)
		write(f, v)
		return v
	}
}
