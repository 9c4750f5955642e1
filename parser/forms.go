package parser

import (
	"slices"

	"github.com/codemode/codemode/lexer"
)

// script parses the whole input. With objectFirst, a leading { is an object literal.
func (p *parser) script(objectFirst bool) *Function {
	main := &Function{Span: Span{0, Pos(len(p.source))}, Kind: FunctionScript, Async: true}
	p.fn = functionContext{node: main}
	p.next()
	if p.at(lexer.EOF) && !p.options.Session {
		panic(errorAt(0, "the script is empty").suggest("Write JavaScript that calls `tools` and returns a result."))
	}
	list := p.stmts.begin()
	if objectFirst && p.at(lexer.LBrace) {
		p.stmts.add(p.expressionStatement())
	}
	for last := Stmt(nil); !p.at(lexer.EOF); {
		stmt := p.topLevelItem(last)
		last = stmt
		if stmt != nil {
			p.stmts.add(stmt)
		}
	}
	main.Body = p.returnResult(p.stmts.end(list))
	return main
}

func (p *parser) topLevelItem(previous Stmt) Stmt {
	// After `return` and a line break, an object is a mistake that should be reported.
	if _, returned := previous.(*Return); p.at(lexer.LBrace) && !returned {
		if stmt := p.finalObject(); stmt != nil {
			return stmt
		}
	}
	switch {
	case p.at(lexer.Export):
		return p.export()
	case p.atAnonymousFunction():
		// Not a statement in JavaScript, but a natural way to write an entry function.
		start := p.pos()
		stmt := p.expressionStatement()
		if !p.at(lexer.EOF) {
			panic(errorAt(start, "a function declaration needs a name"))
		}
		return stmt
	case p.at(lexer.RBrace) || p.at(lexer.RParen) || p.at(lexer.RBracket):
		panic(errorAt(p.pos(), "this %s closes nothing", p.describeToken()))
	}
	return p.statementListItem()
}

// finalObject parses an object literal that ends the script, if one is there. As a block,
// `{ total }` would do the same and give nothing. `{ if (a) {} }` stays a block.
func (p *parser) finalObject() (stmt Stmt) {
	isObject := p.attempt(func() bool {
		object := p.object().(*ObjectLit)
		stmt = &ExprStmt{Span: object.Span, Expr: object}
		p.eat(lexer.Semicolon)
		return p.at(lexer.EOF) && object.patternOnly == nil &&
			slices.ContainsFunc(object.Properties, func(property Property) bool { return property.Kind != PropertyMethod })
	})
	if !isObject {
		return nil
	}
	return stmt
}

func (p *parser) atAnonymousFunction() bool {
	return p.atFunction() && p.lookahead(func() bool {
		p.eat(lexer.Async)
		p.next()
		p.eat(lexer.Star)
		return p.at(lexer.LParen) || p.at(lexer.Less)
	})
}

// export parses `export default …` and the exports that are only types.
func (p *parser) export() Stmt {
	start := p.take().Start
	if !p.eat(lexer.Default) {
		if !p.skipTypeExport() {
			panic(unsupportedExport(start))
		}
		return nil
	}
	if p.defaultExport != nil {
		panic(errorAt(start, "a script can have only one `export default`"))
	}
	if p.atFunction() && !p.atAnonymousFunction() {
		stmt := p.functionDeclaration()
		if decl, ok := stmt.(*FunctionDecl); ok {
			p.defaultExport = decl.Name
		}
		return stmt
	}
	var value Expr
	if p.atFunction() {
		value = p.functionExpression()
	} else {
		value = p.assignment(0)
		p.semicolon()
	}
	if p.options.Session {
		return &ExprStmt{Span: p.from(start), Expr: value}
	}
	p.defaultExport = p.ident(Span{start, start}, "default")
	return &Declaration{Span: p.from(start), Kind: BindConst, Declarators: []Declarator{{p.defaultExport, value}}}
}

func unsupportedExport(pos Pos) *Error {
	return unsupported(pos, "`export` is", "Remove `export`, and `return` the result.")
}

// returnResult makes body return the script's result.
func (p *parser) returnResult(body []Stmt) []Stmt {
	if entry := p.entryName(body); entry != nil && !p.options.Session {
		return append(body, p.returnEntry(entry))
	}
	for i, stmt := range slices.Backward(body) {
		switch stmt := stmt.(type) {
		case *FunctionDecl:
			continue // helpers may follow the expression that uses them
		case *ExprStmt:
			value := stmt.Expr
			if fn, ok := value.(*Function); ok && !p.options.Session {
				value = &Call{Span: fn.Span, Callee: fn}
			}
			body[i] = &Return{Span: stmt.Span, Value: value}
		}
		break
	}
	return body
}

// entryName returns the name of the default export or of the only declaration,
// unless the script ends by calling it.
func (p *parser) entryName(body []Stmt) *Ident {
	if entry := p.defaultExport; entry != nil {
		if callsName(body[len(body)-1], entry.Name) {
			return nil
		}
		return entry
	}
	body = body[len(directives(body)):]
	if len(body) == 1 {
		if decl, ok := body[0].(*FunctionDecl); ok {
			return decl.Name
		}
	}
	return nil
}

// callsName reports whether stmt is `name(…)` or `await name(…)`.
func callsName(stmt Stmt, name string) bool {
	var node Node = stmt
	for {
		switch n := node.(type) {
		case *ExprStmt:
			node = n.Expr
		case *Await:
			node = n.Operand
		case *Call:
			callee, ok := n.Callee.(*Ident)
			return ok && callee.Name == name
		default:
			return false
		}
	}
}

// returnEntry builds `return typeof entry === "function" ? entry() : entry`.
func (p *parser) returnEntry(entry *Ident) Stmt {
	span := entry.Span
	use := func() *Ident { return p.ident(span, entry.Name) }
	return &Return{Span: span, Value: &Conditional{
		Span: span,
		Test: &Binary{Span: span, Op: OpStrictEq, Left: &Unary{Span: span, Op: OpTypeof, Operand: use()}, Right: &StringLit{Span: span, Value: "function"}},
		Then: &Call{Span: span, Callee: use()},
		Else: use(),
	}}
}

// Returns reports whether the script has a `return` of its own, or a form that stands for one.
func (s *Script) Returns() (found bool) {
	Walk(s.Main, func(n Node) bool {
		_, isReturn := n.(*Return)
		fn, isFunction := n.(*Function)
		found = found || isReturn
		return !found && (!isFunction || fn == s.Main)
	})
	return found
}
