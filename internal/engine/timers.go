package engine

import (
	"container/heap"
	"math"
	"slices"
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
	// background is set for a timer that the script need not clear, as that of AbortSignal.timeout.
	background bool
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

// foreground counts the timers that the script has to await or clear.
func (ts *timers) foreground() (n int) {
	for _, t := range ts.queue {
		if !t.background {
			n++
		}
	}
	return n
}

func setTimeout(e *execution, args value.Args) value.Value {
	callback := timerCallback(e.r, args.At(0))
	return value.Int(e.addTimer(callback, timerDelay(e.r, args.At(1)), args.From(2)).id)
}

func setInterval(e *execution, args value.Args) value.Value {
	callback, delay := timerCallback(e.r, args.At(0)), timerDelay(e.r, args.At(1))
	t := e.addTimer(callback, delay, args.From(2))
	t.interval = delay
	return value.Int(t.id)
}

// setImmediate waits for no time, so it needs no grant. It lets the replies that have come go first.
func setImmediate(e *execution, args value.Args) value.Value {
	return value.Int(e.addTimer(timerCallback(e.r, args.At(0)), 0, args.From(1)).id)
}

// SetBackgroundTimer implements value.TimerHost.
func (h *host) SetBackgroundTimer(callback value.Value, milliseconds int) bool {
	if !h.settings.Timers || h.current == nil {
		return false
	}
	h.current.addTimer(callback, timerDelay(h.r, value.Int(milliseconds)), nil).background = true
	return true
}

func timerCallback(r *value.Run, v value.Value) value.Value {
	if !v.IsCallable() {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "%s is not a function", r.Describe(v)).
			Hint("A timer takes a function first. To pause, write `await new Promise((done) => setTimeout(done, ms))`.").Value())
	}
	return v
}

func timerDelay(r *value.Run, v value.Value) time.Duration {
	milliseconds := r.ToNumber(v)
	if !(milliseconds >= 1 && milliseconds <= math.MaxInt32) {
		milliseconds = 1 // as in Node
	}
	return time.Duration(milliseconds) * time.Millisecond
}

func (e *execution) addTimer(callback value.Value, delay time.Duration, args []value.Value) *timer {
	e.r.Step(timerSteps)
	e.r.Alloc(timerSize + len(args)*value.ValueSize)
	e.machine.timerCount++
	t := &timer{id: e.machine.timerCount, due: e.timeline.timerTime().Add(delay), callback: callback, args: slices.Clone(args)}
	if e.timers.byID == nil {
		e.timers.byID = map[int]*timer{}
	}
	e.timers.byID[t.id] = t
	heap.Push(&e.timers.queue, t)
	return t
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
