// Package slab hands out values from chunks, which saves an allocation for each, and lets
// the chunks be used again. It is not API.
package slab

// Chunks start small, for the usual short script, and double up to a size at
// which the unused rest of the last one no longer matters.
const (
	firstChunk = 4
	lastChunk  = 512
)

// Of is a slab of values of one type. The zero one is empty.
type Of[T any] struct {
	chunk []T
	used  int
}

// Take returns n zero values. Appending to them copies.
func (s *Of[T]) Take(n int) []T {
	if n > len(s.chunk)-s.used {
		s.chunk, s.used = make([]T, max(n, min(max(2*len(s.chunk), firstChunk), lastChunk))), 0
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

// New returns a copy of value.
func (s *Of[T]) New(value T) *T {
	slot := &s.Take(1)[0]
	*slot = value
	return slot
}

// Reset takes back the latest chunk. Nothing may use its values afterward.
func (s *Of[T]) Reset() {
	clear(s.chunk[:s.used])
	s.used = 0
}
