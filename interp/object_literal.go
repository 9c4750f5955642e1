package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// maxLayout bounds the quadratic search for repeated keys in a literal.
const maxLayout = 128

// object makes the leading `name: value` entries in one go, with a known shape,
// and adds the others one by one.
func (c *compiler) object(e *parser.ObjectLit) operand {
	slot := c.temp(1)
	leading := e.Properties[:min(len(e.Properties), maxLayout)]
	s := c.arena.objects.New(objectSite{slot: slot, capacity: len(e.Properties), values: c.arena.operands.Take(len(leading))[:0]})
	s.Keys = c.arena.keys.Take(len(leading))[:0]
	for _, p := range leading {
		if p.Kind != parser.PropertyValue || p.Computed || c.suspends(p.Value) {
			break
		}
		key, name := c.literalKey(p.Key)
		if slices.ContainsFunc(s.Keys, func(k value.Key) bool { return c.r.SameKey(k, key) }) {
			break
		}
		s.Keys, s.values = append(s.Keys, key), append(s.values, c.named(p.Value, name))
	}
	if s.capacity == 0 {
		s.capacity = 3 // it is about to be filled
	}
	rest := e.Properties[len(s.values):]
	if len(rest) == 0 {
		return operand{node: s}
	}
	return c.inline(e, func() operand {
		c.put(slot, operand{node: s})
		for _, p := range rest {
			c.property(slot, p)
		}
		return computed(func(f *value.Frame) value.Value {
			v := take(f, slot)
			s.capacity = min(v.Object().Shape().Len(), maxLayout) // the next one is likely the same size
			return v
		})
	})
}

// objectSite is the leading entries of one object literal.
type objectSite struct {
	value.Layout
	values         []operand
	slot, capacity int
}

func (s *objectSite) Eval(f *value.Frame) value.Value {
	o := s.New(f.Run, s.capacity)
	f.Slots[s.slot] = o.Value()
	slots := o.Slots()[:len(s.values)]
	for i := range slots {
		slots[i] = s.values[i].get(f)
	}
	return take(f, s.slot)
}

// literalKey returns a key that is written out, and the name that it gives a function.
func (c *compiler) literalKey(e parser.Expr) (value.Key, naming) {
	if s, ok := e.(*parser.StringLit); ok {
		return c.key(s.Value), naming{text: s.Value}
	}
	number, _ := c.expr(e).constant()
	text := c.r.ToString(number).ASCII()
	return c.key(text), naming{text: text}
}

// propertyKey emits the evaluation of any key. It returns the key, as Key.Raw
// has it, and the name that it gives a function.
func (c *compiler) propertyKey(e parser.Expr, isComputed bool) (operand, naming) {
	if id, private := e.(*parser.Ident); private && !isComputed {
		return c.load(id), naming{text: id.Name}
	}
	if !isComputed {
		key, name := c.literalKey(e)
		return literal(key.Raw()), name
	}
	o, pos := c.expr(e), position(e)
	key := inSlot(c.save(computed(func(f *value.Frame) value.Value {
		v := o.get(f)
		if !v.IsObject() {
			return v
		}
		f.Pos = pos
		return f.Run.ToKey(v).Raw()
	})))
	return key, naming{key: key.node}
}

// property emits one entry of the object literal that is in slot.
func (c *compiler) property(slot int, p parser.Property) {
	c.unpaid += nodesPerStep
	switch p.Kind {
	case parser.PropertySpread:
		source, pos, spreader := c.expr(p.Value), position(p.Value), new(value.Spreader)
		c.do(func(f *value.Frame) value.Value {
			v := source.get(f)
			f.Pos = pos
			spreader.Copy(f.Run, f.Slots[slot].Object(), v)
			return normal()
		})
	case parser.PropertyProto:
		proto := c.expr(p.Value)
		c.do(func(f *value.Frame) value.Value {
			if v := proto.get(f); v.IsObject() || v.IsNull() {
				f.Run.SetProto(f.Slots[slot].Object(), v.Object())
			}
			return normal()
		})
	case parser.PropertyValue:
		key, name := c.propertyKey(p.Key, p.Computed)
		c.defineData(inSlot(slot), key, c.named(p.Value, name))
	default:
		c.defineMethod(slot, slot, p, value.Plain)
	}
}

// defineData emits the definition of a property, as literals and class fields make them.
func (c *compiler) defineData(object, key, v operand) {
	if k, _ := key.constant(); k.IsString() {
		c.charge(value.SizeOf[value.Cache]())
		cache := &value.Cache{Key: c.r.ToKey(k)}
		c.do(func(f *value.Frame) value.Value {
			cache.Define(f.Run, object.get(f).Object(), v.get(f))
			return normal()
		})
		return
	}
	c.do(func(f *value.Frame) value.Value {
		item := v.get(f)
		f.Run.CreateData(object.get(f).Object(), f.Run.ToKey(key.get(f)), item)
		return normal()
	})
}

// defineMethod emits the definition of a method, a getter or a setter on the
// object in slot target. Its `super` starts above the object in slot home.
func (c *compiler) defineMethod(target, home int, p parser.Property, attrs value.Attrs) {
	key, name := c.propertyKey(p.Key, p.Computed)
	d := value.Descriptor{Attrs: attrs, Has: value.HasEnumerable | value.HasConfigurable}
	switch p.Kind {
	case parser.PropertyGetter:
		name.prefix, d.Has = "get ", d.Has|value.HasGetter
	case parser.PropertySetter:
		name.prefix, d.Has = "set ", d.Has|value.HasSetter
	default:
		d.Has |= value.HasValue | value.HasWritable
	}
	method, pos := c.method(p.Value.(*parser.Function), name, home), position(p.Key)
	c.do(func(f *value.Frame) value.Value {
		d, fn := d, method.get(f)
		d.Value, d.Getter, d.Setter = fn, fn, fn
		f.Pos = pos
		f.Run.Define(f.Slots[target].Object(), f.Run.ToKey(key.get(f)), d)
		return normal()
	})
}
