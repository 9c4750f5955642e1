package value

// Mark records the last heap walk that reached something. Whatever is live is
// reached by every walk, so a small counter that wraps is enough.
type Mark uint8

// Tracer is Go data that holds script memory.
type Tracer interface {
	// Trace reports its own size and the values that it refers to.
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
	lists   [][]Value // what is left of long lists

	weakTables []*Table
	weakRounds int

	forgetsShapes bool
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
	// A batch is scanned while it is still in the processor's cache, and keeps the work list short.
	const batch = 256
	if len(values) > batch {
		values, w.lists = values[:batch], append(w.lists, values[batch:])
	}
	for _, v := range values {
		w.Value(v)
	}
}

// Value counts what v refers to.
func (w *Walker) Value(v Value) {
	w.work++
	if v.ptr == nil || v.IsNumber() {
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
		if b := v.bigInt(); b != &zeroBigInt && w.First(&b.mark) {
			w.bytes += b.size()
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
		if b := v.Str().buffer(); !b.shared && w.First(&b.mark) {
			w.bytes += int(b.size)
			w.work += 2
		}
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
	w.Values(o.Slots())
	switch v := o.Value(); o.class {
	case ClassArray:
		a := v.Array()
		w.bytes += arraySize + (cap(a.Elements)+int(a.dropped))*ValueSize
		w.Values(a.Elements)
	case ClassFunction:
		w.bytes += functionSize + cap(v.Function().Captured)*ValueSize
		w.Values(v.Function().Captured)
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
	case ClassBytes:
		w.bytes += SizeOf[TypedArray]()
		v.TypedArray().Block.Trace(w)
	case ClassOpaque:
		w.bytes += SizeOf[opaque]()
		w.Visit(v.opaque().data)
	default:
		w.bytes += objectSize
	}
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
		} else if n := len(w.lists); n > 0 {
			rest := w.lists[n-1]
			w.lists = w.lists[:n-1]
			w.Values(rest)
		} else {
			return
		}
	}
}

// measureHeap returns the live size and the steps that learning it took. It first
// drops what would pin garbage where the walk does not look.
func (r *Run) measureHeap() (bytes, steps int) {
	for _, c := range r.caches {
		c.forget()
	}
	steps = len(r.caches)
	r.caches = r.caches[:0]
	clear(r.frames[r.depth:])
	r.frames = r.frames[:r.depth]

	r.walkEpoch = r.walkEpoch%255 + 1 // zero is the mark of new things
	w := &Walker{epoch: r.walkEpoch, bytes: r.retained + cap(r.held)*ValueSize}
	w.forgetsShapes, r.forgetsShapes = r.forgetsShapes, false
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
	w.finishWeakTables()
	return w.bytes, steps + w.work/2 + r.stack/allocBytesPerStep // Go's collector scans the stack as often
}
