package value

// Ranking describes a comparator that begins by subtracting the same part of its two
// arguments, as `(a, b) => b.score - a.score || …` does. A sort can then read that part
// once for each value, and call the comparator only for ties.
type Ranking struct {
	// Path leads from an argument to the part.
	Path       []Key
	Descending bool
}

// Rank returns a number that is lower for a value that comes earlier. It runs no script
// code, and reports false unless own data properties lead to a Number other than NaN.
func (k *Ranking) Rank(r *Run, v Value) (float64, bool) {
	r.Step(2 + len(k.Path))
	for _, key := range k.Path {
		v = r.plainPart(v, key)
	}
	if !v.IsNumber() {
		return 0, false
	}
	rank := v.Float()
	if rank == 0 {
		return 0, true // never -0
	}
	if k.Descending {
		rank = -rank
	}
	return rank, rank == rank
}

// plainPart returns v[key], or undefined if script code could have a say in it. An index
// may come from an array pattern, so it asks for an array with the built-in iterator.
func (r *Run) plainPart(v Value, key Key) Value {
	if index, ok := key.Index(); ok {
		if element, ok := v.Element(int64(index)); ok && v.Array().Pristine() {
			return element
		}
	} else if o := v.Object(); o != nil {
		if p, ok := r.GetOwn(o, key); ok && p.Attrs&Accessor == 0 {
			return p.Value
		}
	} else if v.IsString() && key.is(KeyLength) {
		return Int(v.Str().Len())
	}
	return Undefined
}
