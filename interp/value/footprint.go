package value

// Footprint bounds the memory that a run holds, for a host that shares memory among runs.
// Keeping one changes neither the run's steps nor its account.
type Footprint struct {
	// surveyed is what the run held when it had used so many steps.
	surveyed int
	steps    int64
}

// Bound is cheap, and counts what was allocated since the last survey as still held.
func (f *Footprint) Bound(r *Run) int {
	allocated := Product(r.StepsUsed()-f.steps, allocBytesPerStep)
	return min(f.surveyed+allocated, r.account()) + r.stack
}

// AllocationBetweenPolls is the most that a run allocates before it polls its host again.
const AllocationBetweenPolls = stepPortion * allocBytesPerStep

// Slack is how much lower a survey might bring the bound, for memory that is new since the last.
func (f *Footprint) Slack(r *Run) int { return f.Bound(r) - r.stack - f.surveyed }

// Survey walks the heap. It frees nothing, so it also counts what caches and weak tables
// keep, and the pages that live objects pin.
func (f *Footprint) Survey(r *Run) {
	w := &Walker{pages: &pageSurvey{spans: map[span]*spanUse{}}, weakRounds: maxWeakRounds}
	for _, cache := range r.caches {
		if cache, ok := cache.(Tracer); ok {
			w.Visit(cache)
		}
	}
	r.walk(w)
	f.surveyed, f.steps = min(w.bytes+w.pages.waste(false), r.account()), r.StepsUsed()
}

// Surveying reports whether the walk only looks. Such a walk may come at any time, so a
// [Tracer] must change nothing in it, or steps would not repeat.
func (w *Walker) Surveying() bool { return w.pages != nil }

// Trace is for a survey. Any other walk empties the cache first.
func (s *ArraySite) Trace(w *Walker) {
	if s.last != nil {
		w.Object(&s.last.Object)
	}
}

// Trace is for a survey, as [ArraySite.Trace] is.
func (s *Spare) Trace(w *Walker) { w.Object(s.object) }

// Trace is for a survey, as [ArraySite.Trace] is.
func (s *Spreader) Trace(w *Walker) {
	w.shape(s.source)
	w.shape(s.result)
}

// Trace is for a survey, as [ArraySite.Trace] is.
func (c *Cache) Trace(w *Walker) {
	w.shape(c.shape)
	w.shape(c.heir)
	for _, e := range c.entries {
		w.shape(e.shape)
	}
}
