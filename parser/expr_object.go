package parser

import "github.com/codemode/codemode/lexer"

// Array: [ { [ [...] Assignment ] , } ]
func (p *parser) array() Expr {
	node := p.arrays.New(ArrayLit{})
	opener := p.take().Start
	list := p.exprs.begin()
	for p.before(lexer.RBracket) {
		var element Expr
		if !p.at(lexer.Comma) {
			element = p.spreadable(0)
		}
		p.exprs.add(element)
		node.trailingComma = p.at(lexer.Comma)
		p.separator(lexer.RBracket, opener)
	}
	p.close(lexer.RBracket, opener)
	node.Span, node.Elements = p.from(opener), p.exprs.end(list)
	return node
}

// Object: { { Property , } }
func (p *parser) object() Expr {
	node := p.objects.New(ObjectLit{})
	opener := p.take().Start
	list := p.props.begin()
	hasProto := false
	for p.before(lexer.RBrace) {
		property := p.property(node)
		if property.Kind == PropertyProto {
			if hasProto {
				node.patternOnly = errorAt(property.Key.Range().Start, "an object literal can set __proto__ only once")
			}
			hasProto = true
		}
		p.props.add(property)
		node.trailingComma = p.at(lexer.Comma)
		p.separator(lexer.RBrace, opener)
	}
	p.close(lexer.RBrace, opener)
	node.Span, node.Properties = p.from(opener), p.props.end(list)
	return node
}

// Property: ... Assignment | Key : Assignment | Method | Name [ = Assignment ]
func (p *parser) property(object *ObjectLit) Property {
	if p.eat(lexer.Ellipsis) {
		return Property{Kind: PropertySpread, Value: p.assignment(0)}
	}
	first := p.tok
	head := p.memberHead(false)
	property := head.Property
	switch {
	case head.Kind != PropertyValue || p.at(lexer.LParen) || p.at(lexer.Less):
		property = p.method(head, FunctionMethod)
		if property.Value == nil {
			panic(p.expected("'{'"))
		}
	case p.eat(lexer.Colon):
		if head.isNamed("__proto__") {
			property.Kind = PropertyProto
		}
		property.Value = p.assignment(0)
	default:
		name := p.shorthand(&first)
		property.Value = name
		if equals := p.pos(); p.eat(lexer.Assign) {
			object.patternOnly = errorAt(equals, "expected ':' but found '='; a property is written `name: value`")
			value := p.assignment(0)
			property.Value = &Assign{Span: p.from(name.Start), Target: simpleTarget(name), Value: value}
		}
	}
	return property
}

// shorthand returns the variable that key, the token just read, stands for in `{key}`.
func (p *parser) shorthand(key *lexer.Token) *Ident {
	if !key.IsWord() {
		panic(p.expected("':'"))
	}
	p.checkIdentifier(key, "a variable name")
	return p.ident(p.from(Pos(key.Start)), key.Text)
}

// memberHead is a member of an object or a class, up to the end of its key.
// Its Kind is PropertyValue unless a modifier has shown otherwise.
type memberHead struct {
	Property
	start            Pos
	async, generator bool
}

// isNamed reports whether the key is name, written as a word or a string.
func (p *Property) isNamed(name string) bool {
	key, ok := p.Key.(*StringLit)
	return ok && !p.Computed && key.Value == name
}

// MemberHead: [ get | set | [async] [*] ] Key
func (p *parser) memberHead(inClass bool) memberHead {
	head := memberHead{start: p.pos()}
	switch {
	case p.at(lexer.Get) && startsKey(p.peek()):
		p.next()
		head.Kind = PropertyGetter
	case p.at(lexer.Set) && startsKey(p.peek()):
		p.next()
		head.Kind = PropertySetter
	default:
		head.async = p.at(lexer.Async) && p.memberFollows() && p.eat(lexer.Async)
		head.generator = p.eat(lexer.Star)
		if head.async || head.generator {
			head.Kind = PropertyMethod
		}
	}
	if inClass && p.at(lexer.PrivateName) {
		head.Key = p.privateName()
	} else {
		head.Key, head.Computed = p.propertyKey()
	}
	return head
}

func startsKey(tok *lexer.Token) bool {
	switch tok.Kind {
	case lexer.String, lexer.Number, lexer.LBracket, lexer.PrivateName:
		return true
	}
	return tok.IsWord()
}

// memberFollows reports whether tok is a modifier, rather than a key, given what follows on its line.
func (p *parser) memberFollows() bool {
	next := p.peek()
	return !next.AfterNewline && (startsKey(next) || next.Kind == lexer.Star)
}

// Key: Word | String | Number | [ Assignment ]
func (p *parser) propertyKey() (key Expr, computed bool) {
	switch {
	case p.tok.IsWord() || p.at(lexer.String):
		return p.stringLiteral(), false
	case p.at(lexer.Number):
		return p.number(), false
	case !p.at(lexer.LBracket):
		panic(p.expected("a property name"))
	}
	opener := p.take().Start
	key = p.assignment(0)
	p.close(lexer.RBracket, opener)
	return key, true
}

// method parses what follows head. The Value is nil for a signature with no body.
func (p *parser) method(head memberHead, kind FunctionKind) Property {
	fn := &Function{Span: Span{Start: head.start}, Kind: kind, Async: head.async, Generator: head.generator}
	property := head.Property
	if p.signatureAndBody(fn) {
		property.Value = fn
	}
	switch {
	case head.Kind == PropertyValue:
		property.Kind = PropertyMethod
	case head.Kind == PropertyGetter && (len(fn.Params) != 0 || fn.Rest != nil):
		panic(errorAt(head.start, "a getter takes no parameters"))
	case head.Kind == PropertySetter && (len(fn.Params) != 1 || fn.Rest != nil):
		panic(errorAt(head.start, "a setter takes exactly one parameter"))
	}
	return property
}
