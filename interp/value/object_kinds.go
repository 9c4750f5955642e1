package value

// Wrapper is a primitive in an object, as `Object(1)` makes.
type Wrapper struct {
	Object
	Primitive Value
}

// NewWrapper boxes a primitive.
func (r *Run) NewWrapper(proto *Object, primitive Value) *Wrapper {
	r.Alloc(SizeOf[Wrapper]())
	w := &Wrapper{Primitive: primitive}
	r.initObject(&w.Object, ClassWrapper, r.InstanceShape(proto))
	return w
}

// Date is a JavaScript date.
type Date struct {
	Object
	// Time is in milliseconds since the epoch, or NaN.
	Time float64
}

// NewDate returns a date.
func (r *Run) NewDate(proto *Object, time float64) *Date {
	r.Alloc(SizeOf[Date]())
	d := &Date{Time: time}
	r.initObject(&d.Object, ClassDate, r.InstanceShape(proto))
	return d
}

// opaque is an object whose internal state another package defines.
type opaque struct {
	Object
	data Tracer
}

// NewOpaque returns an object that carries data, which DataOf gives back. It
// charges for the object and for one T.
func NewOpaque[T any, P interface {
	*T
	Tracer
}](r *Run, shape *Shape, data T) (*Object, P) {
	r.Alloc(SizeOf[opaque]() + SizeOf[T]())
	x := &inline[opaque, T]{values: data}
	x.head.data = P(&x.values)
	r.initObject(&x.head.Object, ClassOpaque, shape)
	return &x.head.Object, &x.values
}

// DataOf returns the data of an object from NewOpaque, if it is a T.
func DataOf[T any](v Value) (data T, ok bool) {
	if o := v.opaque(); o != nil {
		data, ok = o.data.(T)
	}
	return data, ok
}

// Data returns the data of an object from NewOpaque, or nil. Go asserts that to an
// interface sooner than DataOf can.
func (v Value) Data() Tracer {
	if o := v.opaque(); o != nil {
		return o.data
	}
	return nil
}

// Resolver is the data of an object whose properties are too many to make in advance.
type Resolver interface {
	Tracer
	// Resolve returns the property of that name, and whether it is among the Names.
	// It is then kept on the object.
	Resolve(r *Run, name string) (v Value, listed, ok bool)
	// Names lists the properties that enumeration shows.
	Names(r *Run) []string
}

// Explainer is a Resolver with its own error for using a property that it lacks.
type Explainer interface {
	Missing(r *Run, name string) *ErrorObject
}

// NewLazy returns an object whose properties come from resolver on first use.
func (r *Run) NewLazy(proto *Object, resolver Resolver) *Object {
	r.Alloc(SizeOf[opaque]() + SizeOf[Shape]())
	o := &opaque{Object{class: ClassOpaque, flags: flagLazy}, resolver}
	o.shape = &Shape{proto: r.InstanceShape(proto).proto, dictionary: true}
	return &o.Object
}

// resolve makes the lazy property key of o, if there is one. Every lookup does
// this before it reads the shape.
func (r *Run) resolve(o *Object, key Key) {
	lazy := o.Value().opaque()
	if lazy == nil {
		if isLazyKey(key) {
			r.materialize(o)
		}
	} else if !key.IsSymbol() && o.shape.find(key) < 0 {
		if v, listed, ok := lazy.data.(Resolver).Resolve(r, r.UTF8(r.KeyValue(key).Str())); ok {
			attrs := Enumerable
			if !listed {
				attrs = 0
			}
			r.add(o, key, v, attrs, 0)
		}
	}
}

// Cell is a variable that closures share.
type Cell struct {
	Value Value
	mark  Mark
}

const cellSize = 24

// NewCell returns a cell that holds v.
func (r *Run) NewCell(v Value) *Cell {
	r.Alloc(cellSize)
	return &Cell{Value: v}
}

func (c *Cell) Trace(w *Walker) { w.Slot(&c.Value) }
