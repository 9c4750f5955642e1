package engine

import (
	"sync"
	"sync/atomic"
	"time"
)

// clockStop measures the time for which any of a run's tools has waited for a person.
type clockStop struct {
	// used spares the usual run, whose tools wait for nobody, a lock at every poll.
	used    atomic.Bool
	mu      sync.Mutex
	waiting int
	// unclaimed is that time up to counted.
	unclaimed time.Duration
	counted   time.Time
}

// change counts the tools that begin to wait, or with a negative number those that stop.
func (s *clockStop) change(tools int) {
	s.used.Store(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count()
	s.waiting, s.counted = s.waiting+tools, time.Now()
}

// claim returns the time that has not been claimed yet.
func (s *clockStop) claim() (stopped time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count()
	stopped, s.unclaimed = s.unclaimed, 0
	return stopped
}

func (s *clockStop) count() {
	if s.waiting > 0 {
		now := time.Now()
		s.unclaimed += now.Sub(s.counted)
		s.counted = now
	}
}

// extendDeadline gives the run back the time that its tools have waited for a person.
func (e *execution) extendDeadline() {
	if p := e.dispatcher.pool; p != nil && p.clockStop.used.Load() {
		e.deadline = e.deadline.Add(p.clockStop.claim())
	}
}

// StopClock is for the run's timeout. The call's own is renewed by progress.
func (a *attempt) StopClock() (restart func()) {
	a.pool.clockStop.change(+1)
	return sync.OnceFunc(func() { a.pool.clockStop.change(-1) })
}

// TimeLeft errs towards too little, since a run's deadline only moves on.
func (a *attempt) TimeLeft() time.Duration {
	left := time.Until(a.runDeadline)
	if timeout := a.pool.callTimeout; timeout > 0 {
		return min(left, timeout)
	}
	return left
}
