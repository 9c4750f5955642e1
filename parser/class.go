package parser

import (
	"strconv"

	"github.com/codemode/codemode/lexer"
)

// classBody is a class whose members are being parsed.
type classBody struct {
	*Class
	privates map[string]privateMember
	// overload is the error to report unless the next member is a method.
	overload *Error
}

type privateMember struct {
	kind   PropertyKind
	static bool
}

type modifiers struct {
	static bool
	// erased marks a member that exists only as a type.
	erased bool
}

func (p *parser) classDeclaration() Stmt {
	if next := p.peek(); !next.IsWord() || next.Kind == lexer.Extends {
		p.next()
		panic(p.expected("a class name"))
	}
	class := p.class()
	name := p.ident(class.Name.Span, class.Name.Name)
	return &Declaration{Span: class.Span, Kind: BindLet, Declarators: []Declarator{{name, class}}}
}

// Class: class [Name] [TypeParameters] [extends Suffixed] [implements Types] { Members }
func (p *parser) class() *Class {
	p.enter()
	defer p.leave()
	start := p.take().Start
	class := classBody{Class: &Class{}}
	if p.tok.IsWord() && !p.at(lexer.Extends) && !(p.at(lexer.Implements) && p.nameFollows()) {
		class.Name = p.bindingName()
	}
	p.require(p.skipTypeParameters())
	if p.eat(lexer.Extends) {
		heritage := p.pos()
		class.Extends = p.suffixes(heritage, p.primary(), true)
		p.require(!p.at(lexer.Less) || p.skipTypeArguments())
	}
	if p.eat(lexer.Implements) {
		p.require(p.skipTypeList())
	}
	opener := p.expect(lexer.LBrace)
	for p.before(lexer.RBrace) {
		if !p.eat(lexer.Semicolon) {
			p.classMember(&class)
		}
	}
	p.close(lexer.RBrace, opener)
	class.checkNoOverload()
	class.Span = p.from(start)
	for _, fn := range [...]*Function{class.InstanceInit, class.StaticInit} {
		if fn != nil {
			fn.Span = class.Span
		}
	}
	return class.Class
}

func (c *classBody) checkNoOverload() {
	if c.overload != nil {
		panic(c.overload)
	}
}

func (p *parser) classMember(class *classBody) {
	if p.at(lexer.Static) && p.peek().Kind == lexer.LBrace {
		p.staticBlock(class)
		return
	}
	mods := p.memberModifiers()
	if p.skipIndexSignature() {
		return
	}
	head := p.memberHead(true)
	if mods.static && head.isNamed("prototype") {
		panic(errorAt(head.start, "a static member cannot be named 'prototype'"))
	}
	optional := p.eat(lexer.Question)
	if head.Kind != PropertyValue || p.at(lexer.LParen) || p.at(lexer.Less) {
		mods.erased = mods.erased || optional
		p.classMethod(class, head, mods)
	} else {
		class.checkNoOverload()
		p.field(class, head, mods)
	}
}

func (p *parser) memberModifiers() (mods modifiers) {
	for {
		switch {
		case p.at(lexer.At), p.tok.Is("accessor") && p.memberFollows():
			panic(unsupportedDecorator(p.pos()))
		case p.at(lexer.Static) && !mods.static && (startsKey(p.peek()) || p.peeked.Kind == lexer.Star):
			mods.static = true
		case (p.tok.Is("declare") || p.tok.Is("abstract")) && p.memberFollows():
			mods.erased = true
		case p.atTypeModifier() && p.memberFollows():
		case p.at(lexer.Function) && p.nameFollows():
			panic(errorAt(p.pos(), "a method is written without 'function'"))
		default:
			return mods
		}
		p.next()
	}
}

func (p *parser) classMethod(class *classBody, head memberHead, mods modifiers) {
	kind := FunctionMethod
	if !mods.static && head.isNamed("constructor") {
		kind = class.constructorKind(head)
	}
	method := p.method(head, kind)
	class.overload = nil
	switch {
	case method.Value == nil:
		if !mods.erased && !p.ambient {
			class.overload = p.expected("'{'")
		}
		p.semicolon()
	case kind != FunctionMethod:
		class.Constructor = method.Value.(*Function)
		p.addParameterProperties(class)
	default:
		class.declarePrivate(method, mods.static)
		class.Members = append(class.Members, ClassMember{Property: method, Static: mods.static})
	}
}

func (c *classBody) constructorKind(head memberHead) FunctionKind {
	switch {
	case head.Kind != PropertyValue:
		panic(errorAt(head.start, "a constructor cannot be async, a generator or an accessor"))
	case c.Constructor != nil:
		panic(errorAt(head.start, "a class can have only one constructor"))
	case c.Extends != nil:
		return FunctionDerivedConstructor
	}
	return FunctionConstructor
}

// declarePrivate records the name of member, if it is private. Only a getter
// and a setter may share one.
func (c *classBody) declarePrivate(member Property, static bool) {
	name, ok := member.Key.(*Ident)
	if !ok || member.Computed {
		return
	}
	if name.Name == "#constructor" {
		panic(errorAt(name.Start, "a private member cannot be named '#constructor'"))
	}
	if c.privates == nil {
		c.privates = map[string]privateMember{}
	}
	switch earlier, seen := c.privates[name.Name]; {
	case !seen:
		c.privates[name.Name] = privateMember{member.Kind, static}
		c.privateNames = append(c.privateNames, name)
	case earlier == privateMember{PropertyGetter, static} && member.Kind == PropertySetter,
		earlier == privateMember{PropertySetter, static} && member.Kind == PropertyGetter:
		c.privates[name.Name] = privateMember{PropertyValue, static}
	default:
		panic(errorAt(name.Start, "%s is already declared in this class", quote(name.Name)))
	}
}

// Field: Key [? | !] [: Type] [= Assignment] ;
func (p *parser) field(class *classBody, head memberHead, mods modifiers) {
	if head.isNamed("constructor") {
		panic(errorAt(head.start, "a field cannot be named 'constructor'"))
	}
	if p.atOnLine(lexer.Bang) {
		p.next()
	}
	p.annotation()
	if mods.erased {
		p.semicolon()
		return
	}
	initializer := class.initializer(mods.static)
	keySpan := head.Key.Range()
	field := &FieldInit{This: p.ident(keySpan, ThisName), Key: head.Key}
	if p.eat(lexer.Assign) {
		outer := p.enterFunction(initializer)
		field.Value = p.assignment(0)
		p.fn = outer
	}
	field.Span = p.from(head.start)
	p.semicolon()
	if head.Computed {
		hidden := "key@" + strconv.Itoa(int(head.start))
		field.Key = p.ident(keySpan, hidden)
		class.Members = append(class.Members, ClassMember{Property: head.Property, Static: mods.static, FieldKey: p.ident(keySpan, hidden)})
	}
	class.declarePrivate(head.Property, mods.static)
	initializer.Body = append(initializer.Body, field)
}

// initializer returns InstanceInit or StaticInit, making it on first use.
func (c *classBody) initializer(static bool) *Function {
	fn := &c.InstanceInit
	if static {
		fn = &c.StaticInit
	}
	if *fn == nil {
		*fn = &Function{Kind: FunctionMethod, initializer: true}
	}
	return *fn
}

func (p *parser) staticBlock(class *classBody) {
	start := p.take().Start
	block := &Function{Kind: FunctionArrow}
	outer := p.enterFunction(block)
	p.fn.staticBlock = true
	block.Body = p.braced()
	p.fn = outer
	block.Span = p.from(start)
	initializer := class.initializer(true)
	initializer.Body = append(initializer.Body, &ExprStmt{Span: block.Span, Expr: &Call{Span: block.Span, Callee: block}})
}
