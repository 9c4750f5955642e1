package value

import (
	"fmt"
	"reflect"
)

// Go keeps small allocations in spans of one size each and moves none, so one survivor
// keeps a whole span from every other size. When the runtime reports such room, a walk
// finds the spans that this run pins. The storage of its objects is then allocated anew,
// which fills the gaps of a few spans and frees the rest. A script can see none of this.

// ErrFragmented ends a run whose immovable objects pin far more than its budget. It is an ErrMemory.
var ErrFragmented = fmt.Errorf("%w by scattered objects", ErrMemory)

const (
	maxSmallSize = 32 << 10
	pageSize     = 8 << 10
	// Above maxOnePageSize a span has several pages, four on average.
	maxOnePageSize = 1280
	// maxInlineValues is the most that AllocInline puts beside their owner.
	maxInlineValues = 8
)

func spanSize(size int) int {
	if size > maxOnePageSize {
		return 4 * pageSize
	}
	return pageSize
}

// span stands for one of Go's spans: its address, and its number of pages in the low bits.
type span uintptr

func spanOf(address uintptr, size int) span {
	bytes := uintptr(spanSize(size))
	return span(address&^(bytes-1) | bytes/pageSize)
}

func (s span) size() int { return int(s%pageSize) * pageSize }

type spanUse struct {
	bytes int
	// stuck says that something in it cannot be moved.
	stuck bool
}

// pageSurvey is where a run's live memory lies.
type pageSurvey struct {
	spans map[span]*spanUse
	// unseen is what may be pinned by memory whose address is not known.
	unseen int
	// owners are the objects with storage that can be moved.
	owners []*Object
	busy   map[*Object]bool
}

// add notes an allocation, and reports whether it can be moved to any purpose.
func (p *pageSurvey) add(address uintptr, size int, movable bool) bool {
	if size == 0 || size > maxSmallSize {
		return false
	}
	key := spanOf(address, size)
	use := p.spans[key]
	if use == nil {
		use = new(spanUse)
		p.spans[key] = use
	}
	use.bytes += size
	use.stuck = use.stuck || !movable
	return movable
}

func addSlice[T any](p *pageSurvey, s []T, movable bool) bool {
	address, size := extentOf(s)
	return p.add(address, size, movable)
}

// addBuffer notes a buffer, which a heap walk can move until pinBuffer says otherwise.
func (p *pageSurvey) addBuffer(b *buffer) { p.add(addressOf(b), int(b.size), b.isSmall()) }

func (p *pageSurvey) pinBuffer(b *buffer) {
	if use := p.spans[spanOf(addressOf(b), int(b.size))]; use != nil && b.isSmall() {
		use.stuck = true
	}
}

// addPointer notes what pointer leads to. It ignores anything that is no pointer.
func (p *pageSurvey) addPointer(pointer any) {
	if v := reflect.ValueOf(pointer); v.Kind() == reflect.Pointer {
		p.add(v.Pointer(), int(v.Type().Elem().Size()), false)
	}
}

func (p *pageSurvey) addTracer(t Tracer) {
	p.addPointer(t)
	if s, ok := t.(*Shape); ok && !s.dictionary {
		addSlice(p, s.props, false)
	}
}

// addObject notes o and its storage.
func (p *pageSurvey) addObject(o *Object) {
	size := objectSize
	if o.class != ClassObject {
		size = arraySize // the others are about as large
	}
	p.add(addressOf(o), size, false)
	idle := !p.busy[o]
	movable := addSlice(p, o.slotStorage(), idle && o.hasMovableSlots())
	if s := o.shape; s.dictionary {
		movable = addSlice(p, s.props, idle) || movable
		movable = addSlice(p, s.index, idle) || movable
	}
	if p.addContents(o, idle) || movable {
		p.owners = append(p.owners, o)
	}
}

func (p *pageSurvey) addContents(o *Object, idle bool) (movable bool) {
	switch v := o.Value(); o.class {
	case ClassArray:
		elements := v.Array().storage()
		return addSlice(p, elements, idle && cap(elements) > maxInlineValues)
	case ClassMap, ClassSet:
		entries := addSlice(p, v.Table(o.class).entries, idle)
		return addSlice(p, v.Table(o.class).index, idle) || entries
	case ClassTypedArray:
		t := v.TypedArray()
		p.addPointer(t.Block)
		return addSlice(p, t.Block.Data, idle && t.ownsBlock())
	case ClassFunction:
		addSlice(p, v.Function().Captured, false)
	case ClassError:
		addSlice(p, v.ErrorObject().Sites, false)
	}
	return false
}

// addOpaque notes the bytes that a built-in's data reported. Much more than a
// struct's worth is another allocation, which may have a span to itself.
func (p *pageSurvey) addOpaque(bytes int) {
	const largeStruct = 256
	if bytes > largeStruct && bytes <= maxSmallSize {
		p.unseen += max(spanSize(bytes)-bytes, 0)
	}
}

// waste returns the room in the run's spans that it does not use. With onlyStuck,
// spans that moving will free are left out.
func (p *pageSurvey) waste(onlyStuck bool) int {
	bytes := p.unseen
	for key, use := range p.spans {
		if use.stuck || !onlyStuck {
			bytes += max(key.size()-use.bytes, 0)
		}
	}
	return bytes
}

// hasMovableSlots leaves out prototypes, as caches point into their slots.
func (o *Object) hasMovableSlots() bool {
	return o.capacity > maxInlineValues && o.flags&flagPrototype == 0
}

// storage returns Elements with the room before it.
func (a *Array) storage() []Value { return extendBackward(a.Elements, int(a.dropped)) }

func (t *TypedArray) ownsBlock() bool { return t.Block.views == 1 && t.Block.Buffer == nil }

// busyObjects returns the objects whose storage Go code may be working on: those that
// it is building, and those that it was called with.
func (r *Run) busyObjects() map[*Object]bool {
	busy := map[*Object]bool{}
	add := func(values ...Value) {
		for _, v := range values {
			if o := v.Object(); o != nil {
				busy[o] = true
			}
		}
	}
	add(r.held...)
	for _, f := range r.frames[:r.depth] {
		add(f.Slots...)
	}
	return busy
}

// checkPages has scattered storage moved at the next call, and ends the run if that
// cannot help. The run is about to take the wanted bytes.
func (r *Run) checkPages(wanted int) error {
	limit, heap := r.limits.Memory, r.collector.read()
	grown, _ := r.collector.fragmentation(heap, limit)
	// A survey that found little to move holds until the heap is larger than it was then.
	if grown < limit/2 || heap.spans()+wanted < r.collector.surveyed+limit/16 {
		return nil
	}
	// A script that has made no call since the last survey may never make one.
	makesCalls := r.survey == nil
	w := &Walker{pages: &pageSurvey{spans: map[span]*spanUse{}, busy: r.busyObjects()}}
	r.walk(w)

	waste := w.pages.waste(makesCalls)
	r.collector.scattering, r.collector.surveyed = false, 0
	if movable := w.pages.waste(false) - w.pages.waste(true); movable < limit/8 {
		r.collector.scattering, r.collector.surveyed = waste > limit/2, heap.spans()
	}
	// Three budgets are to hold the waste, the stack, and the live size with the garbage that it brings.
	if waste+r.stack+max(limit, w.bytes+w.bytes/2+wanted) > 3*limit && grown-r.collector.mostExcused > limit {
		return ErrFragmented
	}
	r.setTrap(w.pages, r.stackCheck)
	return nil
}

// setTrap sends the next call the slow way if there is a survey, and else one that passes stackCheck.
func (b *budget) setTrap(survey *pageSurvey, stackCheck int) {
	b.survey, b.stackCheck, b.stackTrap = survey, stackCheck, stackCheck
	if survey != nil {
		b.stackTrap = 0
	}
}

// moveStorage acts on the last survey. It runs at the start of a call, where script
// code could replace the storage of any object that is not busy.
func (r *Run) moveStorage() {
	p := r.survey
	r.setTrap(nil, r.stackCheck)
	busy := r.busyObjects()
	for _, o := range p.owners {
		if !busy[o] {
			p.move(o)
		}
	}
}

func (p *pageSurvey) move(o *Object) {
	if o.hasMovableSlots() {
		o.setSlots(gather(p, o.slotStorage()))
	}
	if s := o.shape; s.dictionary {
		s.props, s.index = gather(p, s.props), gather(p, s.index)
	}
	switch v := o.Value(); o.class {
	case ClassArray:
		if a := v.Array(); cap(a.storage()) > maxInlineValues {
			a.Elements = gather(p, a.storage())[a.dropped:]
		}
	case ClassMap, ClassSet:
		t := v.Table(o.class)
		t.entries, t.index = gather(p, t.entries), gather(p, t.index)
	case ClassTypedArray:
		if t := v.TypedArray(); t.ownsBlock() {
			end := t.Offset + len(t.Data)
			t.Block.Data = gather(p, t.Block.Data)
			t.Data = t.Block.Data[t.Offset:end:end]
		}
	}
}

// gather returns a copy of s with the same capacity if s lies in a span that is mostly unused, else s.
func gather[T any](p *pageSurvey, s []T) []T {
	address, size := extentOf(s)
	key := spanOf(address, size)
	if use := p.spans[key]; size == 0 || size > maxSmallSize || use == nil || use.bytes > key.size()/2 {
		return s
	}
	return append(make([]T, 0, cap(s)), s...)
}
