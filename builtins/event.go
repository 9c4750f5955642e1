package builtins

import (
	"slices"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

// Events as Node has them: a target has no parent, so nothing captures or bubbles.

var (
	eventLibrary                                               library
	eventTargetPrototype, eventPrototype, customEventPrototype *value.Object
)

func init() {
	eventLibrary.declare(defineEvents, "EventTarget", "Event", "CustomEvent", "AbortController", "AbortSignal")
}

func defineEvents() {
	eventTargetPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	eventPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	customEventPrototype = value.NewSharedPrototype(eventPrototype)

	targetClass := eventLibrary.defineClass(class{name: "EventTarget", cost: fixed(2), construct: eventTargetConstruct, prototype: eventTargetPrototype})
	define("EventTarget.prototype", eventTargetPrototype,
		method("addEventListener", 2, scales(10), addEventListener),
		method("removeEventListener", 2, scales(5), removeEventListener),
		method("dispatchEvent", 1, scales(3), dispatchEvent),
		toStringTag("EventTarget"),
	)
	eventClass := eventLibrary.defineClass(class{name: "Event", length: 1, cost: fixed(10), construct: eventConstruct, prototype: eventPrototype})
	define("Event.prototype", eventPrototype,
		field("Event", "type", func(_ *value.Run, e *event) value.Value { return e.kind.Value() }),
		field("Event", "target", func(_ *value.Run, e *event) value.Value { return e.target }),
		field("Event", "currentTarget", func(_ *value.Run, e *event) value.Value { return e.currentTarget }),
		field("Event", "timeStamp", func(_ *value.Run, e *event) value.Value { return value.Number(e.timeStamp) }),
		field("Event", "bubbles", func(_ *value.Run, e *event) value.Value { return value.Bool(e.bubbles) }),
		field("Event", "cancelable", func(_ *value.Run, e *event) value.Value { return value.Bool(e.cancelable) }),
		field("Event", "defaultPrevented", func(_ *value.Run, e *event) value.Value { return value.Bool(e.prevented) }),
		eventMethod("preventDefault", func(e *event) { e.prevented = e.cancelable }),
		eventMethod("stopImmediatePropagation", func(e *event) { e.stopped = true }),
		eventMethod("stopPropagation", func(*event) {}),
		toStringTag("Event"),
	)
	eventLibrary.defineClass(class{name: "CustomEvent", length: 1, cost: fixed(12), construct: customEventConstruct, prototype: customEventPrototype, parent: eventClass})
	define("CustomEvent.prototype", customEventPrototype,
		field("CustomEvent", "detail", func(_ *value.Run, e *event) value.Value { return e.detail }),
		toStringTag("CustomEvent"),
	)
	defineAbort(targetClass)
}

type event struct {
	kind                          value.String
	target, currentTarget, detail value.Value
	timeStamp                     float64
	bubbles, cancelable           bool
	prevented, stopped            bool
}

func (e *event) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[event]())
	w.Value(e.kind.Value())
	w.Value(e.target)
	w.Value(e.detail)
}

// Inspect shows what Node does.
func (e *event) Inspect(*value.Run) inspect.View {
	return inspect.View{Fields: []inspect.Field{
		{Name: "type", Value: e.kind.Value()},
		{Name: "defaultPrevented", Value: value.Bool(e.prevented)},
		{Name: "cancelable", Value: value.Bool(e.cancelable)},
		{Name: "timeStamp", Value: value.Number(e.timeStamp)},
	}}
}

// newEvent returns an event that is held.
func newEvent(r *value.Run, proto *value.Object, kind value.String) (*value.Object, *event) {
	o, e := value.NewOpaque(r, r.InstanceShape(proto),
		event{kind: kind, target: value.Null, currentTarget: value.Null, detail: value.Null, timeStamp: elapsed(r)})
	r.Hold(o.Value())
	return o, e
}

func constructEvent(r *value.Run, proto *value.Object, args value.Args) (*value.Object, *event) {
	o, e := newEvent(r, proto, r.ToString(requiredArgument(r, args)))
	e.bubbles = webOption(r, args.At(1), r.NewKey("bubbles")).Truthy()
	e.cancelable = webOption(r, args.At(1), r.NewKey("cancelable")).Truthy()
	return o, e
}

func eventConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	o, _ := constructEvent(r, r.ProtoFor(newTarget, eventPrototype), args)
	return o
}

func customEventConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	o, e := constructEvent(r, r.ProtoFor(newTarget, customEventPrototype), args)
	if detail := webOption(r, args.At(1), r.NewKey("detail")); !detail.IsUndefined() {
		e.detail = detail
	}
	return o
}

func eventMethod(name string, change func(*event)) row {
	return method(name, 0, fixed(1), func(r *value.Run, this value.Value, _ value.Args) value.Value {
		change(receiver[*event](r, this, "Event"))
		return value.Undefined
	})
}

type listener struct {
	kind     value.String
	callback value.Value
	// until is the AbortSignal that removes it, if any.
	until                  value.Value
	capture, once, removed bool
}

type eventTarget struct{ listeners []*listener }

// eventSource is the data of an EventTarget, or of a class that extends it.
type eventSource interface{ events() *eventTarget }

func (t *eventTarget) events() *eventTarget { return t }

func (t *eventTarget) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[eventTarget]() + 8*cap(t.listeners) + len(t.listeners)*value.SizeOf[listener]())
	for _, l := range t.listeners {
		w.Value(l.kind.Value())
		w.Value(l.callback)
		w.Value(l.until)
	}
}

func (l *listener) active() bool {
	signal, ok := value.DataOf[*abortSignal](l.until)
	return !l.removed && !(ok && signal.aborted())
}

// find returns the active listener that is the same as wanted, or nil. It also drops those that are not active.
func (t *eventTarget) find(r *value.Run, wanted *listener) *listener {
	t.prune(r)
	for _, l := range t.listeners {
		if l.callback == wanted.callback && l.capture == wanted.capture && r.EqualStrings(l.kind, wanted.kind) {
			return l
		}
	}
	return nil
}

func (t *eventTarget) prune(r *value.Run) {
	r.Step(len(t.listeners) / 2)
	t.listeners = slices.DeleteFunc(t.listeners, func(l *listener) bool { return !l.active() })
}

func (t *eventTarget) add(r *value.Run, l *listener) {
	r.Alloc(16 + value.SizeOf[listener]())
	t.listeners = append(t.listeners, l)
}

// dispatch calls the listeners that there are now. What one throws does not reach the
// others or the caller: it is reported as a rejection that nothing handles.
func (t *eventTarget) dispatch(r *value.Run, target value.Value, o *value.Object, e *event) {
	t.prune(r)
	r.Alloc(8 * len(t.listeners))
	called := &eventTarget{slices.Clone(t.listeners)}
	r.HoldData(called)
	e.target, e.currentTarget = target, target
	for _, l := range called.listeners {
		r.Step(2)
		if e.stopped || !l.active() || !r.EqualStrings(l.kind, e.kind) {
			continue
		}
		l.removed = l.once
		if exception, threw := r.Try(func() { l.call(r, target, o.Value()) }); threw {
			r.Reject(r.NewPromise(), exception)
		}
	}
	e.currentTarget, e.stopped = value.Null, false
}

func (l *listener) call(r *value.Run, target, event value.Value) {
	if l.callback.IsCallable() {
		r.Call(l.callback, target, event)
	} else {
		r.CallMethod(l.callback, r.NewKey("handleEvent"), event)
	}
}

func eventTargetConstruct(r *value.Run, newTarget *value.Object, _ value.Args) *value.Object {
	o, _ := value.NewOpaque(r, r.InstanceShape(r.ProtoFor(newTarget, eventTargetPrototype)), eventTarget{})
	return o
}

func thisEventTarget(r *value.Run, this value.Value) *eventTarget {
	return receiver[eventSource](r, this, "EventTarget").events()
}

// readListener reads the arguments (type, callback, options), as far as they tell listeners apart.
func readListener(r *value.Run, args value.Args) *listener {
	requireArguments(r, args, 2)
	l := &listener{kind: heldString(r, args[0]), callback: args[1], capture: args.At(2).Truthy()}
	if !l.callback.IsObject() && !l.callback.IsNullish() {
		throwArgumentType(r, "listener", "a function", l.callback)
	}
	if options := args.At(2).Object(); options != nil {
		l.capture = r.Get(options, r.NewKey("capture")).Truthy()
	}
	return l
}

func addEventListener(r *value.Run, this value.Value, args value.Args) value.Value {
	t, l := thisEventTarget(r, this), readListener(r, args)
	if options := args.At(2).Object(); options != nil {
		l.once = r.Get(options, r.NewKey("once")).Truthy()
		l.until = r.Get(options, r.NewKey("signal"))
	}
	if !l.until.IsUndefined() {
		signalArgument(r, l.until)
	}
	if l.callback.IsObject() && t.find(r, l) == nil {
		t.add(r, l)
	}
	return value.Undefined
}

func removeEventListener(r *value.Run, this value.Value, args value.Args) value.Value {
	if l := thisEventTarget(r, this).find(r, readListener(r, args)); l != nil {
		l.removed = true
	}
	return value.Undefined
}

func dispatchEvent(r *value.Run, this value.Value, args value.Args) value.Value {
	t := thisEventTarget(r, this)
	e, ok := value.DataOf[*event](args.At(0))
	if !ok {
		throwArgumentType(r, "event", "an instance of Event", args.At(0))
	}
	if !e.currentTarget.IsNull() {
		throwDOMException(r, "InvalidStateError", "The event is already being dispatched")
	}
	t.dispatch(r, this, args[0].Object(), e)
	return value.Bool(!e.prevented)
}
