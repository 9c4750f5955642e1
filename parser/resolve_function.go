package parser

import "slices"

const (
	argumentsName = "arguments"
	superName     = "super"

	// maxCaptures bounds the Captures of all functions together. Each function
	// between a use and its declaration lists the name, so without a bound they
	// could grow as names times nesting.
	maxCaptures = 1 << 20
)

// frame is a function being resolved.
type frame struct {
	fn       *Function
	nextSlot int
	// home is the level of the nearest frame, this one included, that is no arrow.
	home         int
	inParameters bool
}

func (r *resolver) frame() *frame { return &r.frames[len(r.frames)-1] }

func (f *frame) takeSlot() int {
	f.nextSlot++
	f.fn.Slots = max(f.fn.Slots, f.nextSlot)
	return f.nextSlot - 1
}

// function resolves fn. Only an expression has a name of its own.
func (r *resolver) function(fn *Function, expression bool) {
	level := len(r.frames)
	home := level
	if fn.Kind == FunctionArrow {
		home = r.frame().home
	}
	r.frames = append(r.frames, frame{fn: fn, home: home})
	if fn.Kind == FunctionDerivedConstructor {
		fn.This = r.newBinding(level, ThisName, BindImplicit, fn.Start)
		fn.This.Reassigned, fn.This.Early = true, true
	}
	var ownName *Binding
	if expression && fn.Name != "" {
		ownName = r.implicitBinding(level, &ownName, fn.Name)
		r.reveal(ownName)
	}
	r.parametersAndBody(fn)
	if ownName != nil {
		r.conceal(ownName)
		if ownName.used {
			fn.Callee = ownName
		}
	}
	r.closeFunction(fn)
}

func (r *resolver) parametersAndBody(fn *Function) {
	fn.SimpleParams = allSimple(fn.Params)
	if !fn.SimpleParams {
		fn.Slots, r.frame().nextSlot = len(fn.Params), len(fn.Params)
	}
	params := r.openScope()
	params.persistent = r.session && fn.Kind == FunctionScript
	eachParameterTarget(fn, func(name Pattern) { r.declare(&params, name.(*Ident), BindParam) })
	separateBody := hasExpressions(fn.Params, fn.Rest)
	if !separateBody {
		r.declareBody(&params, fn)
	}
	fn.Scope = r.sealAlways(&params)

	r.frame().inParameters = true
	r.elements(fn.Params, fn.Rest, initialize)
	r.frame().inParameters = false

	body := r.openScope()
	if separateBody {
		r.declareBody(&body, fn)
		fn.BodyScope = r.sealAlways(&body)
		r.checkDistinct(fn.BodyScope, fn.Scope)
		for _, b := range fn.BodyScope.Bindings {
			if b.Kind == BindVar && b.hidden != nil && b.hidden.scope == params.id {
				b.Shadows = b.hidden
			}
		}
	}
	r.hoist(fn.Scope)
	r.hoist(fn.BodyScope)
	r.visit.stmts(fn.Body...)
	r.closeScope(body)
	r.closeScope(params)
}

func (r *resolver) declareBody(scope *openScope, fn *Function) {
	for _, name := range fn.vars {
		b := r.declareMerging(scope, name, BindVar)
		b.Reassigned, b.initialized = true, true
	}
	r.declareFunctions(scope, fn.Body, true)
	r.declareNames(scope, fn.Body)
}

// hasExpressions reports whether a list of targets has a default or a computed key.
func hasExpressions(elements []Element, rest Pattern) bool {
	return patternHasExpressions(rest) || slices.ContainsFunc(elements, elementHasExpressions)
}

func elementHasExpressions(e Element) bool {
	return e.Default != nil || patternHasExpressions(e.Target)
}

func patternHasExpressions(pattern Pattern) bool {
	switch n := pattern.(type) {
	case *ArrayPattern:
		return hasExpressions(n.Elements, n.Rest)
	case *ObjectPattern:
		return slices.ContainsFunc(n.Properties, func(p PatternProperty) bool { return p.Computed || elementHasExpressions(p.Element) })
	}
	return false
}

func (r *resolver) closeFunction(fn *Function) {
	// These live as long as the call, so they lie above the slots of every block.
	for _, b := range [...]*Binding{fn.This, fn.NewTarget, fn.Callee, fn.Arguments} {
		if b != nil {
			b.Slot = fn.Slots
			fn.Slots++
		}
	}
	for _, capture := range fn.Captures {
		capture.Binding.holder--
		capture.Binding.index = int32(capture.Outer)
	}
	slices.Sort(fn.Suspensions)
	r.frames = r.frames[:len(r.frames)-1]
}

// capture returns the index of b among the current function's Captures, or -1
// if that function owns it. It adds b to each function that does not hold it yet.
func (r *resolver) capture(b *Binding, use Pos) int {
	for int(b.holder) < len(r.frames)-1 {
		r.captures++
		if r.captures > maxCaptures {
			panic(limitError(use, "too many variables are shared by deeply nested functions").suggest("Keep the values in one object or array."))
		}
		b.holder++
		fn := r.frames[b.holder].fn
		fn.Captures = append(fn.Captures, Capture{Binding: b, Outer: int(b.index)})
		b.Captured, b.index = true, int32(len(fn.Captures)-1)
	}
	return int(b.index)
}

// implicit returns the binding of `this`, `new.target`, `arguments` or `super`.
func (r *resolver) implicit(name *Ident) *Binding {
	level := r.frame().home
	fn := r.frames[level].fn
	switch name.Name {
	case ThisName:
		return r.implicitBinding(level, &fn.This, name.Name)
	case NewTargetName:
		return r.implicitBinding(level, &fn.NewTarget, name.Name)
	case superName:
		return r.implicitBinding(level, &fn.Callee, name.Name)
	}
	if fn.initializer {
		panic(errorAt(name.Start, "'arguments' is not allowed in a field initializer or a static block"))
	}
	return r.implicitBinding(level, &fn.Arguments, name.Name)
}

// implicitBinding returns *field, making it on first use.
func (r *resolver) implicitBinding(level int, field **Binding, name string) *Binding {
	if *field == nil {
		*field = r.newBinding(level, name, BindImplicit, r.frames[level].fn.Start)
		(*field).initialized = true
	}
	return *field
}

func (r *resolver) super(n *Super) {
	switch kind := r.frames[r.frame().home].fn.Kind; {
	case n.NewTarget != nil && kind != FunctionDerivedConstructor:
		panic(errorAt(n.Start, "super() is allowed only in the constructor of a class that extends another"))
	case kind == FunctionPlain || kind == FunctionScript:
		panic(errorAt(n.Start, "'super' is allowed only in a method"))
	}
	r.visit.children(n)
}
