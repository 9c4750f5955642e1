package parser

import (
	"strings"
	"unicode"

	"github.com/codemode/codemode/lexer"
)

// skipAssertion skips `as Type` or `satisfies Type`, if it is there.
func (p *parser) skipAssertion() bool {
	if p.tok.AfterNewline || !p.at(lexer.As) && !p.tok.Is("satisfies") {
		return false
	}
	p.next()
	p.require(p.skipType())
	return true
}

// skipCallTypeArguments skips the `<T>` of `f<T>(x)`, unless the `<` compares.
//
// `f(a < b, c > (d))` is valid in both languages and means different things.
// It keeps its JavaScript meaning unless it is written as type arguments always
// are, with no space outside the angle brackets, and holds more than variables.
func (p *parser) skipCallTypeArguments() bool {
	start := p.pos()
	return start == p.lastEnd && p.skipIf(func() bool {
		if !p.skipTypeArguments() {
			return false
		}
		switch p.tok.Kind {
		case lexer.LParen, lexer.TemplateOpen, lexer.TemplateEnd:
			return p.at(lexer.LParen) && p.peek().Kind == lexer.RParen ||
				p.pos() == p.lastEnd && !readsAsComparisons(p.source[start+1:p.lastEnd-1])
		case lexer.Semicolon, lexer.Comma, lexer.RParen, lexer.RBracket, lexer.RBrace, lexer.QuestionDot, lexer.EOF:
			return true // a comparison would have no right side
		}
		return p.tok.AfterNewline && (p.at(lexer.Const) || p.at(lexer.Let) || p.at(lexer.Return) || p.at(lexer.For) || p.at(lexer.If))
	})
}

// readsAsComparisons reports whether text, found between < and >, is several
// operands none of which looks like a type, as in `i<n, j>(k)`.
func readsAsComparisons(text string) bool {
	operands := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '|' || r == '&' })
	for _, operand := range operands {
		operand = strings.TrimSpace(operand)
		if operand == "" || unicode.IsUpper(rune(operand[0])) || isPrimitiveType(operand) ||
			strings.ContainsAny(operand, "<{\"' ") || strings.Contains(operand, "[]") {
			return false
		}
	}
	return len(operands) > 1
}
