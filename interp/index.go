package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// indexSite is one `object[key]` in a script.
type indexSite struct {
	object, key operand
	// holds is set if only the site may keep the object alive while the key is evaluated.
	holds    bool
	record   readRecord
	hint     value.SlotHint
	pos, end int32
	from     place
}

func (c *compiler) indexSite(e *parser.Index, object, key operand) *indexSite {
	return &indexSite{
		object: object, key: key, holds: needsHolding(object, key, e.Key),
		from: c.place(e.Object), pos: position(e.Key), end: int32(e.End),
	}
}

func (c *compiler) index(e *parser.Index) operand {
	if _, ok := e.Object.(*parser.Super); ok {
		return c.loadReference(e)
	}
	object := c.before(c.base(e.Object, e.Optional), e.Key)
	if name, ok := e.Key.(*parser.StringLit); ok {
		if key := c.key(name.Value); key.Raw().IsString() {
			return c.loader(c.memberSite(object, e.Object, key, name.Start, e.End))
		}
	}
	s := c.indexSite(e, object, c.second(e.Key))
	if arguments, ok := object.node.(*lazyArguments); ok && s.key.isVariable() {
		return operand{node: &argumentAt{arguments, s}}
	}
	return operand{node: s}
}

func (s *indexSite) Eval(f *value.Frame) value.Value {
	object := s.object.get(f)
	key := s.key.getAfter(f, object, s.holds)
	if key.IsInt() {
		i := key.Int()
		if object.HasElement(i) {
			return object.ElementAt(i)
		}
		if object.IsString() && uint64(i) < uint64(object.Str().Len()) {
			return f.Run.Char(object.Str().At(int(i))).Value()
		}
		if t := object.TypedArray(); t != nil && t.Has(i) {
			return t.At(f.Run, int(i))
		}
	}
	return s.load(f, object, key)
}

// load is for all but the elements of arrays and strings.
func (s *indexSite) load(f *value.Frame, object, key value.Value) value.Value {
	r := f.Run
	if a := object.Array(); a != nil && a.Pristine() && key.IsNumber() && key.Float() != 0 { // only -0 is another name of an element
		s.from.noteMiss(r, object, key, s.end, &s.record)
		return value.Undefined
	}
	if p := s.hint.Own(object, key); p != nil {
		r.Step(1)
		s.record.found = true
		return *p
	}
	name := s.toKey(f, object, key, "read")
	var v value.Value
	if !object.IsObject() {
		v = r.GetV(object, name)
	} else if p, _ := r.Lookup(object.Object(), name); p.Attrs&value.Accessor == 0 {
		v = p.Value
	} else {
		return r.Read(p, object) // name is let go of, or it would go uncounted while the getter runs
	}
	if v.IsUndefined() {
		s.from.noteMiss(r, object, name.Raw(), s.end, &s.record)
	} else {
		s.record.found = true
	}
	return v
}

func (s *indexSite) address(f *value.Frame) *value.Value {
	object, key := s.object.get(f), s.key.get(f)
	if key.IsInt() && object.HasWritableElement(key.Int()) {
		return &object.Array().Elements[key.Int()]
	}
	return s.hint.Own(object, key)
}

// indexAssignment is `object[key] = value`.
type indexAssignment struct {
	value operand
	site  *indexSite
}

func (n *indexAssignment) Eval(f *value.Frame) value.Value {
	v := n.value.get(f)
	object, key := n.site.object.get(f), n.site.key.get(f)
	if key.IsInt() && object.HasWritableElement(key.Int()) {
		object.Array().Elements[key.Int()] = v
	} else {
		n.site.storeIn(f, object, key, v)
	}
	return v
}

func (s *indexSite) store(f *value.Frame, v value.Value) {
	s.storeIn(f, s.object.get(f), s.key.get(f), v)
}

func (s *indexSite) storeIn(f *value.Frame, object, key, v value.Value) {
	r := f.Run
	if key.IsInt() {
		if t := object.TypedArray(); t != nil && t.TrySet(key.Int(), v) {
			return
		}
		if a := object.Array(); a != nil && r.TrySetElement(a, key.Int(), v) {
			return
		}
	}
	if p := s.hint.Own(object, key); p != nil {
		r.Step(1)
		*p = v
		return
	}
	mark := r.Hold(v)
	r.SetV(object, s.toKey(f, object, key, "set"), v)
	r.Release(mark)
}

// toKey converts key, once object is known to have properties.
func (s *indexSite) toKey(f *value.Frame, object, key value.Value, verb string) value.Key {
	r := f.Run
	f.Pos = s.pos
	if object.IsObject() && key.IsString() {
		return r.StringKey(key.Str())
	}
	if object.IsNullish() {
		if key.IsObject() { // its toString must not run
			key = r.NewString(r.Describe(key)).Value()
		}
		s.from.throwNullish(r, object, verb, r.ToKey(key))
	}
	return keyFor(r, object, key)
}

// keyFor converts key, and keeps object counted if that runs script code.
func keyFor(r *value.Run, object, key value.Value) value.Key {
	if !key.IsObject() {
		return r.ToKey(key)
	}
	mark := r.Hold(object)
	name := r.ToKey(key)
	r.Release(mark)
	return name
}

func (c *compiler) delete(e parser.Expr) operand {
	var site *indexSite
	switch e := e.(type) {
	case *parser.Chain:
		return c.chain(e, value.True, func() operand { return c.delete(e.Expr) })
	case *parser.Member:
		if _, ok := e.Object.(*parser.Super); ok {
			return c.deleteSuper(e)
		}
		site = &indexSite{object: c.base(e.Object, e.Optional), key: literal(c.str(e.Name).Value()), from: c.place(e.Object), pos: position(e)}
	case *parser.Index:
		if _, ok := e.Object.(*parser.Super); ok {
			return c.deleteSuper(e)
		}
		object := c.before(c.base(e.Object, e.Optional), e.Key)
		site = c.indexSite(e, object, c.second(e.Key))
	default:
		return c.inline(e, func() operand { c.effect(e); return literal(value.True) })
	}
	return computed(func(f *value.Frame) value.Value {
		object := site.object.get(f)
		key := site.toKey(f, object, site.key.after(f, object), "delete")
		f.Run.Delete(f.Run.ToObject(object), key)
		return value.True
	})
}
