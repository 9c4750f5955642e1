package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// memberSite is one `object.name` in a script, used either to load or to store.
type memberSite struct {
	value.Cache
	object   operand
	from     place // the object expression
	pos, end int32
	isLength bool
	optional bool
	record   readRecord
}

func (c *compiler) memberSite(object operand, from parser.Node, key value.Key, pos, end parser.Pos) *memberSite {
	c.charge(value.SizeOf[memberSite]())
	return &memberSite{
		Cache: value.Cache{Key: key}, object: object, from: c.place(from),
		pos: int32(pos), end: int32(end), isLength: c.r.SameKey(key, value.KeyLength),
	}
}

func (c *compiler) siteOf(e *parser.Member, object operand) *memberSite {
	return c.memberSite(object, e.Object, c.key(e.Name), e.NamePos, e.End)
}

func (c *compiler) member(e *parser.Member) operand {
	if _, ok := e.Object.(*parser.Super); ok {
		return c.loadReference(e)
	}
	if hint := c.missingMember(e); hint != "" {
		return c.place(e).unsupported(hint)
	}
	if length, ok := c.joinedLength(e); ok {
		return length
	}
	return c.siteOf(e, c.base(e.Object, e.Optional)).loader(c.r)
}

//go:noinline
func (s *memberSite) loader(r *value.Run) operand {
	if v, ok := s.builtIn(r); ok {
		return literal(v)
	}
	if s.isLength {
		return computed(func(f *value.Frame) value.Value {
			v := s.object.get(f)
			if a := v.Array(); a != nil {
				return value.Int(a.Len())
			}
			if v.IsString() {
				return value.Int(v.Str().Len())
			}
			if t := v.TypedArray(); t != nil && t.Pristine() {
				return value.Int(t.Len())
			}
			return s.load(f, v)
		})
	}
	return computed(func(f *value.Frame) value.Value {
		v := s.object.get(f)
		if p := s.Own(v); p != nil {
			return *p
		}
		return s.load(f, v)
	})
}

// builtIn returns a member such as Math.max, which cannot change.
func (s *memberSite) builtIn(r *value.Run) (value.Value, bool) {
	if o := s.object.constant.Object(); s.object.isConstant() && o != nil && o.Shared() {
		p, ok := r.GetOwn(o, s.Key)
		return p.Value, ok && p.Attrs&value.Accessor == 0
	}
	return value.Undefined, false
}

func (s *memberSite) load(f *value.Frame, object value.Value) value.Value {
	f.Pos = s.pos
	if object.IsNullish() {
		s.from.throwNullish(f.Run, object, "read", s.Key)
	}
	if s.isLength && (object.IsString() || object.Array() != nil) {
		return f.Run.GetV(object, s.Key)
	}
	v := s.Get(f.Run, object)
	if v.IsUndefined() {
		s.from.noteMiss(f.Run, miss{object, s.Key.Raw(), s.end}, &s.record)
	} else {
		s.record.found = true
	}
	return v
}

func (s *memberSite) store(f *value.Frame, object, v value.Value) {
	f.Pos = s.pos
	if object.IsNullish() {
		s.from.throwNullish(f.Run, object, "set", s.Key)
	}
	s.Set(f.Run, object, v)
}

// memberLinks returns the links of an optional chain from its first `?.` on, if all are names.
func memberLinks(e parser.Expr) (links []*parser.Member) {
	for inChain(e) {
		link, ok := e.(*parser.Member)
		if !ok {
			return nil
		}
		links, e = append(links, link), link.Object
	}
	slices.Reverse(links)
	return links
}

// memberChain is chain for the commonest kind, a?.b.c, as one node.
func (c *compiler) memberChain(links []*parser.Member) operand {
	first := c.expr(links[0].Object)
	sites := make([]*memberSite, len(links))
	for i, link := range links {
		c.unpaid++
		sites[i] = c.siteOf(link, operand{})
		sites[i].optional = link.Optional
	}
	return computed(func(f *value.Frame) value.Value {
		v := first.get(f)
		for _, s := range sites {
			if p := s.Own(v); p != nil {
				v = *p
			} else if s.optional && v.IsNullish() {
				return value.Undefined
			} else {
				v = s.load(f, v)
			}
		}
		return v
	})
}

// indexSite is one `object[key]` in a script.
type indexSite struct {
	object, key operand
	from        place
	pos, end    int32
	keyAssigns  bool // so a local variable may not keep the object alive
	record      readRecord
}

func (c *compiler) indexSite(e *parser.Index, object, key operand) *indexSite {
	return &indexSite{object: object, key: key, from: c.place(e.Object), pos: position(e.Key), end: int32(e.End), keyAssigns: mayAssignLocal(e.Key)}
}

func (c *compiler) index(e *parser.Index) operand {
	if _, ok := e.Object.(*parser.Super); ok {
		return c.loadReference(e)
	}
	object := c.before(c.base(e.Object, e.Optional), e.Key)
	return c.indexSite(e, object, c.expr(e.Key)).loader()
}

//go:noinline
func (s *indexSite) loader() operand {
	holdObject := s.key.eval != nil && (s.object.eval != nil || s.keyAssigns)
	return computed(func(f *value.Frame) value.Value {
		var key value.Value
		object := s.object.get(f)
		if holdObject {
			key = s.key.after(f, object)
		} else {
			key = s.key.get(f)
		}
		i := key.Whole()
		if v, ok := object.Element(i); ok {
			return v
		}
		if t := object.TypedArray(); t != nil && t.Has(i) {
			return t.At(f.Run, int(i))
		}
		return s.load(f, object, key, i)
	})
}

// load is for all but the elements of a dense array. The key as an integer is i.
func (s *indexSite) load(f *value.Frame, object, key value.Value, i int64) value.Value {
	r := f.Run
	if object.IsString() && uint64(i) < uint64(object.Str().Len()) {
		return r.Char(object.Str().At(int(i))).Value()
	}
	if p := object.OwnByIdentity(key); p != nil {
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
		s.from.noteMiss(r, miss{object, name.Raw(), s.end}, &s.record)
	} else {
		s.record.found = true
	}
	return v
}

//go:noinline
func (s *indexSite) storer() store {
	return func(f *value.Frame, v value.Value) {
		r, object, key := f.Run, s.object.get(f), s.key.get(f)
		if a := object.Array(); a != nil && r.TrySetElement(a, key.Whole(), v) {
			return
		}
		if t := object.TypedArray(); t != nil && t.TrySet(key.Whole(), v) {
			return
		}
		if p := object.OwnByIdentity(key); p != nil {
			r.Step(1)
			*p = v
			return
		}
		mark := r.Hold(v)
		r.SetV(object, s.toKey(f, object, key, "set"), v)
		r.Release(mark)
	}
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
		site = c.indexSite(e, object, c.expr(e.Key))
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
