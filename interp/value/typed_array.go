package value

// Block is the memory of an ArrayBuffer, which views share.
type Block struct {
	Data []byte
	// Buffer is the ArrayBuffer itself. Most scripts never ask for it, so it may be nil.
	Buffer *Object
	mark   Mark
	views  int // how many typed arrays were made of it
}

// NewBlock returns a block of zeros.
func (r *Run) NewBlock(size int) *Block {
	r.Alloc(SizeOf[Block]() + size)
	return &Block{Data: make([]byte, size)}
}

// Trace counts the block once, however many views it has.
func (b *Block) Trace(w *Walker) {
	if w.First(&b.mark) {
		w.Bytes(SizeOf[Block]() + len(b.Data))
		w.Object(b.Buffer)
	}
}

// TypedArray is a view of a block as numbers of one type. Its length never changes.
type TypedArray struct {
	Object
	// Data is the part of Block that starts at Offset.
	Data   []byte
	Block  *Block
	Offset int
	Type   ElementType

	length int
	// pristine is the shape that it has for as long as it overrides nothing.
	pristine *Shape
}

// NewTypedArray returns a view of length elements of block, from a byte offset on.
func (r *Run) NewTypedArray(proto *Object, e ElementType, block *Block, offset, length int) *TypedArray {
	r.Realm.LoadTypedArrays()
	r.Alloc(SizeOf[TypedArray]())
	block.views++
	end := offset + length*e.Size()
	t := &TypedArray{Data: block.Data[offset:end:end], Block: block, Offset: offset, Type: e, length: length}
	r.initObject(&t.Object, ClassTypedArray, r.InstanceShape(proto))
	if proto.Shared() && (proto.Proto() == TypedArrayPrototype || proto.Proto() == BytesPrototype) {
		t.pristine = t.shape
	}
	return t
}

// NewBytes returns a Uint8Array of zeros.
func (r *Run) NewBytes(proto *Object, length int) *TypedArray {
	return r.NewTypedArray(proto, ElementUint8, r.NewBlock(length), 0, length)
}

// Bytes returns the Uint8Array that v is, or nil.
func (v Value) Bytes() *TypedArray {
	if t := v.TypedArray(); t != nil && t.Type == ElementUint8 {
		return t
	}
	return nil
}

// Len returns the number of elements.
func (t *TypedArray) Len() int { return t.length }

// Pristine reports whether t is of a built-in class and overrides nothing that it inherits.
func (t *TypedArray) Pristine() bool { return t.shape == t.pristine }

// Has reports whether i is the index of an element.
func (t *TypedArray) Has(i int64) bool { return uint64(i) < uint64(t.length) }

// At returns an element that t has.
func (t *TypedArray) At(r *Run, i int) Value { return t.Type.Load(r, t.Data, i) }

// SetAt converts v, which may run script code, and stores it in an element that t has.
func (t *TypedArray) SetAt(r *Run, i int, v Value) { t.Type.Store(t.Data, i, t.Type.Convert(r, v)) }

// TrySet assigns t[i] if that needs no conversion, and reports whether it did.
func (t *TypedArray) TrySet(i int64, v Value) bool {
	return inlineTest(func() bool {
		if !t.Has(i) || !v.IsNumber() || t.Type.IsBigInt() {
			return false
		}
		t.Type.Store(t.Data, int(i), v)
		return true
	})
}

// isElementKey reports whether o is a typed array and key is a number, even one such as
// "-1" or "1.5". Such a key names an element or nothing: it is never inherited or added.
func (r *Run) isElementKey(o *Object, key Key) bool {
	return o.class == ClassTypedArray && (key.name.IsNumber() || key.name.IsString() && r.isNumeric(key.name.Str()))
}

// setIfElement finishes an assignment whose lookup from o ends among the elements of a
// typed array, and reports whether it did. Another receiver gets a property of its own,
// but only for an element that exists.
func (r *Run) setIfElement(o *Object, key Key, v, receiver Value) bool {
	for o != nil && o.class != ClassTypedArray {
		o = o.Proto()
	}
	if o == nil || !r.isElementKey(o, key) {
		return false
	}
	t := o.Value().TypedArray()
	if t.Value() == receiver {
		r.setTypedElement(t, key, v)
		return true
	}
	_, exists := t.elementIndex(key)
	return !exists
}

// isNumeric reports whether s is how some Number prints.
func (r *Run) isNumeric(s String) bool {
	if s.Len() == 0 || s.At(0) > '9' {
		return s.Is("Infinity") || s.Is("NaN")
	}
	return s.Is("-0") || r.EqualStrings(s, r.NumberString(r.StringToNumber(s)))
}

// elementIndex returns the index of the element that key names, if t has it.
func (t *TypedArray) elementIndex(key Key) (int, bool) {
	i, ok := key.Index()
	return int(i), ok && t.Has(int64(i))
}

// setTypedElement is assignment: it converts v even if it then drops it for want of an element.
func (r *Run) setTypedElement(t *TypedArray, key Key, v Value) {
	r.Step(2)
	v = t.Type.Convert(r, v)
	if i, ok := t.elementIndex(key); ok {
		t.Type.Store(t.Data, i, v)
	}
}

func (r *Run) defineTypedElement(t *TypedArray, key Key, d Descriptor) {
	if _, ok := t.elementIndex(key); !ok {
		r.refuse(&t.Object, "Invalid typed array index")
	}
	if d.Has&(HasGetter|HasSetter) != 0 || ^d.Attrs&Attrs(d.Has&HasAttrs) != 0 {
		r.refuse(&t.Object, "Cannot redefine property: %s", r.KeyText(key))
	}
	if d.Has&HasValue != 0 {
		r.setTypedElement(t, key, d.Value)
	}
}

// Convertible is the data of an object from NewOpaque that crosses to a tool as other data.
type Convertible interface {
	// PlainData returns what stands for the object, such as the bytes of a Blob.
	PlainData(r *Run) Value
}
