package builtins

import "github.com/codemode/codemode/interp/value"

var performanceLibrary library

func init() { performanceLibrary.declare(definePerformance, "performance") }

func definePerformance() {
	performanceLibrary.defineNamespace("performance",
		method("now", 0, fixed(10), func(r *value.Run, _ value.Value, _ value.Args) value.Value { return value.Number(elapsed(r)) }),
		getter("timeOrigin", fixed(10), func(r *value.Run, _ value.Value, _ value.Args) value.Value {
			elapsed(r)
			return value.Number(value.StateOf[stopwatch](r).origin)
		}),
		toStringTag("Performance"),
	)
}

// stopwatch reads the host's clock, as Date does, so that it replays from a journal.
type stopwatch struct {
	origin float64
	// latest is zero until the first reading.
	latest float64
}

func (*stopwatch) Trace(*value.Walker) {}

// elapsed returns milliseconds that never go back, though the clock may. They start
// at 1, since scripts take a start time of 0 for none.
func elapsed(r *value.Run) float64 {
	s, now := value.StateOf[stopwatch](r), r.Host.Now()
	if s.latest == 0 {
		s.origin = now - 1
	}
	s.latest = max(s.latest, now-s.origin)
	return s.latest
}
