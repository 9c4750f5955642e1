package builtins

import (
	"math"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

var (
	abortControllerPrototype, abortSignalPrototype *value.Object
	// These are the functions that a signal's timer and its onabort listener run.
	signalTimeoutCode, signalHandlerCode *value.Code
)

func defineAbort(eventTargetClass *value.Object) {
	abortControllerPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	abortSignalPrototype = value.NewSharedPrototype(eventTargetPrototype)
	signalTimeoutCode = &value.Code{Native: expireSignal, Cost: 2}
	signalHandlerCode = &value.Code{Native: callAbortHandler, Cost: 2}

	eventLibrary.defineClass(class{name: "AbortController", cost: fixed(3), construct: abortControllerConstruct, prototype: abortControllerPrototype})
	define("AbortController.prototype", abortControllerPrototype,
		field("AbortController", "signal", func(_ *value.Run, c *abortController) value.Value { return c.signal }),
		method("abort", 0, scales(5), abortControllerAbort),
		toStringTag("AbortController"),
	)
	eventLibrary.defineClass(class{name: "AbortSignal", cost: fixed(1), construct: illegalConstructor, prototype: abortSignalPrototype, parent: eventTargetClass},
		method("abort", 0, fixed(3), abortSignalAbort),
		method("any", 1, scales(3), abortSignalAny),
		method("timeout", 1, fixed(5), abortSignalTimeout),
	)
	define("AbortSignal.prototype", abortSignalPrototype,
		field("AbortSignal", "aborted", func(_ *value.Run, s *abortSignal) value.Value { return value.Bool(s.aborted()) }),
		field("AbortSignal", "reason", func(_ *value.Run, s *abortSignal) value.Value { return s.reason }),
		accessor("onabort", fixed(2), abortSignalHandler, abortSignalSetHandler),
		method("throwIfAborted", 0, fixed(1), abortSignalThrowIfAborted),
		toStringTag("AbortSignal"),
	)
}

type abortController struct{ signal value.Value }

func (c *abortController) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[abortController]())
	w.Value(c.signal)
}

// Inspect shows the signal.
func (c *abortController) Inspect(*value.Run) inspect.View {
	return inspect.View{Fields: []inspect.Field{{Name: "signal", Value: c.signal}}}
}

type abortSignal struct {
	eventTarget
	// reason is undefined until the signal is aborted, and never after.
	reason value.Value
	// handler is onabort. It is undefined until it is first set.
	handler value.Value
	// followers are the signals from AbortSignal.any that this one aborts.
	followers []value.Value
}

func (s *abortSignal) aborted() bool { return !s.reason.IsUndefined() }

func (s *abortSignal) Trace(w *value.Walker) {
	s.eventTarget.Trace(w)
	w.Bytes(value.SizeOf[abortSignal]() + cap(s.followers)*value.ValueSize)
	w.Value(s.reason)
	w.Value(s.handler)
	w.Values(s.followers)
}

// Inspect shows whether it is aborted.
func (s *abortSignal) Inspect(*value.Run) inspect.View {
	return inspect.View{Fields: []inspect.Field{{Name: "aborted", Value: value.Bool(s.aborted())}}}
}

// newAbortSignal returns a signal that is held.
func newAbortSignal(r *value.Run) (value.Value, *abortSignal) {
	o, s := value.NewOpaque(r, abortSignalPrototype.InstanceShape(), abortSignal{})
	r.Hold(o.Value())
	return o.Value(), s
}

func signalArgument(r *value.Run, v value.Value) *abortSignal {
	s, ok := value.DataOf[*abortSignal](v)
	if !ok {
		throwArgumentType(r, "signal", "an instance of AbortSignal", v)
	}
	return s
}

func abortReason(r *value.Run, given value.Value) value.Value {
	if given.IsUndefined() {
		return newDOMException(r, "AbortError", "This operation was aborted").Value()
	}
	return given
}

// abort marks the signal and all that follow it, and only then tells their listeners.
func abort(r *value.Run, signal, reason value.Value) {
	reached, aborted := r.NewArrayOf(signal), r.NewArray(0)
	r.Hold(reached.Value())
	r.Hold(aborted.Value())
	for i := 0; i < len(reached.Elements); i++ {
		r.Step(2)
		if s := signalArgument(r, reached.Elements[i]); !s.aborted() {
			s.reason = reason
			r.Append(aborted, reached.Elements[i])
			for _, follower := range s.followers {
				r.Append(reached, follower)
			}
			s.followers = nil
		}
	}
	for _, target := range aborted.Elements {
		if s := signalArgument(r, target); len(s.listeners) > 0 {
			o, e := newEvent(r, eventPrototype, r.NewString("abort"))
			s.dispatch(r, target, o, e)
		}
	}
}

func abortControllerConstruct(r *value.Run, newTarget *value.Object, _ value.Args) *value.Object {
	signal, _ := newAbortSignal(r)
	o, _ := value.NewOpaque(r, r.InstanceShape(r.ProtoFor(newTarget, abortControllerPrototype)), abortController{signal})
	return o
}

func abortControllerAbort(r *value.Run, this value.Value, args value.Args) value.Value {
	abort(r, receiver[*abortController](r, this, "AbortController").signal, abortReason(r, args.At(0)))
	return value.Undefined
}

func abortSignalAbort(r *value.Run, _ value.Value, args value.Args) value.Value {
	signal, s := newAbortSignal(r)
	s.reason = abortReason(r, args.At(0))
	return signal
}

func abortSignalAny(r *value.Run, _ value.Value, args value.Args) value.Value {
	signal, follower := newAbortSignal(r)
	r.Iterate(args.At(0), func(v value.Value) {
		source := signalArgument(r, v)
		if !follower.aborted() {
			follower.reason = source.reason
			r.Alloc(2 * value.ValueSize)
			source.followers = append(source.followers, signal)
		}
	})
	return signal
}

// abortSignalTimeout sets one of the host's timers, so that it replays as they do.
func abortSignalTimeout(r *value.Run, _ value.Value, args value.Args) value.Value {
	delay := integerArgument(r, "delay", args.At(0), 0, math.MaxInt32)
	host, ok := r.Host.(value.TimerHost)
	signal, _ := newAbortSignal(r)
	if !ok || !host.SetBackgroundTimer(r.NewNative(signalTimeoutCode, signal).Value(), delay) {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "AbortSignal.timeout needs timers, which the host has not granted").
			Hint("Leave out the timeout: the host's own time limit covers each call.").Value())
	}
	return signal
}

func expireSignal(r *value.Run, _ value.Value, _ value.Args) value.Value {
	abort(r, r.Callee().Captured[0], newDOMException(r, "TimeoutError", "The operation was aborted due to timeout").Value())
	return value.Undefined
}

func abortSignalHandler(r *value.Run, this value.Value, _ value.Args) value.Value {
	if handler := receiver[*abortSignal](r, this, "AbortSignal").handler; !handler.IsUndefined() {
		return handler
	}
	return value.Null
}

func abortSignalSetHandler(r *value.Run, this value.Value, args value.Args) value.Value {
	s := receiver[*abortSignal](r, this, "AbortSignal")
	if s.handler.IsUndefined() {
		s.add(r, &listener{kind: r.NewString("abort"), callback: r.NewNative(signalHandlerCode).Value()})
	}
	s.handler = value.Null
	if args.At(0).IsCallable() {
		s.handler = args[0]
	}
	return value.Undefined
}

func callAbortHandler(r *value.Run, this value.Value, args value.Args) value.Value {
	if handler := signalArgument(r, this).handler; handler.IsCallable() {
		r.Call(handler, this, args...)
	}
	return value.Undefined
}

func abortSignalThrowIfAborted(r *value.Run, this value.Value, _ value.Args) value.Value {
	if s := receiver[*abortSignal](r, this, "AbortSignal"); s.aborted() {
		r.Throw(s.reason)
	}
	return value.Undefined
}
