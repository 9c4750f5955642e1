// Package meter is how code outside the interpreter charges its work to a run.
package meter

// A Meter is charged for work and memory. It stops the work by panicking.
type Meter interface {
	// Step pays for n units of work, each at most about 10 ns.
	Step(n int)
	// Alloc pays for memory that is about to be allocated.
	Alloc(bytes int)
}

type free struct{}

func (free) Step(int)  {}
func (free) Alloc(int) {}

// OrFree returns m, or a meter without limits if m is nil.
func OrFree(m Meter) Meter {
	if m == nil {
		return free{}
	}
	return m
}
