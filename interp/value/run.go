package value

import "time"

// Host is all that a script can learn of the world, tools aside.
type Host interface {
	// Poll is called every few thousand steps. An error ends the run.
	Poll() error
	// Now returns whole milliseconds since the epoch.
	Now() float64
	// Zone returns the local time zone.
	Zone() *time.Location
	// Random returns 64 random bits.
	Random() uint64
	// Log takes one line from console. The host must copy what it keeps.
	Log(line string)
}

// TimerHost is a Host with an event loop.
type TimerHost interface {
	// SetBackgroundTimer has callback called after so many milliseconds, if the script is
	// still running then. It reports false if the script may not use timers.
	SetBackgroundTimer(callback Value, milliseconds int) bool
}

// Run is the state of one script, or of one session of them. It belongs to one
// goroutine and writes nothing that another run can see.
type Run struct {
	budget

	frames []*Frame // the first depth are in use; the rest are kept for reuse
	depth  int
	stack  int // an estimate of the Go stack in use, in bytes
	held   []Value

	protoEpoch uint64
	bigInts    *bigIntScratch
	chunk      *buffer
	spare      []byte
	// These serve the start of every iteration.
	iteratorMethods, nextMethods Cache

	Realm *Realm
	Host  Host
	// Global is globalThis: what the host adds, in front of Realm.Globals. The
	// host sets it before any script runs.
	Global *Object
	// Version1 has JSON.parse and Math round as they did when journals of version 1 were
	// recorded, which would not replay otherwise.
	Version1 bool

	attemptDepth int // one more than the depth of the innermost Attempt

	throwing  bool
	exception Value
	thrownAt  Site

	jobs      jobQueue
	unhandled []*Promise

	sharedTransitions [][]transition
	shapeCount        int
	forgetsShapes     bool // the next heap walk drops the transitions of the run's own shapes
	symbolCount       uint64
	caches            []interface{ forget() }
	roots             []Tracer
	walkEpoch         Mark
}

// NewRun returns a run that has spent nothing.
func NewRun(realm *Realm, host Host, limits Limits) *Run {
	r := &Run{Realm: realm, Host: host, Global: realm.Globals}
	// A short script then grows none of these.
	r.frames, r.held = make([]*Frame, 0, 8), make([]Value, 0, 8)
	r.caches, r.roots = make([]interface{ forget() }, 0, 32), make([]Tracer, 0, 8)
	r.iteratorMethods.Key, r.nextMethods.Key = SymbolIterator.Key(), KeyNext
	r.setLimits(limits, 0)
	return r
}

// AddRoot counts all that t holds as live for the rest of the run.
func (r *Run) AddRoot(t Tracer) { r.roots = append(r.roots, t) }

// StateOf returns the run's one T, which starts as zero and is a root. Built-ins
// keep their caches and registries there.
func StateOf[T any, P interface {
	*T
	Tracer
}](r *Run) P {
	for _, root := range r.roots {
		if state, ok := root.(P); ok {
			return state
		}
	}
	state := P(new(T))
	r.AddRoot(state)
	return state
}

// Hold keeps v on the value stack, where the heap walk finds it. Whatever Go
// code alone refers to must be held while script code runs or much is allocated.
// It returns a mark for Release. A built-in's holds end when it returns.
func (r *Run) Hold(v Value) (mark int) {
	r.held = append(r.held, v)
	return len(r.held) - 1
}

// Rehold replaces the value that Hold put at mark.
func (r *Run) Rehold(mark int, v Value) { r.held[mark] = v }

// Release ends the hold that returned mark, and all later ones.
func (r *Run) Release(mark int) {
	for i := len(r.held) - 1; i >= mark; i-- {
		r.held[i] = Value{}
	}
	r.held = r.held[:mark]
}

// scratch is Go memory on the value stack.
type scratch struct {
	bytes int
	data  Tracer
}

// Scratch charges for Go memory that is about to be allocated, and counts it as
// live in the way of Hold.
func (r *Run) Scratch(bytes int) (mark int) {
	r.Alloc(bytes)
	return r.Hold((&scratch{bytes: bytes}).value())
}

// HoldData is Hold for a Go structure that refers to values.
func (r *Run) HoldData(data Tracer) (mark int) { return r.Hold((&scratch{data: data}).value()) }
