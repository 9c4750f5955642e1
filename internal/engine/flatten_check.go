package engine

import (
	"math"
	"unicode/utf16"

	"github.com/codemode/codemode/internal/wire/stored"
	"github.com/codemode/codemode/interp/value"
)

// isPlain reports whether flatten would only copy v. It runs no script code, and spares
// ordinary data that copy.
func (f *flattener) isPlain(v value.Value, depth int) bool {
	f.visit()
	switch v.Type() {
	case value.TypeNumber:
		n := math.Abs(v.Float())
		return n <= maxSafeInteger || n <= math.MaxFloat64 && f.call == nil
	case value.TypeString:
		return f.isWellFormed(v.Str())
	case value.TypeSymbol:
		return false
	case value.TypeObject:
		return depth < stored.MaxDepth && f.isPlainObject(v, depth+1)
	}
	return true
}

func (f *flattener) isPlainObject(v value.Value, depth int) bool {
	if a := v.Array(); a != nil {
		return a.Pristine() && f.allPlain(a.Elements, depth)
	}
	o := v.Object()
	if !o.Regular() || o.Proto() != value.ObjectPrototype {
		return false
	}
	shape := o.Shape()
	for i := range shape.Len() {
		if name := shape.Key(i).Raw(); !name.IsString() || !f.isWellFormed(name.Str()) {
			return false
		}
	}
	return f.allPlain(o.Slots()[:shape.Len()], depth)
}

func (f *flattener) allPlain(values []value.Value, depth int) bool {
	for _, v := range values {
		if !v.IsHole() && !f.isPlain(v, depth) {
			return false
		}
	}
	return true
}

// isWellFormed reports whether s has no lone surrogate, and counts it toward the size.
func (f *flattener) isWellFormed(s value.String) bool {
	f.size += s.Len()
	if s.IsASCII() {
		return true
	}
	f.r.Step(s.Len() / 4)
	for i := 0; i < s.Len(); {
		c, size := s.CodePointAt(i)
		if utf16.IsSurrogate(c) {
			return false
		}
		i += size
	}
	return true
}
