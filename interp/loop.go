package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// loop is a compiled loop. Its test and update may be nil.
type loop struct {
	test, update node
	// bound replaces a test such as `i < n`, which the loop makes itself.
	bound    *ordering
	body     block
	counter  int // the slot of a variable that update only increments, or -1
	cost     int
	pos      int32
	handover *handover
	exit     value.Value // the signal of break
}

func (l *loop) Eval(f *value.Frame) value.Value {
	r := f.Run
	for resuming := l.handover.resuming; ; resuming = false {
		if !resuming {
			f.Pos = l.pos
			r.Step(l.cost)
			if bound := l.bound; bound != nil {
				a, b := bound.left.get(f), bound.right.get(f)
				if !(a.IsInt() && b.IsInt() && a.Int() < b.Int()) && bound.order(f, a, b)&bound.accepted == 0 {
					return normal()
				}
			} else if l.test != nil && !l.test.Eval(f).Truthy() {
				return normal()
			}
		}
		if v := l.body.Eval(f); l.endsWith(v) {
			return l.leave(v)
		}
		if l.counter >= 0 && f.Slots[l.counter].TryAdd(1) {
			continue
		}
		if l.update != nil {
			l.update.Eval(f)
		}
	}
}

// endsWith reports whether the loop is over once its body has given v.
func (l *loop) endsWith(v value.Value) bool { return !v.Is(normal()) && l.body.is(flows) }

// leave returns the loop's completion when its body has ended it with v.
func (l *loop) leave(v value.Value) value.Value {
	if v.Is(l.exit) {
		return normal()
	}
	return v
}

// loop returns a loop whose parts compile sets. Each turn pays for all of them.
func (c *compiler) loop(s parser.Stmt, labels []string, compile func(*loop, *jumpTarget)) block {
	l, before := &loop{pos: position(s), counter: -1, handover: &c.state.handover}, c.unpaid
	c.within(targetLoop, labels, func(t *jumpTarget) {
		l.exit = t.exit.signal
		compile(l, t)
	})
	l.cost = c.price(before)
	return block{operand{node: l}, l.body.traits & inherited}
}

// exitUnless emits a loop's test as steps of its body.
func (c *compiler) exitUnless(t *jumpTarget, e parser.Expr) {
	passed := new(label)
	c.test(e, true, passed)
	c.jump(&t.exit)
	c.mark(passed)
}

// turn emits a loop's body, which continue leaves.
func (c *compiler) turn(t *jumpTarget, body parser.Stmt) {
	c.until(&t.next, func() { c.statement(body, nil) })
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
	c.add(c.loop(s, labels, func(l *loop, t *jumpTarget) {
		_, compound := s.Test.(*parser.Logical)
		lateUpdate := s.Update != nil && c.suspends(s.Update)
		lateTest := compound || s.Test != nil && c.suspends(s.Test)
		if s.Test != nil && !lateTest {
			l.setTest(c.condition(s.Test))
		}
		l.body = c.block(func() {
			if lateTest {
				c.exitUnless(t, s.Test)
			}
			c.turn(t, s.Body)
			if lateUpdate {
				advance()
			}
		})
		if !lateUpdate {
			l.setUpdate(c.block(advance))
		}
	}))
}

func (l *loop) setTest(test operand) {
	if o, ok := test.node.(*ordering); ok && o.accepted&less != 0 && !o.holds {
		l.bound = o
	} else {
		l.test = test.node
	}
}

func (l *loop) setUpdate(update block) {
	if u, ok := update.node.(*localUpdate); ok && u.delta == 1 {
		l.counter = u.slot
	}
	if !update.isConstant() {
		l.update = update.node
	}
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
	c.add(c.loop(s, labels, func(l *loop, t *jumpTarget) {
		l.body = c.block(func() {
			c.turn(t, s.Body)
			c.exitUnless(t, s.Test)
		})
	}))
}
