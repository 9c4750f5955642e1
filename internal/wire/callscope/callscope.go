// Package callscope carries, in a tool's context, the run's side of the call that the tool
// is serving. Package boundary gives tools their way to it.
package callscope

import (
	"context"
	"math"
	"time"
)

// A Scope is one call of a run. It is safe for concurrent use.
type Scope interface {
	// Key identifies the call among those of all runs.
	Key() string
	// Raw reports whether the script asked for the envelope.
	Raw() bool
	// Progress says that the tool is still at work.
	Progress(done, total float64, message string)
	// Charge counts bytes of a reply that is being read, and fails if the run has no room for them.
	Charge(bytes int) error
	// StopClock keeps the run's timeout from passing while the tool waits for a person.
	StopClock() (restart func())
	// TimeLeft is how long the tool can wait, after a report of progress, before the call or the run times out.
	TimeLeft() time.Duration
}

// ContextKey is the key of a context's [Scope].
type ContextKey struct{}

// Of returns the scope of ctx, which outside a run does nothing.
func Of(ctx context.Context) Scope {
	if scope, ok := ctx.Value(ContextKey{}).(Scope); ok {
		return scope
	}
	return outside{}
}

type outside struct{}

func (outside) Key() string                       { return "" }
func (outside) Raw() bool                         { return false }
func (outside) Progress(float64, float64, string) {}
func (outside) Charge(int) error                  { return nil }
func (outside) StopClock() func()                 { return func() {} }
func (outside) TimeLeft() time.Duration           { return math.MaxInt64 }
