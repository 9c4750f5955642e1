package builtins

import "github.com/codemode/codemode/interp/value"

var (
	promiseConstructor value.Value

	keyResolve     = value.StaticKey("resolve")
	resolversShape = value.SharedShape(value.ObjectPrototype, value.StaticKey("promise"), keyResolve, value.StaticKey("reject"))
)

func init() {
	promiseConstructor = defineClass(class{name: "Promise", length: 1, cost: fixed(4),
		construct: promiseConstruct, prototype: value.PromisePrototype},
		method("all", 1, scales(4), promiseCombiner(combineAll)),
		method("allSettled", 1, scales(4), promiseCombiner(combineAllSettled)),
		method("any", 1, scales(4), promiseCombiner(combineAny)),
		method("race", 1, scales(4), promiseCombiner(combineRace)),
		method("reject", 1, fixed(2), promiseReject),
		method("resolve", 1, fixed(2), promiseResolve),
		method("try", 1, scales(4), promiseTry),
		method("withResolvers", 0, fixed(2), promiseWithResolvers),
	).Value()
	define("Promise.prototype", value.PromisePrototype,
		method("catch", 1, fixed(2), promiseCatch),
		method("finally", 1, fixed(4), promiseFinally),
		method("then", 2, fixed(2), promiseThen),
		toStringTag("Promise"),
	)
	defineGlobals(method("queueMicrotask", 1, fixed(2), queueMicrotask))
}

func promiseConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	executor := args.At(0)
	if !executor.IsCallable() {
		r.ThrowTypeError("Promise resolver %s is not a function", r.Describe(executor))
	}
	proto, p := r.ProtoFor(newTarget, value.PromisePrototype), r.NewPromise()
	r.SetProto(&p.Object, proto)
	r.Hold(p.Value())
	resolve, reject := r.ResolvingFunctions(p)
	if exception, threw := r.Try(func() { r.Call(executor, value.Undefined, resolve, reject) }); threw {
		r.Call(reject, value.Undefined, exception)
	}
	return &p.Object
}

func promiseResolve(r *value.Run, this value.Value, args value.Args) value.Value {
	v := args.At(0)
	if this == promiseConstructor {
		return r.PromiseResolve(v).Value()
	}
	objectReceiver(r, this, "Promise")
	if v.Promise() != nil && r.GetV(v, value.KeyConstructor) == this {
		return v
	}
	c := newCapability(r, this)
	c.settle(r, v, false)
	return c.promise.Value()
}

func promiseReject(r *value.Run, this value.Value, args value.Args) value.Value {
	c := newCapability(r, this)
	c.settle(r, args.At(0), true)
	return c.promise.Value()
}

func promiseTry(r *value.Run, this value.Value, args value.Args) value.Value {
	c := newCapability(r, this)
	outcome, threw := tryCall(r, args.At(0), args.From(1)...)
	c.settle(r, outcome, threw)
	return c.promise.Value()
}

// tryCall returns what fn returns or throws.
func tryCall(r *value.Run, fn value.Value, args ...value.Value) (outcome value.Value, threw bool) {
	if exception, threw := r.Try(func() { outcome = r.Call(fn, value.Undefined, args...) }); threw {
		return exception, true
	}
	return outcome, false
}

func promiseWithResolvers(r *value.Run, this value.Value, _ value.Args) value.Value {
	c := newCapability(r, this)
	resolvers := c.functions(r)
	o := r.NewShaped(resolversShape, 0)
	copy(o.Slots(), []value.Value{c.promise.Value(), resolvers.fulfilled, resolvers.rejected})
	return o.Value()
}

// microtask is a job whose value is the function to call.
type microtask struct{}

func queueMicrotask(r *value.Run, _ value.Value, args value.Args) value.Value {
	r.Enqueue(microtask{}, r.Callable(args.At(0)).Value(), false)
	return value.Undefined
}

func (microtask) React(r *value.Run, callback value.Value, _ bool) {
	runDetached(r, func() { r.Call(callback, value.Undefined) })
}
func (microtask) Waiter() (bool, *value.Promise) { return true, nil }
func (microtask) Trace(*value.Walker)            {}

// runDetached runs part of a job that has no caller to throw to. What it throws
// becomes an unhandled rejection.
func runDetached(r *value.Run, job func()) {
	if exception, threw := r.Try(job); threw {
		r.Reject(r.NewPromise(), exception)
	}
}
