package parser

import "strings"

// resolution is what the resolver knows about a binding while it is in scope.
type resolution struct {
	// hidden is the binding of the same name that this one hides.
	hidden *Binding
	// scope identifies the declaring scope. It is 0 for an implicit binding.
	scope int32
	// holder is the innermost open frame that owns or captures the binding, and
	// index its place among that frame's Captures, or -1.
	holder, index     int32
	initialized, used bool
	// catchName marks the e of `catch (e)`, which a `var` may redeclare.
	catchName bool
}

// openScope is a scope being resolved.
type openScope struct {
	id         int32
	firstSlot  int
	list       int
	persistent bool
	functions  []*FunctionDecl
	sealed     *Scope
}

func (r *resolver) openScope() openScope {
	r.lastScope++
	return openScope{id: r.lastScope, firstSlot: r.frame().nextSlot, list: r.declared.begin()}
}

// seal ends the declarations of scope. It returns nil if there were none.
func (r *resolver) seal(scope *openScope) *Scope {
	if r.declared.begin() == scope.list {
		return nil
	}
	return r.sealAlways(scope)
}

func (r *resolver) sealAlways(scope *openScope) *Scope {
	scope.sealed = r.scopes.New(Scope{Bindings: r.declared.end(scope.list), Functions: scope.functions})
	return scope.sealed
}

func (r *resolver) closeScope(scope openScope) {
	r.frame().nextSlot = scope.firstSlot
	if scope.sealed != nil {
		for _, b := range scope.sealed.Bindings {
			r.conceal(b)
		}
	}
}

func (r *resolver) reveal(b *Binding) { b.hidden, r.visible[b.Name] = r.visible[b.Name], b }

func (r *resolver) conceal(b *Binding) { r.visible[b.Name] = b.hidden }

// newBinding makes a binding, with no slot yet, of the frame at level.
func (r *resolver) newBinding(level int, name string, kind BindingKind, pos Pos) *Binding {
	return r.bindings.New(Binding{Name: name, Kind: kind, Pos: pos, Owner: r.frames[level].fn,
		resolution: resolution{holder: int32(level), index: -1}})
}

// allocate adds a binding to scope without making it visible.
func (r *resolver) allocate(scope *openScope, name *Ident, kind BindingKind) *Binding {
	b := r.newBinding(len(r.frames)-1, name.Name, kind, name.Start)
	b.scope = scope.id
	b.Persistent = scope.persistent
	if !b.Persistent {
		b.Slot = r.frame().takeSlot()
	}
	r.declared.add(b)
	return b
}

// declare adds a name that its scope may hold only once.
func (r *resolver) declare(scope *openScope, name *Ident, kind BindingKind) *Binding {
	b := r.allocate(scope, name, kind)
	r.reveal(b)
	if b.hidden != nil && b.hidden.scope == scope.id {
		panic(redeclared(name.Name, name.Start, b.hidden.Pos))
	}
	name.Binding = b
	return b
}

// declareMerging adds a `var` or a function at the top level of a function,
// which is the same variable as a parameter or another of these by that name.
func (r *resolver) declareMerging(scope *openScope, name *Ident, kind BindingKind) *Binding {
	b := r.visible[name.Name]
	if b == nil || b.scope != scope.id {
		return r.declare(scope, name, kind)
	}
	b.Reassigned = true
	name.Binding = b
	return b
}

func redeclared(name string, a, b Pos) *Error {
	return errorAt(max(a, b), "%s is already declared", quote(name)).naming(min(a, b)).
		suggest("Choose another name, or assign to the existing variable.")
}

// checkDistinct fails if a name of scope hides one of guard, the scope just outside it.
func (r *resolver) checkDistinct(scope, guard *Scope) {
	if scope == nil || guard == nil || len(guard.Bindings) == 0 {
		return
	}
	for _, b := range scope.Bindings {
		mayRepeat := b.Kind == BindVar || b.Kind == BindFunction && guard == b.Owner.Scope
		if b.hidden != nil && b.hidden.scope == guard.Bindings[0].scope && !mayRepeat {
			panic(redeclared(b.Name, b.Pos, b.hidden.Pos))
		}
	}
}

// eachLexicalName calls visit for the let, const and class names directly in body.
func eachLexicalName(body []Stmt, visit func(*Ident, BindingKind)) {
	for _, stmt := range body {
		if decl, ok := stmt.(*Declaration); ok && decl.Kind != BindVar {
			for _, declarator := range decl.Declarators {
				eachTarget(declarator.Target, func(name Pattern) { visit(name.(*Ident), decl.Kind) })
			}
		}
	}
}

// declareLexical declares the functions and lexical names of a block.
func (r *resolver) declareLexical(scope *openScope, body []Stmt) {
	r.declareFunctions(scope, body, false)
	r.declareNames(scope, body)
}

func (r *resolver) declareNames(scope *openScope, body []Stmt) {
	eachLexicalName(body, func(name *Ident, kind BindingKind) { r.declare(scope, name, kind) })
}

func (r *resolver) declareFunctions(scope *openScope, body []Stmt, merging bool) {
	for _, stmt := range body {
		if decl, ok := stmt.(*FunctionDecl); ok {
			if merging {
				r.declareMerging(scope, decl.Name, BindFunction)
			} else {
				r.declare(scope, decl.Name, BindFunction)
			}
			decl.Name.Binding.Init = decl.Function
			scope.functions = append(scope.functions, decl)
		}
	}
}

// hoist resolves the functions that are created on entry to scope.
func (r *resolver) hoist(scope *Scope) {
	if scope == nil {
		return
	}
	for _, decl := range scope.Functions {
		r.enter(decl)
		r.enter(decl.Function)
		r.function(decl.Function, false)
		r.leave()
		r.leave()
	}
	for _, decl := range scope.Functions {
		initialize(decl.Name)
	}
}

// initialize notes that control has passed the declaration of name.
func initialize(name *Ident) { name.Binding.initialized = true }

func (r *resolver) use(name *Ident) {
	switch name.Name {
	case ThisName, NewTargetName, argumentsName, superName:
		r.bind(name, r.implicit(name))
		return
	}
	if b := r.visible[name.Name]; b != nil {
		r.bind(name, b)
	} else if strings.HasPrefix(name.Name, "#") {
		panic(errorAt(name.Start, "the private name %s is not declared in an enclosing class", quote(name.Name)))
	} else {
		r.script.Free = append(r.script.Free, name)
	}
}

func (r *resolver) bind(name *Ident, b *Binding) {
	name.Binding = b
	if !b.initialized {
		b.Early = true
		name.Early = b.Kind != BindFunction
	}
	b.used = true
	if !b.Persistent {
		name.Capture = r.capture(b, name.Start)
	}
}

func (r *resolver) assign(name *Ident) {
	r.use(name)
	// Assigning to a constant throws, and so writes nothing.
	if b := name.Binding; b != nil && b.Kind != BindConst && b.Kind != BindImplicit {
		b.Reassigned = true
	}
}

// assignVar resolves a name in a `var` declaration, which may not be hoisted
// past a lexical declaration of the same name.
func (r *resolver) assignVar(name *Ident) {
	for b := r.visible[name.Name]; b != name.Binding; b = b.hidden {
		r.spend(1)
		if !b.catchName {
			panic(redeclared(name.Name, name.Start, b.Pos))
		}
	}
	r.assign(name)
}
