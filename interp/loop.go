package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// loop emits a loop, of which compile emits one turn. That starts with the step that pays for all of its nodes.
func (c *compiler) loop(s parser.Stmt, labels []string, compile func(*jumpTarget)) {
	c.within(targetLoop, labels, func(t *jumpTarget) {
		c.until(&t.exit, func() {
			top, before := new(label), c.unpaid
			c.mark(top)
			compile(t)
			c.jump(top)
			turn := &c.steps[top.at]
			turn.cost, turn.pos = int32(c.price(before)), position(s)
			if t.counter > 0 {
				c.steps[t.counter].cost, c.steps[t.counter].pos = turn.cost, turn.pos
			}
		})
	})
}

// startTurn emits a step that only pays for a turn.
func (c *compiler) startTurn() { c.push(draft{step: step{use: turned}}) }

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
	c.loop(s, labels, func(t *jumpTarget) {
		c.startTurn()
		first, body := len(c.steps), new(label)
		if s.Test != nil {
			c.test(s.Test, false, &t.exit)
		}
		c.mark(body)
		c.turn(t, s.Body)
		c.renewCells(s.Scope)
		if s.Update == nil {
			return
		}
		last := len(c.steps)
		c.effect(s.Update)
		if body.at == first+1 && len(c.steps) == last+1 {
			c.count(t, body)
		}
	})
}

// count makes one step of a loop's update and its next test, if they are like `i++` and `i < n`.
func (c *compiler) count(t *jumpTarget, body *label) {
	test, update := &c.steps[body.at-1], &c.steps[len(c.steps)-1]
	bound, _ := test.run.node.(*ordering)
	change, _ := update.run.node.(*localUpdate)
	dropsValue := update.use == ignored || update.use == incremented
	if bound == nil || change == nil || !dropsValue || test.to != &t.exit || test.when || bound.left.node != node(local(change.slot)) {
		return
	}
	*update = draft{step: step{run: operand{node: &counter{*bound, change}}, use: testsCounter}, to: body, when: true}
	t.counter = len(c.steps) - 1
	c.jump(&t.exit)
}

// counter changes the variable on the left of its bound, and then tests it.
type counter struct {
	bound  ordering
	change *localUpdate
}

func (n *counter) Eval(f *value.Frame) value.Value {
	n.change.Eval(f)
	return n.bound.Eval(f)
}

func (n *counter) test(f *value.Frame) bool {
	return inlineTest(func() bool {
		p := &f.Slots[n.change.slot]
		if !p.IsCounter() {
			return n.Eval(f).Is(value.Bool(true))
		}
		p.Count(n.change.delta)
		i, end := p.Int(), n.bound.right.get(f)
		if end.IsInt() {
			return n.bound.holdsFor(i, end.Int())
		}
		return n.bound.order(f, value.Int(i), end)&n.bound.accepted != 0
	})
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
	c.loop(s, labels, func(t *jumpTarget) {
		c.startTurn()
		c.turn(t, s.Body)
		c.test(s.Test, false, &t.exit)
	})
}
