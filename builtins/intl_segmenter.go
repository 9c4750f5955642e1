package builtins

import (
	"cmp"
	"slices"

	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

var (
	segmentsPrototype, segmentIteratorPrototype *value.Object
	segmentShape, wordSegmentShape              *value.Shape
)

func defineIntlSegmenter() {
	segmentsPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	segmentIteratorPrototype = value.NewSharedPrototype(value.IteratorPrototype)
	keys := []value.Key{value.StaticKey("segment"), value.StaticKey("index"), value.StaticKey("input"), value.StaticKey("isWordLike")}
	segmentShape, wordSegmentShape = value.SharedShape(value.ObjectPrototype, keys[:3]...), value.SharedShape(value.ObjectPrototype, keys...)
	defineIntlClass(intlClass[*intl.Segmenter]{name: "Segmenter", steps: 20, build: intlBuilder(intl.NewSegmenter),
		methods: []intlMethod[*intl.Segmenter]{{"segment", 1, scales(10), segmenterSegment}}})
	define("Segments", segmentsPrototype,
		method("containing", 1, fixed(10), segmentsContaining),
		method("@@iterator", 0, fixed(2), segmentsIterate),
	)
	define("Segmenter String Iterator", segmentIteratorPrototype,
		iteratorNext(fixed(2), segmentIteratorStep),
		toStringTag("Segmenter String Iterator"),
	)
}

// segments is a text that has been divided.
type segments struct {
	text   value.String
	pieces []intl.Segment
	shape  *value.Shape
}

func (s *segments) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[segments]() + cap(s.pieces)*value.SizeOf[intl.Segment]())
	w.Value(s.text.Value())
}

func segmenterSegment(r *value.Run, segmenter *intl.Segmenter, args value.Args) value.Value {
	const stepsPerCharacter = 12
	s := segments{text: heldString(r, args.At(0)), shape: segmentShape}
	if segmenter.FindsWords() {
		s.shape = wordSegmentShape
	}
	r.Step(stepsPerCharacter * s.text.Len())
	text := r.UTF8(s.text)
	r.Step(stepsPerCharacter / 3 * segmenter.Lookahead(text))
	r.Scratch(2*len(text) + s.text.Len()*value.SizeOf[intl.Segment]())
	var err error
	s.pieces, err = segmenter.Split(text)
	checkIntl(r, err)
	o, _ := value.NewOpaque(r, segmentsPrototype.InstanceShape(), s)
	return o.Value()
}

// describe makes the object for the i-th segment.
func (s *segments) describe(r *value.Run, i int) value.Value {
	start := 0
	if i > 0 {
		start = int(s.pieces[i-1].End)
	}
	piece := r.Substring(s.text, start, int(s.pieces[i].End))
	o := r.NewShaped(s.shape, s.shape.Len())
	copy(o.Slots(), []value.Value{piece.Value(), value.Int(start), s.text.Value(), value.Bool(s.pieces[i].IsWordLike)})
	return o.Value()
}

func segmentsContaining(r *value.Run, this value.Value, args value.Args) value.Value {
	s := receiver[*segments](r, this, "Segments")
	index := r.ToInteger(args.At(0))
	if index < 0 || index >= float64(s.text.Len()) {
		return value.Undefined
	}
	i, _ := slices.BinarySearchFunc(s.pieces, int32(index)+1, func(piece intl.Segment, end int32) int { return cmp.Compare(piece.End, end) })
	return s.describe(r, i)
}

type segmentIterator struct {
	source value.Value // the segments
	next   int
}

func (it *segmentIterator) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[segmentIterator]())
	w.Value(it.source)
}

func segmentsIterate(r *value.Run, this value.Value, _ value.Args) value.Value {
	receiver[*segments](r, this, "Segments")
	o, _ := value.NewOpaque(r, segmentIteratorPrototype.InstanceShape(), segmentIterator{source: this})
	return o.Value()
}

func segmentIteratorStep(r *value.Run, this value.Value) (value.Value, bool) {
	it := receiver[*segmentIterator](r, this, "Segmenter String Iterator")
	s := receiver[*segments](r, it.source, "Segments")
	if it.next == len(s.pieces) {
		return value.Undefined, false
	}
	it.next++
	return s.describe(r, it.next-1), true
}
