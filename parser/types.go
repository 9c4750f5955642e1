package parser

import (
	"github.com/codemode/codemode/lexer"
)

// The skip functions pass over TypeScript's types and build nothing. They report
// failure rather than panic, since `<` and `:` often start no type at all; tok
// is then where the type went wrong.

// require fails unless a type that must be there was skipped.
func (p *parser) require(skipped bool) {
	switch {
	case skipped:
	case p.typeTooDeep:
		panic(tooDeep(p.pos()))
	default:
		panic(p.expected("a TypeScript type, or the rest of one,"))
	}
}

// annotation skips `: Type`, if it is there.
func (p *parser) annotation() { p.require(p.skipAnnotation()) }

func (p *parser) skipAnnotation() bool { return !p.eat(lexer.Colon) || p.skipType() }

// Type: Union [ extends Union ? Type : Type ]
func (p *parser) skipType() bool {
	if p.depth >= MaxNesting {
		p.typeTooDeep = true
		return false
	}
	p.enter()
	defer p.leave()
	if !p.skipUnion() {
		return false
	}
	if !p.atOnLine(lexer.Extends) {
		return true
	}
	p.next()
	if !p.skipUnion() {
		return false
	}
	// With no `?`, this was the constraint of an `infer`.
	return !p.eat(lexer.Question) || p.skipType() && p.eat(lexer.Colon) && p.skipType()
}

func (p *parser) skipTypeList() bool {
	for p.skipType() {
		if !p.eat(lexer.Comma) {
			return true
		}
	}
	return false
}

// Union: [| or &] Operand { (| or &) Operand }
func (p *parser) skipUnion() bool {
	joiner := func() bool { return p.eat(lexer.Pipe) || p.eat(lexer.Amp) }
	joiner()
	for p.skipTypeOperand() {
		if !joiner() {
			return true
		}
	}
	return false
}

// Operand: { keyof | readonly | … } PrimaryType { [ [Type] ] }
func (p *parser) skipTypeOperand() bool {
	for p.atTypePrefix() {
		p.next()
	}
	if !p.skipPrimaryType() {
		return false
	}
	for p.atOnLine(lexer.LBracket) {
		p.next()
		if !p.eat(lexer.RBracket) && !(p.skipType() && p.eat(lexer.RBracket)) {
			return false
		}
	}
	return true
}

func (p *parser) atTypePrefix() bool {
	if !p.tok.IsWord() {
		return false
	}
	switch p.tok.Text {
	case "keyof", "readonly", "unique", "infer", "asserts", "abstract", "typeof", "new":
		switch next := p.peek(); next.Kind {
		case lexer.LParen, lexer.LBracket, lexer.LBrace, lexer.Less:
			return !next.AfterNewline
		default:
			return !next.AfterNewline && next.IsWord()
		}
	}
	return false
}

func (p *parser) skipPrimaryType() bool {
	switch p.tok.Kind {
	case lexer.String, lexer.Number, lexer.TemplateEnd:
		p.next()
		return true
	case lexer.Minus:
		p.next()
		return p.eat(lexer.Number)
	case lexer.TemplateOpen:
		return p.skipTemplateType()
	case lexer.LBrace:
		return p.skipObjectType()
	case lexer.LBracket:
		_, ok := p.skipTypeElements(lexer.RBracket)
		return ok
	case lexer.Less:
		return p.skipTypeParameters() && p.at(lexer.LParen) && p.skipParenthesizedType()
	case lexer.LParen:
		return p.skipParenthesizedType()
	case lexer.Import:
		p.next()
		return p.eat(lexer.LParen) && p.eat(lexer.String) && p.eat(lexer.RParen) && p.skipTypeNameRest()
	}
	return p.skipNamedType()
}

// NamedType: Word { . Word } [TypeArguments] | Word is Type
func (p *parser) skipNamedType() bool {
	switch p.tok.Kind {
	case lexer.Void, lexer.Null, lexer.True, lexer.False, lexer.This, lexer.Const:
	default:
		if !p.tok.IsIdentifier() {
			return false
		}
	}
	primitive := isPrimitiveType(p.tok.Text)
	p.next()
	if p.tok.Is("is") && !p.tok.AfterNewline {
		p.next()
		return p.skipType()
	}
	return primitive && !p.at(lexer.Dot) || p.skipTypeNameRest()
}

func (p *parser) skipTypeNameRest() bool {
	for p.eat(lexer.Dot) {
		if !p.skipWord() {
			return false
		}
	}
	return !p.atOnLine(lexer.Less) || p.skipTypeArguments()
}

func (p *parser) skipWord() bool { return p.tok.IsWord() && p.eat(p.tok.Kind) }

func isPrimitiveType(name string) bool {
	switch name {
	case "any", "unknown", "never", "void", "undefined", "null", "string", "number", "boolean", "bigint", "symbol", "object":
		return true
	}
	return false
}

func (p *parser) skipTemplateType() bool {
	start := p.pos()
	for p.eat(lexer.TemplateOpen) {
		if !p.skipType() || !p.at(lexer.RBrace) {
			return false
		}
		p.resumeTemplate(start)
	}
	return p.eat(lexer.TemplateEnd)
}

// skipParenthesizedType skips `(Type)` or `(parameters) => Type`.
func (p *parser) skipParenthesizedType() bool {
	parameters, ok := p.skipTypeElements(lexer.RParen)
	return ok && (!parameters || !p.eat(lexer.Arrow) || p.skipType())
}

// skipTypeElements skips a tuple or a parameter list from its opening bracket,
// and reports whether it could be parameters. A parameter's name or pattern
// reads well enough as a type, so nothing is guessed.
func (p *parser) skipTypeElements(closer lexer.Kind) (parameters, ok bool) {
	p.next()
	parameters = p.at(closer)
	for !p.eat(closer) {
		rest := p.eat(lexer.Ellipsis)
		first := p.tok
		if !p.skipType() {
			return false, false
		}
		isName := first.IsIdentifier() && Pos(first.End) == p.lastEnd && !isPrimitiveType(first.Text)
		p.eat(lexer.Question)
		parameters = parameters || rest || isName || p.at(lexer.Colon)
		if !p.skipAnnotation() || !p.eat(lexer.Comma) && !p.at(closer) {
			return false, false
		}
	}
	return parameters, true
}

// ObjectType: { { Member (; | , | new line) } }
func (p *parser) skipObjectType() bool {
	if !p.eat(lexer.LBrace) {
		return false
	}
	for !p.eat(lexer.RBrace) {
		if !p.skipTypeMember() || !p.eat(lexer.Comma) && !p.eat(lexer.Semicolon) && !p.atStatementEnd() {
			return false
		}
	}
	return true
}

// Member: { Modifier } [Key] [?] [ [TypeParameters] (Parameters) ] [: Type]
func (p *parser) skipTypeMember() bool {
	start := p.pos()
	p.skipSign()
	p.eat(lexer.Ellipsis)
	for (p.tok.Is("readonly") || p.at(lexer.Get) || p.at(lexer.Set)) && p.memberFollows() {
		p.next()
	}
	if p.at(lexer.LBracket) {
		if !p.skipTypeKey() {
			return false
		}
	} else if startsKey(&p.tok) {
		p.next()
	}
	p.skipSign()
	p.eat(lexer.Question)
	if !p.skipTypeParameters() {
		return false
	}
	if p.at(lexer.LParen) {
		if _, ok := p.skipTypeElements(lexer.RParen); !ok {
			return false
		}
	}
	return p.pos() > start && p.skipAnnotation()
}

// skipSign skips the + or - before a modifier of a mapped type.
func (p *parser) skipSign() {
	if p.at(lexer.Plus) || p.at(lexer.Minus) {
		p.next()
	}
}

// TypeKey: [ Type ] | [ Name : Type ] | [ Name in Type [as Type] ]
func (p *parser) skipTypeKey() bool {
	p.next()
	return p.skipType() && p.skipAnnotation() &&
		(!p.eat(lexer.In) || p.skipType()) && (!p.eat(lexer.As) || p.skipType()) && p.eat(lexer.RBracket)
}

// TypeArguments: < Type { , Type } >
func (p *parser) skipTypeArguments() bool {
	start := p.pos()
	if p.refuted[start] {
		return false
	}
	p.next()
	if p.skipTypeList() && p.skipClosingAngle() {
		return true
	}
	// A short guess is cheaper to repeat than to remember.
	const shortGuess = 32
	if p.pos()-start > shortGuess {
		p.refute(start)
	}
	return false
}

// skipTypeParameters skips `< [const] Name [extends Type] [= Type], … >`, if it is there.
func (p *parser) skipTypeParameters() bool {
	if !p.eat(lexer.Less) {
		return true
	}
	for {
		for (p.at(lexer.Const) || p.at(lexer.In) || p.tok.Is("out")) && p.nameFollows() {
			p.next()
		}
		if !p.skipWord() || p.eat(lexer.Extends) && !p.skipType() || p.eat(lexer.Assign) && !p.skipType() {
			return false
		}
		if !p.eat(lexer.Comma) || !p.tok.IsWord() {
			return p.skipClosingAngle()
		}
	}
}

func (p *parser) skipClosingAngle() bool {
	switch p.tok.Kind {
	case lexer.Greater, lexer.GreaterEq, lexer.Shr, lexer.ShrAssign, lexer.UShr, lexer.UShrAssign:
		p.lex.Split(&p.tok)
		p.next()
		return true
	}
	return false
}
