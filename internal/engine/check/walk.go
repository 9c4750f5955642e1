package check

import (
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/parser"
)

func (c *checker) statements(list []parser.Stmt) {
	for _, s := range list {
		c.walk(s)
	}
}

func (c *checker) walk(n parser.Node) { parser.Walk(n, c.visit) }

// children walks what is inside n, with the context changed.
func (c *checker) children(n parser.Node, change func(*context)) {
	outer := c.context
	change(&c.context)
	parser.Walk(n, func(child parser.Node) bool { return child == n || c.visit(child) })
	c.context = outer
}

func (c *checker) within(change func(*context), nodes ...parser.Node) {
	outer := c.context
	change(&c.context)
	for _, n := range nodes {
		c.walk(n)
	}
	c.context = outer
}

func inBranch(c *context)  { c.branched = true }
func inCatcher(c *context) { c.caught = true }

// visit reports whether the walk should go on into the children of n.
func (c *checker) visit(n parser.Node) bool {
	c.Run.Step(2)
	switch n := n.(type) {
	case *parser.Ident, *parser.Member, *parser.Index:
		c.read(n.(parser.Expr))
	case *parser.Call:
		c.call(n, false)
	case *parser.Await:
		c.awaited(n.Operand)
	case *parser.Return:
		c.returned(n)
	case *parser.Throw, *parser.Break, *parser.Continue:
		c.children(n, func(*context) {})
		c.mayHaveLeft = true
	case *parser.Unary:
		if id, ok := n.Operand.(*parser.Ident); ok && n.Op == parser.OpTypeof && id.Binding == nil {
			c.probes = true
			return false
		}
		return true
	case *parser.Assign:
		c.assigned(n.Target)
		if n.Op != parser.OpAnd && n.Op != parser.OpOr && n.Op != parser.OpCoalesce {
			return true
		}
		c.walk(n.Target)
		c.within(inBranch, n.Value)
	case *parser.Function:
		c.function(n)
	case *parser.Try:
		c.tried(n)
	case *parser.New:
		c.catchesAfar = c.catchesAfar || c.guarded()
		return true
	case *parser.If:
		c.walk(n.Test)
		c.within(inBranch, n.Then, n.Else)
	case *parser.Conditional:
		c.walk(n.Test)
		c.within(inBranch, n.Then, n.Else)
	case *parser.Logical:
		c.walk(n.Left)
		c.within(inBranch, n.Right)
	case *parser.For, *parser.ForEach, *parser.Switch, *parser.Chain, *parser.ObjectPattern, *parser.ArrayPattern:
		c.children(n, inBranch)
	default:
		return true
	}
	return false
}

func (c *checker) function(n *parser.Function) {
	left := c.mayHaveLeft
	c.children(n, func(inner *context) {
		inner.inFunction, inner.caught = true, inner.guarded()
		inner.mayNotBeCalled = inner.mayNotBeCalled || n != c.called || n.Generator
		inner.implicit = inner.implicit || n.Kind == parser.FunctionMethod || n.Generator
	})
	c.mayHaveLeft = left
}

func (c *checker) tried(n *parser.Try) {
	c.hasTry = true
	c.within(inCatcher, n.Body)
	if n.Catch != nil {
		c.within(inBranch, n.Param, n.Catch)
	}
	if n.Finally != nil {
		c.walk(n.Finally)
	}
}

func (c *checker) returned(n *parser.Return) {
	if c.inFunction {
		c.walk(n.Value)
	} else if n.Value != nil {
		c.awaited(n.Value)
	}
	c.mayHaveLeft = true
}

func (c *checker) awaited(operand parser.Expr) {
	if call, ok := operand.(*parser.Call); ok {
		c.call(call, true)
		return
	}
	c.catchesAfar = c.catchesAfar || c.guarded()
	c.walk(operand)
}

func (c *checker) call(n *parser.Call, awaited bool) {
	if c.catching(n) {
		return
	}
	caught := c.caught
	c.caught = caught || c.settled[n]
	ref, isTool := c.resolve(n.Callee)
	if isTool {
		c.callTool(ref, n, awaited)
	}
	c.caught = caught
	if !isTool {
		c.catchesAfar = c.catchesAfar || c.guarded() && !isConsole(n.Callee)
		c.called, _ = n.Callee.(*parser.Function)
		c.walk(n.Callee)
	}
	for _, arg := range n.Args {
		c.walk(arg)
	}
}

func isConsole(callee parser.Expr) bool {
	member, ok := callee.(*parser.Member)
	if !ok {
		return false
	}
	id, ok := member.Object.(*parser.Ident)
	return ok && id.Binding == nil && id.Name == "console"
}

// catching walks a call that handles rejections, and reports whether n is one:
//
//	p.catch(f)   p.then(f, g)   Promise.allSettled(ps)   Promise.any(ps)   Promise.race(ps)
func (c *checker) catching(n *parser.Call) bool {
	member, ok := n.Callee.(*parser.Member)
	if !ok {
		return false
	}
	switch name := member.Name; {
	case name == "catch" || name == "then" && len(n.Args) > 1:
		outer := c.context
		c.handled = true
		c.awaited(member.Object)
		c.context = outer
		for _, arg := range n.Args {
			c.walk(arg)
		}
	case name == "allSettled" || name == "any" || name == "race":
		c.catchesAfar = true
		for _, item := range interp.SettledItems(n) {
			if c.settled == nil {
				c.settled = map[parser.Expr]bool{}
			}
			c.settled[item] = true
		}
		return false
	default:
		return false
	}
	return true
}
