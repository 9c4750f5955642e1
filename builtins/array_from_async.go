package builtins

import "github.com/codemode/codemode/interp/value"

// asyncCollector is a call of Array.fromAsync that waits between items.
type asyncCollector struct {
	promise *value.Promise
	result  *value.Object
	// mapper is nil or the callback, and this is its receiver.
	mapper *value.Function
	this   value.Value
	count  int64
	// The items come from the iterator, or else from source, which has that length.
	iterator value.Iterator
	source   *value.Object
	length   int64

	awaits collectorWait
	// failure is the reason to reject with once the iterator has closed.
	failure value.Value
}

// collectorWait says what an asyncCollector is waiting for.
type collectorWait uint8

const (
	waitItem collectorWait = iota
	waitMapped
	waitClosed
)

func arrayFromAsync(r *value.Run, this value.Value, args value.Args) value.Value {
	r.Alloc(value.SizeOf[asyncCollector]())
	c := &asyncCollector{promise: r.NewPromise()}
	r.HoldData(c)
	c.attempt(r, func() {
		c.mapper, c.this = mapper(r, args), args.At(2)
		var iterable bool
		c.iterator, iterable = r.GetAsyncIterator(args.At(0))
		if iterable {
			c.result = constructEmptyArray(r, this)
		} else {
			c.source, c.length = arrayLike(r, args.At(0))
			c.result = constructArray(r, this, c.length)
		}
		c.request(r)
	})
	return c.promise.Value()
}

func (c *asyncCollector) attempt(r *value.Run, work func()) {
	if exception, threw := r.Try(work); threw {
		c.fail(r, exception)
	}
}

func (c *asyncCollector) request(r *value.Run) {
	c.awaits = waitItem
	switch {
	case c.source == nil:
		r.Await(r.Call(c.iterator.NextMethod(), c.iterator.Source()), c)
	case c.count < c.length:
		r.Await(r.GetIndex(c.source, c.count), c)
	default:
		c.finish(r)
	}
}

func (c *asyncCollector) finish(r *value.Run) {
	r.Resolve(c.promise, withLength(r, c.result, c.count))
}

func (c *asyncCollector) React(r *value.Run, v value.Value, rejected bool) {
	r.Step(4)
	switch {
	case c.awaits == waitClosed:
		r.Reject(c.promise, c.failure)
	case rejected:
		c.fail(r, v)
	default:
		c.attempt(r, func() { c.receive(r, v) })
	}
}

func (c *asyncCollector) receive(r *value.Run, v value.Value) {
	if c.awaits == waitItem {
		if c.source == nil {
			step := r.ResultObject(v)
			if r.Get(step, value.KeyDone).Truthy() {
				c.finish(r)
				return
			}
			v = r.Get(step, value.KeyValue)
		}
		c.awaits = waitMapped
		if c.mapper != nil {
			r.Await(r.Call(c.mapper.Value(), c.this, v, value.Int(c.count)), c)
			return
		}
	}
	createElement(r, c.result, c.count, v)
	c.count++
	c.request(r)
}

// fail rejects, after closing an iterator that is not itself at fault.
func (c *asyncCollector) fail(r *value.Run, reason value.Value) {
	closing := false
	c.failure = reason
	if c.awaits == waitMapped && c.source == nil {
		c.awaits = waitClosed
		r.Try(func() {
			if stop := r.GetMethod(c.iterator.Source(), value.KeyReturn); !stop.IsUndefined() {
				r.Await(r.Call(stop, c.iterator.Source()), c)
				closing = true
			}
		})
	}
	if !closing {
		r.Reject(c.promise, reason)
	}
}

// Waiter counts the collector as the script's own code, since it goes on to call that.
func (c *asyncCollector) Waiter() (bool, *value.Promise) { return true, nil }

func (c *asyncCollector) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[asyncCollector]())
	w.Object(&c.promise.Object)
	w.Object(c.result)
	w.Object(c.source)
	w.Values(c.iterator[:])
	w.Value(c.failure)
	if c.mapper != nil {
		w.Object(&c.mapper.Object)
		w.Value(c.this)
	}
}
