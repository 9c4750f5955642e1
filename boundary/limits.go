package boundary

import (
	"cmp"
	"fmt"
	"time"
)

// Limits bound one run. A field left zero keeps the limit that is already in force.
type Limits struct {
	// Steps bounds work. A step takes at most about 10 ns, and the same script with
	// the same replies costs the same on any machine.
	Steps int64
	// Memory bounds the bytes that the script can still reach.
	Memory int
	// Timeout bounds the time of the run, not counting waits for a person's approval or answer.
	Timeout time.Duration
	// Calls bounds the number of tool calls. [NoCalls] allows none. The default does not
	// count calls to cheap local tools, but a limit that the host sets counts them all.
	Calls int
	// Concurrency is how many calls run at once. The rest wait their turn.
	Concurrency int
	// Output bounds the bytes of value, logs and messages that the model reads.
	Output int
	// CallTimeout bounds the time for which one call may run without reporting progress.
	// It fails that call and not the run. By default there is none.
	CallTimeout time.Duration
	// Cost ends the run when a call is to start and the tools have reported this much.
	// Calls that are running then may still add to it. By default there is none.
	Cost float64
}

// NoCalls, as [Limits.Calls], forbids every tool call.
const NoCalls = -1

// DefaultLimits returns the limits of a host that sets none.
func DefaultLimits() Limits {
	return Limits{Steps: 500_000_000, Memory: 128 << 20, Timeout: 5 * time.Minute, Calls: 1000, Concurrency: 16, Output: 40_000}
}

// Or returns l with its zero fields taken from fallback.
func (l Limits) Or(fallback Limits) Limits {
	return Limits{
		Steps:       cmp.Or(l.Steps, fallback.Steps),
		Memory:      cmp.Or(l.Memory, fallback.Memory),
		Timeout:     cmp.Or(l.Timeout, fallback.Timeout),
		Calls:       cmp.Or(l.Calls, fallback.Calls),
		Concurrency: cmp.Or(l.Concurrency, fallback.Concurrency),
		Output:      cmp.Or(l.Output, fallback.Output),
		CallTimeout: cmp.Or(l.CallTimeout, fallback.CallTimeout),
		Cost:        cmp.Or(l.Cost, fallback.Cost),
	}
}

// Validate reports a limit that is negative.
func (l Limits) Validate() error {
	if l.Steps < 0 || l.Memory < 0 || l.Timeout < 0 || l.Calls < NoCalls || l.Concurrency < 0 || l.Output < 0 || l.CallTimeout < 0 || !(l.Cost >= 0) {
		return fmt.Errorf("a limit is negative: %+v", l)
	}
	return nil
}
