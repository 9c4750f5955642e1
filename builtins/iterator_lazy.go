package builtins

import (
	"math"

	"github.com/codemode/codemode/interp/value"
)

var iteratorHelperPrototype = value.NewSharedPrototype(value.IteratorPrototype)

func init() {
	define("Iterator.prototype", value.IteratorPrototype,
		method("map", 1, fixed(6), helperWithCallback((*helper).nextMapped)),
		method("filter", 1, fixed(6), helperWithCallback((*helper).nextFiltered)),
		method("flatMap", 1, fixed(6), helperWithCallback((*helper).nextFlattened)),
		method("take", 1, fixed(6), helperWithCount((*helper).nextTaken)),
		method("drop", 1, fixed(6), helperWithCount((*helper).nextAfterDrop)),
	)
	define("Iterator Helper", iteratorHelperPrototype,
		iteratorNext(scales(2), helperStep),
		method("return", 0, fixed(6), helperReturn),
		toStringTag("Iterator Helper"),
	)
}

// helper is an iterator that a method such as map or take makes from another.
type helper struct {
	next          helperNext
	source, inner value.Iterator // inner is the part that flatMap or concat is in
	argument      value.Value    // a callback, or concat's iterables and their methods
	count         float64        // of items seen, or left to take or drop
	running, done bool
}

type helperNext func(h *helper, r *value.Run) (value.Value, bool)

func (h *helper) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[helper]())
	w.Values(h.source[:])
	w.Values(h.inner[:])
	w.Value(h.argument)
}

func newHelper(r *value.Run, h helper) value.Value {
	h.inner.SetDone(true)
	o, _ := value.NewOpaque(r, iteratorHelperPrototype.InstanceShape(), h)
	return o.Value()
}

func helperWithCallback(next helperNext) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		source := checkedIterator(r, this, func() { r.Callable(args.At(0)) })
		return newHelper(r, helper{next: next, source: source, argument: args[0]})
	}
}

func helperWithCount(next helperNext) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		var count float64
		source := checkedIterator(r, this, func() {
			count = math.Trunc(r.ToNumber(args.At(0)))
			if !(count >= 0) {
				r.ThrowRangeError("%s must be positive", r.Describe(args.At(0)))
			}
		})
		return newHelper(r, helper{next: next, source: source, count: count})
	}
}

// run does the helper's work. An exception ends the helper and closes its source.
func (h *helper) run(r *value.Run, work func()) {
	if h.running {
		r.ThrowTypeError("Generator is already running")
	}
	if h.done {
		return
	}
	h.running, h.done = true, true
	defer func() { h.running = false }()
	h.source.Guard(r, work)
}

func helperStep(r *value.Run, this value.Value) (item value.Value, ok bool) {
	h := receiver[*helper](r, this, "Iterator Helper")
	r.Step(6)
	h.run(r, func() {
		item, ok = h.next(h, r)
		h.done = !ok
	})
	return item, ok
}

func helperReturn(r *value.Run, this value.Value, _ value.Args) value.Value {
	h := receiver[*helper](r, this, "Iterator Helper")
	h.run(r, func() {
		h.inner.Close(r)
		h.source.Close(r)
	})
	return r.IteratorResult(value.Undefined, true)
}

func (h *helper) callBack(r *value.Run, item value.Value) value.Value {
	h.count++
	return r.Call(h.argument, value.Undefined, item, value.Number(h.count-1))
}

func (h *helper) nextMapped(r *value.Run) (value.Value, bool) {
	item, ok := h.source.Next(r)
	if ok {
		item = h.callBack(r, item)
	}
	return item, ok
}

func (h *helper) nextFiltered(r *value.Run) (value.Value, bool) {
	held := r.Hold(value.Undefined)
	for {
		item, ok := h.source.Next(r)
		r.Rehold(held, item)
		if !ok || h.callBack(r, item).Truthy() {
			return item, ok
		}
	}
}

func (h *helper) nextFlattened(r *value.Run) (value.Value, bool) {
	for {
		if item, ok := h.inner.Next(r); ok {
			return item, true
		}
		part, ok := h.nextMapped(r)
		if !ok {
			return value.Undefined, false
		}
		h.inner = flattenable(r, part, false)
	}
}

func (h *helper) nextTaken(r *value.Run) (value.Value, bool) {
	h.count--
	if h.count < 0 {
		h.source.Close(r)
	}
	return h.source.Next(r)
}

func (h *helper) nextAfterDrop(r *value.Run) (value.Value, bool) {
	for h.count > 0 && h.source.Skip(r) {
		h.count--
	}
	return h.source.Next(r)
}

func iteratorConcat(r *value.Run, _ value.Value, args value.Args) value.Value {
	parts := r.NewArray(2 * len(args))
	r.Hold(parts.Value())
	for _, iterable := range args {
		if !iterable.IsObject() {
			r.ThrowTypeError("%s is not an iterable object", r.Describe(iterable))
		}
		r.Append(parts, iterable)
		r.Append(parts, r.Callable(r.GetV(iterable, value.SymbolIterator.Key())).Value())
	}
	h := helper{next: (*helper).nextJoined, argument: parts.Value()}
	h.source.SetDone(true)
	return newHelper(r, h)
}

func (h *helper) nextJoined(r *value.Run) (value.Value, bool) {
	for parts := h.argument.Array(); ; r.DropFront(parts, 2) {
		if item, ok := h.inner.Next(r); ok || len(parts.Elements) == 0 {
			return item, ok
		}
		h.inner = r.IteratorFrom(r.Call(parts.Elements[1], parts.Elements[0]))
	}
}
