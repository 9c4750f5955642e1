package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/interp/value"
)

// lastValueName holds a session's latest value other than undefined.
const lastValueName = "_"

// Session runs inputs one after another on one heap. It is safe for concurrent use, and a
// hook of a running input may call any method but Run.
type Session struct {
	// turn is held by whoever uses the machine.
	turn    sync.Mutex
	machine *machine
	running atomic.Bool
	tools   atomic.Pointer[catalog.View]
	// memory is the size of the heap when it was last measured.
	memory atomic.Int64

	limitsMu sync.Mutex
	limits   boundary.Limits
}

// NewSession starts a session. Unless the settings have a state, it has one of its own.
func NewSession(settings Settings) *Session {
	if settings.State == nil {
		settings.State = new(boundary.State)
	}
	m := newMachine(&settings)
	m.bindings = interp.NewBindings(m.r)
	s := &Session{machine: m, limits: settings.Limits}
	s.tools.Store(new(settings.Tools))
	return s
}

// Run runs the next input.
func (s *Session) Run(ctx context.Context, input string) *boundary.Result {
	s.takeTurn()
	defer s.turn.Unlock()
	s.running.Store(true)
	defer s.running.Store(false)
	began := s.machine.settings.awaitTools(ctx, input)
	s.useTools(s.machine.settings.Tools)
	return s.machine.newExecution(ctx, input, began).run()
}

// Tools returns the tools that the next input will see. They change only while a namespace is unavailable.
func (s *Session) Tools() catalog.View {
	tools := *s.tools.Load()
	if tools.CanWake() {
		return tools.Wake(context.Background(), nil, false)
	}
	return tools
}

func (s *Session) useTools(tools catalog.View) {
	s.machine.settings.Tools = tools
	*s.machine.root = *tools.Root() // the heap's tools object points to it
	s.tools.Store(&tools)
}

func (s *Session) takeTurn() {
	s.turn.Lock()
	s.useTools(s.Tools())
	s.limitsMu.Lock()
	defer s.limitsMu.Unlock()
	s.machine.settings.Limits = s.limits
}

// inspect runs fn on the heap, unless an input is running, whose hook may be the caller.
func (s *Session) inspect(fn func(r *value.Run)) {
	if !s.running.Load() {
		s.takeTurn()
		defer s.turn.Unlock()
		s.machine.inspect(fn)
	}
}

// Limits returns the limits of the next input.
func (s *Session) Limits() boundary.Limits {
	s.limitsMu.Lock()
	defer s.limitsMu.Unlock()
	return s.limits.Or(boundary.DefaultLimits())
}

// SetLimits replaces the limits that are not zero in limits, from the next input on.
func (s *Session) SetLimits(limits boundary.Limits) {
	s.limitsMu.Lock()
	defer s.limitsMu.Unlock()
	s.limits = limits.Or(s.limits)
}

// Memory returns the bytes that the session holds, or while an input runs, the last answer.
func (s *Session) Memory() int {
	s.inspect(func(r *value.Run) { s.memory.Store(int64(r.LiveMemory())) })
	return int(s.memory.Load())
}
