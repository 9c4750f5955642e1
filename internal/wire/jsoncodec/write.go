package jsoncodec

import (
	"bytes"
	"math"

	"github.com/codemode/codemode/interp/value"
)

// Format has the options of JSON.stringify. The zero Format is compact.
type Format struct {
	// Indent is one level of indentation, at most ten characters.
	Indent string
	// Replace, if set, gives what to write for v, which is holder[name] after any
	// toJSON. An index comes as a Number. The root has no holder and an empty name.
	Replace func(holder *value.Object, name, v value.Value) value.Value
	// Keys, unless nil, are the only properties to write.
	Keys []value.Key
	// MapsAsObjects writes the entries of a Map, in their order, as properties.
	MapsAsObjects bool
}

// Stringify is JSON.stringify, except that it writes a BigInt's digits. It
// reports false for a value that JSON has no text for, and throws on a cycle.
func Stringify(r *value.Run, v value.Value, format Format) (text value.String, ok bool) {
	ok = write(r, v, format, func(pieces [][]byte) { text = r.NewStringPieces(pieces) })
	return text, ok
}

// Write is Stringify to UTF-8. The result is charged but not held.
func Write(r *value.Run, v value.Value, format Format) (text []byte, ok bool) {
	ok = write(r, v, format, func(pieces [][]byte) {
		for _, piece := range pieces {
			r.Alloc(len(piece))
		}
		text = bytes.Join(pieces, nil)
	})
	return text, ok
}

// writer puts UTF-8 into a chunk with plain appends, and pays for each chunk
// rather than for each append.
type writer struct {
	Format
	r     *value.Run
	chunk []byte
	full  *fullChunks
	path  ancestors
}

const (
	// chunkRoom is more than is appended between two calls of makeRoom.
	chunkRoom      = 512
	firstChunkSize = 3 * chunkRoom / 2
	maxChunkSize   = 128 * chunkRoom
	itemSteps      = 3
)

// fullChunks are the chunks before the writer's present one.
type fullChunks struct {
	pieces [][]byte
	size   int // of all chunks, the present one too
}

func (f *fullChunks) Trace(w *value.Walker) { w.Bytes(f.size) }

var keyToJSON = value.StaticKey("toJSON")

// write passes the text of v to deliver, which must copy it.
func write(r *value.Run, v value.Value, format Format, deliver func(pieces [][]byte)) bool {
	// A toJSON or a replacer may start another writer, which then needs its own.
	m := value.StateOf[memory](r)
	full := m.spare
	m.spare = nil
	if full == nil {
		r.Alloc(firstChunkSize)
		full = &fullChunks{pieces: [][]byte{make([]byte, firstChunkSize)}, size: firstChunkSize}
	}
	mark := r.Hold(v)
	r.HoldData(full)
	w := writer{Format: format, r: r, chunk: full.pieces[0][:0], full: full}
	full.pieces = full.pieces[:0]

	name := value.String{}.Value()
	v, ok := w.prepare(nil, name, v)
	if ok {
		w.value(name, v)
	}
	w.retireChunk()
	if ok {
		deliver(full.pieces)
	}
	if len(full.pieces) == 1 {
		m.spare = full
	}
	r.Release(mark)
	return ok
}

func (w *writer) retireChunk() {
	w.r.Step(len(w.chunk) / textPerStep)
	w.full.pieces = append(w.full.pieces, w.chunk)
}

func (w *writer) makeRoom() {
	if cap(w.chunk)-len(w.chunk) < chunkRoom {
		w.nextChunk(0)
	}
}

// nextChunk starts a chunk that has extra bytes beyond the usual room.
func (w *writer) nextChunk(extra int) {
	w.retireChunk()
	size := min(2*w.full.size, maxChunkSize) + extra
	w.r.Alloc(size)
	w.chunk, w.full.size = make([]byte, 0, size), w.full.size+size
}

// prepare returns what stands for holder[name] in JSON, if anything does.
func (w *writer) prepare(holder *value.Object, name, v value.Value) (value.Value, bool) {
	w.r.Step(itemSteps)
	if v.IsObject() || v.IsBigInt() {
		v = w.callToJSON(name, v)
	}
	if w.Replace != nil {
		v = w.Replace(holder, name, v)
	}
	if boxed := v.Wrapper(); boxed != nil {
		v = w.unbox(boxed)
	}
	return v, !v.IsUndefined() && !v.IsSymbol() && !v.IsCallable()
}

func (w *writer) callToJSON(name, v value.Value) value.Value {
	if o := v.Object(); o != nil && (o.Proto() == value.ObjectPrototype || o.Proto() == value.ArrayPrototype) {
		if _, own := w.r.GetOwn(o, keyToJSON); !own {
			return v
		}
	}
	if toJSON := w.r.GetV(v, keyToJSON); toJSON.IsCallable() {
		return w.r.Call(toJSON, v, w.r.ToString(name).Value())
	}
	return v
}

func (w *writer) unbox(boxed *value.Wrapper) value.Value {
	switch boxed.Primitive.Type() {
	case value.TypeNumber:
		return value.Number(w.r.ToNumber(boxed.Value()))
	case value.TypeString:
		return w.r.ToString(boxed.Value()).Value()
	case value.TypeSymbol:
		return boxed.Value()
	}
	return boxed.Primitive
}

// value writes what prepare gave.
func (w *writer) value(name, v value.Value) {
	w.makeRoom()
	switch {
	case v.IsString():
		w.quote(v.Str())
	case v.IsNumber() && math.Abs(v.Float()) <= math.MaxFloat64:
		w.chunk = w.r.AppendNumber(w.chunk, v.Float())
	case v.IsObject():
		w.container(name, v)
	case v == value.True:
		w.chunk = append(w.chunk, "true"...)
	case v == value.False:
		w.chunk = append(w.chunk, "false"...)
	case v.IsBigInt():
		digits := w.r.FormatBigInt(v.BigInt(), 10)
		if len(digits) > chunkRoom/2 {
			w.nextChunk(len(digits))
		}
		w.chunk = append(w.chunk, digits...)
	default:
		w.chunk = append(w.chunk, "null"...)
	}
}

func (w *writer) container(name, v value.Value) {
	w.r.Nest()
	mark := w.r.Hold(v)
	w.path.enter(w.r, v.Object(), name)
	var empty bool
	bracket := byte(']')
	if a := v.Array(); a != nil {
		empty = w.elements(a)
	} else {
		empty, bracket = w.members(v.Object()), '}'
	}
	w.path.leave()
	if !empty && w.Indent != "" {
		w.newLine()
	}
	w.makeRoom()
	w.chunk = append(w.chunk, bracket)
	w.r.Release(mark)
	w.r.Unnest()
}

// separate writes what goes before an item.
func (w *writer) separate(first bool) {
	if !first {
		w.chunk = append(w.chunk, ',')
	}
	if w.Indent != "" {
		w.newLine()
	}
}

func (w *writer) newLine() {
	w.chunk = append(w.chunk, '\n')
	w.r.Step(w.path.depth / 2)
	for range w.path.depth {
		w.makeRoom()
		w.chunk = append(w.chunk, w.Indent...)
	}
}

func (w *writer) elements(a *value.Array) (empty bool) {
	w.chunk = append(w.chunk, '[')
	length := a.Len()
	for i := range length {
		w.separate(i == 0)
		v, ok := w.prepare(&a.Object, value.Int(i), w.r.GetIndex(&a.Object, i))
		if !ok {
			v = value.Null
		}
		w.value(value.Int(i), v)
	}
	return length == 0
}

func (w *writer) members(o *value.Object) (empty bool) {
	w.chunk, empty = append(w.chunk, '{'), true
	if t := o.Value().Map(); t != nil && w.MapsAsObjects {
		return w.entries(t)
	}
	keys := w.Keys
	if shape := o.Shape(); keys == nil && o.Regular() {
		for i := range shape.Len() {
			if key := shape.Key(i); o.Shape() == shape {
				empty = w.member(o, key.Raw(), o.Slots()[i], empty)
			} else {
				empty = w.member(o, key.Raw(), w.r.Get(o, key), empty)
			}
		}
		return empty
	}
	if keys == nil {
		w.r.NoteStringified(o)
		keys = w.r.OwnKeys(o, value.StringKeys|value.OnlyEnumerable)
	}
	for _, key := range keys {
		empty = w.member(o, key.Raw(), w.r.Get(o, key), empty)
	}
	return empty
}

func (w *writer) entries(t *value.Table) (empty bool) {
	empty = true
	for cursor := (value.Cursor{}); ; {
		name, v, more := t.Next(w.r, &cursor)
		if !more {
			return empty
		}
		empty = w.member(&t.Object, name, v, empty)
	}
}

// member writes one property, and reports whether the object is still empty.
func (w *writer) member(o *value.Object, name, v value.Value, empty bool) bool {
	v, ok := w.prepare(o, name, v)
	if !ok {
		return empty
	}
	w.separate(empty)
	w.quote(w.r.ToString(name))
	w.chunk = append(w.chunk, ':')
	if w.Indent != "" {
		w.chunk = append(w.chunk, ' ')
	}
	w.value(name, v)
	return false
}
