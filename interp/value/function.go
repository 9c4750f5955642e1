package value

import "math"

// Args are the arguments of a built-in. They are valid until it returns.
type Args []Value

// At returns argument i, or undefined.
func (a Args) At(i int) Value {
	if i < len(a) {
		return a[i]
	}
	return Undefined
}

// From returns the arguments from i on.
func (a Args) From(i int) Args { return a[min(i, len(a)):] }

// Native is a function written in Go.
type Native func(r *Run, this Value, args Args) Value

// Shortcut does the commonest case of a built-in that takes up to two arguments, and
// needs no frame. So it runs no script code and holds nothing. In any other case it
// changes nothing and reports false.
type Shortcut func(r *Run, this, a, b Value) (Value, bool)

// NativeConstructor is what `new` does for a function written in Go.
type NativeConstructor func(r *Run, newTarget *Object, args Args) *Object

// Source is a script as its functions keep it.
type Source struct {
	// File is the name of a saved script, and is empty for any other.
	File string
	Text string
	// Size is the memory of the text and the trees made from it.
	Size int
	// Constants are the values that its compiled nodes refer to.
	Constants []Value
	mark      Mark
}

// Node is a compiled part of a script function.
type Node interface {
	// Eval runs it in the call f.
	Eval(f *Frame) Value
}

// Code is what the closures of one function have in common. A built-in sets
// Native; a script function sets Body.
type Code struct {
	Body   Node
	Native Native
	// Shortcut, if set, is tried first for a call of a built-in with Length arguments, or with one of two.
	Shortcut Shortcut
	// Slots is the size of a script function's frame.
	Slots int
	// Reads is one more than the number of arguments that it can see, or zero if it may see all.
	Reads int
	// Cost is the steps that every call pays.
	Cost int
	// Stack estimates the bytes of Go stack that a call needs beyond nestStack.
	Stack int

	// HasVars says that its variables must begin as undefined, even where surplus arguments lie.
	HasVars bool
	// Borrows has the slots whose objects a built-in neither changes, keeps nor hands on, but for a RegExp's lastIndex.
	Borrows SlotSet
	// compile is set until a script function is first called.
	compile func()

	// One of these is set if the function is a constructor.
	Construct       Node
	NativeConstruct NativeConstructor
	// Step is set on the `next` method of a built-in iterator. It does the same
	// without making a result object.
	Step func(r *Run, this Value) (Value, bool)
	// Ranking is set on a script function of that form.
	Ranking *Ranking

	Name   String
	Length int
	// Prototype makes the `prototype` property, if the function gets one on first use.
	Prototype func(r *Run, fn *Function) *Object
	// Bound is set on what Function.prototype.bind makes. Captured[0] is its target.
	Bound bool

	// Source and the span [Start, End) in it are set for a script function.
	Source     *Source
	Start, End int32
}

// SlotSet is a set of the first slots of a frame.
type SlotSet uint8

// The receiver and the first two arguments.
const (
	Receiver SlotSet = 1 << (ThisSlot + iota)
	FirstArgument
	SecondArgument
)

// Has reports whether slot is in the set.
func (s SlotSet) Has(slot int) bool { return s>>uint(slot)&1 != 0 }

// Defer has compile called before the first call. It must set Body, Slots, Cost and
// Stack, and Construct if the function constructs.
func (c *Code) Defer(constructs bool, compile func()) {
	c.compile, c.Slots = compile, math.MaxInt32 // no frame is ready for so many
	if constructs {
		c.Construct = nativeConstruction{} // for IsConstructor
	}
}

// Ignores reports whether the arguments from the nth on, counting from zero, need not be passed.
func (c *Code) Ignores(n int) bool { return uint(c.Reads-1) <= uint(n) }

// Wants returns how many of n arguments need be passed.
func (c *Code) Wants(n int) int { return int(min(uint(c.Reads-1), uint(n))) }

// Function is a callable object.
type Function struct {
	Object
	Code *Code
	// Captured holds what the closure keeps from where it was made.
	Captured []Value
}

const functionSize = 64

// NewClosure returns a function of the given empty shape with room for captured values.
func (r *Run) NewClosure(code *Code, shape *Shape, captured int) *Function {
	r.Alloc(functionSize + captured*ValueSize)
	fn, values := AllocInline[Function](captured)
	fn.shape, fn.class, fn.flags = shape, ClassFunction, flagLazy
	fn.Code, fn.Captured = code, values[:captured]
	return fn
}

// Recycle makes a closure that nothing refers to as good as new.
func (fn *Function) Recycle() {
	fn.mark = 0
	for i := len(fn.Captured) - 1; i >= 0; i-- { // for so few, clear is slower
		fn.Captured[i] = Value{}
	}
}

// NewNative returns a function whose Code.Native finds captured through Run.Callee.
func (r *Run) NewNative(code *Code, captured ...Value) *Function {
	fn := r.NewClosure(code, FunctionShape, len(captured))
	copy(fn.Captured, captured)
	return fn
}

// materialize gives a function the properties that most closures never need.
func (r *Run) materialize(o *Object) {
	if o.flags&flagLazy != 0 && o.class == ClassFunction {
		r.materializeFunction(o.Value().Function())
	}
}

// isLazyKey reports whether key is one that materialize adds.
func isLazyKey(key Key) bool { return key.is(KeyPrototype) || key.is(KeyLength) || key.is(KeyName) }

var namedFunctionShape = SharedShape(FunctionPrototype, KeyLength, KeyName).WithAttrs(0, Configurable).WithAttrs(1, Configurable)

// NameFunction gives a new closure its length and name.
func (r *Run) NameFunction(fn *Function, length Value, name String) {
	fn.flags &^= flagLazy
	if fn.shape == FunctionShape {
		r.initObject(&fn.Object, ClassFunction, namedFunctionShape)
		*fn.slot(0), *fn.slot(1) = length, name.Value()
		return
	}
	r.Put(&fn.Object, KeyLength, length, Configurable)
	r.Put(&fn.Object, KeyName, name.Value(), Configurable)
}

func (r *Run) materializeFunction(fn *Function) {
	r.NameFunction(fn, Int(fn.Code.Length), fn.Code.Name)
	if fn.Code.Prototype != nil {
		r.Put(&fn.Object, KeyPrototype, fn.Code.Prototype(r, fn).Value(), Writable)
	}
}

// IsConstructor reports whether `new v` is allowed.
func (v Value) IsConstructor() bool {
	fn := v.Function()
	return fn != nil && (fn.Code.Construct != nil || fn.Code.NativeConstruct != nil)
}

// Callable returns the function that v is, or throws.
func (r *Run) Callable(v Value) *Function {
	return inlineFunction(func() *Function {
		if !v.IsCallable() {
			r.throwNot(v, "a function")
		}
		return v.Function()
	})
}

// ProtoFor returns the prototype of what `new newTarget` makes.
func (r *Run) ProtoFor(newTarget, fallback *Object) *Object {
	if newTarget != nil && (!newTarget.Shared() || newTarget != &r.Callee().Object) {
		if proto := r.Get(newTarget, KeyPrototype).Object(); proto != nil {
			return proto
		}
	}
	return fallback
}
