package parser

import "github.com/codemode/codemode/lexer"

// cover is what must be remembered about an expression in case it turns out
// to be a pattern, as `[a, b]` does at the `=` of `[a, b] = pair`.
type cover struct{ parenthesized, trailingComma bool }

func markParenthesized(expr Expr) {
	switch n := expr.(type) {
	case *Ident:
		n.Parenthesized = true
	case *ArrayLit:
		n.parenthesized = true
	case *ObjectLit:
		n.parenthesized = true
	case *Assign:
		n.parenthesized = true
	}
}

func restNotLast(pos Pos) *Error {
	return errorAt(pos, "a rest element (...) must come last, with no comma after it")
}

// simpleTarget returns expr as the target of an assignment that does not destructure.
func simpleTarget(expr Expr) Pattern {
	switch n := expr.(type) {
	case *Ident:
		if n.isVariable() {
			checkWritableName(n)
			return n
		}
	case *Member, *Index, *PrivateMember:
		return n.(Pattern)
	case *Chain:
		panic(errorAt(n.Start, "an optional chain cannot be assigned to").suggest("Write `if (a) a.b = value`."))
	}
	panic(errorAt(expr.Range().Start, "expected a variable or a property to assign to, but found another expression"))
}

func checkWritableName(name *Ident) {
	if name.Name == "eval" || name.Name == argumentsName {
		panic(errorAt(name.Start, "%s cannot be declared or assigned in strict mode; choose another name", quote(name.Name)))
	}
}

// toPattern returns expr as the target of `=`. It leaves expr unchanged.
func toPattern(expr Expr) Pattern {
	switch n := expr.(type) {
	case *ArrayLit:
		if !n.parenthesized {
			pattern := &ArrayPattern{Span: n.Span}
			pattern.Elements, pattern.Rest = toElements(n.Elements)
			if pattern.Rest != nil && n.trailingComma {
				panic(restNotLast(pattern.Rest.Range().Start))
			}
			return pattern
		}
	case *ObjectLit:
		if !n.parenthesized {
			return toObjectPattern(n)
		}
	}
	return simpleTarget(expr)
}

func toElements(items []Expr) (elements []Element, rest Pattern) {
	elements = make([]Element, 0, len(items))
	for i, item := range items {
		switch n := item.(type) {
		case nil:
			elements = append(elements, Element{})
		case *Spread:
			if i != len(items)-1 {
				panic(restNotLast(n.Start))
			}
			rest = toPattern(n.Operand)
		default:
			elements = append(elements, toElement(item))
		}
	}
	return elements, rest
}

func toElement(expr Expr) Element {
	if n, ok := expr.(*Assign); ok && n.Op == OpNone && !n.parenthesized {
		return Element{Target: n.Target, Default: n.Value}
	}
	return Element{Target: toPattern(expr)}
}

func toObjectPattern(object *ObjectLit) Pattern {
	pattern := &ObjectPattern{Span: object.Span}
	for i, property := range object.Properties {
		if property.Kind != PropertySpread {
			pattern.Properties = append(pattern.Properties, PatternProperty{property.Key, property.Computed, toElement(property.Value)})
			continue
		}
		if i != len(object.Properties)-1 || object.trailingComma {
			panic(restNotLast(property.Value.Range().Start))
		}
		pattern.Rest = simpleTarget(property.Value)
	}
	return pattern
}

// checkBindable fails unless target, a leaf of a pattern, is a plain name.
func checkBindable(target Pattern) {
	if name, ok := target.(*Ident); !ok || name.Parenthesized {
		panic(errorAt(target.Range().Start, "expected a parameter name but found an expression"))
	}
}

// eachTarget calls visit for each name or member that pattern writes.
func eachTarget(pattern Pattern, visit func(Pattern)) {
	switch n := pattern.(type) {
	case nil:
	case *ArrayPattern:
		for _, element := range n.Elements {
			eachTarget(element.Target, visit)
		}
		eachTarget(n.Rest, visit)
	case *ObjectPattern:
		for _, property := range n.Properties {
			eachTarget(property.Target, visit)
		}
		eachTarget(n.Rest, visit)
	default:
		visit(pattern)
	}
}

func eachParameterTarget(fn *Function, visit func(Pattern)) {
	for _, param := range fn.Params {
		eachTarget(param.Target, visit)
	}
	eachTarget(fn.Rest, visit)
}

func (p *parser) bindingName() *Ident {
	name := p.identifier("a name")
	checkWritableName(name)
	return name
}

// Binding: Name | [ BindingElements ] | { BindingProperties }
func (p *parser) binding() Pattern {
	p.enter()
	defer p.leave()
	switch p.tok.Kind {
	case lexer.LBracket:
		return p.arrayBinding()
	case lexer.LBrace:
		return p.objectBinding()
	}
	return p.bindingName()
}

// withDefault parses the optional `= Assignment` after target.
func (p *parser) withDefault(target Pattern) Element {
	if !p.eat(lexer.Assign) {
		return Element{Target: target}
	}
	return Element{Target: target, Default: p.assignment(0)}
}

// closeAfterRest is close for a list that may have ended in a rest element.
func (p *parser) closeAfterRest(closer lexer.Kind, opener Pos) {
	if p.at(lexer.Comma) {
		panic(restNotLast(p.pos()))
	}
	p.close(closer, opener)
}

func (p *parser) arrayBinding() Pattern {
	pattern := &ArrayPattern{}
	opener := p.take().Start
	for p.before(lexer.RBracket) {
		if p.eat(lexer.Ellipsis) {
			pattern.Rest = p.binding()
			break
		}
		var element Element
		if !p.at(lexer.Comma) {
			element = p.withDefault(p.binding())
		}
		pattern.Elements = append(pattern.Elements, element)
		p.separator(lexer.RBracket, opener)
	}
	p.closeAfterRest(lexer.RBracket, opener)
	pattern.Span = p.from(opener)
	return pattern
}

func (p *parser) objectBinding() Pattern {
	pattern := &ObjectPattern{}
	opener := p.take().Start
	for p.before(lexer.RBrace) {
		if p.eat(lexer.Ellipsis) {
			pattern.Rest = p.bindingName()
			break
		}
		first := p.tok
		key, computed := p.propertyKey()
		var target Pattern
		if p.eat(lexer.Colon) {
			target = p.binding()
		} else {
			target = simpleTarget(p.shorthand(&first))
		}
		pattern.Properties = append(pattern.Properties, PatternProperty{key, computed, p.withDefault(target)})
		p.separator(lexer.RBrace, opener)
	}
	p.closeAfterRest(lexer.RBrace, opener)
	pattern.Span = p.from(opener)
	return pattern
}
