package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// classSlots are the temporaries of a class that is being defined.
type classSlots struct{ constructor, prototype, privateMethods int }

func (c *compiler) class(e *parser.Class, name naming) operand {
	if e.Name != nil {
		name = naming{text: e.Name.Name}
	}
	return c.inline(e, func() operand {
		slots := classSlots{c.temp(1), c.temp(1), c.temp(1)}
		c.enterScope(e.Scope)
		c.createClass(e, name, slots)
		for _, member := range e.Members {
			c.classMember(member, slots)
		}
		if e.InstanceInit != nil {
			initializer := c.method(e.InstanceInit, naming{}, slots.prototype)
			c.do(func(f *value.Frame) value.Value {
				*extra(f.Slots[slots.constructor].Function(), fieldsInit) = initializer.get(f)
				return normal()
			})
		}
		if e.Name != nil {
			c.bind(e.Name, inSlot(slots.constructor), true)
		}
		if e.StaticInit != nil {
			initializer := c.method(e.StaticInit, naming{}, slots.constructor)
			c.do(func(f *value.Frame) value.Value { return f.Run.Call(initializer.get(f), f.Slots[slots.constructor]) })
		}
		return taken(slots.constructor)
	})
}

// createClass emits the making of the constructor and its prototype.
func (c *compiler) createClass(e *parser.Class, name naming, slots classSlots) {
	parent, at, derived := literal(value.Undefined), c.place(e), e.Extends != nil
	if derived {
		parent, at = inSlot(c.save(c.expr(e.Extends))), c.place(e.Extends)
	}
	create := c.constructor(e, name)
	c.do(func(f *value.Frame) value.Value {
		r, base, baseProto := f.Run, parent.get(f), value.ObjectPrototype
		if derived {
			baseProto = inheritedPrototype(f, base, at)
		}
		fn, proto := create.Eval(f).Function(), r.NewObjectWithProto(baseProto)
		if base.IsObject() {
			r.SetProto(&fn.Object, base.Object())
		}
		r.Put(&fn.Object, value.KeyPrototype, proto.Value(), 0)
		r.Put(proto, value.KeyConstructor, fn.Value(), value.Hidden)
		*extra(fn, homeObject) = proto.Value()
		f.Slots[slots.constructor], f.Slots[slots.prototype] = fn.Value(), proto.Value()
		return normal()
	})
}

func inheritedPrototype(f *value.Frame, base value.Value, at place) *value.Object {
	r := f.Run
	f.Pos = int32(at.Start)
	if base.IsNull() {
		return nil
	}
	if !base.IsConstructor() {
		r.ThrowTypeError("Class extends value %s is not a constructor or null", r.Describe(base))
	}
	proto := r.Get(base.Object(), value.KeyPrototype)
	if !proto.IsObject() && !proto.IsNull() {
		r.ThrowTypeError("Class extends value does not have valid prototype property %s", r.Describe(proto))
	}
	return proto.Object()
}

// constructor returns a node that makes the function of a class.
func (c *compiler) constructor(e *parser.Class, name naming) *closureSite {
	fn := e.Constructor
	if fn == nil {
		fn = &parser.Function{Kind: parser.FunctionConstructor, SimpleParams: true}
	}
	code := c.newCode(fn, name.text)
	code.Start, code.End = int32(e.Start), int32(e.End)
	if e.Extends != nil && e.Constructor == nil {
		code.Reads = 0
	}
	u := c.unit
	code.Defer(true, func() {
		switch body := u.compileBody(fn, code); {
		case e.Extends == nil:
			code.Construct = newBaseConstructor(body, true)
		case e.Constructor == nil:
			code.Construct = nodeFunc(forwardToParent)
		default:
			code.Construct = derivedConstructor(body, u.storage(own(fn.This)).node)
		}
	})
	code.Body = nodeFunc(func(f *value.Frame) value.Value {
		f.Run.ThrowTypeError("Class constructor %s cannot be invoked without 'new'", name.text)
		return value.Undefined
	})
	return c.closure(fn, code, name, privateMethods)
}

// forwardToParent is the constructor of a derived class that writes none.
func forwardToParent(f *value.Frame) value.Value {
	f.Run.Step(4)
	o := f.Run.Construct(parentOf(f.Callee), f.NewTarget, f.Args()...)
	initializeInstance(f.Run, o, f.Callee)
	return o.Value()
}

func parentOf(constructor *value.Function) value.Value { return objectOrNull(constructor.Proto()) }

func objectOrNull(o *value.Object) value.Value {
	if o == nil {
		return value.Null
	}
	return o.Value()
}

func derivedConstructor(body, this node) nodeFunc {
	return func(f *value.Frame) value.Value {
		v := body.Eval(f)
		if v.IsObject() {
			return v
		}
		if !v.IsUndefined() {
			f.Run.ThrowTypeError("Derived constructors may only return object or undefined")
		}
		v = this.Eval(f)
		if v.IsHole() {
			throwUninitialized(f, parser.ThisName, f.Callee.Code.Start)
		}
		return v
	}
}

func (c *compiler) classMember(m parser.ClassMember, slots classSlots) {
	c.enter()
	defer c.leave()
	if m.FieldKey != nil {
		key, _ := c.propertyKey(m.Key, true)
		c.bind(m.FieldKey, key, true)
		return
	}
	home := slots.prototype
	if m.Static {
		home = slots.constructor
	}
	if _, private := m.Key.(*parser.Ident); !private || m.Computed {
		c.defineMethod(home, home, m.Property, value.Hidden)
		return
	}
	target := home
	if !m.Static {
		target = slots.privateMethods
		c.do(func(f *value.Frame) value.Value {
			holder := extra(f.Slots[slots.constructor].Function(), privateMethods)
			if holder.IsUndefined() {
				*holder = f.Run.NewObject().Value()
			}
			f.Slots[target] = *holder
			return normal()
		})
	}
	c.defineMethod(target, home, m.Property, value.Configurable)
}

// initializeInstance gives a new object the private methods and the fields of one class.
func initializeInstance(r *value.Run, o *value.Object, constructor *value.Function) {
	if holder := extra(constructor, privateMethods).Object(); holder != nil {
		for i := range holder.Shape().Len() {
			name := holder.Shape().Key(i)
			p, _ := r.GetOwn(holder, name)
			addPrivate(r, o, name, p)
		}
	}
	if fields := *extra(constructor, fieldsInit); !fields.IsUndefined() {
		r.Call(fields, o.Value())
	}
}

func (c *compiler) field(s *parser.FieldInit) {
	this, pos := c.load(s.This), position(s)
	var key operand
	var name naming
	id, isName := s.Key.(*parser.Ident)
	if isName && id.Binding.Kind != parser.BindPrivate {
		key = c.load(id)
		name = naming{key: key.node}
	} else {
		key, name = c.propertyKey(s.Key, false)
	}
	v := literal(value.Undefined)
	if s.Value != nil {
		v = c.named(s.Value, name)
	}
	if !isName || id.Binding.Kind != parser.BindPrivate {
		c.defineData(this, key, v)
		return
	}
	c.do(func(f *value.Frame) value.Value {
		p := value.Property{Value: v.get(f), Attrs: value.Writable}
		f.Pos = pos
		addPrivate(f.Run, this.get(f).Object(), key.get(f).Symbol().Key(), p)
		return normal()
	})
}
