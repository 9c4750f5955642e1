package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

func (c *compiler) template(e *parser.Template) operand {
	if len(e.Exprs) == 0 {
		return literal(c.str(e.Chunks[0].Cooked).Value())
	}
	pos, first := position(e), c.temp(len(e.Chunks)+len(e.Exprs))
	values := c.operands(e.Exprs, func(e parser.Expr) operand {
		o := c.expr(e)
		if len(c.fn.Suspensions) == 0 {
			return o
		}
		return computed(func(f *value.Frame) value.Value { return toText(f, o.get(f), pos) })
	})
	parts := c.arena.operands.Take(len(e.Chunks) + len(values))[:0]
	for i, chunk := range e.Chunks {
		if chunk.Cooked != "" {
			parts = append(parts, literal(c.str(chunk.Cooked).Value()))
		}
		if i < len(values) {
			parts = append(parts, values[i])
		}
	}
	c.unpaid += nodesPerStep * len(parts)
	return operand{node: &template{parts, first, pos}}
}

// template gathers the texts of its parts in the slots from first on, and joins them.
type template struct {
	parts []operand
	first int
	pos   int32
}

func (n *template) Eval(f *value.Frame) value.Value {
	texts := f.Slots[n.first:][:len(n.parts)]
	for i := range texts {
		v := n.parts[i].get(f)
		if !v.IsString() {
			v = toText(f, v, n.pos)
		}
		texts[i] = v
	}
	f.Pos = n.pos
	s := f.Run.Join(texts)
	for i := len(texts) - 1; i >= 0; i-- { // for so few, clear is slower
		texts[i] = value.Value{}
	}
	return s.Value()
}

func toText(f *value.Frame, v value.Value, pos int32) value.Value {
	f.Pos = pos
	return f.Run.ToString(v).Value()
}

// templateStrings is the same frozen array at each evaluation.
func (c *compiler) templateStrings(e *parser.TemplateStrings) operand {
	r := c.r
	cooked, raw := r.NewArray(len(e.Chunks)), r.NewArray(len(e.Chunks))
	for _, chunk := range e.Chunks {
		text := value.Undefined
		if !chunk.Invalid {
			text = r.NewString(chunk.Cooked).Value()
		}
		r.Append(cooked, text)
		r.Append(raw, r.NewString(chunk.Raw).Value())
	}
	r.Put(&cooked.Object, c.key("raw"), raw.Value(), 0)
	r.Seal(&raw.Object, true)
	r.Seal(&cooked.Object, true)
	return literal(c.constant(cooked.Value()))
}

func isSpread(e parser.Expr) bool {
	_, ok := e.(*parser.Spread)
	return ok
}

// array compiles an array literal, or the arguments of a call that spreads.
func (c *compiler) array(whole parser.Node, elements []parser.Expr) operand {
	if slices.ContainsFunc(elements, isSpread) || c.suspends(whole) {
		return c.inline(whole, func() operand { return c.arrayBySteps(elements) })
	}
	s := c.arena.arrays.New(arraySite{slot: c.temp(1), items: c.arena.operands.Take(len(elements))})
	for i, e := range elements {
		s.items[i] = c.element(e)
	}
	return operand{node: s}
}

// arraySite is one array literal that spreads nothing.
type arraySite struct {
	value.ArraySite
	items []operand
	slot  int
}

func (s *arraySite) Eval(f *value.Frame) value.Value {
	a := s.New(f.Run, len(s.items))
	a.Elements = a.Elements[:len(s.items)]
	f.Slots[s.slot] = a.Value()
	for i := range s.items {
		a.Elements[i] = s.items[i].get(f)
	}
	return take(f, s.slot)
}

func (c *compiler) element(e parser.Expr) operand {
	if e == nil {
		return literal(value.Hole())
	}
	return c.expr(e)
}

func (c *compiler) arrayBySteps(elements []parser.Expr) operand {
	const stepLevels = 2 // of Go stack, for the sequence and its step
	site, capacity := new(value.ArraySite), len(elements)
	slot := c.save(computed(func(f *value.Frame) value.Value { return site.New(f.Run, capacity).Value() }))
	for i, e := range elements {
		spread, ok := e.(*parser.Spread)
		if !ok {
			c.nest += stepLevels
			item := c.element(e)
			c.nest -= stepLevels
			c.do(func(f *value.Frame) value.Value {
				f.Run.Append(f.Slots[slot].Array(), item.get(f))
				return normal()
			})
			continue
		}
		level := c.deepen(spread)
		source, at := c.expr(spread.Operand), c.place(spread.Operand)
		c.surface(level)
		following := len(elements) - i - 1
		c.do(func(f *value.Frame) value.Value {
			v := source.get(f)
			if a := v.Array(); a != nil {
				f.Run.Reserve(f.Slots[slot].Array(), len(a.Elements)+following)
			}
			var it value.Iterator
			at.iterate(f, &it, v)
			it.AppendRest(f.Run, f.Slots[slot].Array())
			return normal()
		})
	}
	return taken(slot)
}
