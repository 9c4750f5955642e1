package value

// Mark records the last heap walk that reached something. Whatever is live is
// reached by every walk, so a small counter that wraps is enough.
type Mark uint8

// Tracer is Go data that holds script memory.
type Tracer interface {
	// Trace reports its own size and the values that it refers to. It may drop a cache,
	// unless the walk is [Walker.Surveying].
	Trace(w *Walker)
}

// Walker measures what a script can still reach. It keeps a work list in place
// of recursion, as data can be nested without bound.
type Walker struct {
	epoch   Mark
	bytes   int
	work    int
	objects []*Object
	tracers []Tracer
	lists   [][]Value // what is left of long lists of slots

	weakTables []*Table
	weakRounds int

	forgetsShapes bool

	strings stringStock
	mover   *stringMover // for a walk that moves strings
	pages   *pageSurvey  // for a walk that notes addresses
}

// Bytes counts n bytes as live.
func (w *Walker) Bytes(n int) { w.bytes += n }

// First reports whether this walk has not yet passed m. Data with several
// owners uses it to be counted once.
func (w *Walker) First(m *Mark) bool {
	first := *m != w.epoch
	*m = w.epoch
	return first
}

// Visit has t traced later.
func (w *Walker) Visit(t Tracer) { w.tracers = append(w.tracers, t) }

// Object counts o, which may be nil, and what it refers to.
func (w *Walker) Object(o *Object) {
	if o != nil && o.flags&flagShared == 0 && w.First(&o.mark) {
		w.objects = append(w.objects, o)
	}
}

// Values counts what the values refer to, but not the slice itself.
func (w *Walker) Values(values []Value) {
	if w.pages != nil {
		addSlice(w.pages, values, false)
	}
	for _, v := range values {
		w.value(v, nil)
	}
}

// Slots is Values for places that the walk may rewrite, as Slot does.
func (w *Walker) Slots(slots []Value) {
	if w.pages != nil {
		addSlice(w.pages, slots, false)
	}
	w.slots(slots)
}

func (w *Walker) slots(slots []Value) {
	// A batch is scanned while it is still in the processor's cache, and keeps the work list short.
	const batch = 256
	if len(slots) > batch {
		slots, w.lists = slots[:batch], append(w.lists, slots[batch:])
	}
	for i := range slots {
		w.value(slots[i], &slots[i])
	}
}

// pin keeps the strings among values where they are.
func (w *Walker) pin(values []Value) {
	w.work += len(values)
	for _, v := range values {
		if v.ptr != nil && v.IsString() {
			w.text(v.Str(), nil)
		}
	}
}

// Value counts what v refers to.
func (w *Walker) Value(v Value) { w.value(v, nil) }

// Slot is Value for a place where the walk may put an equal string that pins less
// memory. Go code that keeps the old string must hold it.
func (w *Walker) Slot(slot *Value) { w.value(*slot, slot) }

func (w *Walker) value(v Value, slot *Value) {
	w.work++
	if v.ptr == nil || v.IsNumber() || v.isSmallBigInt() {
		return
	}
	switch v.bits {
	case objectBits:
		w.Object(v.Object())
	case symbolBits:
		if s := v.Symbol(); !s.shared && w.First(&s.mark) {
			w.bytes += SizeOf[Symbol]()
			w.Value(s.Description)
		}
	case bigIntBits:
		if b := v.bigInt(); w.First(&b.mark) {
			w.bytes += b.size()
			if w.pages != nil {
				w.pages.addPointer(b)
				addSlice(w.pages, b.n.Bits(), false)
			}
		}
	case accessorBits:
		w.bytes += SizeOf[accessor]()
		w.Value(v.accessor().getter)
		w.Value(v.accessor().setter)
	case cellBits:
		if c := v.Cell(); w.First(&c.mark) {
			w.bytes += cellSize
			w.Visit(c)
		}
	case scratchBits:
		w.bytes += v.scratch().bytes
		if v.scratch().data != nil {
			w.Visit(v.scratch().data)
		}
	default:
		w.text(v.Str(), slot)
	}
}

func (w *Walker) shape(s *Shape) {
	if s != nil && s.sharedID == 0 && w.First(&s.mark) {
		w.Visit(s)
	}
}

func (w *Walker) scan(o *Object) {
	w.work += 6
	w.bytes += int(o.capacity) * ValueSize
	w.shape(o.shape)
	w.slots(o.Slots())
	if w.pages != nil {
		w.pages.addObject(o)
	}
	switch v := o.Value(); o.class {
	case ClassArray:
		a := v.Array()
		w.bytes += arraySize + (cap(a.Elements)+int(a.dropped))*ValueSize
		w.slots(a.Elements)
	case ClassFunction:
		w.bytes += functionSize + cap(v.Function().Captured)*ValueSize
		w.slots(v.Function().Captured)
		w.Source(v.Function().Code.Source)
	case ClassError:
		v.ErrorObject().trace(w)
	case ClassWrapper:
		w.bytes += SizeOf[Wrapper]()
		w.Value(v.Wrapper().Primitive)
	case ClassMap:
		v.Map().trace(w)
	case ClassSet:
		v.Set().trace(w)
	case ClassPromise:
		v.Promise().trace(w)
	case ClassTypedArray:
		w.bytes += SizeOf[TypedArray]()
		v.TypedArray().Block.Trace(w)
	case ClassOpaque:
		w.bytes += SizeOf[opaque]()
		w.opaque(v.opaque().data)
	default:
		w.bytes += objectSize
	}
}

func (w *Walker) opaque(data Tracer) {
	if w.pages == nil {
		w.Visit(data)
		return
	}
	before := w.bytes
	data.Trace(w)
	w.pages.addOpaque(w.bytes - before)
}

// Source counts a script, which may be nil, with its constants.
func (w *Walker) Source(s *Source) {
	if s != nil && w.First(&s.mark) {
		w.bytes += s.Size
		w.Values(s.Constants)
	}
}

func (w *Walker) drain() {
	for {
		if n := len(w.objects); n > 0 {
			o := w.objects[n-1]
			w.objects = w.objects[:n-1]
			w.scan(o)
		} else if n := len(w.tracers); n > 0 {
			t := w.tracers[n-1]
			w.tracers = w.tracers[:n-1]
			w.work += 4
			t.Trace(w)
			if w.pages != nil {
				w.pages.addTracer(t)
			}
		} else if n := len(w.lists); n > 0 {
			rest := w.lists[n-1]
			w.lists = w.lists[:n-1]
			w.slots(rest)
		} else {
			return
		}
	}
}

// compactHeap returns the live size and the steps that learning it took. It frees what
// strings pin, and tries harder if the wanted bytes would not fit.
func (r *Run) compactHeap(wanted int) (bytes, steps int) {
	w := r.measureHeap()
	if mover := r.planMoves(w, wanted); mover != nil {
		w = &Walker{mover: mover, work: w.work}
		r.walk(w)
		r.smallStrings.settle(mover)
	}
	w.dropUnreached()
	return w.bytes, w.work/2 + r.stack/allocBytesPerStep // Go's collector scans the stack as often
}

// measureHeap walks the heap. It first drops what would pin garbage where the walk does not look.
func (r *Run) measureHeap() *Walker {
	w := &Walker{work: 2 * len(r.caches), forgetsShapes: r.forgetsShapes}
	for _, c := range r.caches {
		c.forget()
	}
	r.caches, r.forgetsShapes = r.caches[:0], false
	clear(r.frames[r.depth:])
	r.frames = r.frames[:r.depth]
	r.walk(w)
	return w
}

// walk takes w over all that the run can reach.
func (r *Run) walk(w *Walker) {
	r.walkEpoch = r.walkEpoch%255 + 1 // zero is the mark of new things
	w.epoch, w.bytes = r.walkEpoch, r.retained+cap(r.held)*ValueSize
	for _, f := range r.frames {
		f.trace(w)
	}
	w.Values(r.held)
	w.Value(r.exception)
	w.Object(r.Global)
	r.jobs.trace(w)
	for _, p := range r.Unhandled() {
		w.Object(&p.Object)
	}
	for _, transitions := range r.sharedTransitions {
		for _, t := range transitions {
			w.shape(t.to)
		}
	}
	w.tracers = append(w.tracers, r.roots...)
	w.drain()
	w.countWeakTables()
}
