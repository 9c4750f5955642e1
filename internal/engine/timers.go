package engine

import (
	"container/heap"
	"math"
	"time"

	"github.com/codemode/codemode/interp/value"
)

type timer struct {
	id       int
	due      time.Time
	interval time.Duration // zero if it fires once
	callback value.Value
	args     []value.Value
	index    int // in the queue
}

const (
	timerSize  = 192
	timerSteps = 40
)

// timers are those of one script that have yet to fire.
type timers struct {
	queue timerQueue
	byID  map[int]*timer
}

// timerQueue is a heap with the earliest timer first.
type timerQueue []*timer

func (q timerQueue) Len() int { return len(q) }

func (q timerQueue) Less(i, j int) bool {
	return q[i].due.Before(q[j].due) || q[i].due.Equal(q[j].due) && q[i].id < q[j].id
}

func (q timerQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

func (q *timerQueue) Push(t any) {
	t.(*timer).index = len(*q)
	*q = append(*q, t.(*timer))
}

func (q *timerQueue) Pop() any {
	last := len(*q) - 1
	t := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return t
}

func (ts *timers) earliest() *timer {
	if len(ts.queue) == 0 {
		return nil
	}
	return ts.queue[0]
}

func (ts *timers) remove(t *timer) {
	heap.Remove(&ts.queue, t.index)
	delete(ts.byID, t.id)
}

func (ts *timers) postpone(by time.Duration) {
	for _, t := range ts.queue {
		t.due = t.due.Add(by)
	}
}

func (ts *timers) trace(w *value.Walker) {
	for _, t := range ts.queue {
		w.Bytes(timerSize + len(t.args)*value.ValueSize)
		w.Value(t.callback)
		w.Values(t.args)
	}
}

func setTimeout(e *execution, args value.Args) value.Value  { return e.setTimer(args, false) }
func setInterval(e *execution, args value.Args) value.Value { return e.setTimer(args, true) }

func (e *execution) setTimer(args value.Args, repeats bool) value.Value {
	r := e.r
	if !args.At(0).IsCallable() {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "%s is not a function", r.Describe(args.At(0))).
			Hint("A timer takes a function first. To pause, write `await new Promise((done) => setTimeout(done, ms))`.").Value())
	}
	milliseconds := r.ToNumber(args.At(1))
	if !(milliseconds >= 1 && milliseconds <= math.MaxInt32) {
		milliseconds = 1 // as in Node
	}
	r.Step(timerSteps)
	r.Alloc(timerSize + len(args)*value.ValueSize)
	e.machine.timerCount++
	delay := time.Duration(milliseconds) * time.Millisecond
	t := &timer{id: e.machine.timerCount, due: e.timeline.timerTime().Add(delay), callback: args[0], args: append([]value.Value(nil), args.From(2)...)}
	if repeats {
		t.interval = delay
	}
	if e.timers.byID == nil {
		e.timers.byID = map[int]*timer{}
	}
	e.timers.byID[t.id] = t
	heap.Push(&e.timers.queue, t)
	return value.Int(t.id)
}

func clearTimer(e *execution, args value.Args) value.Value {
	if id := args.At(0); id.IsNumber() || id.IsString() {
		e.r.Step(timerSteps)
		if t := e.timers.byID[int(value.Int32(e.r.ToNumber(id)))]; t != nil {
			e.timers.remove(t)
		}
	}
	return value.Undefined
}

func (e *execution) fire(t *timer) {
	e.r.Step(timerSteps)
	e.timeline.timerFired(t)
	if t.interval > 0 {
		t.due = e.timeline.timerTime().Add(t.interval)
		heap.Fix(&e.timers.queue, t.index)
	} else {
		e.timers.remove(t)
	}
	e.r.Call(t.callback, value.Undefined, t.args...)
}

func (ts *timers) anyAwaited(r *value.Run) bool {
	for _, t := range ts.queue {
		if t.awaited(r) {
			return true
		}
	}
	return false
}

// awaited reports whether the timer can settle a promise that the script's own code
// waits for. Its callback is a resolving function, or has one near at hand:
//
//	new Promise((resolve) => setTimeout(() => resolve(1), 10))
func (t *timer) awaited(r *value.Run) bool {
	const reach = 256
	near := append([]value.Value{t.callback}, t.args[:min(len(t.args), reach)]...)
	add := func(values []value.Value) { near = append(near, values[:min(len(values), max(reach-len(near), 0))]...) }
	for i := 0; i < len(near); i++ {
		r.Step(2)
		v := near[i]
		if v.IsCell() {
			v = v.Cell().Value
		}
		switch p := value.PromiseOfResolver(v); {
		case p != nil && r.Awaited(p):
			return true
		case p != nil || !v.IsObject() || v.Object().Shared():
		case v.IsCallable():
			add(v.Function().Captured)
		case v.Array() != nil:
			add(v.Array().Elements)
		default:
			add(v.Object().Slots())
		}
	}
	return false
}
