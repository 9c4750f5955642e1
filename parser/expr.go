package parser

import "github.com/codemode/codemode/lexer"

// mode says which tokens belong to the construct around an expression. Any
// bracket clears it.
type mode uint8

const (
	beforeIn    mode = 1 << iota // the head of a `for`
	beforeColon                  // after `?` or `case`
	maybeParam                   // in parentheses that may turn out to be parameters
)

// Expression: Assignment { , Assignment }
func (p *parser) expression(m mode) Expr {
	start := p.pos()
	first := p.assignment(m)
	if !p.at(lexer.Comma) {
		return first
	}
	list := p.exprs.begin()
	p.exprs.add(first)
	for p.eat(lexer.Comma) {
		p.exprs.add(p.assignment(m))
	}
	return &Sequence{Span: p.from(start), Exprs: p.exprs.end(list)}
}

// Assignment: Yield | Arrow | Conditional | Target AssignOp Assignment
func (p *parser) assignment(m mode) Expr {
	p.enter()
	defer p.leave()
	start := p.pos()
	if p.at(lexer.Yield) && p.fn.node.Generator {
		return p.yield(m)
	}
	left, arrow := p.arrowOrHead(m)
	switch {
	case arrow != nil:
		return arrow
	case left != nil:
		left = p.binary(start, p.postfix(start, p.suffixes(start, left, true)), precLowest, m)
	default:
		left = p.operators(precLowest, m)
	}
	if p.at(lexer.Question) {
		return p.conditional(start, left, m)
	}
	if name, ok := left.(*Ident); ok && p.atOnLine(lexer.Arrow) && !name.Parenthesized {
		return p.arrow(start, false, []Expr{name}, m)
	}
	op, ok := assignOperator(p.tok.Kind)
	if !ok {
		return left
	}
	var target Pattern
	if op == OpNone {
		target = toPattern(left)
	} else {
		target = simpleTarget(left)
	}
	p.next()
	value := p.assignment(m)
	return &Assign{Span: p.from(start), Op: op, Target: target, Value: value}
}

// Conditional: Operators ? Assignment : Assignment
func (p *parser) conditional(start Pos, test Expr, m mode) Expr {
	if m&maybeParam != 0 {
		if next := p.peek().Kind; next == lexer.Colon || next == lexer.Comma || next == lexer.RParen {
			return test // an optional parameter
		}
	}
	p.next()
	then := p.assignment(beforeColon)
	p.expect(lexer.Colon)
	otherwise := p.assignment(m)
	return &Conditional{Span: p.from(start), Test: test, Then: then, Else: otherwise}
}

// Yield: yield | yield Assignment | yield * Assignment
func (p *parser) yield(m mode) Expr {
	node := &Yield{Span: p.take()}
	if p.atStatementEnd() {
		return node
	}
	switch p.tok.Kind {
	case lexer.RParen, lexer.RBracket, lexer.Comma, lexer.Colon, lexer.In:
		return node
	}
	node.Delegate = p.eat(lexer.Star)
	node.Operand = p.assignment(m)
	node.End = p.lastEnd
	return node
}

// operators parses operands joined by operators that bind tighter than floor.
func (p *parser) operators(floor precedence, m mode) Expr {
	start := p.pos()
	if p.at(lexer.PrivateName) && floor < precCompare && m&beforeIn == 0 {
		name := p.privateName()
		p.expect(lexer.In)
		object := p.operators(precCompare, m)
		return p.binary(start, &PrivateIn{Span: p.from(start), Name: name, Object: object}, floor, m)
	}
	return p.binary(start, p.unary(), floor, m)
}

// binary is operators, given the first operand.
func (p *parser) binary(start Pos, left Expr, floor precedence, m mode) Expr {
	previous := OpNone
	for {
		op, prec := binaryOperator(p.tok.Kind)
		if op == OpNone && floor < precCompare && p.skipAssertion() {
			continue
		}
		if prec <= floor || op == OpIn && m&beforeIn != 0 {
			return left
		}
		if op.isLogical() && previous.isLogical() && (op == OpCoalesce) != (previous == OpCoalesce) {
			panic(errorAt(p.pos(), "'??' cannot be mixed with '||' or '&&' without parentheses").suggest("Write `(a ?? b) || c` or `a ?? (b || c)`."))
		}
		previous = op
		p.next()
		p.enter()
		right := p.operators(rightFloor(op, prec), m)
		p.leave()
		if op.isLogical() {
			left = &Logical{Span: p.from(start), Op: op, Left: left, Right: right}
		} else {
			left = &Binary{Span: p.from(start), Op: op, Left: left, Right: right}
		}
	}
}

// Unary: Postfix | UnaryOp Unary | await Unary | ++ Unary | -- Unary
func (p *parser) unary() Expr {
	start := p.pos()
	if op := updateOperator(p.tok.Kind); op != OpNone {
		target := simpleTarget(p.prefixOperand())
		return &Update{Span: p.from(start), Op: op, Prefix: true, Target: target}
	}
	op := unaryOperator(p.tok.Kind)
	if op == OpNone && !(p.at(lexer.Await) && p.fn.node.Async) {
		return p.postfix(start, p.suffixes(start, p.primary(), true))
	}
	operand := p.prefixOperand()
	if p.at(lexer.StarStar) {
		panic(errorAt(start, "a unary operator before '**' needs parentheses").suggest("Write `(-a) ** b` or `-(a ** b)`."))
	}
	switch op {
	case OpNone:
		return &Await{Span: p.from(start), Operand: operand}
	case OpDelete:
		checkDeletable(operand)
	}
	return &Unary{Span: p.from(start), Op: op, Operand: operand}
}

// prefixOperand reads a prefix operator and returns its operand.
func (p *parser) prefixOperand() Expr {
	p.enter()
	defer p.leave()
	p.next()
	return p.unary()
}

func checkDeletable(operand Expr) {
	switch n := operand.(type) {
	case *Chain:
		checkDeletable(n.Expr)
	case *PrivateMember:
		panic(errorAt(n.Name.Start, "the private member %s cannot be deleted", quote(n.Name.Name)))
	case *Ident:
		if n.isVariable() {
			panic(errorAt(n.Start, "the variable %s cannot be deleted; 'delete' removes properties", quote(n.Name)))
		}
	}
}

// Postfix: Suffixed [ ++ | -- ]
func (p *parser) postfix(start Pos, operand Expr) Expr {
	op := updateOperator(p.tok.Kind)
	if op == OpNone || p.tok.AfterNewline {
		return operand
	}
	target := simpleTarget(operand)
	p.next()
	return &Update{Span: p.from(start), Op: op, Target: target}
}
