package parser

import "github.com/codemode/codemode/lexer"

// atTypeModifier reports whether tok is a modifier that only the type checker reads.
func (p *parser) atTypeModifier() bool {
	return p.tok.Is("public") || p.tok.Is("private") || p.tok.Is("protected") || p.tok.Is("readonly") || p.tok.Is("override")
}

// skipTypeDeclaration skips a declaration that has no effect at run time, if one is there.
func (p *parser) skipTypeDeclaration() bool {
	switch {
	case p.at(lexer.Interface) && p.nameFollows():
		p.next()
		p.require(p.skipWord() && p.skipTypeParameters() && (!p.eat(lexer.Extends) || p.skipTypeList()) && p.skipObjectType())
	case p.tok.Is("type") && p.nameFollows() && p.peeked.Kind != lexer.As:
		p.next()
		p.require(p.skipWord() && p.skipTypeParameters() && p.eat(lexer.Assign) && p.skipType())
		p.semicolon()
	case p.tok.Is("declare") && p.memberFollows() && startsAmbient(&p.peeked):
		p.next()
		p.skipAmbient()
	case (p.tok.Is("namespace") || p.tok.Is("module")) && p.nameFollows() && p.peeked.Kind != lexer.As:
		panic(unsupported(p.pos(), "`namespace` is", "Declare its members at the top level, or put them in an object."))
	case p.at(lexer.Import):
		return p.skipIf(p.skipTypeImport)
	default:
		return false
	}
	return true
}

func startsAmbient(tok *lexer.Token) bool {
	switch tok.Text {
	case "const", "let", "var", "function", "async", "class", "abstract", "type", "interface", "enum", "namespace", "module", "global":
		return tok.IsWord()
	}
	return false
}

// skipAmbient skips what follows `declare`.
func (p *parser) skipAmbient() {
	if p.at(lexer.Const) && p.nextOnLine(lexer.Enum) {
		p.next()
	}
	if p.at(lexer.Enum) || p.tok.Is("namespace") || p.tok.Is("module") || p.tok.Is("global") {
		for p.skipWord() || p.eat(lexer.Dot) || p.eat(lexer.String) {
		}
		if !p.eat(lexer.Semicolon) {
			p.skipBraces()
		}
		return
	}
	ambient := p.ambient
	p.ambient = true
	p.statementListItem()
	p.ambient = ambient
}

// skipBraces skips from { to its match, over text that holds only types.
func (p *parser) skipBraces() {
	opener := p.expect(lexer.LBrace)
	for open := 1; open > 0; {
		switch p.tok.Kind {
		case lexer.EOF:
			panic(p.unclosed("'}'", opener))
		case lexer.TemplateOpen:
			p.require(p.skipTemplateType())
			continue
		case lexer.LBrace:
			open++
		case lexer.RBrace:
			open--
		}
		p.next()
	}
}

// skipTypeImport skips `import type … from "m"` and `import { type A } from "m"`.
func (p *parser) skipTypeImport() bool {
	p.next()
	if p.eatWord("type") {
		if p.at(lexer.LBrace) {
			p.skipBraces()
		} else if p.eat(lexer.Star) && !p.eat(lexer.As) || !p.skipWord() {
			return false
		}
	} else if !p.skipTypeSpecifiers() {
		return false
	}
	if !p.eat(lexer.From) || !p.eat(lexer.String) {
		return false
	}
	p.semicolon()
	return true
}

// skipTypeSpecifiers skips `{ type A, type B as C }`.
func (p *parser) skipTypeSpecifiers() bool {
	if !p.eat(lexer.LBrace) {
		return false
	}
	for !p.eat(lexer.RBrace) {
		if !p.eatWord("type") || !p.skipWord() || p.eat(lexer.As) && !p.skipWord() {
			return false
		}
		p.eat(lexer.Comma)
	}
	return true
}

// skipTypeExport skips what follows `export`, if it exports no value.
func (p *parser) skipTypeExport() bool {
	if p.tok.Is("type") && p.nextOnLine(lexer.LBrace) {
		p.next()
		p.skipBraces()
	} else if !p.at(lexer.LBrace) {
		return p.skipTypeDeclaration()
	} else if !p.skipTypeSpecifiers() {
		return false
	}
	if p.eat(lexer.From) && !p.eat(lexer.String) {
		return false
	}
	p.semicolon()
	return true
}

// skipIndexSignature skips the class member `[key: string]: Type`, if it is there.
func (p *parser) skipIndexSignature() bool {
	if !p.at(lexer.LBracket) || !p.lookahead(func() bool { return p.eat(lexer.LBracket) && p.eat(lexer.Name) && p.at(lexer.Colon) }) {
		return false
	}
	p.require(p.skipTypeMember())
	p.semicolon()
	return true
}
