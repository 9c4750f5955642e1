package value

// Iterator is an iteration in progress: the iterator object, its next method
// and whether it is done. It is plain values, so that it can lie in a frame's
// slots. The commonest have no iterator object: see iteratesDirectly.
type Iterator [3]Value

const (
	iteratorSource = iota
	iteratorNext
	iteratorDone
)

var resultShape = SharedShape(ObjectPrototype, KeyValue, KeyDone)

// IteratorResult returns {value, done}.
func (r *Run) IteratorResult(v Value, done bool) Value {
	o := r.NewShaped(resultShape, 0)
	*o.slot(0), *o.slot(1) = v, Bool(done)
	return o.Value()
}

// Open is Start that throws if v is not iterable. Both work in place, as copying a new
// Iterator stalls the processor.
func (it *Iterator) Open(r *Run, v Value) {
	if !it.Start(r, v) {
		r.throwNot(v, "iterable")
	}
}

// Start begins iterating v, and reports whether v is iterable.
func (it *Iterator) Start(r *Run, v Value) bool {
	if iteratesDirectly(v) {
		it.startDirect(v)
		return true
	}
	if v.IsNullish() {
		return false
	}
	method := r.iteratorMethods.Get(r, v)
	if !method.IsCallable() {
		return false
	}
	mark := r.Hold(v)
	*it = r.IteratorFrom(r.Call(method, v))
	r.Release(mark)
	return true
}

// IteratorFrom is JavaScript's GetIteratorDirect.
func (r *Run) IteratorFrom(source Value) Iterator {
	if !source.IsObject() {
		r.throwNot(source, "an iterator object")
	}
	next := r.nextMethods.Get(r, source)
	if next.IsInt() { // that form is for the position of a direct iterator
		next = next.asFloat()
	}
	return Iterator{source, next}
}

// Source returns the iterator object of an Iterator from IteratorFrom.
func (it *Iterator) Source() Value { return it[iteratorSource] }

// NextMethod returns the next method of an Iterator from IteratorFrom.
func (it *Iterator) NextMethod() Value { return it[iteratorNext] }

// Done reports whether the iteration has ended, failed or been closed.
func (it *Iterator) Done() bool { return it[iteratorDone].bits == trueBits }

// SetDone is for callers that drive the iterator object themselves.
func (it *Iterator) SetDone(done bool) { it[iteratorDone] = Bool(done) }

// Closable reports whether closing may run script code.
func (it *Iterator) Closable() bool { return !it[iteratorNext].IsInt() }

// Next returns the next item, and pays a step for it.
func (it *Iterator) Next(r *Run) (Value, bool) { return it.advance(r, true) }

// EntrySource is the data of a built-in iterator that may give [key, value] pairs.
type EntrySource interface {
	// GivesEntries reports whether it does, and next is its built-in method.
	GivesEntries(next Value) bool
	// NextEntry is its next method without the array.
	NextEntry(r *Run) (key, v Value, ok bool)
}

// NextEntry is Next for an item that is a [key, value] pair, which it does not make. If the
// items are not known to be such, it does nothing and isEntry is false.
func (it *Iterator) NextEntry(r *Run) (key, v Value, ok, isEntry bool) {
	if t := it[iteratorSource].Map(); t != nil && !it.Closable() {
		key, v, ok = it.nextInTable(r, t)
		return key, v, ok, true
	}
	entries, isEntry := it[iteratorSource].Data().(EntrySource)
	if !isEntry || !entries.GivesEntries(it[iteratorNext]) {
		return key, v, false, false
	}
	it.SetDone(true) // an iterator that throws is not closed
	key, v, ok = entries.NextEntry(r)
	it.SetDone(!ok)
	return key, v, ok, true
}

// Skip is Next without reading the item.
func (it *Iterator) Skip(r *Run) bool {
	_, ok := it.advance(r, false)
	return ok
}

func (it *Iterator) advance(r *Run, read bool) (v Value, ok bool) {
	if it.Done() {
		return Undefined, false
	}
	r.Step(1)
	if it.HasElement() {
		return it.NextElement(), true
	}
	source, next := it[iteratorSource], it[iteratorNext]
	if next.IsInt() {
		return it.nextDirect(r)
	}
	it.SetDone(true) // an iterator that throws is not closed
	if fn := next.Function(); fn != nil && fn.Code.Step != nil {
		r.Nest()
		held := len(r.held)
		v, ok = fn.Code.Step(r, source)
		r.Release(held)
		r.Unnest()
	} else if result := r.ResultObject(r.Call(next, source)); !r.Get(result, KeyDone).Truthy() {
		ok = true
		if read {
			v = r.Get(result, KeyValue)
		}
	}
	if !ok {
		return Undefined, false
	}
	it.SetDone(false)
	return v, true
}

// ResultObject returns the object that an iterator's method must have given.
func (r *Run) ResultObject(result Value) *Object {
	if !result.IsObject() {
		r.ThrowTypeError("Iterator result %s is not an object", r.Describe(result))
	}
	return result.Object()
}

// Close tells an iterator that is not done that nothing more is wanted.
func (it *Iterator) Close(r *Run) {
	if it.Done() {
		return
	}
	it.SetDone(true)
	if it.Closable() {
		if method := r.GetMethod(it.Source(), KeyReturn); !method.IsUndefined() {
			r.ResultObject(r.Call(method, it.Source()))
		}
	}
}

// CloseQuietly is Close on the way out with the pending exception, which wins
// over any that closing throws.
func (it *Iterator) CloseQuietly(r *Run) {
	exception, site := r.exception, r.thrownAt
	mark := r.Hold(exception)
	r.Try(func() { it.Close(r) })
	r.Release(mark)
	r.exception, r.thrownAt = exception, site
}

// Guard runs fn, and closes the iterator if fn throws.
func (it *Iterator) Guard(r *Run, fn func()) {
	if !it.Closable() {
		fn()
		return
	}
	threw := false
	func() {
		defer r.Recover(r.Checkpoint(), &threw)
		fn()
	}()
	if threw {
		it.CloseQuietly(r)
		r.Rethrow()
	}
}

// Each visits the remaining items until visit returns false. It closes the
// iterator if visit stops early or throws.
func (it *Iterator) Each(r *Run, visit func(Value) bool) {
	mark := r.Hold(it[iteratorSource])
	r.Hold(it[iteratorNext])
	item := r.Hold(Undefined)
	it.Guard(r, func() {
		for v, ok := it.Next(r); ok; v, ok = it.Next(r) {
			r.Rehold(item, v)
			if !visit(v) {
				return
			}
		}
	})
	it.Close(r)
	r.Release(mark)
}

// Iterate visits each item of an iterable.
func (r *Run) Iterate(iterable Value, visit func(Value)) {
	var it Iterator
	it.Open(r, iterable)
	it.Each(r, func(v Value) bool { visit(v); return true })
}

// BulkSource is the data of a built-in iterator that can give all its items at once.
type BulkSource interface {
	// AppendRest adds them to a, if next is its built-in method.
	AppendRest(r *Run, a *Array, next Value)
}

// AppendRest adds the remaining items to the dense array a.
func (it *Iterator) AppendRest(r *Run, a *Array) {
	mark := r.Hold(a.Value())
	r.Hold(it[iteratorSource])
	r.Hold(it[iteratorNext])
	switch bulk, ok := it[iteratorSource].Data().(BulkSource); {
	case it.Done():
	case !it.Closable():
		it.appendDirect(r, a)
	case ok:
		bulk.AppendRest(r, a, it[iteratorNext])
	}
	for v, ok := it.Next(r); ok; v, ok = it.Next(r) {
		r.Append(a, v)
	}
	r.Release(mark)
}
