package parser

import "github.com/codemode/codemode/lexer"

// statementListItem parses a declaration or a statement. It returns nil for one
// that leaves nothing in the tree.
func (p *parser) statementListItem() Stmt {
	p.enter()
	defer p.leave()
	switch {
	case p.atEnum():
		return p.enumDeclaration()
	case p.at(lexer.Let) || p.at(lexer.Const):
		return p.declarationStatement()
	case p.at(lexer.Class):
		return p.classDeclaration()
	case p.atFunction():
		return p.functionDeclaration()
	case p.tok.Is("abstract") && p.nextOnLine(lexer.Class):
		p.next()
		return p.classDeclaration()
	case p.skipTypeDeclaration():
		return nil
	}
	p.refuseUsing()
	return p.statement()
}

// body parses the statement that a loop, an `if` or a label governs.
func (p *parser) body() Stmt {
	p.enter()
	defer p.leave()
	start := p.pos()
	if p.at(lexer.Let) || p.at(lexer.Const) || p.at(lexer.Class) || p.at(lexer.Enum) || p.atFunction() {
		panic(errorAt(start, "a declaration here must be inside braces"))
	}
	if stmt := p.statement(); stmt != nil {
		return stmt
	}
	return &Block{Span: p.from(start)}
}

func (p *parser) statement() Stmt {
	switch p.tok.Kind {
	case lexer.Semicolon:
		p.next()
		return nil
	case lexer.Debugger:
		p.next()
		p.semicolon()
		return nil
	case lexer.LBrace:
		return p.block()
	case lexer.Var:
		return p.declarationStatement()
	case lexer.If:
		return p.ifStatement()
	case lexer.For:
		return p.forStatement()
	case lexer.While:
		return p.whileStatement()
	case lexer.Do:
		return p.doWhileStatement()
	case lexer.Switch:
		return p.switchStatement()
	case lexer.Break, lexer.Continue:
		return p.jump()
	case lexer.Return:
		return p.returnStatement()
	case lexer.Throw:
		return p.throwStatement()
	case lexer.Try:
		return p.tryStatement()
	case lexer.With:
		panic(unsupported(p.pos(), "`with` is", "Destructure the object instead: `const { a, b } = object`."))
	case lexer.Export:
		panic(unsupportedExport(p.pos()))
	}
	if p.tok.IsIdentifier() && p.peek().Kind == lexer.Colon {
		return p.labeled()
	}
	return p.expressionStatement()
}

func (p *parser) expressionStatement() Stmt {
	start := p.pos()
	expr := p.expression(0)
	p.semicolon()
	return &ExprStmt{Span: p.from(start), Expr: expr}
}

func (p *parser) refuseUsing() {
	if !p.tok.Is("using") && !(p.at(lexer.Await) && p.peek().Is("using")) {
		return
	}
	declares := p.lookahead(func() bool {
		p.eat(lexer.Await)
		return p.nameFollows() && p.peeked.Kind != lexer.Of && p.peeked.Kind != lexer.As
	})
	if declares {
		panic(unsupported(p.pos(), "`using` is", "Declare it with `const`, and release it in `try { … } finally { … }`."))
	}
}

// statements parses items up to a closing brace or the next clause of a switch.
func (p *parser) statements() []Stmt {
	list := p.stmts.begin()
	for p.before(lexer.RBrace) && !p.at(lexer.Case) && !p.at(lexer.Default) {
		if stmt := p.statementListItem(); stmt != nil {
			p.stmts.add(stmt)
		}
	}
	return p.stmts.end(list)
}

func (p *parser) braced() []Stmt {
	opener := p.expect(lexer.LBrace)
	body := p.statements()
	p.close(lexer.RBrace, opener)
	return body
}

func (p *parser) block() *Block {
	start := p.pos()
	body := p.braced()
	return &Block{Span: p.from(start), Body: body}
}

func (p *parser) declarationStatement() Stmt {
	decl := p.declaration(0)
	p.checkInitialized(decl)
	p.semicolon()
	decl.End = p.lastEnd
	return decl
}

// Declaration: (var | let | const) Binding [!] [: Type] [= Assignment] { , … }
func (p *parser) declaration(m mode) *Declaration {
	decl := &Declaration{Kind: BindVar}
	switch p.tok.Kind {
	case lexer.Let:
		decl.Kind = BindLet
	case lexer.Const:
		decl.Kind = BindConst
	}
	start := p.take().Start
	for more := true; more; more = p.eat(lexer.Comma) {
		declarator := Declarator{Target: p.binding()}
		if p.atOnLine(lexer.Bang) && p.nextOnLine(lexer.Colon) {
			p.next()
		}
		p.annotation()
		if p.eat(lexer.Assign) {
			declarator.Init = p.assignment(m)
		}
		if fn := p.fn.node; decl.Kind == BindVar && !p.ambient {
			eachTarget(declarator.Target, func(name Pattern) { fn.vars = append(fn.vars, name.(*Ident)) })
		}
		decl.Declarators = append(decl.Declarators, declarator)
	}
	decl.Span = p.from(start)
	return decl
}

func (p *parser) checkInitialized(decl *Declaration) {
	for _, declarator := range decl.Declarators {
		_, isName := declarator.Target.(*Ident)
		if declarator.Init == nil && !p.ambient && (!isName || decl.Kind == BindConst) {
			err := errorAt(declarator.Target.Range().Start, "a constant or a pattern needs a value: expected '=' after it")
			err.incomplete = p.at(lexer.EOF)
			panic(err)
		}
	}
}

// condition parses `( Expression )`.
func (p *parser) condition() Expr {
	opener := p.expect(lexer.LParen)
	test := p.expression(0)
	p.close(lexer.RParen, opener)
	return test
}

// If: if Condition Body [ else Body ]
//
// A chain of else-if is read in a loop, so that it does not count as nesting.
func (p *parser) ifStatement() Stmt {
	first := p.ifClause()
	for last := first; p.eat(lexer.Else); {
		if !p.at(lexer.If) {
			last.Else = p.body()
			break
		}
		next := p.ifClause()
		last.Else, last = next, next
	}
	for link := first; link != nil; link, _ = link.Else.(*If) {
		link.End = p.lastEnd
	}
	return first
}

func (p *parser) ifClause() *If {
	return &If{Span: p.take(), Test: p.condition(), Then: p.body()}
}

// Switch: switch Condition { { (case Expression | default) : Statements } }
func (p *parser) switchStatement() Stmt {
	node := &Switch{Span: p.take(), Subject: p.condition()}
	opener := p.expect(lexer.LBrace)
	inSwitch, hasDefault := p.fn.inSwitch, false
	p.fn.inSwitch = true
	for p.before(lexer.RBrace) {
		var clause Case
		if pos := p.pos(); p.eat(lexer.Default) {
			if hasDefault {
				panic(errorAt(pos, "a switch can have only one 'default'"))
			}
			hasDefault = true
		} else {
			p.expect(lexer.Case)
			clause.Test = p.expression(beforeColon)
		}
		p.expect(lexer.Colon)
		clause.Body = p.statements()
		node.Cases = append(node.Cases, clause)
	}
	p.fn.inSwitch = inSwitch
	p.close(lexer.RBrace, opener)
	node.End = p.lastEnd
	return node
}

func (p *parser) returnStatement() Stmt {
	node := &Return{Span: p.take()}
	if p.fn.staticBlock {
		panic(errorAt(node.Start, "'return' is not allowed in a static block"))
	}
	if !p.atStatementEnd() {
		node.Value = p.expression(0)
	}
	p.semicolon()
	node.End = p.lastEnd
	return node
}

func (p *parser) throwStatement() Stmt {
	start := p.take().Start
	if p.tok.AfterNewline {
		panic(errorAt(start, "what is thrown must start on the same line as 'throw'"))
	}
	value := p.expression(0)
	p.semicolon()
	return &Throw{Span: p.from(start), Value: value}
}

// Try: try Block [ catch [ ( Binding [: Type] ) ] Block ] [ finally Block ]
func (p *parser) tryStatement() Stmt {
	node := &Try{Span: p.take(), Body: p.block()}
	if p.eat(lexer.Catch) {
		if opener := p.pos(); p.eat(lexer.LParen) {
			node.Param = p.binding()
			p.annotation()
			p.close(lexer.RParen, opener)
		}
		node.Catch = p.block()
	}
	if p.eat(lexer.Finally) {
		node.Finally = p.block()
	} else if node.Catch == nil {
		panic(p.expected("'catch' or 'finally'"))
	}
	node.End = p.lastEnd
	return node
}
