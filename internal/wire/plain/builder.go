package plain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/meter"
)

// MaxDepth bounds the nesting of a tree that is read, and so every walk over one.
const MaxDepth = 1000

var errTooDeep = fmt.Errorf("data is nested more than %d levels deep", MaxDepth)

const (
	nodeSize     = 64
	stepsPerNode = 10
	// BytesPerStep is how much text one step pays for scanning.
	BytesPerStep = 4
)

// builder is what the readers share: it holds the children of the containers that
// are still open, and pays for the tree as it grows.
type builder struct {
	meter   meter.Meter
	source  string
	pos     int
	depth   int
	pending []Node
	nodes   int
	paidFor int
}

func newBuilder(data []byte, m meter.Meter) builder {
	m = meter.OrFree(m)
	m.Step(1 + len(data)/BytesPerStep)
	m.Alloc(len(data))
	return builder{meter: m, source: string(data)}
}

func (b *builder) accept(text string) bool {
	ok := strings.HasPrefix(b.source[b.pos:], text)
	if ok {
		b.pos += len(text)
	}
	return ok
}

func (b *builder) open() (mark int, err error) {
	b.depth++
	if b.depth > MaxDepth {
		return 0, errTooDeep
	}
	return len(b.pending), nil
}

func (b *builder) add(n Node) {
	b.meter.Step(stepsPerNode)
	b.nodes++
	if b.nodes > b.paidFor {
		// A run forgets the charges for what its script cannot reach, so each
		// charge is for the whole tree.
		b.paidFor = 4 + b.nodes + b.nodes/4
		b.meter.Alloc(b.paidFor * nodeSize)
	}
	if b.pending == nil {
		b.pending = make([]Node, 0, 4)
	}
	b.pending = append(b.pending, n)
}

func (b *builder) close(kind Kind, mark int) Node {
	children := b.pending[mark:]
	b.depth--
	if b.depth > 0 {
		children = slices.Clone(children)
		b.pending = b.pending[:mark]
	}
	return Node{kind: kind, children: slices.Clip(children)}
}
