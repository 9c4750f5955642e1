package parser

import "slices"

// Chunks start small, for the usual short script, and double up to a size at
// which the unused rest of the last one no longer matters.
const (
	firstChunk = 8
	lastChunk  = 512
)

// slab hands out values from chunks, to save an allocation for each.
type slab[T any] struct {
	chunk, free []T
}

// take returns n zero values. Appending to them copies.
func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		s.chunk = make([]T, max(n, min(max(2*len(s.chunk), firstChunk), lastChunk)))
		s.free = s.chunk
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

// reset takes back the latest chunk.
func (s *slab[T]) reset() {
	clear(s.chunk[:len(s.chunk)-len(s.free)])
	s.free = s.chunk
}

func (s *slab[T]) new(value T) *T {
	slot := &s.take(1)[0]
	*slot = value
	return slot
}

// lists builds nested lists on one stack and stores each at its exact size.
type lists[T any] struct {
	stack []T
	store slab[T]
}

// begin starts a list. Pass its result to end.
func (l *lists[T]) begin() int { return len(l.stack) }

func (l *lists[T]) add(item T) {
	if len(l.stack) == cap(l.stack) {
		// Doubling leaves less garbage behind a long list than append does.
		l.stack = slices.Grow(l.stack, max(len(l.stack), firstChunk))
	}
	l.stack = append(l.stack, item)
}

func (l *lists[T]) end(begin int) []T {
	list := l.store.take(len(l.stack) - begin)
	copy(list, l.stack[begin:])
	l.drop(begin)
	return list
}

// drop abandons the lists begun since begin.
func (l *lists[T]) drop(begin int) { l.stack = l.stack[:begin] }

func (l *lists[T]) reset() {
	clear(l.stack[:cap(l.stack)])
	l.stack = l.stack[:0]
	l.store.reset()
}
