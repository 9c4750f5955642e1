package parser

import (
	"strconv"

	"github.com/codemode/codemode/lexer"
)

// enumObject is the hidden constant that holds an enum, whose own name a member may hide.
const enumObject = "enum@"

func (p *parser) atEnum() bool {
	return p.at(lexer.Enum) || p.at(lexer.Const) && p.nextOnLine(lexer.Enum)
}

// Enum: [const] enum Name { { (Name | String) [= Assignment] , } }
//
// It becomes `const E = ((E) => { const enum@ = E; { members } return E })({})`.
func (p *parser) enumDeclaration() Stmt {
	start := p.pos()
	p.eat(lexer.Const)
	p.next()
	name := p.bindingName()
	use := func() *Ident { return p.ident(name.Span, name.Name) }
	fill := &Function{Kind: FunctionArrow, Params: []Element{{Target: use()}}}
	outer := p.enterFunction(fill)
	members := p.enumMembers()
	p.fn = outer
	span := p.from(start)
	fill.Span = span
	fill.Body = []Stmt{
		constDeclaration(p.ident(name.Span, enumObject), use()),
		&Block{Span: span, Body: members},
		&Return{Span: span, Value: use()},
	}
	declaration := constDeclaration(name, &Call{Span: span, Callee: fill, Args: []Expr{&ObjectLit{Span: span}}})
	declaration.Span = span
	return declaration
}

func (p *parser) enumMembers() (body []Stmt) {
	opener := p.expect(lexer.LBrace)
	var next Expr = &NumberLit{Span: p.from(opener)}
	for p.before(lexer.RBrace) {
		if !p.tok.IsWord() && !p.at(lexer.String) {
			panic(p.expected("the name of a member"))
		}
		// Later members may name this one, if a variable could have its name.
		variable := enumObject + strconv.Itoa(len(body))
		if p.tok.IsIdentifier() && !p.tok.Is(argumentsName) {
			variable = p.tok.Text
		}
		key, _ := p.propertyKey()
		span, value := key.Range(), next
		if p.eat(lexer.Assign) {
			value = p.assignment(0)
		} else if value == nil {
			panic(errorAt(span.Start, "a member of an enum that follows a string needs a value"))
		}
		body = append(body, p.defineEnumMember(key.(*StringLit), variable, value)...)
		next = nil
		if _, isText := value.(*StringLit); !isText {
			next = &Binary{Span: span, Op: OpAdd, Left: p.ident(span, variable), Right: &NumberLit{Span: span, Value: 1}}
		}
		p.separator(lexer.RBrace, opener)
	}
	p.close(lexer.RBrace, opener)
	return body
}

// defineEnumMember builds `const A = value; enum@["A"] = A; if (typeof A !== "string") enum@[A] = "A"`.
func (p *parser) defineEnumMember(key *StringLit, variable string, value Expr) []Stmt {
	span := key.Span
	use := func() *Ident { return p.ident(span, variable) }
	text := func(s string) Expr { return &StringLit{Span: span, Value: s} }
	put := func(key, value Expr) Stmt {
		return assignStatement(&Index{Span: span, Object: p.ident(span, enumObject), Key: key}, value)
	}
	isNumber := &Binary{Span: span, Op: OpStrictNotEq, Left: &Unary{Span: span, Op: OpTypeof, Operand: use()}, Right: text("string")}
	return []Stmt{
		constDeclaration(use(), value),
		put(key, use()),
		&If{Span: span, Test: isNumber, Then: put(use(), text(key.Value))},
	}
}

func constDeclaration(name *Ident, value Expr) *Declaration {
	return &Declaration{Span: name.Span, Kind: BindConst, Declarators: []Declarator{{name, value}}}
}
