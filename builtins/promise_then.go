package builtins

import "github.com/codemode/codemode/interp/value"

// thenReaction is one call of `then`.
type thenReaction struct {
	handlers handlers
	derived  capability
}

func promiseThen(r *value.Run, this value.Value, args value.Args) value.Value {
	p := this.Promise()
	if p == nil {
		throwReceiver(r, this, "Promise")
	}
	derived := newCapability(r, derivedConstructor(r, &p.Object))
	r.Alloc(value.SizeOf[thenReaction]())
	r.Subscribe(p, &thenReaction{handlers{args.At(0), args.At(1)}, derived})
	return derived.promise.Value()
}

func (t *thenReaction) React(r *value.Run, v value.Value, rejected bool) {
	if handler := t.handlers.of(rejected); handler.IsCallable() {
		v, rejected = tryCall(r, handler, v)
	}
	if t.derived.resolvers == nil {
		t.derived.settle(r, v, rejected)
	} else {
		runDetached(r, func() { t.derived.settle(r, v, rejected) })
	}
}

// Waiter sees through the handlers that the library makes, as they only pass
// an outcome on to another promise.
func (t *thenReaction) Waiter() (script bool, next *value.Promise) {
	derived := t.derived.native()
	for _, handler := range [...]value.Value{t.handlers.fulfilled, t.handlers.rejected} {
		var target *value.Promise
		switch fn := handler.Function(); {
		case fn == nil || fn.Code == restoreOutcomeCode:
		case fn.Code == combinedFunctionCode:
			target = combinatorOf(fn).result.native()
		case value.IsResolver(handler):
			target = value.PromiseOfResolver(handler)
		default:
			return true, nil
		}
		if target != nil && next != nil && target != next {
			return true, nil // only one can be followed, so assume the most
		}
		if target != nil {
			next = target
		}
	}
	if next == nil {
		return false, derived
	}
	return derived != nil && derived.Handled, next
}

func (t *thenReaction) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[capability]())
	t.handlers.Trace(w)
	t.derived.trace(w)
}

func promiseCatch(r *value.Run, this value.Value, args value.Args) value.Value {
	return r.CallMethod(this, value.KeyThen, value.Undefined, args.At(0))
}

var (
	// It captures the callback, the constructor and whether it handles rejection.
	finallyHandlerCode = &value.Code{Native: runFinally, Length: 1, Cost: 4}
	// It captures a promise's value and whether that was a rejection.
	restoreOutcomeCode = &value.Code{Native: restoreOutcome, Cost: 1}
)

func promiseFinally(r *value.Run, this value.Value, args value.Args) value.Value {
	constructor, callback := derivedConstructor(r, objectReceiver(r, this, "Promise")), args.At(0)
	if !callback.IsCallable() {
		return r.CallMethod(this, value.KeyThen, callback, callback)
	}
	return r.CallMethod(this, value.KeyThen,
		r.NewNative(finallyHandlerCode, callback, constructor, value.False).Value(),
		r.NewNative(finallyHandlerCode, callback, constructor, value.True).Value())
}

func runFinally(r *value.Run, _ value.Value, args value.Args) value.Value {
	captured := r.Callee().Captured
	callback, constructor, rejected := captured[0], captured[1], captured[2]
	result := r.Call(callback, value.Undefined)
	r.Hold(result)
	finished := promiseResolve(r, constructor, value.Args{result})
	return r.CallMethod(finished, value.KeyThen, r.NewNative(restoreOutcomeCode, args.At(0), rejected).Value())
}

func restoreOutcome(r *value.Run, _ value.Value, _ value.Args) value.Value {
	captured := r.Callee().Captured
	if captured[1].Truthy() {
		r.Throw(captured[0])
	}
	return captured[0]
}
