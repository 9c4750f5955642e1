package parser

import "github.com/codemode/codemode/lexer"

// functionContext is what the grammar depends on within one function.
type functionContext struct {
	node        *Function
	staticBlock bool
	// inLoop and inSwitch say whether `continue` and `break` have a target.
	inLoop, inSwitch bool
	labels           []label
	// awaitAsName is where `await` was last used as an identifier.
	awaitAsName Pos
}

// enterFunction starts the context of fn and returns the one to restore.
func (p *parser) enterFunction(fn *Function) functionContext {
	outer := p.fn
	p.fn = functionContext{node: fn}
	return outer
}

func (p *parser) atFunction() bool {
	return p.at(lexer.Function) || p.at(lexer.Async) && p.nextOnLine(lexer.Function)
}

// FunctionHead: [async] function [*]
func (p *parser) functionHead() *Function {
	fn := &Function{Span: Span{Start: p.pos()}}
	fn.Async = p.eat(lexer.Async)
	p.next()
	fn.Generator = p.eat(lexer.Star)
	return fn
}

func (p *parser) functionExpression() Expr {
	fn := p.functionHead()
	if p.tok.IsWord() {
		// The name is inside the function, as far as `await` is concerned.
		outer := p.enterFunction(fn)
		fn.Name = p.bindingName().Name
		p.fn = outer
	}
	if !p.signatureAndBody(fn) {
		panic(p.expected("'{'"))
	}
	return fn
}

// functionDeclaration returns nil for a TypeScript signature with no body.
func (p *parser) functionDeclaration() Stmt {
	fn := p.functionHead()
	name := p.bindingName()
	fn.Name = name.Name
	if p.signatureAndBody(fn) {
		return &FunctionDecl{Span: fn.Span, Name: name, Function: fn}
	}
	missingBody := p.expected("'{'")
	if !p.atStatementEnd() {
		panic(missingBody)
	}
	p.semicolon()
	if !p.ambient && !p.lookahead(func() bool { return p.atFunction() && p.functionHead() != nil && p.tok.Is(fn.Name) }) {
		panic(missingBody)
	}
	return nil
}

// signatureAndBody parses from the type parameters on, and reports whether a body was there.
func (p *parser) signatureAndBody(fn *Function) bool {
	outer := p.enterFunction(fn)
	p.require(p.skipTypeParameters())
	p.parameters(fn)
	p.annotation()
	hasBody := p.at(lexer.LBrace)
	if hasBody {
		p.functionBody(fn)
	}
	p.fn = outer
	fn.End = p.lastEnd
	return hasBody
}

// Parameters: ( [this: Type ,] { Binding [?] [: Type] [= Assignment] , } [... Binding [: Type]] )
func (p *parser) parameters(fn *Function) {
	opener := p.expect(lexer.LParen)
	if p.at(lexer.This) && p.nextOnLine(lexer.Colon) {
		p.next()
		p.annotation()
		p.separator(lexer.RParen, opener)
	}
	for p.before(lexer.RParen) {
		if p.eat(lexer.Ellipsis) {
			fn.Rest = p.binding()
			p.annotation()
			break
		}
		target := p.parameter(fn)
		p.eat(lexer.Question)
		p.annotation()
		fn.Params = append(fn.Params, p.withDefault(target))
		p.separator(lexer.RParen, opener)
	}
	p.closeAfterRest(lexer.RParen, opener)
}

func (p *parser) functionBody(fn *Function) {
	fn.Body = p.braced()
	for _, stmt := range directives(fn.Body) {
		span := stmt.(*ExprStmt).Expr.Range()
		if p.source[span.Start+1:span.End-1] == "use strict" && (fn.Rest != nil || !allSimple(fn.Params)) {
			panic(errorAt(span.Start, `"use strict" is not allowed in a function with default, rest or destructured parameters`).
				suggest("Remove it: scripts are always strict."))
		}
	}
}

// directives returns the statements at the start of body that are bare strings.
func directives(body []Stmt) []Stmt {
	for i, stmt := range body {
		expr, ok := stmt.(*ExprStmt)
		if !ok {
			return body[:i]
		}
		if text, ok := expr.Expr.(*StringLit); !ok || text.Start != expr.Start {
			return body[:i]
		}
	}
	return body
}

// allSimple reports whether each of params is a name with no default.
func allSimple(params []Element) bool {
	for _, param := range params {
		if _, ok := param.Target.(*Ident); !ok || param.Default != nil {
			return false
		}
	}
	return true
}
