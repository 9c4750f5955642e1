package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// superReference emits the evaluation of `super[key]`.
func (c *compiler) superReference(super *parser.Super, keyExpr parser.Expr) reference {
	this := c.pin(c.load(super.This))
	key, method := c.pin(c.expr(keyExpr)), c.load(super.Callee)
	start := c.save(computed(func(f *value.Frame) value.Value {
		return objectOrNull(extra(method.get(f).Function(), homeObject).Object().Proto())
	}))
	s := &indexSite{from: c.place(super), pos: position(super)}
	return reference{
		load: computed(func(f *value.Frame) value.Value {
			name := s.toKey(f, f.Slots[start], key.get(f), "read")
			return f.Run.GetFor(f.Slots[start].Object(), name, this.get(f))
		}),
		target: storeFunc(func(f *value.Frame, v value.Value) {
			name := s.toKey(f, f.Slots[start], key.get(f), "set")
			f.Run.SetFor(f.Slots[start].Object(), name, v, this.get(f))
		}),
		this: this,
	}
}

func (c *compiler) deleteSuper(e parser.Expr) operand {
	pos := position(e)
	return c.inline(e, func() operand {
		c.reference(e, nil, reads)
		return computed(func(f *value.Frame) value.Value {
			f.Pos = pos
			f.Run.Throw(f.Run.Errorf(value.ReferenceErrorPrototype, "Unsupported reference to 'super'").Value())
			return value.Undefined
		})
	})
}

func (c *compiler) superCall(e *parser.Call, super *parser.Super) operand {
	callee, target := c.load(super.Callee), c.load(super.NewTarget)
	this, bindThis := c.storage(super.This), c.initializer(super.This)
	s := c.callSite(super, literal(value.Undefined), e.Args)
	return computed(func(f *value.Frame) value.Value {
		r, constructor := f.Run, callee.get(f).Function()
		made := s.construct(f, parentOf(constructor), target.get(f).Object())
		if !this.get(f).IsHole() {
			r.Throw(r.Errorf(value.ReferenceErrorPrototype, "Super constructor may only be called once").Value())
		}
		bindThis.store(f, made)
		initializeInstance(r, made.Object(), constructor)
		return made
	})
}
