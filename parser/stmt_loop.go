package parser

import (
	"slices"

	"github.com/codemode/codemode/lexer"
)

// label is a label in scope.
type label struct {
	name string
	// start is where the label is, and body where the statement after it is.
	start, body Pos
	loop        bool
}

func (p *parser) findLabel(name string) int {
	return slices.IndexFunc(p.fn.labels, func(l label) bool { return l.name == name })
}

// Labeled: Name : Body
func (p *parser) labeled() Stmt {
	name := p.identifier("a label")
	if p.findLabel(name.Name) >= 0 {
		panic(errorAt(name.Start, "the label %s is already in use", quote(name.Name)))
	}
	p.next()
	outer := p.fn.labels
	p.fn.labels = append(outer, label{name: name.Name, start: name.Start, body: p.pos()})
	if p.at(lexer.For) || p.at(lexer.While) || p.at(lexer.Do) {
		// In `a: b: for (;;)`, both labels name the loop.
		for i, pos := len(outer), p.pos(); i >= 0 && p.fn.labels[i].body == pos; i-- {
			p.fn.labels[i].loop, pos = true, p.fn.labels[i].start
		}
	}
	body := p.body()
	p.fn.labels = outer
	return &Labeled{Span: p.from(name.Start), Label: name.Name, Body: body}
}

// Jump: (break | continue) [Name] ;
func (p *parser) jump() Stmt {
	keyword, isBreak := p.tok.Text, p.at(lexer.Break)
	start := p.take().Start
	name := ""
	if !p.atStatementEnd() {
		name = p.identifier("a label or ';'").Name
		if i := p.findLabel(name); i < 0 {
			panic(errorAt(start, "there is no label %s around this '%s' in the same function", quote(name), keyword))
		} else if !isBreak && !p.fn.labels[i].loop {
			panic(errorAt(start, "'continue' needs the label of a loop, which %s is not", quote(name)))
		}
	} else if !p.fn.inLoop && !(isBreak && p.fn.inSwitch) {
		panic(errorAt(start, "'%s' is not inside a loop of the same function", keyword).
			suggest("In a callback such as forEach's, use `return`, or write a `for…of` loop instead."))
	}
	p.semicolon()
	if isBreak {
		return &Break{Span: p.from(start), Label: name}
	}
	return &Continue{Span: p.from(start), Label: name}
}

func (p *parser) loopBody() Stmt {
	inLoop := p.fn.inLoop
	p.fn.inLoop = true
	body := p.body()
	p.fn.inLoop = inLoop
	return body
}

func (p *parser) whileStatement() Stmt {
	node := &For{Span: p.take(), Test: p.condition(), Body: p.loopBody()}
	node.End = p.lastEnd
	return node
}

func (p *parser) doWhileStatement() Stmt {
	node := &DoWhile{Span: p.take(), Body: p.loopBody()}
	p.expect(lexer.While)
	node.Test = p.condition()
	p.eat(lexer.Semicolon)
	node.End = p.lastEnd
	return node
}

// For: for ( [Init] ; [Expression] ; [Expression] ) Body | for [await] ( Init (in | of) … ) Body
func (p *parser) forStatement() Stmt {
	start := p.take().Start
	if p.at(lexer.Await) && !p.fn.node.Async {
		panic(awaitOutsideAsync(p.pos()))
	}
	await := p.eat(lexer.Await)
	opener := p.expect(lexer.LParen)
	init := p.forInit(await)
	if await && !p.at(lexer.Of) {
		panic(p.expected("'of'"))
	}
	if init != nil && (p.at(lexer.Of) || p.at(lexer.In)) {
		return p.forEach(start, opener, init, await)
	}
	if decl, ok := init.(*Declaration); ok {
		p.checkInitialized(decl)
	}
	node := &For{Init: init}
	p.expect(lexer.Semicolon)
	if !p.at(lexer.Semicolon) {
		node.Test = p.expression(0)
	}
	p.expect(lexer.Semicolon)
	if !p.at(lexer.RParen) {
		node.Update = p.expression(0)
	}
	p.close(lexer.RParen, opener)
	node.Body = p.loopBody()
	node.Span = p.from(start)
	return node
}

func (p *parser) forInit(await bool) Stmt {
	switch p.tok.Kind {
	case lexer.Semicolon:
		return nil
	case lexer.Var, lexer.Let, lexer.Const:
		return p.declaration(beforeIn)
	}
	p.refuseUsing()
	first := p.tok
	expr := p.expression(beforeIn)
	if first.Kind == lexer.Async && Pos(first.End) == p.lastEnd && p.at(lexer.Of) && !await {
		panic(errorAt(Pos(first.Start), "the variable of a for…of loop cannot be named 'async'"))
	}
	return &ExprStmt{Span: p.from(Pos(first.Start)), Expr: expr}
}

// forEach parses from `in` or `of` on.
func (p *parser) forEach(start, opener Pos, init Stmt, await bool) Stmt {
	node := &ForEach{}
	switch init := init.(type) {
	case *ExprStmt:
		node.Target = toPattern(init.Expr)
	case *Declaration:
		if len(init.Declarators) != 1 || init.Declarators[0].Init != nil {
			panic(errorAt(init.Start, "a for…%s loop declares one name or pattern, with no initial value", p.tok.Text))
		}
		node.Target, node.declaration = init.Declarators[0].Target, init
	}
	if p.eat(lexer.In) {
		node.Kind, node.Subject = ForIn, p.expression(0)
	} else {
		p.next()
		node.Kind, node.Subject = ForOf, p.assignment(0)
	}
	if await {
		node.Kind = ForAwaitOf
	}
	p.close(lexer.RParen, opener)
	node.Body = p.loopBody()
	node.Span = p.from(start)
	return node
}
