package value

// Callback is a function that a built-in calls again and again with two arguments. The frame
// of a script function stays open from the first call until the built-in returns, so the
// built-in must not keep the Callback, nor use Run.Callee after that call.
type Callback struct {
	r    *Run
	fn   *Function
	this Value

	frame *Frame
	// hasLocals says that the frame has more than the arguments, and so must be cleared for each call.
	hasLocals bool
}

// NewCallback returns the callback of fn with that receiver. The caller keeps both counted.
func (r *Run) NewCallback(fn *Function, this Value) Callback {
	return Callback{r: r, fn: fn, this: this}
}

// Call calls the function.
func (c *Callback) Call(a, b Value) Value {
	f := c.frame
	if f == nil {
		return c.callFirst(a, b)
	}
	if f.Argc > 0 {
		f.SetArg(0, a)
	}
	if f.Argc > 1 {
		f.SetArg(1, b)
	}
	result := f.Enter(c.fn.Code.Body, c.fn.Code.Cost)
	f.Pos = -1
	if c.hasLocals {
		clearGroups(f.Slots)
		f.Slots[ThisSlot] = c.this
	}
	return result
}

func (c *Callback) callFirst(a, b Value) Value {
	code := c.fn.Code
	if code.Native != nil {
		return c.r.Call(c.fn.Value(), c.this, a, b)
	}
	c.frame = c.r.Push(c.fn, c.this, code.Wants(2))
	c.hasLocals = len(c.frame.Slots) > FirstArgSlot+int(c.frame.Argc)
	return c.Call(a, b)
}
