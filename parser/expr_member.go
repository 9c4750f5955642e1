package parser

import "github.com/codemode/codemode/lexer"

// Suffixed: Primary { . Name | [ Expression ] | Arguments | Template | ?. … | ! | TypeArguments }
//
// The callee of `new` is parsed without calls.
func (p *parser) suffixes(start Pos, expr Expr, calls bool) Expr {
	chained := false
	for {
		switch kind := p.tok.Kind; {
		case kind == lexer.Dot:
			p.next()
			expr = p.member(start, expr, false)
		case kind == lexer.LBracket:
			expr = p.index(start, expr, false)
		case kind == lexer.LParen && calls:
			expr = p.call(start, expr, false)
		case kind == lexer.QuestionDot:
			if !calls {
				panic(errorAt(p.pos(), "'new' cannot be applied to an optional chain"))
			}
			chained = true
			expr = p.optionalLink(start, expr)
		case kind == lexer.TemplateOpen || kind == lexer.TemplateEnd:
			if chained {
				panic(errorAt(p.pos(), "a template literal cannot follow an optional chain"))
			}
			expr = p.taggedTemplate(start, expr)
		case p.atOnLine(lexer.Bang):
			p.next() // TypeScript's non-null assertion
		case kind == lexer.Less && p.skipCallTypeArguments():
		case chained:
			return &Chain{Span: p.from(start), Expr: expr}
		default:
			return expr
		}
	}
}

func (p *parser) optionalLink(start Pos, object Expr) Expr {
	p.next()
	switch p.tok.Kind {
	case lexer.LBracket:
		return p.index(start, object, true)
	case lexer.Less:
		p.require(p.skipTypeArguments())
		return p.call(start, object, true)
	case lexer.LParen:
		return p.call(start, object, true)
	}
	return p.member(start, object, true)
}

// member parses the name after a dot.
func (p *parser) member(start Pos, object Expr, optional bool) Expr {
	if p.at(lexer.PrivateName) {
		name := p.privateName()
		return &PrivateMember{Span: p.from(start), Object: object, Name: name, Optional: optional}
	}
	if !p.tok.IsWord() {
		panic(p.expected("a property name"))
	}
	name, namePos := p.tok.Text, p.pos()
	p.next()
	return p.members.New(Member{Span: p.from(start), Object: object, Name: name, NamePos: namePos, Optional: optional})
}

func (p *parser) index(start Pos, object Expr, optional bool) Expr {
	opener := p.take().Start
	key := p.expression(0)
	p.close(lexer.RBracket, opener)
	return &Index{Span: p.from(start), Object: object, Key: key, Optional: optional}
}

func (p *parser) call(start Pos, callee Expr, optional bool) Expr {
	args := p.arguments()
	return p.calls.New(Call{Span: p.from(start), Callee: callee, Args: args, Optional: optional})
}

// Arguments: ( { [...] Assignment , } )
func (p *parser) arguments() []Expr {
	opener := p.expect(lexer.LParen)
	list := p.exprs.begin()
	for p.before(lexer.RParen) {
		p.exprs.add(p.spreadable(0))
		p.separator(lexer.RParen, opener)
	}
	p.close(lexer.RParen, opener)
	return p.exprs.end(list)
}

func (p *parser) spreadable(m mode) Expr {
	start := p.pos()
	if !p.eat(lexer.Ellipsis) {
		return p.assignment(m)
	}
	operand := p.assignment(m)
	return &Spread{Span: p.from(start), Operand: operand}
}

// New: new . target | new Suffixed [ Arguments ]
func (p *parser) newExpression() Expr {
	p.enter()
	defer p.leave()
	start := p.take().Start
	if p.eat(lexer.Dot) {
		p.expect(lexer.Target)
		return p.ident(p.from(start), NewTargetName)
	}
	calleeStart := p.pos()
	node := &New{Callee: p.suffixes(calleeStart, p.primary(), false)}
	if _, ok := node.Callee.(*Super); ok {
		panic(errorAt(calleeStart, "'new' cannot be applied to 'super'"))
	}
	if p.at(lexer.LParen) {
		node.Args = p.arguments()
	}
	node.Span = p.from(start)
	return node
}

// super parses the keyword alone, having checked that a call or a member follows.
func (p *parser) super() Expr {
	span := p.take()
	node := &Super{Span: span, This: p.ident(span, ThisName), Callee: p.ident(span, superName)}
	switch {
	case p.at(lexer.LParen):
		node.NewTarget = p.ident(span, NewTargetName)
	case p.at(lexer.Dot) && p.peek().Kind == lexer.PrivateName:
		panic(errorAt(span.Start, "a private member cannot be reached through 'super'"))
	case !p.at(lexer.Dot) && !p.at(lexer.LBracket):
		panic(p.expected("'(', '.' or '[' after 'super'"))
	}
	return node
}
