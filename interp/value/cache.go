package value

// Cache remembers, for one place in a script, where a named property was found.
// It keeps the last few shapes that it met.
type Cache struct {
	// The latest entry that is an own data property, for the inlined check.
	shape *Shape
	slot  int
	// The latest entry that is an inherited data property, likewise, or a store that
	// takes heir to grown.
	heir      *Shape
	epoch     uint64
	inherited *Value
	grown     *Shape
	// These say that inherited is a property of every string, or of every Number.
	ofStrings, ofNumbers bool
	misses               uint8
	listed               bool // among the run's caches
	// hint is where a dictionary last had the property.
	hint int32

	Key     Key
	entries []cacheEntry
}

// A full cache takes a new shape only at every so many misses, so that a place
// that sees very many does little more than look them up.
const maxCacheEntries, missesPerEviction = 8, 16

type cacheEntry struct {
	shape *Shape
	// holder is where the property lies if not in the object itself. A nil
	// holder with a negative slot means that the property is absent.
	holder *Object
	// next is the shape after a store that adds the property.
	next  *Shape
	slot  int
	epoch uint64
}

func (c *Cache) forget() { *c = Cache{Key: c.Key} }

func (c *Cache) remember(r *Run, e cacheEntry) {
	e.epoch = r.protoEpoch
	if !c.listed {
		c.listed, r.caches = true, append(r.caches, c)
		if c.shape != nil || c.inherited != nil || c.grown != nil { // most places never need more than that
			return
		}
	}
	for i := range c.entries {
		if c.entries[i].shape == e.shape {
			c.entries[i] = e
			return
		}
	}
	if len(c.entries) < maxCacheEntries {
		c.entries = append(c.entries, e)
	} else {
		c.entries[c.misses/missesPerEviction%maxCacheEntries] = e
	}
}

// Has reports whether v has the shape that was last seen to own the property.
func (c *Cache) Has(v Value) bool { return v.bits == objectBits && (*Object)(v.ptr).shape == c.shape }

// Own returns the storage of the property in v, for which Has holds.
func (c *Cache) Own(v Value) *Value { return (*Object)(v.ptr).slot(c.slot) }

// Inherits reports whether v has the shape that was last seen to inherit the property, as it does a method.
func (c *Cache) Inherits(r *Run, v Value) bool {
	return inlineTest(func() bool {
		return v.bits == objectBits && (*Object)(v.ptr).shape == c.heir && c.epoch == r.protoEpoch ||
			c.ofStrings && v.IsString() || c.ofNumbers && v.IsNumber()
	})
}

// Inherited returns the property of a value for which Inherits holds.
func (c *Cache) Inherited() Value { return *c.inherited }

// stable reports whether o can change its layout only by changing its shape or
// the run's protoEpoch.
func (o *Object) stable() bool {
	return !o.shape.dictionary || o.flags&(flagShared|flagPrototype) != 0 && o.flags&flagLazy == 0
}

// Get returns v[c.Key], where the key is neither an index nor "length" of an
// array or a string.
func (c *Cache) Get(r *Run, v Value) Value {
	o := v.Object()
	if o == nil {
		o = LookupStart(v)
		if o == nil {
			return r.GetV(v, c.Key)
		}
	}
	if o.flags&flagLazy != 0 && o.class == ClassFunction {
		r.resolve(o, c.Key)
	}
	if p := c.inDictionary(o); p != nil && p.bits != accessorBits {
		return *p
	}
	for i := range c.entries {
		if e := &c.entries[i]; e.shape == o.shape && e.epoch == r.protoEpoch {
			if e.slot < 0 {
				return Undefined
			}
			holder := o
			if e.holder != nil {
				holder = e.holder
			}
			found := *holder.slot(e.slot)
			if found.bits == accessorBits {
				return r.callGetter(found, v)
			}
			if e.holder == nil && !o.shape.dictionary && v.IsObject() {
				c.shape, c.slot = e.shape, e.slot
			}
			return found
		}
	}
	return c.lookUp(r, o, v)
}

// inDictionary returns the storage of the property if o is a dictionary that has it where the last one did.
func (c *Cache) inDictionary(o *Object) *Value {
	if s := o.shape; s.dictionary && int(c.hint) < len(s.props) && s.props[c.hint].key().is(c.Key) {
		return o.slot(int(c.hint))
	}
	return nil
}

func (c *Cache) noteDictionary(o *Object) {
	if o.shape.dictionary {
		c.hint = int32(max(o.shape.find(c.Key), 0))
	}
}

func (c *Cache) lookUp(r *Run, o *Object, receiver Value) Value {
	p, holder := r.Lookup(o, c.Key)
	if holder == o {
		c.noteDictionary(o)
	}
	c.misses++
	if len(c.entries) == maxCacheEntries && c.misses%missesPerEviction != 0 || !r.cacheable(o, holder) {
		return r.Read(p, receiver)
	}
	e := cacheEntry{shape: o.shape, slot: -1}
	if holder != nil {
		e.slot = holder.shape.find(c.Key)
		if e.slot < 0 {
			return p.Value // a length that an array or a string wrapper computes
		}
		if p.Attrs&Accessor == 0 && (receiver.IsString() || receiver.IsNumber()) {
			c.heir, c.inherited = nil, holder.slot(e.slot)
			c.ofStrings, c.ofNumbers = receiver.IsString(), receiver.IsNumber()
		} else if p.Attrs&Accessor == 0 && holder != o && receiver.IsObject() && !isLazyKey(c.Key) {
			c.heir, c.inherited, c.epoch = o.shape, holder.slot(e.slot), r.protoEpoch
			c.ofStrings, c.ofNumbers = false, false
		}
		if holder != o {
			e.holder = holder
		} else if p.Attrs&Accessor == 0 && (!o.shape.dictionary || o.Shared()) {
			c.shape, c.slot = o.shape, e.slot
		}
	}
	c.remember(r, e)
	return r.Read(p, receiver)
}

// cacheable reports whether a lookup from o that ended at holder may be cached.
func (r *Run) cacheable(o, holder *Object) bool {
	for ; o != nil; o = o.Proto() {
		if !o.stable() {
			return false
		}
		if o == holder {
			break
		}
	}
	return true
}

// Set assigns target[c.Key]. A cache serves either loads or stores.
func (c *Cache) Set(r *Run, target, v Value) {
	if !c.store(r, target.Object(), v) {
		c.setSlowly(r, target, v)
	}
}

func (c *Cache) store(r *Run, o *Object, v Value) bool {
	if o == nil {
		return false
	}
	if o.shape == c.heir && c.epoch == r.protoEpoch && o.flags == 0 {
		r.advance(o, c.grown, v)
		return true
	}
	for i := range c.entries {
		if e := &c.entries[i]; e.shape == o.shape {
			if e.holder != nil {
				return c.callSetter(r, e, o, v)
			}
			if e.next == nil {
				*o.slot(e.slot) = v
				return true
			}
			if e.epoch == r.protoEpoch && o.flags == 0 {
				r.advance(o, e.next, v)
				return true
			}
		}
	}
	return false
}

func (c *Cache) callSetter(r *Run, e *cacheEntry, o *Object, v Value) bool {
	if e.epoch != r.protoEpoch {
		return false
	}
	setter := e.holder.slot(e.slot).accessor().setter
	if setter.IsUndefined() {
		return false
	}
	r.CallSetter(setter, o.Value(), v)
	return true
}

func (c *Cache) setSlowly(r *Run, target, v Value) {
	o := target.Object()
	if o == nil {
		r.SetV(target, c.Key, v)
		return
	}
	if p := c.inDictionary(o); p != nil && o.shape.props[c.hint].attrs&Writable != 0 {
		*p = v
		return
	}
	p, holder := r.Lookup(o, c.Key)
	if holder == o {
		c.noteDictionary(o)
	} else if p.Attrs&Accessor != 0 && !c.Key.is(KeyLength) && r.cacheable(o, holder) {
		c.remember(r, cacheEntry{shape: o.shape, holder: holder, slot: holder.shape.find(c.Key)})
	}
	before := o.shape
	r.set(o, c.Key, v, target, maxShapeKeys)
	if p.Attrs&Accessor == 0 && !c.Key.is(KeyLength) && r.cacheable(o, holder) {
		c.rememberStore(r, o, before)
	}
}

// rememberStore notes a store that took o from the shape before to its present one.
func (c *Cache) rememberStore(r *Run, o *Object, before *Shape) {
	e := cacheEntry{shape: before, slot: o.shape.find(c.Key)}
	if e.slot < 0 || o.shape.dictionary || len(o.shape.props) > len(before.props)+1 {
		return
	}
	if o.shape != before {
		e.next = o.shape
		c.heir, c.grown, c.epoch = before, o.shape, r.protoEpoch
	} else if c.shape == nil {
		c.shape, c.slot = before, e.slot
	}
	c.remember(r, e)
}

// Define gives o the Plain own property c.Key, as a literal or a class field does.
func (c *Cache) Define(r *Run, o *Object, v Value) {
	if c.store(r, o, v) {
		return
	}
	before := o.shape
	r.CreateData(o, c.Key, v)
	if !c.Key.is(KeyLength) {
		c.rememberStore(r, o, before)
	}
}
