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
		c.jump(&c.findTarget(s.Label, false).exit)
	case *parser.Continue:
		c.jump(&c.findTarget(s.Label, true).next)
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
	then := func() { c.statement(s.Then, nil) }
	if s.Else == nil {
		c.either(s.Test, then, nil)
	} else {
		c.either(s.Test, then, func() { c.statement(s.Else, nil) })
	}
}

func (c *compiler) returnStatement(s *parser.Return) {
	switch pos := position(s); {
	case c.fn.Kind == parser.FunctionScript:
		result := literal(value.Undefined)
		if s.Value != nil {
			result = c.expr(s.Value)
		}
		c.emit(func(f *value.Frame) value.Value {
			v := result.get(f)
			f.Pos = pos // for a diagnostic about the result
			return v
		}, flows|leaves)
	case s.Value == nil:
		c.finish(literal(value.Undefined))
	case c.fn.Async && c.fn.Generator:
		c.finish(c.await(c.expr(s.Value), pos))
	default:
		c.finishWith(s.Value)
	}
}

// jumpTarget is a statement that break or continue can name.
type jumpTarget struct {
	labels     []string
	kind       targetKind
	exit, next label // where break and continue go
	// counter is the place among the drafts of a loop's counter, if it has one.
	counter int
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
	t := &jumpTarget{labels: labels, kind: kind, exit: label{signal: value.Signal(first)}, next: label{signal: value.Signal(first + 1)}}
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

func (c *compiler) labeled(s *parser.Labeled, labels []string) {
	labels = append(labels, s.Label)
	switch s.Body.(type) {
	case *parser.Labeled, *parser.For, *parser.DoWhile, *parser.ForEach:
		c.statement(s.Body, labels)
	default:
		c.within(targetLabel, labels, func(t *jumpTarget) {
			c.until(&t.exit, func() { c.statement(s.Body, nil) })
		})
	}
}
