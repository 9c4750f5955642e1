package value

// The heap walk frees two kinds of memory that Go cannot: a large buffer of which only
// small parts are in use, and pages that a few small buffers keep for their size alone.
// A first walk takes stock. If enough can be freed, a second one puts equal strings in
// the places that it may rewrite. Neither looks at an address, so steps repeat.

// bufferUse is the most demanding reference to a buffer that a walk has met.
type bufferUse uint8

const (
	usedInPart bufferUse = iota
	usedWhole
	// usedInPlace is from a place that may not be rewritten, so the buffer stays.
	usedInPlace
	// moved says that the buffer's start is movedBit and an index of stringMover.moved.
	moved
)

const (
	// minSlicedSize is the size above which a part of a buffer may be worth a copy.
	minSlicedSize = 1024
	// partOverhead estimates what a copy of a part takes beyond its text.
	partOverhead = 24
	// movedBit is above every offset, so that nothing is prepended in a moved buffer.
	movedBit = 1 << 31
	// maxTwins bounds how many distinct texts are remembered in search of equal ones.
	maxTwins  = 8192
	moveSteps = 8
)

// smallStrings accounts for the buffers that share pages with others of their size.
type smallStrings struct {
	// fresh is the bytes allocated since they were last moved, and copied the bytes of the copies.
	fresh, copied int
}

// isSmall leaves out chunks: being of one size, they reuse each other's room.
func (b *buffer) isSmall() bool { return b.size <= maxSmallSize && b.size != chunkSize }

// stringStock is what the first walk learns.
type stringStock struct {
	fresh, copied survivors
	// parts has the bytes in use of each large buffer, with the latest one's kept aside.
	parts      map[*buffer]int
	latest     *buffer
	latestUsed int
}

// survivors are live small buffers, and the most that they could pin.
type survivors struct{ bytes, spans int }

// waste bounds the room that the survivors of so many bytes keep from other sizes.
func (s survivors) waste(allocated int) int { return min(allocated, s.spans) - s.bytes }

// text counts s. Unless slot is nil, it may be given an equal string.
func (w *Walker) text(s String, slot *Value) {
	b := s.buffer()
	if b.shared {
		return
	}
	if w.mover != nil {
		w.moveText(s, slot)
		return
	}
	if w.First(&b.mark) {
		w.countBuffer(b)
		b.use = usedInPart
		if b.isSmall() {
			w.strings.addSurvivor(b)
		}
	}
	if slot == nil {
		b.use = usedInPlace
		if w.pages != nil {
			w.pages.pinBuffer(b)
		}
	} else if b.size > minSlicedSize && b.use == usedInPart {
		w.strings.addPart(b, s.byteLen())
	}
}

func (w *Walker) countBuffer(b *buffer) {
	w.bytes += int(b.size)
	w.work += 2
	if w.pages != nil {
		w.pages.addBuffer(b)
	}
}

func (s *stringStock) addSurvivor(b *buffer) {
	group := &s.fresh
	if b.origin == copiedByWalk {
		group = &s.copied
	}
	group.bytes += int(b.size)
	group.spans += spanSize(int(b.size))
}

func mostOf(b *buffer) int { return int(b.size) / 4 * 3 }

func (s *stringStock) addPart(b *buffer, bytes int) {
	if bytes >= mostOf(b) {
		b.use = usedWhole
		return
	}
	if b != s.latest {
		s.flush()
		s.latest = b
	}
	s.latestUsed += bytes + partOverhead
}

func (s *stringStock) flush() {
	if s.latest == nil {
		return
	}
	if s.parts == nil {
		s.parts = map[*buffer]int{}
	}
	s.parts[s.latest] += s.latestUsed
	s.latest, s.latestUsed = nil, 0
}

// unused returns the bytes that copying parts would free. A buffer whose parts
// add up to most of it counts from now on as used whole.
func (s *stringStock) unused() (bytes int) {
	s.flush()
	for b, used := range s.parts {
		if used >= mostOf(b) {
			b.use = max(b.use, usedWhole)
		} else if b.use == usedInPart {
			bytes += int(b.size) - used
		}
	}
	return bytes
}

// stringMover is the state of the second walk. It always copies the parts of a large
// buffer that is mostly unused.
type stringMover struct {
	// These say which small buffers are copied, so that they lie close together.
	copiesFresh, copiesAll bool
	// squeezes says that the run is out of memory, so equal strings of any size are to be shared.
	squeezes bool
	limit    int
	// stockEpoch marks the buffers that the first walk reached and the second has not kept.
	stockEpoch Mark

	moved       []*buffer
	copied      int
	chunk       *buffer
	twinBuffers map[string]*buffer
	twinParts   map[string]String
}

// planMoves returns the mover for a walk after first, or nil if none would pay.
func (r *Run) planMoves(first *Walker, wanted int) *stringMover {
	stock, limit := &first.strings, r.limits.Memory
	all := stock.copied.waste(r.smallStrings.copied) > limit/2
	fresh := all || stock.fresh.waste(r.smallStrings.fresh) > limit/2
	unused, lacking := stock.unused(), first.bytes+wanted-limit
	if wanted > limit || unused < limit/8 && !fresh && lacking <= 0 {
		return nil
	}
	return &stringMover{
		copiesFresh: fresh, copiesAll: all, squeezes: lacking > unused, limit: limit, stockEpoch: first.epoch,
		twinBuffers: map[string]*buffer{}, twinParts: map[string]String{},
	}
}

// settle brings the account up to date with what m has done.
func (s *smallStrings) settle(m *stringMover) {
	if m.copiesFresh {
		s.fresh = 0
	}
	if m.copiesAll {
		s.copied = 0
	}
	s.copied += m.copied
}

func (w *Walker) moveText(s String, slot *Value) {
	m, b := w.mover, s.buffer()
	switch {
	case slot == nil || b.mark != m.stockEpoch || b.use == usedInPlace:
	case b.use == moved:
		*slot = s.in(m.moved[b.start&^movedBit]).Value()
		return
	case w.bytes > m.limit: // the run is lost, and more copies would only cost the host
	case b.size > minSlicedSize && b.use == usedInPart, b.size == chunkSize && m.squeezes:
		*slot = w.copyPart(s).Value()
		return
	case b.isSmall() && (m.squeezes || m.copies(b)):
		*slot = s.in(w.moveBuffer(b)).Value()
		return
	}
	w.keepBuffer(b)
}

// in returns s from a copy of its buffer.
func (s String) in(b *buffer) String { return b.stringAt(s.offset(), s.Len(), s.wide()) }

func (w *Walker) keepBuffer(b *buffer) {
	if w.First(&b.mark) {
		w.countBuffer(b)
		b.use = usedInPlace
	}
}

func (m *stringMover) copies(b *buffer) bool {
	return m.copiesAll || m.copiesFresh && b.origin != copiedByWalk
}

// moveBuffer returns the buffer that stands for b from now on: an equal one, a copy or b itself.
func (w *Walker) moveBuffer(b *buffer) *buffer {
	m, text := w.mover, b.text()
	w.work += 2 * (moveSteps + len(text)/allocBytesPerStep)
	twin := m.twinBuffers[text]
	if twin == nil {
		twin = b
		if m.copies(b) {
			twin = w.newCopy(len(text))
			copy(twin.stringAt(twin.start, len(text), 0).bytes(), text)
		}
		w.keepBuffer(twin)
		rememberTwin(m.twinBuffers, twin.text(), twin)
	}
	if twin != b {
		b.use, b.start = moved, movedBit|uint32(len(m.moved))
		m.moved = append(m.moved, twin)
	}
	return twin
}

// copyPart returns a string equal to s that pins little else.
func (w *Walker) copyPart(s String) String {
	m, text := w.mover, s.bytes()
	w.work += 2 * (moveSteps + len(text)/allocBytesPerStep)
	if twin, ok := m.twinParts[textOf(text)]; ok && twin.wide() == s.wide() {
		return twin
	}
	var part String
	if len(text) > maxChunkedSize {
		b := w.newCopy(len(text))
		part = b.stringAt(b.start, s.Len(), s.wide())
	} else {
		if !m.chunk.hasRoom(len(text), s.wide()) {
			m.chunk = makeBuffer(0, 0, chunkSize-bufferHeader)
			w.keepBuffer(m.chunk)
		}
		part = m.chunk.carve(s.Len(), s.wide())
	}
	copy(part.bytes(), text)
	rememberTwin(m.twinParts, textOf(part.bytes()), part)
	return part
}

func (w *Walker) newCopy(size int) *buffer {
	b := makeBuffer(0, size, 0)
	b.origin = copiedByWalk
	w.keepBuffer(b)
	if b.isSmall() {
		w.mover.copied += int(b.size)
	}
	return b
}

func rememberTwin[T any](twins map[string]T, text string, twin T) {
	if len(twins) == maxTwins {
		clear(twins)
	}
	twins[text] = twin
}
