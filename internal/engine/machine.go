package engine

import (
	"context"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/builtins"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/interp/value"
)

// machine is a heap on which scripts run, one at a time.
type machine struct {
	settings *Settings
	r        *value.Run
	// root is what scripts call tools. In a resumed run it has the names that the run began with.
	root *catalog.Branch
	// bindings is nil outside a session.
	bindings *interp.Bindings
	world    world
	globals  globals
	current  *execution
	// orphans are the promises of calls that an earlier script left unfinished.
	orphans []*value.Promise
	// answered lists the tools whose data the heap may hold.
	answered []*catalog.Tool
	// timerCount makes the ids of timers, which a later script may still hold.
	timerCount int
	// searched says that a script has called search or describe, and described that it was the latter.
	searched, described bool
	// full says that a script has passed the memory limit, and that the heap may still be near it.
	full bool
}

func newMachine(settings *Settings) *machine {
	m := &machine{settings: settings, root: settings.Tools.Root()}
	m.world.environment, m.globals.m = &settings.Environment, m
	realm := builtins.Realm()
	m.r = value.NewRun(realm, (*host)(m), unlimited)
	m.r.Global = m.r.NewLazy(realm.Globals, &m.globals)
	m.r.AddRoot((*host)(m))
	return m
}

// unlimited is for the machine's own small work between scripts.
var unlimited = value.Limits{Steps: 1 << 62, Memory: 1 << 62}

// renewBudget starts a new count of steps. A heap which a script has filled gets a little
// room beyond the memory limit, so that the next script can let go of something.
func (m *machine) renewBudget(limits boundary.Limits) {
	const room = 256 << 10
	memory := limits.Memory
	if m.full {
		needed := m.r.LiveMemory() + room
		m.full = needed > memory
		memory += min(max(needed-memory, 0), memory/4+room)
	}
	m.r.Renew(value.Limits{Steps: limits.Steps, Memory: memory})
}

// inspect runs fn between scripts, under the machine's limits.
func (m *machine) inspect(fn func(r *value.Run)) {
	m.renewBudget(m.settings.LimitsInForce())
	_ = m.protect(context.Background(), func() { fn(m.r) }) // what it has not found by then is left out
}

// protect runs fn, and returns the exception, the limit or the Go panic that ended it.
func (m *machine) protect(ctx context.Context, fn func()) (err error) {
	defer func() {
		if p := recover(); p != nil {
			message := conceal(ctx, m.settings.Logger, "The interpreter failed", panicked(p))
			err = &boundary.Diagnostic{Kind: boundary.InternalError, Message: message}
		}
	}()
	return m.r.Protect(fn)
}

// rejectOrphans keeps a later script from waiting for a call that is no more.
// What the earlier script had waiting on them does not run.
func (m *machine) rejectOrphans() {
	for _, p := range m.orphans {
		m.r.Reject(p, newError(m.r, boundary.Cancelled, "The call was cancelled when the script that made it ended",
			"Await a call in the same input that makes it.").Value())
	}
	m.orphans = nil
	m.r.DropJobs()
}

// host is the machine as the interpreter sees it.
type host machine

func (h *host) Now() float64 {
	if h.current != nil {
		return float64(h.current.timeline.now())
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
