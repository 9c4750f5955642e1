package value

// InstanceCache remembers, for one instanceof in a script, where the class keeps what is asked of it.
type InstanceCache struct{ method, prototype Cache }

// NewInstanceCache returns a cache that has seen nothing.
func NewInstanceCache() InstanceCache {
	return InstanceCache{Cache{Key: SymbolHasInstance.Key()}, Cache{Key: KeyPrototype}}
}

// InstanceOf is the instanceof operator.
func (c *InstanceCache) InstanceOf(r *Run, v, class Value) bool {
	if c.method.Inherits(r, class) && r.isOrdinaryTest(c.method.Inherited(), class) {
		if !v.IsObject() {
			return false
		}
		if c.prototype.Has(class) {
			return r.inheritsPrototype(v, *c.prototype.Own(class))
		}
	}
	mark := r.Hold(v)
	r.Hold(class)
	is := r.instanceOf(v, class, c)
	r.Release(mark)
	return is
}

// isOrdinaryTest reports whether method, the Symbol.hasInstance of class, only searches for its prototype.
func (r *Run) isOrdinaryTest(method, class Value) bool {
	fn := class.Function()
	return method == r.Realm.HasInstance && fn != nil && !fn.Code.Bound
}

// instanceOf is the instanceof operator. The cache may be nil.
func (r *Run) instanceOf(v, class Value, c *InstanceCache) bool {
	if !class.IsObject() {
		r.ThrowTypeError("Right-hand side of 'instanceof' is not an object")
	}
	var method Value
	if c != nil {
		method = c.method.Get(r, class)
	} else {
		method = r.GetV(class, SymbolHasInstance.Key())
	}
	switch {
	case c != nil && v.IsObject() && r.isOrdinaryTest(method, class):
		return r.inheritsPrototype(v, c.prototype.Get(r, class))
	case !method.IsNullish():
		return r.Call(method, class, v).Truthy()
	case !class.IsCallable():
		r.ThrowTypeError("Right-hand side of 'instanceof' is not callable")
	}
	return r.HasInstance(class, v)
}

// HasInstance is JavaScript's OrdinaryHasInstance.
func (r *Run) HasInstance(class, v Value) bool {
	fn := class.Function()
	if fn != nil && fn.Code.Bound {
		r.Nest()
		is := r.instanceOf(v, fn.Captured[0], nil)
		r.Unnest()
		return is
	}
	return fn != nil && v.IsObject() && r.inheritsPrototype(v, r.Get(&fn.Object, KeyPrototype))
}

func (r *Run) inheritsPrototype(object, proto Value) bool {
	if !proto.IsObject() {
		r.ThrowTypeError("Function has non-object prototype '%s' in instanceof check", r.Describe(proto))
	}
	return r.Inherits(object.Object(), proto.Object())
}
