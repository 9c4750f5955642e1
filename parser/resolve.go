package parser

import (
	"cmp"
	"fmt"
	"slices"
)

// resolver binds names. It visits code in the order in which it runs, and a
// function at the point where its closure is made, so a use is Early exactly
// when its binding has not been seen initialized.
type resolver struct {
	script  *Script
	session bool
	visit   visitor
	depth   int
	// visible maps each name to its innermost binding.
	visible map[string]*Binding
	// frames are the open functions, outermost first.
	frames    []frame
	captures  int
	lastScope int32
	poller
	*arena
}

func resolve(script *Script, options Options) {
	r := &resolver{script: script, arena: script.arena, session: options.Session, visible: map[string]*Binding{}, frames: make([]frame, 0, 4)}
	r.visit, r.poll = r.node, options.Poll
	r.function(script.Main, false)
	slices.SortFunc(script.Free, func(a, b *Ident) int { return cmp.Compare(a.Start, b.Start) })
}

func (r *resolver) enter(n Node) {
	r.spend(1)
	r.script.Nodes++
	r.depth++
	if r.depth > MaxTreeDepth {
		panic(limitError(n.Range().Start, fmt.Sprintf("this chain of operators, calls or branches is more than %d levels deep", MaxTreeDepth)).
			suggest("Split it into several statements, or put the parts in an array and loop over it."))
	}
}

func (r *resolver) leave() { r.depth-- }

func (r *resolver) node(n Node) {
	r.enter(n)
	switch n := n.(type) {
	case *StringLit, *NumberLit, *FunctionDecl: // a declared function is resolved with its scope
	case *Ident:
		r.use(n)
	case *Function:
		r.function(n, true)
	case *Class:
		r.class(n)
	case *Super:
		r.super(n)
	case *ObjectLit:
		if n.patternOnly != nil {
			panic(n.patternOnly)
		}
		r.visit.children(n)
	case *Assign:
		r.pattern(n.Target, r.assign)
		r.node(n.Value)
	case *Update:
		r.pattern(n.Target, r.assign)
	case *Await, *Yield:
		r.suspend(n)
		r.visit.children(n)
	case *Return:
		if fn := r.frame().fn; fn.Async && fn.Generator && n.Value != nil {
			r.suspend(n)
		}
		r.visit.node(n.Value)
	case *Declaration:
		for _, declarator := range n.Declarators {
			r.visit.node(declarator.Init)
			r.declarator(n.Kind, declarator.Target)
			if name, ok := declarator.Target.(*Ident); ok && name.Binding != nil {
				name.Binding.Init = declarator.Init
			}
		}
	case *Block:
		r.block(n, nil)
	case *For:
		r.forLoop(n)
	case *ForEach:
		r.forEach(n)
	case *Switch:
		r.switchCases(n)
	case *Try:
		r.try(n)
	default:
		r.visit.children(n)
	}
	r.leave()
}

func (r *resolver) suspend(n Node) {
	frame := r.frame()
	if frame.inParameters {
		panic(errorAt(n.Range().Start, "'await' and 'yield' are not allowed in parameters").suggest("Compute the default in the function's body."))
	}
	frame.fn.Suspensions = append(frame.fn.Suspensions, n.Range().Start)
}

// pattern resolves the expressions in target and calls write for its names, in
// the order of evaluation.
func (r *resolver) pattern(target Pattern, write func(*Ident)) {
	if target == nil {
		return
	}
	r.enter(target)
	switch n := target.(type) {
	case *Ident:
		write(n)
	case *ArrayPattern:
		r.elements(n.Elements, n.Rest, write)
	case *ObjectPattern:
		for _, property := range n.Properties {
			r.visit.exprs(property.Key, property.Default)
			r.pattern(property.Target, write)
		}
		r.pattern(n.Rest, write)
	default:
		r.visit.children(n)
	}
	r.leave()
}

func (r *resolver) elements(elements []Element, rest Pattern, write func(*Ident)) {
	for _, element := range elements {
		r.visit.node(element.Default)
		r.pattern(element.Target, write)
	}
	r.pattern(rest, write)
}

func (r *resolver) declarator(kind BindingKind, target Pattern) {
	if kind == BindVar {
		r.pattern(target, r.assignVar)
	} else {
		r.pattern(target, initialize)
	}
}

// block resolves n. Its names may not repeat those of guard, a catch clause's scope.
func (r *resolver) block(n *Block, guard *Scope) {
	scope := r.openScope()
	r.declareLexical(&scope, n.Body)
	n.Scope = r.seal(&scope)
	r.checkDistinct(n.Scope, guard)
	r.hoist(n.Scope)
	r.visit.stmts(n.Body...)
	r.closeScope(scope)
}

func (r *resolver) forLoop(n *For) {
	scope := r.openScope()
	r.declareLexical(&scope, []Stmt{n.Init})
	n.Scope = r.seal(&scope)
	r.visit.children(n)
	r.closeScope(scope)
}

func (r *resolver) forEach(n *ForEach) {
	if n.Kind == ForAwaitOf {
		r.suspend(n)
	}
	scope := r.openScope()
	if decl := n.declaration; decl != nil && decl.Kind != BindVar {
		r.declareLexical(&scope, []Stmt{decl})
		n.Scope = r.sealAlways(&scope)
	}
	r.node(n.Subject)
	if n.declaration != nil {
		r.declarator(n.declaration.Kind, n.Target)
	} else {
		r.pattern(n.Target, r.assign)
	}
	r.node(n.Body)
	r.closeScope(scope)
}

func (r *resolver) switchCases(n *Switch) {
	r.node(n.Subject)
	scope := r.openScope()
	for _, clause := range n.Cases {
		r.declareLexical(&scope, clause.Body)
	}
	n.Scope = r.seal(&scope)
	r.hoist(n.Scope)
	for _, clause := range n.Cases {
		r.visit.node(clause.Test)
		r.visit.stmts(clause.Body...)
		// Control may reach a later clause without passing through this one.
		eachLexicalName(clause.Body, func(name *Ident, _ BindingKind) { name.Binding.initialized = false })
	}
	r.closeScope(scope)
}

func (r *resolver) try(n *Try) {
	r.node(n.Body)
	if n.Catch != nil {
		scope := r.openScope()
		eachTarget(n.Param, func(name Pattern) { r.declare(&scope, name.(*Ident), BindLet) })
		n.CatchScope = r.seal(&scope)
		if name, ok := n.Param.(*Ident); ok {
			name.Binding.catchName = true
		}
		r.pattern(n.Param, initialize)
		r.enter(n.Catch)
		r.block(n.Catch, n.CatchScope)
		r.leave()
		r.closeScope(scope)
	}
	optional(r.visit, n.Finally)
}

func (r *resolver) class(n *Class) {
	scope := r.openScope()
	if n.Name != nil {
		r.declare(&scope, n.Name, BindConst)
	}
	for _, member := range n.Members {
		if member.FieldKey != nil {
			r.declare(&scope, member.FieldKey, BindConst)
		}
	}
	// The private names have their slots from the start, but `extends` cannot see them.
	privates := make([]*Binding, len(n.privateNames))
	for i, name := range n.privateNames {
		privates[i] = r.allocate(&scope, name, BindPrivate)
		privates[i].initialized = true
	}
	n.Scope = r.sealAlways(&scope)
	r.visit.node(n.Extends)
	for _, private := range privates {
		r.reveal(private)
	}
	optional(r.visit, n.Constructor)
	for _, member := range n.Members {
		r.visit.exprs(member.Key, member.Value)
		if member.FieldKey != nil {
			initialize(member.FieldKey)
		}
	}
	optional(r.visit, n.InstanceInit, n.StaticInit)
	r.closeScope(scope)
}
