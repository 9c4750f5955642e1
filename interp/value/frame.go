package value

// Frame is one call. Each depth reuses one Frame and its slots, which are all
// undefined while it is not in use.
type Frame struct {
	// Slots holds the receiver, the arguments, then the locals and temporaries. Its
	// capacity is a multiple of slotGroup.
	Slots  []Value
	Callee *Function
	Run    *Run
	// NewTarget is nil unless the call is a `new`.
	NewTarget *Object
	Argc      int32
	// Pos is the source offset of the operation in progress, or -1 before the first.
	Pos int32
}

// The layout of a frame's slots.
const (
	ThisSlot     = 0
	FirstArgSlot = 1
)

// Slots are cleared a group at a time.
const frameSize, slotGroup = 64, 4

// SetArg stores argument i.
func (f *Frame) SetArg(i int, v Value) { f.Slots[FirstArgSlot+i] = v }

// Args returns the arguments.
func (f *Frame) Args() Args { return f.Slots[FirstArgSlot : FirstArgSlot+f.Argc] }

// Push opens a frame for a call. The caller stores the arguments with SetArg,
// where the heap walk sees them, and then calls Invoke or Construct.
func (r *Run) Push(fn *Function, this Value, argc int) *Frame {
	return inlineFrame(func() *Frame {
		n, depth := max(FirstArgSlot+argc, fn.Code.Slots), r.depth
		if uint(depth) < uint(len(r.frames)) && uint(n-1) < uint(cap(r.frames[depth].Slots)) {
			return r.frames[depth].open(n, fn, this, argc)
		}
		return r.prepareAndPush(fn, this, argc)
	})
}

func (f *Frame) open(size int, fn *Function, this Value, argc int) *Frame {
	slots := f.Slots[:size]
	f.Slots = f.Slots[:size] // apart, so that Go stores only the length
	f.Argc, f.Pos = int32(argc), -1
	slots[ThisSlot], f.Callee = this, fn
	f.Run.depth++
	return f
}

// prepareAndPush is Push where the function is yet to be compiled, or no frame is ready.
func (r *Run) prepareAndPush(fn *Function, this Value, argc int) *Frame {
	switch {
	case fn.Code.compile != nil:
		mark := r.Hold(fn.Value())
		r.Hold(this)
		fn.Code.compile()
		fn.Code.compile = nil
		r.Release(mark)
	case r.depth == len(r.frames):
		r.addFrame()
	default:
		r.frames[r.depth].grow(max(FirstArgSlot+argc, fn.Code.Slots))
	}
	return r.Push(fn, this, argc)
}

func (r *Run) addFrame() {
	r.Alloc(frameSize + 2*slotGroup*ValueSize)
	f, slots := AllocInline[Frame](2 * slotGroup)
	f.Run, f.Slots = r, slots[:0]
	r.frames = append(r.frames, f)
}

func (f *Frame) grow(n int) {
	r := f.Run
	r.depth++ // or a heap walk would drop the frame as unused
	f.Callee, f.Slots = nil, nil
	capacity := (n/slotGroup + 1) * slotGroup
	r.Alloc(capacity * ValueSize)
	r.depth--
	f.Slots = make([]Value, n, capacity)
}

// Pop closes f, the newest frame.
func (f *Frame) Pop() {
	f.Run.depth--
	clearGroups(f.Slots)
}

// Invoke runs the function that f was pushed for, and pops f.
func (f *Frame) Invoke() Value {
	return inlineValue(func() (result Value) {
		r, code := f.Run, f.Callee.Code
		stack := r.beginCall(code.Stack, code.Cost)
		if code.Body != nil {
			if code.hasSurplus(f.Argc) {
				f.dropSurplus()
			}
			result = code.Body.Eval(f)
		} else {
			held, depth := len(r.held), r.depth
			result = code.Native(r, f.Slots[ThisSlot], f.Slots[FirstArgSlot:])
			if len(r.held) > held || r.depth > depth {
				r.endNative(held, depth)
			}
		}
		r.stack = stack
		f.Pop()
		return result
	})
}

// endNative ends the holds and the callbacks of a built-in that has returned.
func (r *Run) endNative(held, depth int) {
	r.Release(held)
	for r.depth > depth {
		r.frames[r.depth-1].Pop()
	}
}

// beginCall pays for a call, and returns the estimate of the stack to go back to after it.
func (r *Run) beginCall(stack, steps int) (before int) {
	return inlineInt(func() int {
		before := r.stack
		r.stack += nestStack + stack
		r.fuel -= int64(steps)
		if r.fuel < 0 || r.stack > r.stackTrap {
			r.checkCall()
		}
		return before
	})
}

func (c *Code) hasSurplus(argc int32) bool { return c.HasVars && uint(c.Reads-1) < uint(argc) }

// dropSurplus clears the arguments that the callee cannot see, as they lie in the slots of its variables.
//
//go:noinline
func (f *Frame) dropSurplus() {
	for i := int(f.Argc) - 1; i >= f.Callee.Code.Reads-1; i-- { // for so few, clear is slower
		f.SetArg(i, Value{})
	}
}

// Enter is Invoke for a script function with body in place of its Code.Body, and
// steps in place of its cost. It leaves f open.
func (f *Frame) Enter(body Node, steps int) Value {
	return inlineValue(func() Value {
		r := f.Run
		stack := r.beginCall(f.Callee.Code.Stack, steps)
		result := body.Eval(f)
		r.stack = stack
		return result
	})
}

// Construct is Invoke for `new`. The function must be a constructor.
func (f *Frame) Construct(newTarget *Object) Value {
	code := f.Callee.Code
	body := code.Construct
	if body == nil {
		body = nativeConstruction{}
	}
	if code.hasSurplus(f.Argc) {
		f.dropSurplus()
	}
	f.NewTarget = newTarget
	result := f.Enter(body, code.Cost)
	f.NewTarget = nil
	f.Pop()
	return result
}

type nativeConstruction struct{}

func (nativeConstruction) Eval(f *Frame) Value {
	held, depth := len(f.Run.held), f.Run.depth
	o := f.Callee.Code.NativeConstruct(f.Run, f.NewTarget, f.Args())
	f.Run.endNative(held, depth)
	return o.Value()
}

// MaxArguments is the most arguments of one call; V8's stack allows about a tenth.
const MaxArguments = 1 << 20

// PushArgs is Push with the arguments at hand.
func (r *Run) PushArgs(fn *Function, this Value, args []Value) *Frame {
	return inlineOuterFrame(func() *Frame {
		if len(args) > fewArguments {
			return r.pushMany(fn, this, args)
		}
		f := r.Push(fn, this, len(args))
		for i := range args {
			f.SetArg(i, args[i])
		}
		return f
	})
}

// fewArguments is how many are stored sooner one by one than by copy.
const fewArguments = 4

func (r *Run) pushMany(fn *Function, this Value, args []Value) *Frame {
	if len(args) > MaxArguments {
		r.overflow()
	}
	r.Step(len(args) / 4)
	f := r.Push(fn, this, len(args))
	copy(f.Args(), args)
	return f
}

// Call calls fn, or throws if it is no function.
func (r *Run) Call(fn, this Value, args ...Value) Value {
	return r.PushArgs(r.Callable(fn), this, args).Invoke()
}

// CallMethod calls v[key].
func (r *Run) CallMethod(v Value, key Key, args ...Value) Value {
	return r.Call(r.GetV(v, key), v, args...)
}

// Construct is `new constructor(...args)`. A nil newTarget means the constructor itself.
func (r *Run) Construct(constructor Value, newTarget *Object, args ...Value) *Object {
	if !constructor.IsConstructor() {
		r.throwNot(constructor, "a constructor")
	}
	if newTarget == nil {
		newTarget = constructor.Object()
	}
	return r.PushArgs(constructor.Function(), Undefined, args).Construct(newTarget).Object()
}

// Callee returns the built-in that is running.
func (r *Run) Callee() *Function { return r.frames[r.depth-1].Callee }

func (f *Frame) trace(w *Walker) {
	w.Bytes(frameSize + cap(f.Slots)*ValueSize)
	w.Values(f.Slots)
	w.Object(f.NewTarget)
	if f.Callee != nil {
		w.Object(&f.Callee.Object)
		w.pin(f.Callee.Captured)
	}
}

// Site is a place in a script function.
type Site struct {
	Code *Code
	Pos  int32
}

// Site returns the innermost place where script code is running. Its Code is
// nil if there is none.
func (r *Run) Site() Site {
	var buffer [1]Site
	r.appendSites(buffer[:0])
	return buffer[0]
}

// appendSites fills sites to its capacity with the calls in progress, innermost first.
func (r *Run) appendSites(sites []Site) []Site {
	const maxFramesSearched = 64
	for i := r.depth - 1; i >= max(0, r.depth-maxFramesSearched) && len(sites) < cap(sites); i-- {
		if f := r.frames[i]; f.Pos >= 0 && f.Callee != nil {
			sites = append(sites, Site{f.Callee.Code, f.Pos})
		}
	}
	return sites
}
