package cborcodec

import (
	"math"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode/internal/wire/cboritem"
	"github.com/codemode/codemode/interp/value"
)

// Write encodes plain data: primitives, arrays, plain objects, Maps and Uint8Arrays.
// As in JSON, an undefined property is dropped and an undefined element is null. The
// result is charged but not held.
func Write(r *value.Run, v value.Value) []byte {
	w := &writer{r: r}
	mark := r.HoldData(w)
	r.Hold(v)
	w.value(v)
	r.Release(mark)
	return w.out
}

type writer struct {
	r   *value.Run
	out []byte
}

func (w *writer) Trace(walker *value.Walker) { walker.Bytes(cap(w.out)) }

// reserve pays for room for a head and n more bytes.
func (w *writer) reserve(n int) {
	const maxHead = 9
	if need := len(w.out) + maxHead + n; need > cap(w.out) {
		size := max(64, need, cap(w.out)*3/2)
		w.r.Alloc(size)
		w.out = append(make([]byte, 0, size), w.out...)
	}
}

func (w *writer) head(major cboritem.Major, argument int) {
	w.reserve(0)
	w.out = cboritem.AppendHead(w.out, major, uint64(argument))
}

func (w *writer) value(v value.Value) {
	w.r.Step(itemSteps)
	switch v.Type() {
	case value.TypeNumber:
		w.number(v.Float())
	case value.TypeString:
		text := w.r.UTF8(v.Str())
		w.head(cboritem.Text, len(text))
		w.reserve(len(text))
		w.out = append(w.out, text...)
	case value.TypeBigInt:
		w.reserve(v.BigInt().BitLen()/8 + 2)
		item, _ := cbor.Marshal(v.BigInt()) // every integer can be encoded
		w.out = append(w.out, item...)
	case value.TypeBoolean:
		if v.Truthy() {
			w.head(cboritem.Simple, cboritem.True)
		} else {
			w.head(cboritem.Simple, cboritem.False)
		}
	case value.TypeObject:
		w.r.Nest()
		w.object(v)
		w.r.Unnest()
	default:
		w.head(cboritem.Simple, cboritem.Null)
	}
}

func (w *writer) number(f float64) {
	w.reserve(0)
	switch {
	case f != math.Trunc(f) || math.Abs(f) > maxSafeInteger:
		w.out = cboritem.AppendFloat(w.out, f)
	case f < 0:
		w.out = cboritem.AppendHead(w.out, cboritem.Negative, uint64(-1-f))
	default:
		w.out = cboritem.AppendHead(w.out, cboritem.Unsigned, uint64(f))
	}
}

func (w *writer) object(v value.Value) {
	if b := v.Bytes(); b != nil {
		w.head(cboritem.Bytes, len(b.Data))
		w.reserve(len(b.Data))
		w.out = append(w.out, b.Data...)
		return
	}
	if a := v.Array(); a != nil {
		w.head(cboritem.Array, int(a.Len()))
		for i := range a.Len() {
			w.value(w.r.GetIndex(&a.Object, i))
		}
		return
	}
	count := 0
	w.eachMember(v, func(_, _ value.Value) { count++ })
	w.head(cboritem.Map, count)
	w.eachMember(v, func(name, member value.Value) {
		w.value(name)
		w.value(member)
	})
}

func (w *writer) eachMember(v value.Value, visit func(name, member value.Value)) {
	t := v.Map()
	if t == nil {
		w.r.EachEntry(v.Object(), value.StringKeys, func(key value.Key, member value.Value) {
			if !member.IsUndefined() {
				visit(w.r.KeyValue(key), member)
			}
		})
		return
	}
	for cursor := (value.Cursor{}); ; {
		name, member, more := t.Next(w.r, &cursor)
		if !more {
			return
		}
		if !member.IsUndefined() {
			visit(name, member)
		}
	}
}
