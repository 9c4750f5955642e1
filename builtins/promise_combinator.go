package builtins

import "github.com/codemode/codemode/interp/value"

// combination says which outcomes a combinator collects. Any other settles it at once.
type combination struct{ values, reasons bool }

var (
	combineAll        = combination{values: true}
	combineAllSettled = combination{values: true, reasons: true}
	combineAny        = combination{reasons: true}
	combineRace       = combination{}
)

func (k combination) collects(rejected bool) bool {
	return rejected && k.reasons || !rejected && k.values
}

// combinator is one call of Promise.all, allSettled, any or race.
type combinator struct {
	self   *value.Object
	result capability
	// outcomes has a hole for each element that is still awaited. It is nil once
	// the result is decided.
	outcomes *value.Array
	// remaining counts those elements, and one more until all are known.
	remaining int
	kind      combination
}

func (c *combinator) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[combinator]())
	c.result.trace(w)
	if c.outcomes != nil {
		w.Object(&c.outcomes.Object)
	}
}

func promiseCombiner(kind combination) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		self, c := value.NewOpaque(r, value.ObjectShape,
			combinator{result: newCapability(r, this), outcomes: r.NewArray(0), remaining: 1, kind: kind})
		c.self = self
		r.Hold(self.Value())
		if exception, threw := r.Try(func() { c.gather(r, this, args.At(0)) }); threw {
			c.decide(r, exception, true)
		}
		return c.result.promise.Value()
	}
}

func (c *combinator) gather(r *value.Run, constructor, iterable value.Value) {
	resolve := r.Callable(r.GetV(constructor, keyResolve)).Value()
	r.Hold(resolve)
	if o := iterable.Object(); o != nil && (o.Class() == value.ClassPromise || o.Class() == value.ClassObject) {
		if _, holder := r.Lookup(o, value.SymbolIterator.Key()); holder == nil {
			r.Throw(r.Errorf(value.TypeErrorPrototype, "%s is not iterable", r.Describe(iterable)).
				Hint("Pass one array, as in `const [a, b] = await Promise.all([f(), g()])`. If the array is yet to arrive, await it first.").Value())
		}
	}
	r.Iterate(iterable, func(item value.Value) {
		index := len(c.outcomes.Elements)
		r.Append(c.outcomes, value.Hole())
		c.remaining++
		// Where the script cannot see the calls of resolve and then, none is made.
		if p := item.Promise(); constructor == promiseConstructor && (p == nil || p.Pristine()) {
			r.Alloc(value.SizeOf[combinedElement]())
			r.Await(item, &combinedElement{c, index})
			return
		}
		p := r.Call(resolve, constructor, item)
		mark := r.Hold(p)
		r.CallMethod(p, value.KeyThen, c.handler(r, index, false), c.handler(r, index, true))
		r.Release(mark)
	})
	if c.kind != combineRace {
		c.countDown(r)
	}
}

// receive takes the outcome of one element. It returns what a resolver returned.
func (c *combinator) receive(r *value.Run, index int, v value.Value, rejected bool) value.Value {
	switch {
	case c.outcomes == nil || !c.outcomes.Elements[index].IsHole():
		return value.Undefined
	case !c.kind.collects(rejected):
		return c.decide(r, v, rejected)
	case c.kind == combineAllSettled:
		v = settlementRecord(r, v, rejected)
	}
	c.outcomes.Elements[index] = v
	return c.countDown(r)
}

func (c *combinator) countDown(r *value.Run) value.Value {
	c.remaining--
	if c.remaining > 0 {
		return value.Undefined
	}
	if c.kind != combineAny {
		return c.decide(r, c.outcomes.Value(), false)
	}
	e := r.Errorf(aggregateErrorPrototype, "All promises were rejected")
	r.Put(&e.Object, keyErrors, c.outcomes.Value(), value.Hidden)
	return c.decide(r, e.Value(), true)
}

func (c *combinator) decide(r *value.Run, v value.Value, rejected bool) value.Value {
	c.outcomes = nil
	return c.result.settle(r, v, rejected)
}

var (
	keyStatus = value.StaticKey("status")

	fulfilledRecordShape = value.SharedShape(value.ObjectPrototype, keyStatus, value.KeyValue)
	rejectedRecordShape  = value.SharedShape(value.ObjectPrototype, keyStatus, value.StaticKey("reason"))

	fulfilledStatus, rejectedStatus = value.Static("fulfilled"), value.Static("rejected")
)

func settlementRecord(r *value.Run, v value.Value, rejected bool) value.Value {
	shape, status := fulfilledRecordShape, fulfilledStatus
	if rejected {
		shape, status = rejectedRecordShape, rejectedStatus
	}
	record := r.NewShaped(shape, 0)
	record.Slots()[0], record.Slots()[1] = status.Value(), v
	return record.Value()
}

// combinedElement waits for one element on behalf of a combinator.
type combinedElement struct {
	combinator *combinator
	index      int
}

func (e *combinedElement) React(r *value.Run, v value.Value, rejected bool) {
	e.combinator.receive(r, e.index, v, rejected)
}

func (e *combinedElement) Waiter() (bool, *value.Promise) { return false, e.combinator.result.native() }

func (e *combinedElement) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[combinedElement]())
	w.Object(e.combinator.self)
}

// handler returns what an element's own `then` is given for one outcome.
func (c *combinator) handler(r *value.Run, index int, rejected bool) value.Value {
	if !c.kind.collects(rejected) {
		return c.result.functions(r).of(rejected)
	}
	return r.NewNative(combinedFunctionCode, c.self.Value(), value.Int(index), value.Bool(rejected)).Value()
}

// combinedFunctionCode is a combinedElement, for one outcome, as a function.
var combinedFunctionCode = &value.Code{Length: 1, Cost: 2, Native: func(r *value.Run, _ value.Value, args value.Args) value.Value {
	fn := r.Callee()
	return combinatorOf(fn).receive(r, int(fn.Captured[1].Float()), args.At(0), fn.Captured[2].Truthy())
}}

func combinatorOf(fn *value.Function) *combinator {
	c, _ := value.DataOf[*combinator](fn.Captured[0])
	return c
}
