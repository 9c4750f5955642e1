package value

// Realm is the standard library, built once and shared by all runs.
type Realm struct {
	// Globals holds the built-in global names. One that is built on first use is an
	// accessor, whose getter always gives the same object.
	Globals *Object
	// Poisoned is the accessor that `arguments.callee` is, and ArrayValues is its iterator method.
	Poisoned, ArrayValues Value
	// Call and HasInstance are those methods of Function.prototype.
	Call, HasInstance Value
	// NewRegExp evaluates a regular expression literal.
	NewRegExp func(r *Run, pattern, flags String) Value
	// LoadTypedArrays fills the prototypes of the typed arrays, the first time that it is called.
	LoadTypedArrays func()
	// Missing says what to write instead of a global that the subset leaves out,
	// such as "fetch", or a member of one, such as "Symbol.species".
	Missing func(name string) (hint string, ok bool)
}

// LastIndexSlot is where an object from Realm.NewRegExp has its lastIndex.
const LastIndexSlot = 0

// The prototypes that the language itself needs. Package builtins fills them.
var (
	ObjectPrototype   = NewSharedPrototype(nil)
	ArrayPrototype    = share(&(&Array{}).Object, ClassArray, ObjectPrototype)
	FunctionPrototype = share(&(&Function{Code: &Code{Cost: 1, Native: doNothing}}).Object, ClassFunction, ObjectPrototype)
	StringPrototype   = share(&(&Wrapper{Primitive: String{}.Value()}).Object, ClassWrapper, ObjectPrototype)
	NumberPrototype   = share(&(&Wrapper{Primitive: Number(0)}).Object, ClassWrapper, ObjectPrototype)
	BooleanPrototype  = share(&(&Wrapper{Primitive: False}).Object, ClassWrapper, ObjectPrototype)
	SymbolPrototype   = NewSharedPrototype(ObjectPrototype)
	BigIntPrototype   = NewSharedPrototype(ObjectPrototype)
	PromisePrototype  = NewSharedPrototype(ObjectPrototype)
	MapPrototype      = NewSharedPrototype(ObjectPrototype)
	SetPrototype      = NewSharedPrototype(ObjectPrototype)
	DatePrototype     = NewSharedPrototype(ObjectPrototype)

	TypedArrayPrototype = NewSharedPrototype(ObjectPrototype)
	BytesPrototype      = NewSharedPrototype(TypedArrayPrototype)

	ErrorPrototype          = NewSharedPrototype(ObjectPrototype)
	TypeErrorPrototype      = NewSharedPrototype(ErrorPrototype)
	RangeErrorPrototype     = NewSharedPrototype(ErrorPrototype)
	ReferenceErrorPrototype = NewSharedPrototype(ErrorPrototype)
	SyntaxErrorPrototype    = NewSharedPrototype(ErrorPrototype)

	IteratorPrototype               = NewSharedPrototype(ObjectPrototype)
	AsyncIteratorPrototype          = NewSharedPrototype(ObjectPrototype)
	GeneratorPrototype              = NewSharedPrototype(IteratorPrototype)
	AsyncGeneratorPrototype         = NewSharedPrototype(AsyncIteratorPrototype)
	AsyncFunctionPrototype          = NewSharedPrototype(FunctionPrototype)
	GeneratorFunctionPrototype      = NewSharedPrototype(FunctionPrototype)
	AsyncGeneratorFunctionPrototype = NewSharedPrototype(FunctionPrototype)
)

// The shapes of objects that have no properties of their own.
var (
	ObjectShape   = ObjectPrototype.shape.instances
	ArrayShape    = ArrayPrototype.shape.instances
	FunctionShape = FunctionPrototype.shape.instances
	promiseShape  = PromisePrototype.shape.instances
	bareShape     = SharedShape(nil)
)

func doNothing(*Run, Value, Args) Value { return Undefined }

const sharedFlags = flagShared | flagFixed | flagFrozenLength

// NewSharedPrototype returns an empty read-only built-in. Call it only while built-ins
// are being made.
func NewSharedPrototype(proto *Object) *Object { return share(new(Object), ClassObject, proto) }

func share(o *Object, class Class, proto *Object) *Object {
	o.class, o.flags = class, sharedFlags
	o.shape = &Shape{proto: proto, dictionary: true, instances: SharedShape(o)}
	return o
}

// NewSharedFunction returns a read-only built-in function.
func NewSharedFunction(code *Code, proto *Object) *Function {
	x := &inline[Function, struct {
		shape Shape
		props [2]shapeProperty
		slots [2]Value
	}]{}
	fn, shape := &x.head, &x.values.shape
	*shape = Shape{proto: proto, dictionary: true, props: x.values.props[:0]}
	fn.shape, fn.class, fn.flags, fn.Code = shape, ClassFunction, sharedFlags, code
	fn.setSlots(x.values.slots[:])
	fn.Install(KeyLength, Int(code.Length))
	fn.Install(KeyName, code.Name.Value())
	return fn
}

// Install adds a read-only property to a shared object, before any run can reach it.
// The value must be shared too.
func (o *Object) Install(key Key, v Value) { o.install(key, v, 0) }

// InstallAccessor is Install for a getter and a setter.
func (o *Object) InstallAccessor(key Key, getter, setter Value) {
	o.install(key, (&accessor{getter, setter}).value(), Accessor)
}

func (o *Object) install(key Key, v Value, attrs Attrs) {
	if o.shape.find(key) >= 0 {
		panic("built-in property installed twice")
	}
	if n := len(o.shape.props); n == int(o.capacity) {
		o.setSlots(append(make([]Value, 0, 2*n+4), o.Slots()...))
		o.shape.reindex(makeHashIndex(int(o.capacity)))
	}
	*o.slot(len(o.shape.props)) = v
	o.shape.append(key, attrs)
}

// Installed returns the property that Install gave a shared object.
func (o *Object) Installed(key Key) Value { return o.Slots()[o.shape.find(key)] }

// InstanceShape returns the shape of an empty object whose prototype is o, which
// must have come from NewSharedPrototype.
func (o *Object) InstanceShape() *Shape { return o.shape.instances }
