package jsoncodec

import "github.com/codemode/codemode/interp/value"

// memory is what a run keeps from one text to the next, so that many short
// texts cost no more than one long one.
type memory struct {
	// stack has the items of the containers being read. Reading runs no script
	// code, so one stack serves all.
	stack   []value.Value
	root    guesses
	learned int
	spare   *fullChunks // for the next writer
}

const (
	maxKeptStack = 1024
	// maxLearned bounds the guesses, which the heap walk drops and does not count.
	maxLearned = 2048
	learnSteps = 12
)

// guesses are the keys last seen at one place in an object, newest first.
type guesses [4]*member

// member is a key at one place in an object. Recognizing its text gives the
// object's next shape with no hashing and no allocation.
type member struct {
	name  string
	shape *value.Shape
	next  guesses
	inner guesses // the first keys of objects in its value
}

func (m *memory) Trace(w *value.Walker) {
	w.Bytes(cap(m.stack) * value.ValueSize)
	w.Slots(m.stack)
	if !w.Surveying() {
		m.root, m.spare = guesses{}, nil
	}
}

// learn returns the member for the last key of shape. Its values are guessed to
// be like those of the member before it.
func (m *memory) learn(r *value.Run, known *guesses, shape *value.Shape, before *guesses) *member {
	r.Step(learnSteps)
	r.Alloc(value.SizeOf[member]())
	learned := &member{shape: shape, inner: *before}
	name := shape.Key(shape.Len() - 1).Raw().Str()
	if m.learned < maxLearned && name.IsASCII() && plainPrefix(name.Bytes()) == name.Len() {
		m.learned++
		learned.name = name.ASCII()
		copy(known[1:], known[:])
		known[0] = learned
	}
	return learned
}

func (m *memory) push(r *value.Run, v value.Value) {
	if len(m.stack) == cap(m.stack) {
		m.grow(r)
	}
	m.stack = append(m.stack, v)
}

func (m *memory) grow(r *value.Run) {
	size := 16 + len(m.stack) + min(len(m.stack), 1<<16+len(m.stack)/4)
	r.Alloc(size * value.ValueSize)
	m.stack = append(make([]value.Value, 0, size), m.stack...)
}

// popInto moves the top of the stack into values. What stays above the top is
// part of the result, and is cleared by finish.
func (m *memory) popInto(values []value.Value) {
	base := len(m.stack) - len(values)
	copy(values, m.stack[base:])
	m.stack = m.stack[:base]
}

func (m *memory) finish() {
	if cap(m.stack) > maxKeptStack {
		m.stack = nil
	}
	m.stack = m.stack[:0]
	for i, all := 0, m.stack[:cap(m.stack)]; i < len(all) && !all[i].IsUndefined(); i++ {
		all[i] = value.Undefined
	}
	if m.learned >= maxLearned {
		m.root, m.learned = guesses{}, 0
	}
}
