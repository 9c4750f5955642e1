package parser

import "github.com/codemode/codemode/lexer"

// parenthesized is a list in parentheses, read before it is known whether it is
// an expression, the arguments of a function named async, or parameters.
type parenthesized struct {
	Span
	items         []Expr
	trailingComma bool
	// typed is the position of the last `?` or annotation, or 0.
	typed Pos
}

func (p *parser) parenthesized() parenthesized {
	var list parenthesized
	opener := p.expect(lexer.LParen)
	items := p.exprs.begin()
	for p.before(lexer.RParen) {
		item := p.spreadable(maybeParam)
		if p.at(lexer.Question) || p.at(lexer.Colon) {
			list.typed = p.pos()
			item = p.typedParameter(item)
		}
		p.exprs.add(item)
		list.trailingComma = p.at(lexer.Comma)
		p.separator(lexer.RParen, opener)
	}
	p.close(lexer.RParen, opener)
	list.Span, list.items = p.from(opener), p.exprs.end(items)
	return list
}

// typedParameter parses `?: Type = default`, or any part of it, after target.
func (p *parser) typedParameter(target Expr) Expr {
	p.eat(lexer.Question)
	p.annotation()
	if !p.eat(lexer.Assign) {
		return target
	}
	value := p.assignment(0)
	return &Assign{Span: p.from(target.Range().Start), Target: toPattern(target), Value: value}
}

// endsInRest reports whether the last item is `...x`.
func (l *parenthesized) endsInRest() bool {
	if len(l.items) == 0 {
		return false
	}
	_, ok := l.items[len(l.items)-1].(*Spread)
	return ok
}

// group returns the expression that list is, now that no arrow has followed.
func (p *parser) group(list parenthesized) Expr {
	if len(list.items) == 0 || list.trailingComma || list.typed != 0 {
		panic(p.expected("'=>' after these parameters"))
	}
	for _, item := range list.items {
		if _, ok := item.(*Spread); ok {
			panic(p.expected("'=>' after these parameters"))
		}
	}
	if len(list.items) > 1 {
		return &Sequence{Span: Span{list.Start + 1, list.End - 1}, Exprs: list.items}
	}
	markParenthesized(list.items[0])
	return list.items[0]
}

// arrowOrHead parses an arrow function that starts with a bracket or `async`.
// If what it has read is no arrow, that is the head of a longer expression.
func (p *parser) arrowOrHead(m mode) (head Expr, arrow *Function) {
	start := p.pos()
	switch p.tok.Kind {
	case lexer.Async:
		return p.asyncArrowOrCall(m)
	case lexer.Less:
		if !p.skipTypeParameters() || !p.at(lexer.LParen) {
			panic(angleBracketError(start))
		}
		arrow = p.arrowAfter(start, false, p.parenthesized(), m&^beforeColon)
		if arrow == nil {
			panic(angleBracketError(start))
		}
	case lexer.LParen:
		list := p.parenthesized()
		arrow = p.arrowAfter(start, false, list, m)
		if arrow == nil {
			head = p.group(list)
		}
	}
	return head, arrow
}

func angleBracketError(pos Pos) *Error {
	return errorAt(pos, "expected an expression but found '<'").
		suggest("JSX and `<Type>value` are not supported: put markup in a string, and write `value as Type`.")
}

func (p *parser) asyncArrowOrCall(m mode) (call Expr, arrow *Function) {
	keyword := Span{p.pos(), Pos(p.tok.End)}
	isHead := p.skipIf(func() bool {
		p.next()
		switch {
		case p.tok.AfterNewline:
			return false
		case p.tok.IsIdentifier():
			return p.nextOnLine(lexer.Arrow)
		}
		return p.skipTypeParameters() && p.at(lexer.LParen)
	})
	if !isHead {
		return nil, nil
	}
	if !p.at(lexer.LParen) {
		return nil, p.arrow(keyword.Start, true, []Expr{p.identifier("a parameter")}, m)
	}
	list := p.parenthesized()
	arrow = p.arrowAfter(keyword.Start, true, list, m)
	if arrow != nil {
		return nil, arrow
	}
	if list.typed != 0 || p.atOnLine(lexer.LBrace) {
		panic(p.expected("'=>' after these parameters"))
	}
	return &Call{Span: p.from(keyword.Start), Callee: p.ident(keyword, "async"), Args: list.items}, nil
}

// arrowAfter parses the arrow function whose parameters are list, if one follows.
func (p *parser) arrowAfter(start Pos, async bool, list parenthesized, m mode) (fn *Function) {
	returnType := func() bool { return p.eat(lexer.Colon) && p.skipType() && p.atOnLine(lexer.Arrow) }
	finish := func() *Function {
		if list.trailingComma && list.endsInRest() {
			panic(restNotLast(list.End - 1))
		}
		return p.arrow(start, async, list.items, m)
	}
	switch {
	case p.atOnLine(lexer.Arrow):
		return finish()
	case !p.at(lexer.Colon):
		return nil
	case m&beforeColon == 0 || list.typed != 0:
		if !p.skipIf(returnType) {
			return nil
		}
		return finish()
	}
	// In `a ? (b) : c => d`, c is a return type only if another colon follows.
	isArrow := p.lookahead(returnType) && p.attempt(func() bool {
		returnType()
		fn = finish()
		return p.at(lexer.Colon)
	})
	if !isArrow {
		return nil
	}
	return fn
}

// arrow parses from `=>` on. The parameters have been read as expressions.
func (p *parser) arrow(start Pos, async bool, params []Expr, m mode) *Function {
	if async && p.fn.awaitAsName > start {
		panic(errorAt(p.fn.awaitAsName, "'await' cannot be a name in the parameters of an async function"))
	}
	fn := p.arrows.New(Function{Kind: FunctionArrow, Async: async})
	fn.Params, fn.Rest = toElements(params)
	eachParameterTarget(fn, checkBindable)
	p.next()
	outer := p.enterFunction(fn)
	if p.at(lexer.LBrace) {
		p.functionBody(fn)
	} else {
		bodyStart := p.pos()
		value := p.assignment(m &^ maybeParam)
		fn.Body = p.stmts.store.Take(1)
		fn.Body[0] = &Return{Span: p.from(bodyStart), Value: value}
	}
	p.fn = outer
	fn.Span = p.from(start)
	return fn
}
