package parser

import (
	"slices"

	"github.com/codemode/codemode/lexer"
)

// parameter parses a parameter's name or pattern, and notes it if a modifier makes it a property too.
func (p *parser) parameter(fn *Function) Pattern {
	if p.at(lexer.At) {
		panic(unsupportedDecorator(p.pos()))
	}
	if !p.atTypeModifier() || !p.peek().IsWord() {
		return p.binding()
	}
	if fn.Kind != FunctionConstructor && fn.Kind != FunctionDerivedConstructor {
		panic(errorAt(p.pos(), "only a constructor's parameter can be %s", p.describeToken()))
	}
	for p.atTypeModifier() && p.peek().IsWord() {
		p.next()
	}
	name := p.bindingName()
	fn.properties = append(fn.properties, name)
	return name
}

// addParameterProperties does what TypeScript does with `constructor(private a)`. It declares
// the field before the others, and assigns it as soon as the constructor has `this`.
func (p *parser) addParameterProperties(class *classBody) {
	constructor := class.Constructor
	if len(constructor.properties) == 0 {
		return
	}
	first := 0
	if constructor.Kind == FunctionDerivedConstructor {
		first = slices.IndexFunc(constructor.Body, callsSuper) + 1
		if first == 0 {
			panic(errorAt(constructor.Start, "a constructor with parameter properties must call super(…) as a statement of its own"))
		}
	}
	var fields, assignments []Stmt
	for _, name := range constructor.properties {
		span := name.Span
		fields = append(fields, &FieldInit{Span: span, This: p.ident(span, ThisName), Key: &StringLit{Span: span, Value: name.Name}})
		target := &Member{Span: span, Object: p.ident(span, ThisName), Name: name.Name, NamePos: span.Start}
		assignments = append(assignments, assignStatement(target, p.ident(span, name.Name)))
	}
	initializer := class.initializer(false)
	initializer.Body = append(fields, initializer.Body...)
	constructor.Body = slices.Concat(constructor.Body[:first], assignments, constructor.Body[first:])
}

func assignStatement(target Pattern, value Expr) Stmt {
	span := target.Range()
	return &ExprStmt{Span: span, Expr: &Assign{Span: span, Target: target, Value: value}}
}

func callsSuper(stmt Stmt) (found bool) {
	if stmt, ok := stmt.(*ExprStmt); ok {
		if call, ok := stmt.Expr.(*Call); ok {
			_, found = call.Callee.(*Super)
		}
	}
	return found
}
