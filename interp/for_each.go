package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

func (c *compiler) forEach(s *parser.ForEach, labels []string) {
	c.declareAll(s.Scope)
	switch subject := c.expr(s.Subject); s.Kind {
	case parser.ForIn:
		c.forIn(s, labels, subject)
	case parser.ForOf:
		c.forOf(s, labels, subject, c.place(s.Subject))
	default:
		c.forAwait(s, labels, subject, c.place(s.Subject))
	}
}

// eachItem emits a loop whose test, which next makes, puts an item in the given slot.
func (c *compiler) eachItem(s *parser.ForEach, labels []string, next func(item int) node) {
	c.loop(s, labels, func(t *jumpTarget) {
		item := localSlot(s.Target, s.Scope != nil)
		direct := item >= 0 && !s.Target.(*parser.Ident).Binding.Early
		if !direct {
			item = c.temp(1)
		}
		if s.Kind == parser.ForIn {
			c.startTurn()
		}
		c.jumpIf(operand{node: next(item)}, false, &t.exit)
		if pairTargets(s) != nil {
			c.when(operand{node: &identical{inSlot(item), value.Hole(), true}}, false, func() { c.bindItem(s, inSlot(item)) })
		} else if !direct {
			c.bindItem(s, inSlot(item))
		}
		c.turn(t, s.Body)
	})
}

func (c *compiler) bindItem(s *parser.ForEach, item operand) {
	c.declareAll(s.Scope)
	c.bind(s.Target, item, s.Scope != nil)
}

func (c *compiler) forOf(s *parser.ForEach, labels []string, subject operand, at place) {
	next := &nextItem{iterator: c.temp(iteratorSlots), pair: pairTargets(s)}
	each := c.block(func() {
		c.eachItem(s, labels, func(item int) node {
			next.item = item
			return next
		})
	})
	c.add(block{operand{node: c.iteration(subject, at, next.iterator, each)}, each.traits & inherited})
}

// pairTargets returns the slots of the names in `for (const [key, value] of …)`, or nil for any other loop.
func pairTargets(s *parser.ForEach) []int {
	if p, ok := s.Target.(*parser.ArrayPattern); ok && s.Kind == parser.ForOf && len(p.Elements) == 2 {
		return localTargets(p, s.Scope != nil)
	}
	return nil
}

// nextItem is the test of a `for…of`. Its fields are slots.
type nextItem struct {
	iterator, item int
	// pair is set if an entry can go straight to two names. The item is then a hole.
	pair []int
}

// Eval makes it a node. A sequence calls test in its place.
func (n *nextItem) Eval(f *value.Frame) value.Value { return value.Bool(n.test(f)) }

func (n *nextItem) test(f *value.Frame) bool {
	return inlineTest(func() bool {
		it := iteratorIn(f, n.iterator)
		if !it.HasElement() {
			return !it.IsPastArray() && n.advance(f, it)
		}
		f.Slots[n.item] = it.NextElement()
		return true
	})
}

func (n *nextItem) advance(f *value.Frame, it *value.Iterator) bool {
	if n.pair != nil {
		if key, v, ok, isEntry := it.NextEntry(f.Run); isEntry {
			if ok {
				n.unpack(f, key, v)
			}
			return ok
		}
	}
	v, ok := it.Next(f.Run)
	if ok {
		f.Slots[n.item] = v
	}
	return ok
}

func (n *nextItem) unpack(f *value.Frame, key, v value.Value) {
	f.Slots[n.item] = value.Hole()
	if slot := n.pair[0]; slot >= 0 {
		f.Slots[slot] = key
	}
	if slot := n.pair[1]; slot >= 0 {
		f.Slots[slot] = v
	}
}

func (c *compiler) forIn(s *parser.ForEach, labels []string, subject operand) {
	const slots = 3
	next := &nextKey{object: c.temp(slots)}
	next.keys, next.index = next.object+1, next.object+2
	c.do(func(f *value.Frame) value.Value {
		next.start(f, subject.get(f))
		return normal()
	})
	c.eachItem(s, labels, func(item int) node {
		next.item = item
		return next
	})
	c.forget(next.object, slots)
}

// nextKey is the test of a `for…in`. It passes over the keys that have been deleted.
type nextKey struct {
	object, keys, index, item int // slots
	cache                     value.KeyCache
}

func (n *nextKey) start(f *value.Frame, v value.Value) {
	r := f.Run
	f.Slots[n.object], f.Slots[n.index] = v, value.Int(0)
	if v.IsNullish() {
		f.Slots[n.keys] = r.NewArray(0).Value()
	} else {
		f.Slots[n.keys] = n.cache.Enumerate(r, r.ToObject(v)).Value()
	}
}

func (n *nextKey) Eval(f *value.Frame) value.Value {
	r, o, keys := f.Run, f.Slots[n.object].Object(), f.Slots[n.keys].Array().Elements
	for i := int(f.Slots[n.index].Int()); i < len(keys); i++ {
		if o == nil || o.HasAt(i, keys[i]) || r.Has(o, r.ToKey(keys[i])) {
			f.Slots[n.index] = value.Int(i + 1)
			f.Slots[n.item] = keys[i]
			return value.True
		}
	}
	return value.False
}
