package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// In this file, initialize is set for a declaration and clear for an assignment.

// bindFrom emits `target = source`.
func (c *compiler) bindFrom(target parser.Pattern, source parser.Expr, initialize bool) {
	if c.bindPairwise(target, source, initialize) {
		return
	}
	v := c.named(source, nameOf(target))
	if _, simple := target.(*parser.Ident); simple {
		c.bind(target, v, initialize)
	} else {
		c.destructure(target, v, source, initialize)
	}
}

// bindPairwise emits `[a, b] = [b, a]` without making the array.
func (c *compiler) bindPairwise(target parser.Pattern, source parser.Expr, initialize bool) bool {
	pattern, _ := target.(*parser.ArrayPattern)
	array, _ := source.(*parser.ArrayLit)
	if pattern == nil || array == nil || pattern.Rest != nil || len(pattern.Elements) != len(array.Elements) ||
		slices.ContainsFunc(array.Elements, func(e parser.Expr) bool { return e == nil || isSpread(e) }) {
		return false
	}
	slots := make([]int, len(array.Elements))
	for i, e := range array.Elements {
		slots[i] = c.save(c.expr(e))
	}
	for i, element := range pattern.Elements {
		if element.Target != nil {
			c.bindElement(element, taken(slots[i]), initialize)
		}
	}
	return true
}

// bind emits the storing of v, which is evaluated after the target's own parts.
func (c *compiler) bind(target parser.Pattern, v operand, initialize bool) {
	c.bindElement(parser.Element{Target: target}, v, initialize)
}

func (c *compiler) bindElement(e parser.Element, v operand, initialize bool) {
	c.enter()
	defer c.leave()
	var write target
	switch pattern := e.Target.(type) {
	case *parser.ArrayPattern, *parser.ObjectPattern:
		c.destructure(pattern, c.withDefault(e, v), nil, initialize)
		return
	case *parser.Ident:
		if initialize {
			write = c.initializer(pattern)
		} else {
			write = c.assigner(pattern)
		}
	default:
		write = c.reference(pattern, e.Default, writes).target
	}
	if slot, ok := write.(local); ok {
		c.put(int(slot), c.withDefault(e, v))
	} else {
		c.discard(assigned(write, c.withDefault(e, v)))
	}
}

func (c *compiler) withDefault(e parser.Element, v operand) operand {
	if e.Default == nil {
		return v
	}
	return c.orDefault(e, v)
}

func (c *compiler) orDefault(e parser.Element, v operand) operand {
	if c.suspends(e.Default) {
		slot := c.save(v)
		absent := operand{node: &identical{inSlot(slot), value.Undefined, true}}
		c.when(absent, true, func() { c.put(slot, c.named(e.Default, nameOf(e.Target))) })
		return taken(slot)
	}
	return operand{node: &defaulted{v, c.named(e.Default, nameOf(e.Target))}}
}

type defaulted struct{ given, fallback operand }

func (n *defaulted) Eval(f *value.Frame) value.Value {
	if v := n.given.get(f); !v.IsUndefined() {
		return v
	}
	return n.fallback.get(f)
}

// destructure emits the taking apart of v. Its expression, from, may be nil.
func (c *compiler) destructure(target parser.Pattern, v operand, from parser.Node, initialize bool) {
	if from == nil {
		from = target
	}
	if pattern, ok := target.(*parser.ArrayPattern); ok {
		c.arrayPattern(pattern, v, c.place(from), initialize)
	} else {
		c.objectPattern(target.(*parser.ObjectPattern), v, from, initialize)
	}
}

func (c *compiler) objectPattern(p *parser.ObjectPattern, v operand, from parser.Node, initialize bool) {
	slot, isLocal := v.slot()
	borrows := isLocal && !mayChangeSlot(p, slot)
	if !borrows {
		slot = c.save(v)
	}
	source, at := inSlot(slot), c.place(from)
	var first value.Value
	if len(p.Properties) > 0 && !p.Properties[0].Computed {
		key, _ := c.literalKey(p.Properties[0].Key)
		first = key.Raw()
	}
	c.when(isNullish(source, true), true, func() {
		c.do(func(f *value.Frame) value.Value {
			at.throwDestructure(f, f.Slots[slot], first)
			return normal()
		})
	})
	var keys []operand
	for _, property := range p.Properties {
		key, _ := c.propertyKey(property.Key, property.Computed)
		keys = append(keys, key)
		span := property.Key.Range()
		var item operand
		if k, _ := key.constant(); k.IsString() {
			item = c.loader(c.memberSite(source, from, c.r.ToKey(k), span.Start, span.End))
		} else {
			item = operand{node: &indexSite{object: source, key: key, from: at, pos: int32(span.Start), end: int32(span.End)}}
		}
		c.bindElement(property.Element, item, initialize)
	}
	if p.Rest != nil {
		c.bind(p.Rest, c.restObject(slot, keys, position(p.Rest)), initialize)
	}
	if !borrows {
		c.forget(slot, 1)
	}
}

// mayChangeSlot errs toward true.
func mayChangeSlot(p *parser.ObjectPattern, slot int) bool {
	if p.Rest != nil && !isOtherName(p.Rest, slot) {
		return true
	}
	return slices.ContainsFunc(p.Properties, func(property parser.PatternProperty) bool {
		return property.Computed || !isOtherName(property.Target, slot) || property.Default != nil && mayAssignLocal(property.Default)
	})
}

func isOtherName(target parser.Pattern, slot int) bool {
	_, isName := target.(*parser.Ident)
	return isName && localSlot(target, true) != slot
}

// forget emits a step that clears temporaries, where scoped would clear variables.
func (c *compiler) forget(slot, count int) {
	if c.fn.Kind == parser.FunctionScript && !c.inLoop() {
		c.do(func(f *value.Frame) value.Value {
			clear(f.Slots[slot : slot+count])
			return normal()
		})
	}
}

// restObject copies the object in slot without the given keys.
func (c *compiler) restObject(slot int, keys []operand, pos int32) operand {
	c.unpaid += nodesPerStep
	result := c.temp(1)
	spreader := func(r *value.Run, f *value.Frame) *value.Spreader {
		s := new(value.Spreader)
		for i := range keys {
			s.Excluded = append(s.Excluded, r.ToKey(keys[i].Eval(f)))
		}
		return s
	}
	var fixed *value.Spreader
	if !slices.ContainsFunc(keys, func(key operand) bool { return !key.isConstant() }) {
		fixed = spreader(c.r, nil)
	}
	return computed(func(f *value.Frame) value.Value {
		r, s := f.Run, fixed
		f.Pos = pos
		if s == nil {
			r.Alloc(value.SizeOf[value.Spreader]() + len(keys)*value.SizeOf[value.Key]())
			s = spreader(r, f)
		}
		o := r.NewShaped(value.ObjectShape, s.Size())
		f.Slots[result] = o.Value()
		s.Copy(r, o, f.Slots[slot])
		return take(f, result)
	})
}

func (c *compiler) arrayPattern(p *parser.ArrayPattern, v operand, at place, initialize bool) {
	defer c.surface(c.deepen(p))
	c.unpaid += nodesPerStep
	slot, pos := c.temp(iteratorSlots), position(p)
	body := c.block(func() {
		for _, e := range p.Elements {
			if e.Target == nil {
				c.do(func(f *value.Frame) value.Value { return value.Bool(iteratorIn(f, slot).Skip(f.Run)) })
				continue
			}
			c.bindElement(e, computed(func(f *value.Frame) value.Value {
				f.Pos = pos
				item, _ := iteratorIn(f, slot).Next(f.Run)
				return item
			}), initialize)
		}
		if p.Rest != nil {
			c.bind(p.Rest, computed(func(f *value.Frame) value.Value {
				f.Pos = pos
				rest := f.Run.NewArray(0)
				iteratorIn(f, slot).AppendRest(f.Run, rest)
				return rest.Value()
			}), initialize)
		}
	})
	if targets := localTargets(p, initialize); targets != nil {
		c.discard(operand{node: &unpacking{v, targets, c.iteration(inSlot(slot), at, slot, body)}})
	} else {
		c.add(block{operand{node: c.iteration(v, at, slot, body)}, body.traits & inherited})
	}
}

// unpacking is an array pattern of plain local names, which takes an array apart without an iterator.
type unpacking struct {
	source  operand
	targets []int
	// general finds the source in its own first slot.
	general *iteration
}

func (n *unpacking) Eval(f *value.Frame) value.Value {
	source := n.source.get(f)
	a := source.Array()
	if a == nil || !a.Pristine() || len(a.Elements) < len(n.targets) {
		f.Slots[n.general.slot] = source
		return n.general.Eval(f)
	}
	for i, item := range a.Elements[:len(n.targets)] {
		if item.IsHole() {
			item = value.Undefined
		}
		if slot := n.targets[i]; slot >= 0 {
			f.Slots[slot] = item
		}
	}
	return normal()
}

// localTargets returns the slots of a pattern such as [a, , b], with -1 for a hole,
// or nil if it has anything but plain local names.
func localTargets(p *parser.ArrayPattern, initialize bool) (slots []int) {
	for _, e := range p.Elements {
		slot := localSlot(e.Target, initialize)
		if p.Rest != nil || e.Default != nil || slot < 0 && e.Target != nil {
			return nil
		}
		slots = append(slots, slot)
	}
	return slots
}
