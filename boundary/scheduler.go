package boundary

import "context"

// Scheduler lets a host that runs many scripts share processors and memory among them. Each
// run gets its own. Memory is an upper estimate, in bytes, of all that the run holds.
//
// A run calls Compute before it starts, and Wait when it ends. Neither changes its steps.
type Scheduler interface {
	// Compute returns when the run may compute, with so much memory. It is called after each
	// Wait, several times a millisecond while the run computes, and before a large allocation.
	// The run's clock is stopped meanwhile. An error cancels the run.
	Compute(ctx context.Context, memory int) error
	// Wait says that the run has stopped computing, to wait for a tool, a timer or a person.
	Wait(memory int)
	// Hold returns when the run may hold so much memory, as a reply is arriving. It is called
	// from the goroutines of tools, at any time. An error drops the reply and fails its call.
	Hold(ctx context.Context, memory int) error
}
