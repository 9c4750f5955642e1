package builtins

import "github.com/codemode/codemode/interp/value"

// handlers are a function, or undefined, for each outcome of a promise.
type handlers struct{ fulfilled, rejected value.Value }

func (h *handlers) of(rejected bool) value.Value {
	if rejected {
		return h.rejected
	}
	return h.fulfilled
}

func (h *handlers) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[handlers]())
	w.Value(h.fulfilled)
	w.Value(h.rejected)
}

// capability is a promise and the means to settle it. A plain promise is
// settled directly, and gets resolvers only if a script is to see them.
type capability struct {
	promise   *value.Object
	resolvers *handlers
}

// newCapability is JavaScript's NewPromiseCapability. It leaves the result held.
func newCapability(r *value.Run, constructor value.Value) capability {
	var c capability
	if constructor == promiseConstructor {
		c.promise = &r.NewPromise().Object
	} else {
		executor := r.NewNative(capabilityExecutorCode, value.Undefined, value.Undefined)
		r.Hold(executor.Value())
		c.promise = r.Construct(constructor, nil, executor.Value())
		r.Alloc(value.SizeOf[handlers]())
		c.resolvers = &handlers{executor.Captured[0], executor.Captured[1]}
		if !c.resolvers.fulfilled.IsCallable() || !c.resolvers.rejected.IsCallable() {
			r.ThrowTypeError("Promise resolve or reject function is not callable")
		}
	}
	r.Hold(c.promise.Value())
	return c
}

var capabilityExecutorCode = &value.Code{Native: captureResolvers, Length: 2, Cost: 1}

func captureResolvers(r *value.Run, _ value.Value, args value.Args) value.Value {
	captured := r.Callee().Captured
	if !captured[0].IsUndefined() || !captured[1].IsUndefined() {
		r.ThrowTypeError("Promise executor has already been invoked with non-undefined arguments")
	}
	captured[0], captured[1] = args.At(0), args.At(1)
	return value.Undefined
}

// functions returns the resolve and reject functions of an unused capability.
func (c *capability) functions(r *value.Run) *handlers {
	if c.resolvers == nil {
		r.Alloc(value.SizeOf[handlers]())
		resolve, reject := r.ResolvingFunctions(c.native())
		c.resolvers = &handlers{resolve, reject}
	}
	return c.resolvers
}

// native returns the promise, or nil if a foreign constructor made something else.
func (c *capability) native() *value.Promise { return c.promise.Value().Promise() }

func (c *capability) settle(r *value.Run, v value.Value, rejected bool) value.Value {
	switch {
	case c.resolvers != nil:
		return r.Call(c.resolvers.of(rejected), value.Undefined, v)
	case rejected:
		r.Reject(c.native(), v)
	default:
		r.Resolve(c.native(), v)
	}
	return value.Undefined
}

func (c *capability) trace(w *value.Walker) {
	w.Object(c.promise)
	if c.resolvers != nil {
		w.Visit(c.resolvers)
	}
}

// derivedConstructor returns the constructor of the promises that derive from
// p. The subset has no Symbol.species, so this is what its default would give.
func derivedConstructor(r *value.Run, p *value.Object) value.Value {
	if native := p.Value().Promise(); native != nil && native.Pristine() {
		return promiseConstructor
	}
	constructor := r.Get(p, value.KeyConstructor)
	if o := constructor.Object(); o != nil && r.Inherits(o, promiseConstructor.Object()) {
		return constructor
	}
	if !constructor.IsObject() && !constructor.IsUndefined() {
		r.ThrowTypeError("The .constructor property is not an object")
	}
	return promiseConstructor
}
