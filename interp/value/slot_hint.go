package value

// SlotHint is where one place in a script, whose key is computed, last found a property.
type SlotHint int32

// Private returns the storage of the private member name of v, and its
// attributes, or nil.
func (h *SlotHint) Private(r *Run, v, name Value) (*Value, Attrs) {
	if slot := int(*h); v.IsObject() && v.Object().HasAt(slot, name) {
		return v.Object().slot(slot), v.Object().shape.props[slot].attrs
	}
	return h.findPrivate(r, v.Object(), name)
}

func (h *SlotHint) findPrivate(r *Run, o *Object, name Value) (*Value, Attrs) {
	if o == nil {
		return nil, 0
	}
	r.Step(o.shape.findSteps())
	slot := o.shape.find(name.Symbol().Key())
	if slot < 0 {
		return nil, 0
	}
	*h = SlotHint(slot)
	return o.slot(slot), o.shape.props[slot].attrs
}

// Own returns the storage of a Plain property of v, if name is the very string that
// its shape has, as a key from Object.keys or a literal mostly is. That spares hashing
// it. Of a large object it tries only the first slot and the one after the last found.
// A nil result says nothing.
func (h *SlotHint) Own(v, name Value) *Value {
	o := v.Object()
	if o == nil {
		return nil
	}
	props, slot := o.shape.props, int(*h)+1
	if !o.HasAt(slot, name) {
		if len(props) > 2*maxUnindexed {
			props = props[:1]
		}
		slot = 0
		for slot < len(props) && props[slot].name != name {
			slot++
		}
	}
	if slot == len(props) || props[slot].attrs != Plain {
		return nil
	}
	*h = SlotHint(slot)
	return o.slot(slot)
}

// HasAt reports whether slot i of o is that of the very string or symbol name.
func (o *Object) HasAt(i int, name Value) bool {
	return i < len(o.shape.props) && o.shape.props[i].name == name
}
