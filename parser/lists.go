package parser

import (
	"slices"

	"github.com/codemode/codemode/internal/base/slab"
)

// lists builds nested lists on one stack and stores each at its exact size.
type lists[T any] struct {
	stack []T
	store slab.Of[T]
}

// begin starts a list. Pass its result to end.
func (l *lists[T]) begin() int { return len(l.stack) }

func (l *lists[T]) add(item T) {
	if len(l.stack) == cap(l.stack) {
		// Doubling leaves less garbage behind a long list than append does.
		l.stack = slices.Grow(l.stack, max(len(l.stack), 8))
	}
	l.stack = append(l.stack, item)
}

func (l *lists[T]) end(begin int) []T {
	list := l.store.Take(len(l.stack) - begin)
	copy(list, l.stack[begin:])
	l.drop(begin)
	return list
}

// drop abandons the lists begun since begin.
func (l *lists[T]) drop(begin int) { l.stack = l.stack[:begin] }

func (l *lists[T]) Reset() {
	clear(l.stack[:cap(l.stack)])
	l.stack = l.stack[:0]
	l.store.Reset()
}
