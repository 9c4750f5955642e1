package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// memberSite is one `object.name` in a script, used either to load or to store.
type memberSite struct {
	object operand
	value.Cache
	from     place // the object expression
	pos, end int32
	isLength bool
	optional bool
	record   readRecord
}

func (c *compiler) memberSite(object operand, from parser.Node, key value.Key, pos, end parser.Pos) memberSite {
	c.charge(value.SizeOf[memberSite]())
	return memberSite{
		Cache: value.Cache{Key: key}, object: object, from: c.place(from),
		pos: int32(pos), end: int32(end), isLength: c.r.SameKey(key, value.KeyLength),
	}
}

func (c *compiler) siteOf(e *parser.Member, object operand) memberSite {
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
	return c.loader(c.siteOf(e, c.base(e.Object, e.Optional)))
}

// loader returns the node that reads the member.
func (c *compiler) loader(site memberSite) operand {
	if v, ok := site.builtIn(c.r); ok {
		return literal(v)
	}
	s := c.arena.members.New(site)
	if arguments, ok := s.object.node.(*lazyArguments); ok && s.isLength {
		return operand{node: &argumentCount{arguments, s}}
	}
	if s.isLength {
		return operand{node: (*lengthSite)(s)}
	}
	return operand{node: s}
}

func (s *memberSite) Eval(f *value.Frame) value.Value {
	v := s.object.get(f)
	if s.Has(v) {
		return *s.Own(v)
	}
	return s.load(f, v)
}

// method is Eval for a member of object that is likely inherited.
func (s *memberSite) method(f *value.Frame, object value.Value) value.Value {
	return inlineValue(func() value.Value {
		if s.Inherits(f.Run, object) {
			return s.Inherited()
		}
		if s.Has(object) {
			return *s.Own(object)
		}
		return s.load(f, object)
	})
}

// lengthSite reads `object.length`.
type lengthSite memberSite

func (s *lengthSite) Eval(f *value.Frame) value.Value {
	v := s.object.get(f)
	if v.IsArray() {
		return value.Int(uint32(v.Array().Len()))
	}
	if v.IsString() {
		return value.Int(int32(v.Str().Len()))
	}
	if t := v.TypedArray(); t != nil && t.Pristine() {
		return value.Int(uint32(t.Len()))
	}
	if s.Has(v) {
		return *s.Own(v)
	}
	return (*memberSite)(s).load(f, v)
}

// builtIn returns a member such as Math.max, which cannot change.
func (s *memberSite) builtIn(r *value.Run) (value.Value, bool) {
	k, _ := s.object.constant()
	if o := k.Object(); o != nil && o.Shared() {
		p, ok := r.GetOwn(o, s.Key)
		return p.Value, ok && p.Attrs&value.Accessor == 0
	}
	return value.Undefined, false
}

func (s *memberSite) load(f *value.Frame, object value.Value) value.Value {
	f.Pos = s.pos
	if !object.IsObject() || s.isLength {
		if object.IsNullish() {
			s.from.throwNullish(f.Run, object, "read", s.Key)
		}
		if s.isLength && (object.IsString() || object.IsArray()) {
			return f.Run.GetV(object, s.Key)
		}
	}
	v := s.Get(f.Run, object)
	if v.IsUndefined() {
		s.from.noteMiss(f.Run, object, s.Key.Raw(), s.end, &s.record)
	} else {
		s.record.found = true
	}
	return v
}

func (s *memberSite) address(f *value.Frame) *value.Value {
	if object := s.object.get(f); s.Has(object) {
		return s.Own(object)
	}
	return nil
}

func (s *memberSite) store(f *value.Frame, v value.Value) { s.storeIn(f, s.object.get(f), v) }

func (s *memberSite) storeIn(f *value.Frame, object, v value.Value) {
	f.Pos = s.pos
	if object.IsNullish() {
		s.from.throwNullish(f.Run, object, "set", s.Key)
	}
	if a := object.Array(); s.isLength && a != nil && a.Simple() && uint64(v.Whole()) <= uint64(len(a.Elements)) {
		f.Run.Resize(a, int(v.Int()))
		return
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
	sites := make([]memberSite, len(links))
	for i, link := range links {
		c.unpaid++
		sites[i] = c.siteOf(link, operand{})
		sites[i].optional = link.Optional
	}
	return operand{node: &memberChain{first, sites}}
}

type memberChain struct {
	first operand
	sites []memberSite
}

func (n *memberChain) Eval(f *value.Frame) value.Value {
	v := n.first.get(f)
	for i := range n.sites {
		switch s := &n.sites[i]; {
		case s.Has(v):
			v = *s.Own(v)
		case s.optional && v.IsNullish():
			return value.Undefined
		default:
			v = s.load(f, v)
		}
	}
	return v
}
