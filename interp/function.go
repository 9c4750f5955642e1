package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// naming is the name that an anonymous function takes from where it stands.
type naming struct {
	prefix, text string
	// key, if set, gives a computed key to use in place of text.
	key node
}

func nameOf(target parser.Pattern) naming {
	if id, ok := target.(*parser.Ident); ok && !id.Parenthesized {
		return naming{text: id.Name}
	}
	return naming{}
}

// apply names fn after a computed key.
func (n naming) apply(f *value.Frame, fn *value.Function) {
	r := f.Run
	var name value.String
	if key := n.key.Eval(f); !key.IsSymbol() {
		name = r.ToString(key)
	} else if description := key.Symbol().Description; description.IsString() {
		name = r.Concat(r.Concat(r.Char('['), description.Str()), r.Char(']'))
	}
	r.Put(&fn.Object, value.KeyName, r.Concat(r.NewString(n.prefix), name).Value(), value.Configurable)
}

// named compiles an expression that may be an anonymous function or class.
func (c *compiler) named(e parser.Expr, name naming) operand {
	switch e := e.(type) {
	case *parser.Function:
		return c.function(e, name)
	case *parser.Class:
		return c.class(e, name)
	}
	return c.expr(e)
}

// A method keeps these after its captures, counting from the end.
const (
	homeObject     = 1 + iota // where `super` starts
	fieldsInit                // a constructor's function that defines fields
	privateMethods            // a constructor's object that holds them
)

func extra(fn *value.Function, which int) *value.Value { return &fn.Captured[len(fn.Captured)-which] }

func (c *compiler) function(fn *parser.Function, name naming) operand {
	if fn.Name != "" {
		name = naming{text: fn.Name}
	}
	return operand{node: c.closure(fn, c.compile(fn, name), name, 0)}
}

// method is function for one whose home object is in a slot.
func (c *compiler) method(fn *parser.Function, name naming, home int) operand {
	create := c.closure(fn, c.compile(fn, name), name, homeObject)
	return computed(func(f *value.Frame) value.Value {
		v := create.Eval(f)
		*extra(v.Function(), homeObject) = f.Slots[home]
		return v
	})
}

// closureSite makes a function object.
type closureSite struct {
	code  *value.Code
	shape *value.Shape
	// A capture is a slot of this frame or, complemented, a capture of this function.
	captures []int32
	// extras is the number of places after the captures.
	extras int
	name   *naming // if the name is computed
	// spare is one that a lendingCall has got back.
	spare *value.Function
}

func (c *compiler) closure(fn *parser.Function, code *value.Code, name naming, extras int) *closureSite {
	s := c.arena.closures.New(closureSite{code: code, shape: functionPrototype(fn).InstanceShape(), captures: make([]int32, len(fn.Captures)), extras: extras})
	for i, capture := range fn.Captures {
		s.captures[i] = ^int32(capture.Outer)
		if capture.Outer < 0 {
			s.captures[i] = int32(slotOf(capture.Binding))
		}
	}
	if name.key != nil {
		s.name = new(name)
	}
	c.unpaid += 1 + len(s.captures)
	c.charge(len(s.captures) * (4 + value.SizeOf[parser.Capture]()))
	return s
}

func (s *closureSite) Eval(f *value.Frame) value.Value {
	made := s.spare
	if made == nil {
		made = f.Run.NewClosure(s.code, s.shape, len(s.captures)+s.extras)
	} else {
		s.spare = nil
	}
	for i, from := range s.captures {
		if from >= 0 {
			made.Captured[i] = f.Slots[from]
		} else {
			made.Captured[i] = f.Callee.Captured[^from]
		}
	}
	if s.name != nil {
		s.name.apply(f, made)
	}
	return made.Value()
}

func functionPrototype(fn *parser.Function) *value.Object {
	switch {
	case fn.Async && fn.Generator:
		return value.AsyncGeneratorFunctionPrototype
	case fn.Async:
		return value.AsyncFunctionPrototype
	case fn.Generator:
		return value.GeneratorFunctionPrototype
	}
	return value.FunctionPrototype
}

func (u *unit) newCode(fn *parser.Function, name string) *value.Code {
	u.charge(value.SizeOf[value.Code]() + value.SizeOf[parser.Function]() + value.SizeOf[parser.Scope]())
	code := u.arena.codes.New(value.Code{Name: u.str(name), Source: u.source, Start: int32(fn.Start), End: int32(fn.End)})
	if fn.Rest == nil && fn.Arguments == nil {
		code.Reads = len(fn.Params) + 1
	}
	for code.Length < len(fn.Params) && fn.Params[code.Length].Default == nil {
		code.Length++
	}
	return code
}

// compile makes the code of any function but a class constructor.
func (u *unit) compile(fn *parser.Function, name naming) *value.Code {
	code := u.newCode(fn, name.prefix+name.text)
	code.Ranking = u.ranking(fn)
	constructs := fn.Kind == parser.FunctionPlain && !fn.Generator && !fn.Async
	if fn.Generator {
		code.Prototype = generatorPrototypeMaker(fn.Async)
	} else if constructs {
		code.Prototype = newPrototype
	}
	code.Defer(constructs, func() {
		switch body := u.compileBody(fn, code); {
		case fn.Generator:
			code.Body = u.generatorBody(body, fn.Async)
		case fn.Async:
			code.Body = u.asyncBody(body)
		case constructs:
			code.Body, code.Construct = body, newBaseConstructor(body, false)
		default:
			code.Body = body
		}
	})
	return code
}

func newPrototype(r *value.Run, fn *value.Function) *value.Object {
	proto := r.NewObject()
	r.Put(proto, value.KeyConstructor, fn.Value(), value.Hidden)
	return proto
}

// compileBody returns a node that gives the function's result. That of an async
// function or a generator may also give a suspension or the thrown signal.
func (u *unit) compileBody(fn *parser.Function, code *value.Code) node {
	c := u.newCompiler(fn)
	body := c.block(func() {
		c.prologue()
		c.statements(fn.Body)
		if !c.unreachable {
			c.finish(literal(value.Undefined))
		}
	}).node
	code.Slots, code.Cost, code.Stack = c.slots, c.price(0)+c.slots/8, c.maxNest*stackPerNest
	code.HasVars = c.hasVars
	throws := c.throws
	c.release()
	if !throws || fn.Async || fn.Generator {
		return body
	}
	return &rethrowing{body}
}

// rethrowing turns the thrown signal into a panic, for the caller.
type rethrowing struct{ body node }

func (n *rethrowing) Eval(f *value.Frame) value.Value {
	v := n.body.Eval(f)
	if v.Is(thrown()) {
		f.Run.Rethrow()
	}
	return v
}

// namedSlots returns the number of slots before the temporaries.
func namedSlots(fn *parser.Function) int {
	if fn.This != nil && fn.This.Slot == fn.Slots-1 && slotOf(fn.This) == value.ThisSlot {
		return value.FirstArgSlot + fn.Slots - 1
	}
	return value.FirstArgSlot + fn.Slots
}

// prologue emits all that happens before a function's first statement.
func (c *compiler) prologue() {
	fn := c.fn
	// Surplus arguments lie in the slots of locals, so they are gathered first.
	rest := c.gatherArguments()
	if fn.Kind == parser.FunctionDerivedConstructor {
		c.create(fn.This, literal(value.Hole()))
	} else if fn.This != nil && fn.This.Boxed() {
		c.create(fn.This, inSlot(value.ThisSlot))
	}
	if fn.NewTarget != nil {
		c.create(fn.NewTarget, computed(newTarget))
	}
	if fn.Callee != nil {
		c.create(fn.Callee, computed(func(f *value.Frame) value.Value { return f.Callee.Value() }))
	}

	c.declareAll(fn.Scope)
	if !fn.SimpleParams {
		for i, param := range fn.Params {
			c.bindElement(param, inSlot(value.FirstArgSlot+i), true)
		}
	}
	if fn.Rest != nil {
		c.bind(fn.Rest, taken(rest), true)
	}
	c.hoistFunctions(fn.Scope)
	c.enterScope(fn.BodyScope)
	if fn.Generator {
		c.park(signalYield, literal(value.Undefined), position(fn))
	}
}

func newTarget(f *value.Frame) value.Value {
	if f.NewTarget == nil {
		return value.Undefined
	}
	return f.NewTarget.Value()
}

// baseConstructor is `new` for a function or a class that extends nothing.
type baseConstructor struct {
	body      node
	isClass   bool
	capacity  int
	prototype value.Cache
}

func newBaseConstructor(body node, isClass bool) *baseConstructor {
	return &baseConstructor{body: body, isClass: isClass, prototype: value.Cache{Key: value.KeyPrototype}}
}

// prototypeOf returns the `prototype` of a function, or nil if that is no object.
func prototypeOf(r *value.Run, fn value.Value, cache *value.Cache) *value.Object {
	if cache.Has(fn) {
		return cache.Own(fn).Object()
	}
	return cache.Get(r, fn).Object()
}

func (n *baseConstructor) Eval(f *value.Frame) value.Value {
	r := f.Run
	proto := prototypeOf(r, f.NewTarget.Value(), &n.prototype)
	if proto == nil {
		proto = value.ObjectPrototype
	}
	o := r.NewInstance(proto, n.capacity)
	f.Slots[value.ThisSlot] = o.Value()
	if n.isClass {
		initializeInstance(r, o, f.Callee)
	}
	if v := n.body.Eval(f); v.IsObject() {
		return v
	}
	n.capacity = min(o.Shape().Len(), maxLayout) // the next one is likely the same size
	return o.Value()
}
