package builtins

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

var (
	performanceLibrary    library
	performanceEntryShape *value.Shape
)

func init() { performanceLibrary.declare(definePerformance, "performance") }

func definePerformance() {
	performanceEntryShape = value.SharedShape(value.ObjectPrototype,
		value.KeyName, value.StaticKey("entryType"), value.StaticKey("startTime"), value.StaticKey("duration"))
	performanceLibrary.defineNamespace("performance",
		method("now", 0, fixed(10), performanceNow),
		getter("timeOrigin", fixed(10), performanceTimeOrigin),
		method("mark", 1, fixed(15), performanceMark),
		method("measure", 1, scales(15), performanceMeasure),
		method("getEntries", 0, scales(3), entryLister(nil)),
		method("getEntriesByName", 1, scales(3), entryLister(func(e timingEntry) value.String { return e.name })),
		method("getEntriesByType", 1, scales(3), entryLister(func(e timingEntry) value.String { return e.kind })),
		method("clearMarks", 0, scales(3), entryClearer(markEntry)),
		method("clearMeasures", 0, scales(3), entryClearer(measureEntry)),
		toStringTag("Performance"),
	)
}

var markEntry, measureEntry = value.Static("mark"), value.Static("measure")

type timingEntry struct {
	name, kind      value.String
	start, duration float64
}

// stopwatch reads the host's clock, as Date does, so that it replays from a journal.
type stopwatch struct {
	origin float64
	// latest is zero until the first reading.
	latest  float64
	entries []timingEntry
}

func (s *stopwatch) Trace(w *value.Walker) {
	w.Bytes(cap(s.entries) * value.SizeOf[timingEntry]())
	for _, e := range s.entries {
		w.Value(e.name.Value())
	}
}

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

func performanceNow(r *value.Run, _ value.Value, _ value.Args) value.Value {
	return value.Number(elapsed(r))
}

func performanceTimeOrigin(r *value.Run, _ value.Value, _ value.Args) value.Value {
	elapsed(r)
	return value.Number(value.StateOf[stopwatch](r).origin)
}

func (e timingEntry) object(r *value.Run) value.Value {
	o := r.NewShaped(performanceEntryShape, 0)
	copy(o.Slots(), []value.Value{e.name.Value(), e.kind.Value(), value.Number(e.start), value.Number(e.duration)})
	return o.Value()
}

func (e timingEntry) record(r *value.Run) value.Value {
	s := value.StateOf[stopwatch](r)
	r.Alloc(2 * value.SizeOf[timingEntry]())
	s.entries = append(s.entries, e)
	return e.object(r)
}

func performanceMark(r *value.Run, _ value.Value, args value.Args) value.Value {
	return timingEntry{name: r.ToString(requiredArgument(r, args)), kind: markEntry, start: elapsed(r)}.record(r)
}

func performanceMeasure(r *value.Run, _ value.Value, args value.Args) value.Value {
	name, from, to := heldString(r, requiredArgument(r, args)), args.At(1), args.At(2)
	if options := from.Object(); options != nil {
		from = r.Get(options, r.NewKey("start"))
		r.Hold(from)
		to = r.Get(options, r.NewKey("end"))
		r.Hold(to)
	}
	start := timeOfMark(r, from, 0)
	return timingEntry{name, measureEntry, start, timeOfMark(r, to, elapsed(r)) - start}.record(r)
}

// timeOfMark reads a time or the name of a mark.
func timeOfMark(r *value.Run, v value.Value, fallback float64) float64 {
	if v.IsUndefined() {
		return fallback
	}
	if v.IsNumber() {
		return v.Float()
	}
	name := r.ToString(v)
	for _, e := range slices.Backward(value.StateOf[stopwatch](r).entries) {
		r.Step(1)
		if e.kind == markEntry && r.EqualStrings(e.name, name) {
			return e.start
		}
	}
	throwDOMException(r, "SyntaxError", "The "+r.Describe(name.Value())+" performance mark has not been set")
	return 0
}

// entryLister lists the entries of which some part equals the argument, or all if part is nil.
func entryLister(part func(timingEntry) value.String) value.Native {
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		wanted, found := heldString(r, args.At(0)), r.NewArray(0)
		r.Hold(found.Value())
		for _, e := range value.StateOf[stopwatch](r).entries {
			r.Step(1)
			if part == nil || r.EqualStrings(part(e), wanted) {
				r.Append(found, e.object(r))
			}
		}
		return found.Value()
	}
}

func entryClearer(kind value.String) value.Native {
	return func(r *value.Run, _ value.Value, args value.Args) value.Value {
		s, name := value.StateOf[stopwatch](r), r.ToString(args.At(0))
		r.Step(len(s.entries))
		s.entries = slices.DeleteFunc(s.entries, func(e timingEntry) bool {
			return e.kind == kind && (args.At(0).IsUndefined() || r.EqualStrings(e.name, name))
		})
		return value.Undefined
	}
}
