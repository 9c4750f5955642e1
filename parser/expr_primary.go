package parser

import (
	"errors"
	"strings"

	"github.com/codemode/codemode/internal/library/regex"
	"github.com/codemode/codemode/lexer"
)

// anExpression is what is wanted where a name would be a use, not a declaration.
const anExpression = "an expression"

// maxNumberLength bounds a numeric literal, whose conversion is quadratic.
const maxNumberLength = 20_000

// maxCheckedPattern bounds a check that cannot be interrupted. A longer pattern is
// checked when it is compiled, which pays steps.
const maxCheckedPattern = 64 << 10

func (p *parser) primary() Expr {
	switch p.tok.Kind {
	case lexer.String:
		return p.stringLiteral()
	case lexer.Number:
		return p.number()
	case lexer.True, lexer.False:
		value := p.at(lexer.True)
		return &BoolLit{Span: p.take(), Value: value}
	case lexer.Null:
		return &NullLit{Span: p.take()}
	case lexer.This:
		return p.ident(p.take(), ThisName)
	case lexer.TemplateOpen, lexer.TemplateEnd:
		return p.template(false)
	case lexer.Slash, lexer.SlashAssign:
		return p.regExp()
	case lexer.LParen:
		return p.group(p.parenthesized())
	case lexer.LBracket:
		return p.array()
	case lexer.LBrace:
		return p.object()
	case lexer.Function, lexer.Async:
		if p.atFunction() {
			return p.functionExpression()
		}
	case lexer.Class:
		return p.class()
	case lexer.New:
		return p.newExpression()
	case lexer.Super:
		return p.super()
	case lexer.Import:
		panic(unsupportedModules(p.pos()))
	case lexer.At:
		panic(unsupportedDecorator(p.pos()))
	case lexer.Await:
		if !p.fn.node.Async && p.operandFollows() {
			panic(awaitOutsideAsync(p.pos()))
		}
	}
	return p.identifier(anExpression)
}

// operandFollows reports whether the token after tok can only start an operand.
func (p *parser) operandFollows() bool {
	next := p.peek()
	switch next.Kind {
	case lexer.In, lexer.Instanceof, lexer.Of, lexer.As:
		return false
	case lexer.String, lexer.Number, lexer.LBrace:
		return !next.AfterNewline
	}
	return next.IsWord() && !next.AfterNewline
}

func (p *parser) ident(span Span, name string) *Ident {
	return p.idents.New(Ident{Span: span, Name: name, Capture: -1})
}

// isVariable tells a name from `this` and `new.target`.
func (id *Ident) isVariable() bool { return id.Name != ThisName && id.Name != NewTargetName }

// identifier parses the name of a variable or a label. wanted describes it for an error.
func (p *parser) identifier(wanted string) *Ident {
	p.checkIdentifier(&p.tok, wanted)
	name := p.tok.Text
	return p.ident(p.take(), name)
}

func (p *parser) checkIdentifier(tok *lexer.Token, wanted string) {
	pos := Pos(tok.Start)
	switch {
	case !tok.IsWord():
		panic(p.expected(wanted))
	case tok.Text == "await":
		if p.fn.node.Async || p.fn.staticBlock {
			panic(errorAt(pos, "expected %s but found 'await', which is reserved here", wanted))
		}
		p.fn.awaitAsName = pos
	case tok.IsIdentifier():
	case tok.Text == "yield" && !p.fn.node.Generator:
		panic(errorAt(pos, "'yield' is a reserved word, allowed only in a generator (function*)"))
	default:
		err := errorAt(pos, "expected %s but found the reserved word %s", wanted, quote(tok.Text))
		if wanted != anExpression {
			err.suggest("Choose another name. To read a property of this name, write `{ " + tok.Text + ": otherName }`.")
		}
		panic(err)
	}
}

func (p *parser) privateName() *Ident {
	name := p.tok.Text
	return p.ident(p.take(), name)
}

// stringLiteral reads a string, or a word as a property name.
func (p *parser) stringLiteral() *StringLit {
	value := p.tok.Text
	return p.strings.New(StringLit{Span: p.take(), Value: value})
}

func (p *parser) number() Expr {
	text := p.tok.Text
	if len(text) > maxNumberLength {
		panic(errorAt(p.pos(), "this number is longer than the limit of %d digits", maxNumberLength))
	}
	if strings.HasSuffix(text, "n") {
		return &BigIntLit{Span: p.take(), Value: lexer.BigIntValue(text)}
	}
	return p.numbers.New(NumberLit{Span: p.take(), Value: lexer.NumberValue(text)})
}

func (p *parser) regExp() Expr {
	p.lex.RegExp(&p.tok)
	p.checkToken()
	slash := strings.LastIndexByte(p.tok.Text, '/')
	pattern, flags := p.tok.Text[1:slash], p.tok.Text[slash+1:]
	checked := pattern
	if len(pattern) > maxCheckedPattern {
		checked = ""
	}
	if err := regex.Check(checked, flags); errors.Is(err, regex.ErrStringSets) {
		panic(unsupported(p.pos(), "sets of strings, but for \\p{RGI_Emoji} outside a class, are", "Write alternatives: `(?:\\p{RGI_Emoji}|abc|[a-z])`."))
	} else if err != nil {
		panic(errorAt(p.pos(), "%v", err))
	}
	return &RegExpLit{Span: p.take(), Pattern: pattern, Flags: flags}
}

// Template: ` { text ${ Expression } } text `
func (p *parser) template(tagged bool) *Template {
	start := p.pos()
	if strings.HasPrefix(p.source[start:], fence) && p.tok.AfterNewline {
		panic(textAroundFence(start))
	}
	node := &Template{Chunks: make([]TemplateChunk, 0, 3)}
	list := p.exprs.begin()
	for {
		node.Chunks = append(node.Chunks, p.templateChunk(tagged))
		if p.eat(lexer.TemplateEnd) {
			node.Span, node.Exprs = p.from(start), p.exprs.end(list)
			return node
		}
		opener := p.take().End - Pos(len("${"))
		p.exprs.add(p.expression(0))
		if !p.at(lexer.RBrace) {
			panic(p.unclosed("'}'", opener))
		}
		p.resumeTemplate(start)
	}
}

// resumeTemplate reads on from the } of a substitution in the template at start.
func (p *parser) resumeTemplate(start Pos) {
	p.lex.Template(&p.tok)
	if p.at(lexer.Illegal) {
		p.tok.Start = int32(start)
		p.checkToken()
	}
}

func (p *parser) templateChunk(tagged bool) TemplateChunk {
	cooked, err := lexer.Unescape(p.tok.Text)
	if err != nil && !tagged {
		panic(errorAt(p.pos()+1+Pos(err.Offset), "%s", err.Message))
	}
	return TemplateChunk{Cooked: cooked, Raw: lexer.NormalizeNewlines(p.tok.Text), Invalid: err != nil}
}

func (p *parser) taggedTemplate(start Pos, tag Expr) Expr {
	template := p.template(true)
	args := append([]Expr{&TemplateStrings{Span: template.Span, Chunks: template.Chunks}}, template.Exprs...)
	return p.calls.New(Call{Span: p.from(start), Callee: tag, Args: args})
}
