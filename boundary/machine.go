package boundary

import (
	"context"
	"log/slog"
	"time"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/interp/value"
)

// Settings are all that the host decides about a run. They are not API.
type Settings struct {
	Limits   Limits
	Tools    Directory
	Policy   Policy
	Approver Approver
	Observer Observer
	// State may be nil, and then what the script stores is lost.
	State       *State
	ValueFormat Format
	Timers      bool
	Environment Environment
	Logger      *slog.Logger
}

// Directory is the tools of a run. It is not API.
type Directory interface {
	Root() Namespace
	// Search and Describe answer in JSON. An error's text is written for the script.
	Search(m meter.Meter, query []byte) ([]byte, error)
	Describe(m meter.Meter, path string) ([]byte, error)
}

// Script is the evaluator's side of a run. It is not API.
type Script interface {
	Source() string
	// Prepare parses and checks the script, and says why it cannot start, if it cannot.
	Prepare(r *value.Run) *Diagnostic
	// Start runs the script until it first waits, and returns the promise of its result.
	Start(r *value.Run) *value.Promise
	// Site is where the script is parked, threw or returned.
	Site() value.Site
	// LacksResult reports whether the script should give a value and has no code that does.
	LacksResult() bool
	// Present turns what the script returned into what the host gets.
	Present(r *value.Run, v value.Value) value.Value
}

// Machine is a heap on which scripts run, one at a time. It is not API.
type Machine struct {
	Settings
	r       *value.Run
	world   world
	globals globals
	current *execution
	// orphans are the promises of calls that an earlier script left unfinished.
	orphans []*value.Promise
	// timerCount makes the ids of timers, which a later script may still hold.
	timerCount int
	// full says that a script has passed the memory limit, and that the heap may still be near it.
	full bool
}

// NewMachine returns a machine with an empty heap.
func NewMachine(realm *value.Realm, settings *Settings) *Machine {
	m := &Machine{Settings: *settings}
	m.world.Environment, m.globals.m = &m.Environment, m
	m.r = value.NewRun(realm, (*host)(m), unlimited)
	m.r.Global = m.r.NewLazy(realm.Globals, &m.globals)
	m.r.AddRoot((*host)(m))
	return m
}

// unlimited is for the machine's own small work between scripts.
var unlimited = value.Limits{Steps: 1 << 62, Memory: 1 << 62}

// Execute runs a script to its end.
func (m *Machine) Execute(ctx context.Context, script Script) *Result {
	return m.execute(ctx, script, nil)
}

func (m *Machine) execute(ctx context.Context, script Script, journal *durable) *Result {
	e := &execution{Machine: m, ctx: ctx, script: script, state: draft{contents: m.State.snapshot()}}
	result := new(Result)
	m.current, e.Result = e, result
	if journal != nil {
		journal.attach(e)
		defer journal.close()
	}
	e.run()
	m.current = nil
	e.detach()
	return result
}

// memoryAllowance is the memory limit, except that a heap which a script has filled
// has a little room beyond it, so that the next script can let go of something.
func (m *Machine) memoryAllowance() int {
	const room = 256 << 10
	limit := m.Limits.Memory
	if !m.full {
		return limit
	}
	needed := m.r.LiveMemory() + room
	m.full = needed > limit
	return limit + min(max(needed-limit, 0), limit/4+room)
}

// Inspect runs fn between scripts, under the machine's limits, and reports whether it finished.
func (m *Machine) Inspect(fn func(r *value.Run)) bool {
	m.r.Renew(value.Limits{Steps: m.Limits.Steps, Memory: m.memoryAllowance()})
	return m.protect(func() { fn(m.r) }) == nil
}

// protect runs fn, and returns the exception, the limit or the Go panic that ended it.
func (m *Machine) protect(fn func()) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = &Diagnostic{Kind: InternalError, Message: conceal(m.Logger, "The interpreter failed", panicked(p))}
		}
	}()
	return m.r.Protect(fn)
}

// rejectOrphans keeps a later script from waiting for a call that is no more.
// What the earlier script had waiting on them does not run.
func (m *Machine) rejectOrphans() {
	for _, p := range m.orphans {
		m.r.Reject(p, newError(m.r, Cancelled, "The call was cancelled when the script that made it ended",
			"Await a call in the same input that makes it.").Value())
	}
	m.orphans = nil
	m.r.DropJobs()
}

// host is the Machine as the interpreter sees it.
type host Machine

func (h *host) Now() float64 {
	if h.current != nil && h.current.journal != nil {
		return float64(h.current.journal.readClock())
	}
	return float64(h.world.now())
}

func (h *host) Zone() *time.Location { return h.world.zone() }
func (h *host) Random() uint64       { return h.world.random() }

func (h *host) Log(line string) {
	if h.current != nil {
		h.current.log(line)
	}
}

func (h *host) Poll() error {
	if h.current == nil {
		return nil
	}
	return h.current.interruption()
}

func (h *host) Trace(w *value.Walker) {
	for _, p := range h.orphans {
		w.Object(&p.Object)
	}
	if h.current != nil {
		h.current.trace(w)
	}
}
