package slab

import (
	"slices"
	"testing"
)

func TestValuesDoNotOverlap(t *testing.T) {
	var s Of[int]
	var taken [][]int
	for n := range 2 * lastChunk {
		values := s.Take(n)
		for i := range values {
			values[i] = n
		}
		taken = append(taken, values)
	}
	for n, values := range taken {
		_ = append(values, -1)
		if !slices.Equal(values, slices.Repeat([]int{n}, n)) {
			t.Fatalf("the %d values became %v", n, values)
		}
	}
}

func TestResetGivesZerosInTheSameMemory(t *testing.T) {
	var s Of[int]
	first := s.New(7)
	s.Reset()
	if again := &s.Take(1)[0]; again != first || *again != 0 {
		t.Errorf("got %d at %p, want 0 at %p", *again, again, first)
	}
}
