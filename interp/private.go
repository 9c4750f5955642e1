package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// privateSite is one `object.#name`. A private member is an own property whose
// key is a symbol that no script can list.
type privateSite struct {
	object, name operand
	hint         value.SlotHint
	text         string
	pos          int32
}

func (c *compiler) privateSite(name *parser.Ident, object operand) *privateSite {
	return &privateSite{object: object, name: c.load(name), text: name.Name, pos: position(name)}
}

func (c *compiler) privateMember(e *parser.PrivateMember) operand {
	return operand{node: c.privateSite(e.Name, c.base(e.Object, e.Optional))}
}

func (c *compiler) privateIn(e *parser.PrivateIn) operand {
	s := c.privateSite(e.Name, c.expr(e.Object))
	return computed(func(f *value.Frame) value.Value {
		object := s.object.get(f)
		f.Pos = s.pos
		if !object.IsObject() {
			f.Run.ThrowTypeError("Cannot use 'in' operator to search for '%s' in %s", s.text, f.Run.Describe(object))
		}
		p, _ := s.hint.Private(f.Run, object, s.name.get(f))
		return value.Bool(p != nil)
	})
}

func (s *privateSite) Eval(f *value.Frame) value.Value {
	r, object := f.Run, s.object.get(f)
	p, attrs := s.hint.Private(r, object, s.name.get(f))
	f.Pos = s.pos
	if p == nil {
		r.ThrowTypeError("Cannot read private member %s from an object whose class did not declare it", s.text)
	}
	if attrs&value.Accessor == 0 {
		return *p
	}
	getter := value.Property{Value: *p}.Getter()
	if getter.IsUndefined() {
		r.ThrowTypeError("'%s' was defined without a getter", s.text)
	}
	return r.Call(getter, object)
}

func (s *privateSite) address(f *value.Frame) *value.Value {
	if p, attrs := s.hint.Private(f.Run, s.object.get(f), s.name.get(f)); attrs&value.Writable != 0 {
		return p
	}
	return nil
}

func (s *privateSite) store(f *value.Frame, v value.Value) {
	r, object := f.Run, s.object.get(f)
	p, attrs := s.hint.Private(r, object, s.name.get(f))
	f.Pos = s.pos
	switch {
	case p == nil:
		r.ThrowTypeError("Cannot write private member %s to an object whose class did not declare it", s.text)
	case attrs&value.Writable != 0:
		*p = v
	case attrs&value.Accessor == 0:
		r.ThrowTypeError("Private method '%s' is not writable", s.text)
	default:
		setter := value.Property{Value: *p}.Setter()
		if setter.IsUndefined() {
			r.ThrowTypeError("'%s' was defined without a setter", s.text)
		}
		r.CallSetter(setter, object, v)
	}
}

func addPrivate(r *value.Run, o *value.Object, name value.Key, p value.Property) {
	if o.Shared() {
		r.ThrowTypeError("Cannot define private member %s on a built-in", r.KeyText(name))
	}
	if _, exists := r.GetOwn(o, name); exists {
		r.ThrowTypeError("Cannot initialize %s twice on the same object", r.KeyText(name))
	}
	r.Put(o, name, p.Value, p.Attrs)
}
