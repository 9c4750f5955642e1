package value

// refuse throws the TypeError for a change that o does not allow.
func (r *Run) refuse(o *Object, format string, args ...any) {
	if r.attemptDepth == r.depth+1 {
		r.Throw(Hole())
	}
	e := r.Errorf(TypeErrorPrototype, format, args...)
	if o != nil && o.Shared() {
		e.Hint("Built-ins are read-only. Write a plain function, or put the property on your own object.")
	}
	r.Throw(e.Value())
}

// Attempt makes a change to an object, and reports false where the object refuses it, as
// the functions of Reflect do. What a setter or a conversion throws goes on: it is thrown
// from a deeper call.
func (r *Run) Attempt(change func()) bool {
	outer, threw := r.attemptDepth, false
	func() {
		defer func() { r.attemptDepth = outer }()
		defer r.Recover(r.Checkpoint(), &threw)
		r.attemptDepth = r.depth + 1
		change()
	}()
	if threw && !r.PendingException().IsHole() {
		r.Rethrow()
	}
	if threw {
		r.TakeException()
	}
	return !threw
}
