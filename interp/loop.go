package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// loop is a compiled loop. Its test and update may be nil.
type loop struct {
	test, update node
	body         step
	counter      int // the slot of a variable that update only increments, or -1
	exit, next   value.Value
	cost         int
	pos          int32
}

func (l *loop) run(f *value.Frame) value.Value {
	r, body, flows := f.Run, l.body.run, l.body.is(flows)
	for {
		f.Pos = l.pos
		r.Step(l.cost)
		if l.test != nil && !l.test(f).Truthy() {
			return normal()
		}
		if v := body(f); flows && !v.Is(normal()) && !v.Is(l.next) {
			return l.leave(v)
		}
		if l.counter >= 0 && f.Slots[l.counter].IsNumber() {
			p := &f.Slots[l.counter]
			p.SetFloat(p.Float() + 1)
		} else if l.update != nil {
			l.update(f)
		}
	}
}

// loop returns a loop whose parts compile sets. Each turn pays for all of them.
func (c *compiler) loop(s parser.Stmt, labels []string, compile func(*loop)) step {
	l, before := &loop{pos: position(s), counter: -1}, c.unpaid
	c.within(targetLoop, labels, func(t *jumpTarget) {
		l.exit, l.next = t.exit, t.next
		compile(l)
	})
	l.cost = c.price(before)
	if test, state := l.test, c.state; test != nil && l.body.is(parks) {
		l.test = func(f *value.Frame) value.Value { return value.Bool(state.resuming || test(f).Truthy()) }
	}
	l.body = stepOf(l.body.node(), l.body.traits)
	return stepOf(l.run, l.body.traits&inherited)
}

// exitUnless emits a loop's test as a step of its body.
func (c *compiler) exitUnless(l *loop, e parser.Expr) {
	cond := c.condition(e)
	c.emit(func(f *value.Frame) value.Value {
		if cond.get(f).Truthy() {
			return normal()
		}
		return l.exit
	}, flows)
}

// turn emits a loop's body as a step after which more of the same turn follows.
func (c *compiler) turn(l *loop, body parser.Stmt) {
	c.add(absorb(c.block(func() { c.statement(body, nil) }), l.next))
}

func (c *compiler) forLoop(s *parser.For, labels []string) {
	c.enterScope(s.Scope)
	if s.Init != nil {
		c.statement(s.Init, nil)
	}
	c.renewCells(s.Scope)
	advance := func() {
		c.renewCells(s.Scope)
		if s.Update != nil {
			c.effect(s.Update)
		}
	}
	c.add(c.loop(s, labels, func(l *loop) {
		if s.Test != nil && c.suspends(s.Test) || s.Update != nil && c.suspends(s.Update) {
			l.body = c.block(func() {
				if s.Test != nil {
					c.exitUnless(l, s.Test)
				}
				c.turn(l, s.Body)
				advance()
			})
			return
		}
		if s.Test != nil {
			l.test = c.condition(s.Test).node()
		}
		l.body = c.block(func() { c.statement(s.Body, nil) })
		start := len(c.steps)
		advance()
		if u, ok := s.Update.(*parser.Update); ok && u.Op == parser.OpAdd && len(c.steps) == start+1 {
			l.counter = localSlot(u.Target, false)
		}
		if len(c.steps) > start {
			l.update = c.joinFrom(start).node()
		}
	}))
}

// renewCells gives the next turn of a loop its own copy of each variable that closures share.
func (c *compiler) renewCells(scope *parser.Scope) {
	if scope == nil {
		return
	}
	for _, b := range scope.Bindings {
		if b.Boxed() && b.Kind == parser.BindLet {
			c.create(b, c.storage(own(b)))
		}
	}
}

func (c *compiler) doWhile(s *parser.DoWhile, labels []string) {
	c.add(c.loop(s, labels, func(l *loop) {
		l.body = c.block(func() {
			c.turn(l, s.Body)
			c.exitUnless(l, s.Test)
		})
	}))
}

func (c *compiler) forEach(s *parser.ForEach, labels []string) {
	c.declareAll(s.Scope)
	subject, at := c.expr(s.Subject), c.place(s.Subject)
	if s.Kind == parser.ForAwaitOf {
		c.forAwait(s, labels, subject, at)
		return
	}
	object := -1
	if s.Kind == parser.ForIn {
		object = c.save(subject)
		subject = computed(func(f *value.Frame) value.Value { return enumerate(f.Run, f.Slots[object]) })
	}
	iterator := c.temp(iteratorSlots)
	var each *loop
	var item int
	general := c.closing(iterator, c.loop(s, labels, func(l *loop) {
		each, item = l, localSlot(s.Target, s.Scope != nil)
		direct := item >= 0 && s.Kind == parser.ForOf && !s.Target.(*parser.Ident).Binding.Early
		if !direct {
			item = c.temp(1)
		}
		l.test = func(f *value.Frame) value.Value {
			v, ok := iteratorIn(f, iterator).Next(f.Run)
			if ok {
				f.Slots[item] = v
			}
			return value.Bool(ok)
		}
		l.body = c.block(func() {
			if object >= 0 {
				c.skipDeleted(l, object, item)
			}
			if !direct {
				c.bindItem(s, inSlot(item))
			}
			c.statement(s.Body, nil)
		})
	}))
	if general.is(parks) {
		c.do(storeIterator(iterator, subject, at))
		c.add(general)
		return
	}
	c.emit(func(f *value.Frame) value.Value {
		v := subject.get(f)
		if a := v.Array(); a != nil && a.Pristine() {
			f.Slots[iterator] = v
			completion := each.overArray(f, a, item)
			f.Slots[iterator] = value.Undefined
			return completion
		}
		*iteratorIn(f, iterator) = at.iterate(f, v)
		return general.run(f)
	}, general.traits)
}

// overArray is run for `for…of` over an array that needs no iterator.
func (l *loop) overArray(f *value.Frame, a *value.Array, item int) value.Value {
	r, body, flows := f.Run, l.body.run, l.body.is(flows)
	for i := int64(0); i < a.Len(); i++ {
		f.Pos = l.pos
		r.Step(l.cost)
		v, ok := a.Value().Element(i)
		if !ok {
			v = r.GetIndex(&a.Object, i)
		}
		f.Slots[item] = v
		if v := body(f); flows && !v.Is(normal()) && !v.Is(l.next) {
			return l.leave(v)
		}
	}
	return normal()
}

// leave returns the loop's completion when its body has ended it with v.
func (l *loop) leave(v value.Value) value.Value {
	if v.Is(l.exit) {
		return normal()
	}
	return v
}

func (c *compiler) bindItem(s *parser.ForEach, item operand) {
	c.declareAll(s.Scope)
	c.bind(s.Target, item, s.Scope != nil)
}

// enumerate lists the keys that `for…in` visits.
func enumerate(r *value.Run, v value.Value) value.Value {
	keys := r.NewArray(0)
	if v.IsNullish() {
		return keys.Value()
	}
	if o := v.Object(); o != nil && o.Regular() && o.Proto() == value.ObjectPrototype {
		r.Reserve(keys, o.Shape().Len())
		for i := range o.Shape().Len() {
			r.Append(keys, o.Shape().Key(i).Raw())
		}
		return keys.Value()
	}
	mark, subject := r.Hold(keys.Value()), r.ToObject(v)
	for o := subject; o != nil && (o == subject || !o.Shared()); o = o.Proto() {
		own := r.OwnKeys(o, value.StringKeys|value.OnlyEnumerable)
		r.Reserve(keys, len(own))
		for _, key := range own {
			if o != subject {
				if _, holder := r.Lookup(subject, key); holder != o {
					continue
				}
			}
			r.Append(keys, r.KeyValue(key))
		}
	}
	r.Release(mark)
	return keys.Value()
}

//go:noinline
func (c *compiler) skipDeleted(l *loop, object, key int) {
	c.emit(func(f *value.Frame) value.Value {
		if o := f.Slots[object].Object(); o != nil && !f.Run.Has(o, f.Run.ToKey(f.Slots[key])) {
			return l.next
		}
		return normal()
	}, flows)
}
