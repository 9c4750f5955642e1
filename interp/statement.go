package interp

import (
	"fmt"
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

func (c *compiler) statements(list []parser.Stmt) {
	for _, s := range list {
		c.statement(s, nil)
	}
}

// statement emits s, which the given labels name.
func (c *compiler) statement(s parser.Stmt, labels []string) {
	c.enter()
	defer func(temps int) { c.temps = temps }(c.temps)
	defer c.leave()
	defer c.surface(c.deepen(s))
	switch s := s.(type) {
	case *parser.ExprStmt:
		c.effect(s.Expr)
	case *parser.Declaration:
		c.declaration(s)
	case *parser.FunctionDecl: // its scope has made it
	case *parser.FieldInit:
		c.field(s)
	case *parser.Block:
		c.scoped(s.Scope, func() {
			c.enterScope(s.Scope)
			c.statements(s.Body)
		})
	case *parser.If:
		c.ifStatement(s)
	case *parser.For:
		c.scoped(s.Scope, func() { c.forLoop(s, labels) })
	case *parser.DoWhile:
		c.doWhile(s, labels)
	case *parser.ForEach:
		c.scoped(s.Scope, func() { c.forEach(s, labels) })
	case *parser.Switch:
		c.scoped(s.Scope, func() { c.switchStatement(s) })
	case *parser.Labeled:
		c.labeled(s, labels)
	case *parser.Break:
		c.jump(c.findTarget(s.Label, false).exit)
	case *parser.Continue:
		c.jump(c.findTarget(s.Label, true).next)
	case *parser.Return:
		c.returnStatement(s)
	case *parser.Throw:
		c.throw(s)
	case *parser.Try:
		c.try(s)
	default:
		panic(fmt.Sprintf("interp: unknown statement %T", s))
	}
}

func (c *compiler) declaration(s *parser.Declaration) {
	for _, d := range s.Declarators {
		if d.Init != nil {
			if s.Kind != parser.BindVar {
				c.dropLastTurn(d.Target, d.Init)
			}
			c.bindFrom(d.Target, d.Init, true)
		} else if s.Kind != parser.BindVar {
			c.bind(d.Target, literal(value.Undefined), true)
		}
	}
}

func (c *compiler) ifStatement(s *parser.If) {
	cond := c.condition(s.Test)
	then, otherwise := c.branch(func() { c.statement(s.Then, nil) }), step{}
	if s.Else != nil {
		otherwise = c.branch(func() { c.statement(s.Else, nil) })
	}
	c.add(c.choose(cond, then, otherwise))
}

func (c *compiler) returnStatement(s *parser.Return) {
	v, pos := literal(value.Undefined), position(s)
	if s.Value != nil {
		v = c.expr(s.Value)
		if c.fn.Async && c.fn.Generator {
			v = c.await(v, pos)
		}
	}
	result := v.node()
	if c.fn.Kind != parser.FunctionScript {
		c.emit(result, flows|leaves)
		return
	}
	c.emit(func(f *value.Frame) value.Value {
		v := result(f)
		f.Pos = pos // for a diagnostic about the result
		return v
	}, flows|leaves)
}

// jumpTarget is a statement that break or continue can name.
type jumpTarget struct {
	labels     []string
	kind       targetKind
	exit, next value.Value // the signals of break and continue
}

type targetKind uint8

const (
	targetLabel targetKind = iota
	targetSwitch
	targetLoop
)

// within compiles the inside of a jump target.
func (c *compiler) within(kind targetKind, labels []string, compile func(*jumpTarget)) {
	first := signalFirstJump + 2*len(c.jumps)
	t := &jumpTarget{labels, kind, value.Signal(first), value.Signal(first + 1)}
	c.jumps = append(c.jumps, t)
	compile(t)
	c.jumps = c.jumps[:len(c.jumps)-1]
}

func (c *compiler) findTarget(label string, wantLoop bool) *jumpTarget {
	for _, t := range slices.Backward(c.jumps) {
		if slices.Contains(t.labels, label) || label == "" && (t.kind == targetLoop || t.kind == targetSwitch && !wantLoop) {
			return t
		}
	}
	panic("interp: jump without a target")
}

func (c *compiler) inLoop() bool {
	return slices.ContainsFunc(c.jumps, func(t *jumpTarget) bool { return t.kind == targetLoop })
}

func (c *compiler) jump(signal value.Value) { c.emit(literal(signal).node(), flows|leaves) }

func (c *compiler) labeled(s *parser.Labeled, labels []string) {
	labels = append(labels, s.Label)
	switch s.Body.(type) {
	case *parser.Labeled, *parser.For, *parser.DoWhile, *parser.ForEach:
		c.statement(s.Body, labels)
	default:
		c.within(targetLabel, labels, func(t *jumpTarget) {
			c.add(absorb(c.block(func() { c.statement(s.Body, nil) }), t.exit))
		})
	}
}

// switchStatement finds the number of the case to start at, and runs the bodies
// as a sequence from there.
func (c *compiler) switchStatement(s *parser.Switch) {
	subject := c.save(c.expr(s.Subject))
	c.enterScope(s.Scope)
	start := len(s.Cases)
	if i := slices.IndexFunc(s.Cases, func(clause parser.Case) bool { return clause.Test == nil }); i >= 0 {
		start = i
	}
	chosen := c.save(literal(value.Int(start)))
	c.add(absorb(c.block(func() {
		var run []caseTest
		for i, clause := range s.Cases {
			if clause.Test == nil {
				continue
			}
			if c.suspends(clause.Test) {
				c.emit(matchCase(run, subject, chosen), flows)
				run = nil
			}
			c.unpaid++
			run = append(run, caseTest{c.expr(clause.Test), i})
		}
		c.emit(matchCase(run, subject, chosen), flows)
	}), skip()))
	c.within(targetSwitch, nil, func(t *jumpTarget) {
		bodies, all := make([]step, len(s.Cases)), flows
		// Only the longest run of cases that fall into each other is paid for in advance.
		before, most := c.unpaid, c.unpaid
		for i, clause := range s.Cases {
			bodies[i] = c.branch(func() { c.statements(clause.Body) })
			all |= bodies[i].traits & inherited
			most = max(most, c.unpaid)
			if bodies[i].is(leaves) {
				c.unpaid = before
			}
		}
		c.unpaid = most
		c.add(absorb(stepOf(c.resumable(bodies, chosen, true), all), t.exit))
	})
}

type caseTest struct {
	candidate operand
	number    int
}

// matchCase returns a node that skips the later tests if one of these matches.
//
//go:noinline
func matchCase(tests []caseTest, subject, chosen int) node {
	return func(f *value.Frame) value.Value {
		v := f.Slots[subject]
		for i := range tests {
			if f.Run.StrictEqual(v, tests[i].candidate.get(f)) {
				f.Slots[chosen] = value.Int(tests[i].number)
				return skip()
			}
		}
		return normal()
	}
}
