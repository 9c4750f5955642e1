package value

import "fmt"

// ErrorObject is an instance of Error.
type ErrorObject struct {
	Object
	// Sites are the calls that were in progress when it was made, innermost first.
	Sites []Site
	// Kind is the diagnostic kind of an error that the host raised, else empty.
	Kind string

	hints   []string
	explain func() []string
}

const maxSites = 10

// NewError returns an error with no message.
func (r *Run) NewError(proto *Object) *ErrorObject {
	var buffer [maxSites]Site
	sites := r.appendSites(buffer[:0])
	r.Alloc(SizeOf[ErrorObject]() + len(sites)*SizeOf[Site]() + 2*ValueSize)
	e, slots := AllocInline[ErrorObject](2)
	e.shape, e.class, e.Sites = r.InstanceShape(proto), ClassError, append([]Site(nil), sites...)
	e.setSlots(slots)
	return e
}

// Errorf returns an error with a formatted message.
func (r *Run) Errorf(proto *Object, format string, args ...any) *ErrorObject {
	return r.ErrorWith(proto, fmt.Sprintf(format, args...))
}

// ErrorWith returns an error with that message.
func (r *Run) ErrorWith(proto *Object, message string) *ErrorObject {
	r.Step(30)
	e := r.NewError(proto)
	r.Put(&e.Object, KeyMessage, r.NewString(message).Value(), Hidden)
	return e
}

// Hint adds short advice for the diagnostic.
func (e *ErrorObject) Hint(hints ...string) *ErrorObject {
	e.hints = append(e.hints, hints...)
	return e
}

// HintLater is Hint for advice that takes work. Most errors are caught, so explain is called
// only if e is shown. A heap walk drops it, as it cannot count what a function holds.
func (e *ErrorObject) HintLater(explain func() []string) *ErrorObject {
	e.explain = explain
	return e
}

// Hints returns the advice on how to fix the script, which a script cannot see. It may pay steps.
func (e *ErrorObject) Hints() []string {
	if explain := e.explain; explain != nil {
		e.hints, e.explain = append(explain(), e.hints...), nil
	}
	return e.hints
}

func (e *ErrorObject) hintsSize() (bytes int) {
	for _, hint := range e.hints {
		bytes += 16 + len(hint)
	}
	return bytes
}

func (e *ErrorObject) trace(w *Walker) {
	if !w.Surveying() {
		e.explain = nil
	} else if e.explain != nil {
		w.pages.unseen = maxSize // there is no telling what the function holds
	}
	w.Bytes(SizeOf[ErrorObject]() + cap(e.Sites)*SizeOf[Site]() + e.hintsSize())
	for _, site := range e.Sites {
		w.Source(site.Code.Source)
	}
}

// ThrowTypeError throws a TypeError.
func (r *Run) ThrowTypeError(format string, args ...any) {
	r.Throw(r.Errorf(TypeErrorPrototype, format, args...).Value())
}

// ThrowRangeError throws a RangeError.
func (r *Run) ThrowRangeError(format string, args ...any) {
	r.Throw(r.Errorf(RangeErrorPrototype, format, args...).Value())
}

// ThrowSyntaxError throws a SyntaxError.
func (r *Run) ThrowSyntaxError(format string, args ...any) {
	r.Throw(r.Errorf(SyntaxErrorPrototype, format, args...).Value())
}

func (r *Run) throwNot(v Value, wanted string) {
	r.Throw(r.Errorf(TypeErrorPrototype, "%s is not %s", r.Describe(v), wanted).Hint(MisuseHints(v)...).Value())
}

// thrown is the panic of a script exception, whose value waits in the run.
type thrown struct{}

// Go takes this long to start a panic, and to unwind one KiB of estimated stack.
const throwSteps, unwindSteps = 60, 30

// Throw throws v, and pays for the hints that it may have been given.
func (r *Run) Throw(v Value) {
	r.Raise(v)
	if e := v.ErrorObject(); e != nil {
		r.Alloc(e.hintsSize())
	}
	r.Rethrow()
}

// Raise makes v the pending exception without unwinding.
func (r *Run) Raise(v Value) { r.exception, r.thrownAt = v, r.Site() }

// Rethrow throws the pending exception.
func (r *Run) Rethrow() {
	r.Step(throwSteps)
	r.throwing = true
	panic(thrown{})
}

// PendingException returns the pending exception, and leaves it pending.
func (r *Run) PendingException() Value { return r.exception }

// TakeException returns the pending exception and clears it.
func (r *Run) TakeException() Value {
	v := r.exception
	r.exception = Undefined
	return v
}

// Checkpoint is the height of a run's stacks.
type Checkpoint struct{ depth, held, stack int }

// Checkpoint returns the state that Recover goes back to.
func (r *Run) Checkpoint() Checkpoint { return Checkpoint{r.depth, len(r.held), r.stack} }

// Recover, when deferred, stops a script exception and leaves it pending. It
// sets threw if it did. Any other panic goes on.
func (r *Run) Recover(c Checkpoint, threw *bool) {
	if r.throwing {
		_ = recover() // r.throwing says what it is
		r.fuel -= int64((r.stack - c.stack) / nestStack * unwindSteps)
		r.unwind(c)
		*threw = true
	}
}

func (r *Run) unwind(c Checkpoint) {
	for r.depth > c.depth {
		f := r.frames[r.depth-1]
		f.NewTarget = nil
		if cap(f.Slots)%slotGroup != 0 { // a coroutine's own, which a limit has cut short
			f.Slots = nil
		}
		f.Pop()
	}
	r.Release(c.held)
	r.stack, r.throwing = c.stack, false
}

// Try runs fn and returns what it throws.
func (r *Run) Try(fn func()) (exception Value, threw bool) {
	func() {
		defer r.Recover(r.Checkpoint(), &threw)
		fn()
	}()
	if threw {
		exception = r.TakeException()
	}
	return exception, threw
}

// Abort is the end of a run for a reason that a script cannot catch.
type Abort struct {
	Cause error
	Site  Site
}

func (a *Abort) Error() string { return a.Cause.Error() }
func (a *Abort) Unwrap() error { return a.Cause }

// Abort ends the run. No catch or finally block sees it.
func (r *Run) Abort(cause error) { panic(&Abort{cause, r.Site()}) }

// Uncaught is a script exception that reached Protect.
type Uncaught struct {
	Value Value
	Site  Site
}

func (*Uncaught) Error() string { return "uncaught exception" }

// Protect runs fn and returns an *Abort or an *Uncaught if one ended it. A Go
// panic, which is a bug, goes on. In each case the run can be used again.
func (r *Run) Protect(fn func()) (err error) {
	c := r.Checkpoint()
	defer func() {
		switch p := recover().(type) {
		case nil:
			return
		case thrown:
			err = &Uncaught{r.TakeException(), r.thrownAt}
		case *Abort:
			err = p
		default:
			defer panic(p)
		}
		r.unwind(c)
	}()
	fn()
	return nil
}
