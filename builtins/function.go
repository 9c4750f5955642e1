package builtins

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

func init() {
	value.FunctionPrototype.Install(value.KeyLength, value.Int(0))
	value.FunctionPrototype.Install(value.KeyName, value.String{}.Value())
	function := defineClass(functionClass("Function", value.FunctionPrototype, nil))
	define("Function.prototype", value.FunctionPrototype,
		method("apply", 2, scales(2), functionApply),
		method("bind", 1, scales(12), functionBind),
		method("call", 1, scales(2), functionCall),
		method("toString", 0, scales(4), functionToString),
		method("@@hasInstance", 1, scales(2), functionHasInstance),
	)
	realm.Call, realm.HasInstance = member(value.FunctionPrototype, "call"), member(value.FunctionPrototype, "@@hasInstance")
	thrower := value.NewSharedFunction(&value.Code{Native: throwRestricted, Cost: 1}, value.FunctionPrototype).Value()
	value.FunctionPrototype.InstallAccessor(value.StaticKey("arguments"), thrower, thrower)
	value.FunctionPrototype.InstallAccessor(value.StaticKey("caller"), thrower, thrower)
	realm.Poisoned = member(value.FunctionPrototype, "caller")

	defineKind := func(name string, prototype *value.Object) {
		newClass(functionClass(name, prototype, function))
		define(name+".prototype", prototype, toStringTag(name))
	}
	defineKind("AsyncFunction", value.AsyncFunctionPrototype)
	defineKind("AsyncGeneratorFunction", value.AsyncGeneratorFunctionPrototype)
	defineKind("GeneratorFunction", value.GeneratorFunctionPrototype)
}

// functionClass describes a constructor that JavaScript has for making functions from text.
func functionClass(name string, prototype, parent *value.Object) class {
	construct := func(r *value.Run, _ *value.Object, _ value.Args) *value.Object {
		e := r.Errorf(evalErrorPrototype, "%s() makes code from strings, which is not supported", name)
		e.Kind = "UnsupportedSyntax"
		r.Throw(e.Hint("Write the function in the script itself, as in `(a, b) => a + b`.").Value())
		return nil
	}
	call := func(r *value.Run, _ value.Value, args value.Args) value.Value { return construct(r, nil, args).Value() }
	return class{name: name, length: 1, cost: fixed(1), call: call, construct: construct, prototype: prototype, parent: parent}
}

func throwRestricted(r *value.Run, _ value.Value, _ value.Args) value.Value {
	r.ThrowTypeError("'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments objects for calls to them")
	return value.Undefined
}

func functionCall(r *value.Run, this value.Value, args value.Args) value.Value {
	return r.Call(this, args.At(0), args.From(1)...)
}

func functionApply(r *value.Run, this value.Value, args value.Args) value.Value {
	r.Callable(this)
	return r.Call(this, args.At(0), argumentList(r, args.At(1))...)
}

// argumentList returns the items of an array-like object, or none for null or undefined.
func argumentList(r *value.Run, v value.Value) []value.Value {
	if v.IsNullish() {
		return nil
	}
	if a := v.Array(); a != nil && a.Dense() {
		r.Step(len(a.Elements) / 8)
		if !slices.ContainsFunc(a.Elements, value.Value.IsHole) {
			return a.Elements
		}
	}
	if args, ok := v.Arguments(); ok {
		return args
	}
	o := v.Object()
	if o == nil {
		r.ThrowTypeError("CreateListFromArrayLike called on non-object")
	}
	length := r.LengthOf(o)
	if length > value.MaxArguments {
		r.ThrowRangeError("Too many arguments in function call")
	}
	list := r.NewArray(int(length))
	r.Hold(list.Value())
	for i := range length {
		r.Append(list, r.GetIndex(o, i))
	}
	return list.Elements
}

// A bound function captures its target, its `this` and then its arguments.
var (
	boundCode            = &value.Code{Native: boundCall, Bound: true, Cost: 4}
	boundConstructorCode = &value.Code{Native: boundCall, NativeConstruct: boundConstruct, Bound: true, Cost: 4}
	boundPrefix          = value.Static("bound ")
)

func functionBind(r *value.Run, this value.Value, args value.Args) value.Value {
	target, leading, code := &r.Callable(this).Object, args.From(1), boundCode
	if this.IsConstructor() {
		code = boundConstructorCode
	}
	bound := r.NewClosure(code, r.InstanceShape(target.Proto()), 2+len(leading))
	bound.Captured[0], bound.Captured[1] = this, args.At(0)
	copy(bound.Captured[2:], leading)
	r.Hold(bound.Value())

	length := 0.0
	if p, ok := r.GetOwn(target, value.KeyLength); ok {
		if v := r.Read(p, this); v.IsNumber() {
			length = max(0, r.ToInteger(v)-float64(len(leading)))
		}
	}
	name := boundPrefix
	if v := r.Get(target, value.KeyName); v.IsString() {
		name = r.Concat(name, v.Str())
	}
	r.NameFunction(bound, value.Number(length), name)
	return bound.Value()
}

func boundCall(r *value.Run, _ value.Value, args value.Args) value.Value {
	captured := r.Callee().Captured
	var buffer [8]value.Value
	return r.Call(captured[0], captured[1], boundArguments(r, buffer[:0], captured[2:], args)...)
}

func boundConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	bound := r.Callee()
	if newTarget == &bound.Object {
		newTarget = nil
	}
	return r.Construct(bound.Captured[0], newTarget, boundArguments(r, nil, bound.Captured[2:], args)...)
}

// boundArguments joins the two lists, in buffer if that has room.
func boundArguments(r *value.Run, buffer, leading, args []value.Value) []value.Value {
	if len(leading) == 0 {
		return args
	}
	if n := len(leading) + len(args); n > cap(buffer) {
		all := r.NewArray(n)
		r.Hold(all.Value())
		buffer = all.Elements
	}
	return append(append(buffer, leading...), args...)
}

func functionToString(r *value.Run, this value.Value, _ value.Args) value.Value {
	fn := this.Function()
	if fn == nil {
		throwReceiver(r, this, "Function")
	}
	if code := fn.Code; code.Source != nil {
		return r.NewString(code.Source.Text[code.Start:code.End]).Value()
	}
	text := r.NewBuilder()
	text.ASCII("function ")
	text.Append(fn.Code.Name)
	text.ASCII("() { [native code] }")
	return text.String().Value()
}

func functionHasInstance(r *value.Run, this value.Value, args value.Args) value.Value {
	return value.Bool(r.HasInstance(this, args.At(0)))
}
