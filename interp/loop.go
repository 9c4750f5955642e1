package interp

import (
	"github.com/codemode/codemode/parser"
)

// loop emits a loop, of which compile emits one turn. Each turn pays for all of its nodes.
func (c *compiler) loop(s parser.Stmt, labels []string, compile func(*jumpTarget)) {
	c.within(targetLoop, labels, func(t *jumpTarget) {
		c.until(&t.exit, func() {
			top, before := new(label), c.unpaid
			c.mark(top)
			c.push(draft{step: step{use: turned, pos: position(s)}})
			compile(t)
			c.jump(top)
			c.steps[top.at].cost = int32(c.price(before))
		})
	})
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
	c.loop(s, labels, func(t *jumpTarget) {
		if s.Test != nil {
			c.test(s.Test, false, &t.exit)
		}
		c.turn(t, s.Body)
		c.renewCells(s.Scope)
		if s.Update != nil {
			c.effect(s.Update)
		}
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
		c.turn(t, s.Body)
		c.test(s.Test, false, &t.exit)
	})
}
